#pragma once

// Questions about the Java type hierarchy, in the terms that JNI asks them.

#include "analysis/pointsto/Value.h"
#include "java/Jvm.h"

namespace jvmlayout {

/// Null for an array, or a class that is absent. Throws Undecided when a JDK is needed.
const JavaClass *classNamed(Classes &classes, StringRef jniName);

/// `a.b.C$D` or `int[]`, for messages.
std::string displayClass(StringRef jniName);

/// "a java.lang.String", "an int[]".
std::string withArticle(StringRef type);

struct Supertypes {
  /// The class itself, its superclasses, and then all interfaces.
  std::vector<const JavaClass *> types;
  /// Why superclasses or interfaces may be missing from the list; empty when none are.
  std::string missingSuperclass, missingInterface;
};

Supertypes getSupertypes(Classes &classes, const JavaClass &javaClass);

/// True only when it is proved that the first type is the second, or a subtype of it.
bool isSurelyA(Classes &classes, StringRef jniName, StringRef expected);

/// False only when it is proved that no object is both what `object` says and a `jniName`.
bool canBeInstanceOf(Classes &classes, const Value &object, StringRef jniName);

} // namespace jvmlayout
