#pragma once

#include "ir/Procedure.h"

namespace jvmlayout::ir {

/// A switch is lowered to a chain of comparisons of one value with constants. Returns the constants
/// of the chain that starts at `test`, or an empty list if none starts there.
std::vector<int64_t> getSwitchCases(const Point &test);

} // namespace jvmlayout::ir
