#pragma once

#include "ir/Function.h"
#include "support/Text.h"

namespace jvmlayout::ir {

/// Parses the format that `print` writes, in which the position after a `;` is optional. The format
/// omits flags, source types, array lengths and loop records, so the result has none. Throws
/// InputError, with the line of the error.
Module parseModule(StringRef source);

} // namespace jvmlayout::ir
