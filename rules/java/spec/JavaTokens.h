#pragma once

#include "support/Errors.h"
#include "support/Text.h"

#include <cstdint>
#include <vector>

namespace jvmlayout {

/// Text pasted from a web page often has these for spaces.
constexpr StringRef NoBreakSpace = "\xC2\xA0";

/// A fault at a byte offset of the Java text.
class DeclarationError : public InputError {
public:
  DeclarationError(const std::string &message, size_t offset)
      : InputError(message), offset(offset) {}

  size_t offset;
};

struct JavaToken {
  enum Kind : uint8_t { Word, Literal, Symbol, End };

  Kind kind = End;
  StringRef text;
  size_t offset = 0;
  bool startsLine = false;
};

/// Drops comments. Symbols are single characters, and the last token is End.
std::vector<JavaToken> tokenizeJava(StringRef text);

bool isJavaIdentifier(StringRef text);

} // namespace jvmlayout
