#pragma once

#include "model/JavaClass.h"
#include "model/Vm.h"

namespace jvmlayout {

struct WrittenClass {
  const JavaClass *javaClass = nullptr;
  /// Null for java.lang.Object.
  const JavaClass *super = nullptr;
};

std::string writeSpec(ArrayRef<Vm> vms, ArrayRef<WrittenClass> classes);

/// Whether two fields agree in all that a spec says of a field.
bool sameDeclaration(const Field &a, const Field &b);

/// The names of the @Contended groups, in the order in which JDK 14 and earlier place them.
std::vector<StringRef> getNamedGroups(const JavaClass &javaClass);

} // namespace jvmlayout
