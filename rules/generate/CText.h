#pragma once

// Turns names from Java and from the user into text that means the same in C and in C++.

#include "support/Text.h"

#include "llvm/ADT/StringSet.h"

namespace jvmlayout {

/// Whether a member can have this name: it is ASCII, and no keyword, likely macro or reserved name.
bool isFreeIdentifier(StringRef name);

/// Letters and digits, with one underscore for each run of anything else.
std::string identifierPart(StringRef text);

/// The identifiers of one scope.
class Identifiers {
public:
  /// A free identifier that resembles `name`. It and its forms with `suffixes` were all untaken.
  std::string claim(StringRef name, ArrayRef<StringRef> suffixes = {});
  void reserve(StringRef identifier) { taken.insert(identifier); }

private:
  llvm::StringSet<> taken;
};

/// Whether the text shows as it is, on one line, with no character that reorders its neighbours.
bool isVisible(StringRef text);

/// Safe anywhere in a `//` comment.
std::string commentText(StringRef text);

/// A string literal in modified UTF-8, as JNI takes it.
std::string jniLiteral(StringRef text);

} // namespace jvmlayout
