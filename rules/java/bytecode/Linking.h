#pragma once

// What a reference in bytecode stands for (JVMS 5.4.3). A class that is not in view is passed over.

#include "java/Classes.h"
#include "java/bytecode/Constants.h"

namespace jvmlayout::bytecode {

/// Null also where `Classes::find` cannot decide.
const JavaClass *findIfInView(Classes &classes, StringRef name);

/// The class, its superclasses from the nearest on, and then all their interfaces. Each comes once.
/// A class that is not in view is listed, but what lies above it is not.
std::vector<std::string> getSupertypes(Classes &classes, StringRef name);

struct Linked {
  const JavaClass *owner = nullptr;
  const Member *member = nullptr;

  explicit operator bool() const { return member != nullptr; }
};

/// A method with a body is preferred to an interface's abstract one.
Linked linkMethod(Classes &classes, const Reference &method);
Linked linkField(Classes &classes, const Reference &field);

} // namespace jvmlayout::bytecode
