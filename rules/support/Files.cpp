#include "support/Files.h"

#include "support/Errors.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/GlobPattern.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

namespace jvmlayout {

namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;

std::string readFile(const std::string &path, uint64_t limit) {
  auto refuse = [&](const std::string &cause) {
    return InputError("cannot read the file: " + cause, {path});
  };
  fs::file_status status;
  if (const std::error_code error = fs::status(path, status))
    throw refuse(error.message());
  if (!fs::is_regular_file(status) && status.type() != fs::file_type::fifo_file)
    throw refuse("it is not a regular file");
  if (status.getSize() > limit)
    throw refuse(concat("it is larger than the limit of ", limit >> 20, " MiB"));
  auto buffer = llvm::MemoryBuffer::getFile(path);
  if (!buffer)
    throw refuse(buffer.getError().message());
  return (*buffer)->getBuffer().str();
}

std::string readIfPresent(const std::string &path) {
  if (!fs::is_regular_file(path))
    return "";
  const auto buffer = llvm::MemoryBuffer::getFile(path);
  return buffer ? (*buffer)->getBuffer().str() : "";
}

std::string decodeText(StringRef bytes) {
  const ArrayRef<char> raw(bytes.data(), bytes.size());
  std::string text;
  if (llvm::hasUTF16ByteOrderMark(raw) && llvm::convertUTF16ToUTF8String(raw, text))
    return text;
  bytes.consume_front(ByteOrderMark);
  return bytes.str();
}

std::string joinPath(StringRef directory, StringRef name) {
  if (directory.empty() || path::is_absolute(name))
    return name.str();
  llvm::SmallString<256> joined(directory);
  path::append(joined, name);
  return joined.str().str();
}

std::string canonicalPath(StringRef path, StringRef base) {
  llvm::SmallString<256> absolute(joinPath(base, path));
  llvm::SmallString<256> real;
  if (!fs::real_path(absolute, real))
    return real.str().str();
  if (!fs::make_absolute(absolute))
    path::remove_dots(absolute, true);
  return absolute.str().str();
}

std::string percentDecoded(StringRef text) {
  std::string decoded;
  while (!text.empty()) {
    uint8_t byte = 0;
    const bool isEscape =
        text.size() > 2 && text[0] == '%' && llvm::tryGetHexFromNibbles(text[1], text[2], byte);
    decoded += isEscape ? static_cast<char>(byte) : text[0];
    text = text.drop_front(isEscape ? 3 : 1);
  }
  return decoded;
}

std::vector<std::string> listDirectory(StringRef directory) {
  std::vector<std::string> entries;
  std::error_code error;
  for (fs::directory_iterator entry(directory, error), end; !error && entry != end;
       entry.increment(error))
    entries.push_back(entry->path());
  llvm::sort(entries);
  return entries;
}

std::vector<std::string> expandGlob(StringRef pattern, StringRef base) {
  std::vector<std::string> matches{canonicalPath(base.empty() ? "." : base)};
  for (auto part = path::begin(pattern); part != path::end(pattern); ++part) {
    std::vector<std::string> next;
    for (const std::string &directory : matches) {
      if (std::string exact = joinPath(directory, *part); fs::exists(exact)) {
        next.push_back(std::move(exact));
        continue;
      }
      auto glob = llvm::expectedToOptional(llvm::GlobPattern::create(*part));
      if (!glob)
        continue;
      for (std::string &entry : listDirectory(directory))
        if (glob->match(path::filename(entry)))
          next.push_back(std::move(entry));
    }
    matches = std::move(next);
  }
  return matches;
}

bool isHeader(StringRef file) {
  return isOneOf(path::extension(file).lower(),
                 {".h", ".hh", ".hpp", ".hxx", ".h++", ".inc", ".inl", ".ipp", ".tcc", ".def"});
}

bool isWithin(StringRef path, StringRef directory) {
  return path.consume_front(directory.rtrim('/')) && (path.empty() || path.starts_with("/"));
}

std::optional<std::string> repositoryAround(StringRef directory) {
  const std::optional<std::string> git = findUpward(directory, ".git");
  return git ? std::optional(path::parent_path(*git).str()) : std::nullopt;
}

std::optional<std::string> findUpward(StringRef directory, StringRef name) {
  for (; !directory.empty(); directory = path::parent_path(directory))
    if (std::string candidate = joinPath(directory, name); fs::exists(candidate))
      return candidate;
  return std::nullopt;
}

} // namespace jvmlayout
