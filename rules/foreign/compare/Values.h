#pragma once

// What members, parameters and results have in common.

#include "foreign/compare/CLibrary.h"
#include "foreign/compare/Verdict.h"

namespace jvmlayout::foreign {

/// "is 'int' (4 bytes), but in C it is 'long' (8 bytes)".
Difference getDifference(Level level, const Type &java, const CType &c);

/// "points to 4 bytes as 'IntByReference', but in C to 8 as 'size_t *'".
Difference getPointeeDifference(Level level, const Type &pointer, uint64_t size, const CType &c,
                                uint64_t cSize);

/// For two pointers: whether the values, elements or characters that Java keeps behind its own fit.
std::optional<Difference> comparePointees(const Type &java, const CType &c,
                                          const CLibrary &library);

} // namespace jvmlayout::foreign
