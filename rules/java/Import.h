#pragma once

#include "java/Subjects.h"

namespace jvmlayout {

/// A whole spec that gives the selected classes the same layouts with no class path. It holds them
/// in order, and then their superclasses, but for those that an application's class takes from the
/// JDK. Throws InputError for classes that no one spec can describe.
std::string importAsSpec(Project &project, const Selection &selection);

} // namespace jvmlayout
