#pragma once

#include "engine/Finding.h"

namespace jvmlayout {

/// As a compiler prints them, with the source line, and in colour on a terminal.
void printFindings(llvm::raw_ostream &out, ArrayRef<Finding> findings);
void printCompileErrors(llvm::raw_ostream &out, ArrayRef<DiagnosticNote> errors);
void printUnchecked(llvm::raw_ostream &out, ArrayRef<DiagnosticNote> unchecked);

/// The closing count: what was found, checked and left unchecked.
std::string getSummary(const Results &results, bool uncheckedAreListed);

} // namespace jvmlayout
