#pragma once

#include "java/Subjects.h"

namespace jvmlayout {

/// Gives a deep size to each subject that has a field with `holds`, own or inherited. Returns those
/// for which it cannot be decided. Throws InputError for a cycle, and for an unknown class.
std::vector<Skipped> addDeepSizes(const Project &project, Selection &selection);

} // namespace jvmlayout
