#pragma once

// The names under which the JVM looks for native functions (JNI specification, chapter 2).

#include "model/JavaClass.h"

namespace jvmlayout {

struct NativeName {
  /// A binary name.
  std::string className;
  std::string method;
  /// The parameters' descriptors, when the name is the long form.
  std::optional<std::string> parameters;
};

/// Nothing for a name that spells no class and method.
std::optional<NativeName> decodeNativeName(StringRef function);

/// The identifiers in source text that start with `Java_`.
std::vector<StringRef> findNativeNames(StringRef sourceText);

/// The short name, or the long one with the parameters.
std::string getNativeName(StringRef className, const Member &method, bool withParameters);

/// The long name if another native of the class has the method's name, else the short one.
std::string getRightName(const JavaClass &owner, const Member &method);

/// With each character that is no letter, digit or underscore escaped.
std::string asIdentifier(StringRef text);

/// The name with escapes undone to plain underscores, so that a wrongly escaped name equals the
/// right one.
std::string blurEscapes(StringRef function);

} // namespace jvmlayout
