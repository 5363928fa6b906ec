#include "java/spec/JavaTokens.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace jvmlayout {
namespace {

size_t wordLength(StringRef text) {
  size_t length = 0;
  while (length < text.size() && !text.substr(length).starts_with(NoBreakSpace) &&
         (llvm::isAlnum(text[length]) || text[length] == '_' || text[length] == '$' ||
          !llvm::isASCII(text[length])))
    ++length;
  return length;
}

size_t quotedLength(StringRef rest, size_t offset) {
  const StringRef delimiter = rest.take_front(rest.starts_with(R"(""")") ? 3 : 1);
  for (size_t at = delimiter.size(); at < rest.size(); at += rest[at] == '\\' ? 2 : 1) {
    if (rest.substr(at).starts_with(delimiter))
      return at + delimiter.size();
    if (rest[at] == '\n' && delimiter.size() == 1)
      break;
  }
  throw DeclarationError("a quote is not closed", offset);
}

size_t blankLength(StringRef rest, size_t offset) {
  if (rest.starts_with(NoBreakSpace))
    return NoBreakSpace.size();
  if (rest.starts_with("//"))
    return std::min(rest.find('\n'), rest.size());
  if (!rest.starts_with("/*"))
    return llvm::isSpace(rest.front()) ? 1 : 0;
  const size_t end = rest.find("*/", 2);
  if (end == StringRef::npos)
    throw DeclarationError("a comment is not closed", offset);
  return end + 2;
}

} // namespace

std::vector<JavaToken> tokenizeJava(StringRef text) {
  std::vector<JavaToken> tokens;
  bool startsLine = true;
  for (size_t offset = 0; offset < text.size();) {
    const StringRef rest = text.drop_front(offset);
    if (const size_t blank = blankLength(rest, offset)) {
      startsLine |= rest.take_front(blank).contains('\n');
      offset += blank;
      continue;
    }
    JavaToken token{JavaToken::Symbol, rest.take_front(), offset, std::exchange(startsLine, false)};
    if (rest.front() == '"' || rest.front() == '\'') {
      token.kind = JavaToken::Literal;
      token.text = rest.take_front(quotedLength(rest, offset));
    } else if (const size_t length = wordLength(rest)) {
      token.kind = llvm::isDigit(rest.front()) ? JavaToken::Literal : JavaToken::Word;
      token.text = rest.take_front(length);
    }
    tokens.push_back(token);
    offset += token.text.size();
  }
  tokens.push_back({JavaToken::End, "", text.rtrim().size(), true});
  return tokens;
}

bool isJavaIdentifier(StringRef text) {
  return !text.empty() && !llvm::isDigit(text.front()) && wordLength(text) == text.size();
}

} // namespace jvmlayout
