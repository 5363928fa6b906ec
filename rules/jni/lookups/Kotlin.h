#pragma once

// Where Kotlin's compiler puts what its source declares, and under which name.

#include "analysis/pointsto/Value.h"
#include "java/Classes.h"

namespace jvmlayout {

struct KotlinMember {
  const JavaClass *owner = nullptr;
  const Member *member = nullptr;
  /// Such as "Kotlin adds the module's name to that of an internal member".
  std::string cause;
};

/// The members that someone who read the source would look for under this name in this class,
/// where the class file has them under another name, or in another class.
std::vector<KotlinMember> compiledByKotlin(Classes &classes, const JavaClass &javaClass,
                                           StringRef name);

/// What a failed look-up should ask for, and why; empty if Kotlin is not the cause.
/// `onlyDescriptor` is that of the class's one member of the name, if it has one.
std::string explainLookup(Classes &classes, const JavaClass &javaClass, const Lookup &lookup,
                          StringRef onlyDescriptor);

/// The class `ToolsKt`, for the name `Tools` that no class has.
const JavaClass *kotlinFileClass(Classes &classes, StringRef binaryName);
std::string causeOfFileClass(const JavaClass &fileClass);

} // namespace jvmlayout
