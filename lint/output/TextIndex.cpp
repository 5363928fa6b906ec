#include "output/TextIndex.h"

#include "support/Files.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"

namespace jvmlayout {
namespace {

/// A byte that is not UTF-8 counts as one character, as it does in Latin-1.
unsigned utf16Length(StringRef text) {
  unsigned units = 0;
  while (!text.empty()) {
    const unsigned size = llvm::isLegalUTF8Sequence(text.bytes_begin(), text.bytes_end())
                              ? llvm::getNumBytesForUTF8(text.front())
                              : 1;
    units += size == 4 ? 2 : 1;
    text = text.drop_front(size);
  }
  return units;
}

size_t tokenLength(StringRef rest) {
  if (rest.starts_with("//") || rest.starts_with("/*"))
    return rest.rtrim().size();
  if (rest.starts_with("\""))
    return std::min(rest.find('"', 1), rest.size() - 1) + 1;
  const StringRef name = rest.take_while([](char character) {
    return llvm::isAlnum(character) || !llvm::isASCII(character) ||
           StringRef("_$.").contains(character);
  });
  return name.empty() ? rest.take_front(1).size() : name.size();
}

} // namespace

TextIndex::TextIndex(std::string bytes) : bytes(std::move(bytes)) {
  const StringRef all = this->bytes;
  lineStarts.push_back(all.starts_with(ByteOrderMark) ? ByteOrderMark.size() : 0);
  for (size_t at = 0; at < all.size(); ++at)
    if (all[at] == '\n' || (all[at] == '\r' && !all.substr(at + 1).starts_with("\n")))
      lineStarts.push_back(at + 1);
}

TextIndex TextIndex::ofFile(const std::string &path) { return TextIndex(readIfPresent(path)); }

StringRef TextIndex::line(size_t index) const {
  if (index >= lineStarts.size())
    return {};
  const StringRef rest = StringRef(bytes).substr(lineStarts[index]);
  return rest.take_front(rest.find_first_of("\r\n"));
}

Position TextIndex::getPosition(size_t offset) const {
  offset = std::clamp(offset, lineStarts.front(), bytes.size());
  const auto start = std::prev(llvm::upper_bound(lineStarts, offset));
  return {static_cast<unsigned>(start - lineStarts.begin()),
          utf16Length(StringRef(bytes).slice(*start, offset))};
}

Span TextIndex::tokenAt(const FileLocation &location) const {
  if (location.line == 0)
    return {};
  const unsigned index = location.line - 1;
  const StringRef content = line(index);
  const StringRef before = content.take_front(std::max(location.column, 1U) - 1);
  const StringRef rest = content.drop_front(before.size());
  const unsigned start = utf16Length(before);
  return {{index, start}, {index, start + utf16Length(rest.take_front(tokenLength(rest)))}};
}

std::string uriPath(StringRef path) {
  std::string encoded;
  for (const char character : path) {
    if (llvm::isAlnum(character) || StringRef("/-._~").contains(character))
      encoded += character;
    else
      encoded += "%" + llvm::toHex(StringRef(&character, 1));
  }
  return encoded;
}

} // namespace jvmlayout
