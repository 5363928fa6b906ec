#pragma once

// Type descriptors and class names (JVMS 4.2 and 4.3).

#include "support/Text.h"

#include <optional>
#include <string>
#include <vector>

namespace jvmlayout {

struct Primitive {
  StringRef descriptor;
  StringRef name;
  unsigned size;

  bool isFloating() const { return descriptor == "F" || descriptor == "D"; }
};

ArrayRef<Primitive> primitives();
/// Null for a reference type and for void.
const Primitive *getPrimitive(StringRef descriptor);
const Primitive *primitiveNamed(StringRef name);

inline bool isReference(StringRef descriptor) {
  return descriptor.starts_with("L") || descriptor.starts_with("[");
}

/// Whether `name` is a well-formed class name with slashes, such as `a/b/C$D`.
bool isInternalName(StringRef name);
bool isFieldDescriptor(StringRef descriptor);

/// `a/B` for `La/B;`. Anything else, such as an array's descriptor, is left as it is.
inline StringRef classNameIn(StringRef descriptor) {
  return descriptor.starts_with("L") && descriptor.ends_with(";")
             ? descriptor.drop_front().drop_back()
             : descriptor;
}

struct MethodType {
  std::vector<std::string> parameters;
  std::string result;
};

std::optional<MethodType> parseMethodDescriptor(StringRef descriptor);

/// The binary names of the classes that a field or method descriptor mentions.
std::vector<std::string> classesInDescriptor(StringRef descriptor);

std::string withDots(StringRef name);
std::string withSlashes(StringRef name);
StringRef getPackage(StringRef binaryName);
/// `D` for `a.b.C$D`.
StringRef getSimpleName(StringRef binaryName);

/// `[La/B;` for `a.B[]`.
std::string getDescriptor(StringRef javaType);
/// `a.B[]` for `[La/B;`.
std::string getJavaType(StringRef descriptor);

/// Whether a type as typed in Java source, such as `LMap/Entry;`, can stand for `descriptor`.
bool canNameType(StringRef typed, StringRef descriptor);

/// Whether the bytes are well-formed in the JVM's encoding, which has no four-byte form
/// (JVMS 4.4.7).
bool isModifiedUtf8(StringRef bytes, bool takesFourBytes = false);

/// Turns the JVM's modified UTF-8 into valid standard UTF-8.
std::string fromModifiedUtf8(StringRef bytes);

} // namespace jvmlayout
