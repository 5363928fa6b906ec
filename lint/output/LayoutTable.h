#pragma once

#include "java/Subjects.h"

namespace jvmlayout {

/// A heading, a row for each run of bytes, and the total lost.
std::string layoutTable(const Subject &subject);

} // namespace jvmlayout
