#pragma once

// What would let a run pass code that it has not checked.

#include "sources/Program.h"

namespace jvmlayout {

/// Throws InputError if a named Java or Kotlin file is newer than its class.
void requireCurrentClasses(const Program &program, const SourcePlan &plan);

/// Throws InputError for a configuration error, and prints lesser problems on standard error.
/// Returns what they leave unchecked: stale classes, and foreign code that no check covers.
std::vector<DiagnosticNote> auditRun(const Program &program, const SourcePlan &plan,
                                     const RunOptions &options, const Results &results);

} // namespace jvmlayout
