#pragma once

#include "analysis/symbolic/ProgramContext.h"

namespace jvmlayout {

/// Finds bugs that span two entry points (calls from Java, or threads), by comparing the values
/// that one stores in memory with the preconditions that the other has on that memory.
std::vector<BugReport> checkAcrossEntries(const ProgramContext &program, bool isWholeProgram);

} // namespace jvmlayout
