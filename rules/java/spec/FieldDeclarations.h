#pragma once

#include "java/spec/JavaTokens.h"
#include "model/JavaClass.h"

#include <vector>

namespace jvmlayout {

/// A class file counts its fields in 16 bits.
constexpr size_t MaxFieldsInClass = 65535;

struct DeclaredField {
  Field field;
  /// Of its name, in the text.
  size_t offset = 0;
};

/// Reads Java field declarations as they stand in source code. A line end may stand for a
/// semicolon. Throws DeclarationError.
std::vector<DeclaredField> parseFieldDeclarations(StringRef text);

/// Reads a type with any modifiers and annotations, giving a field with no name.
Field parseFieldType(StringRef text);

} // namespace jvmlayout
