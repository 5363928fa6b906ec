#pragma once

#include "engine/Finding.h"

namespace jvmlayout {

/// As GitLab's Code Quality report.
void writeCodeQualityReport(llvm::raw_ostream &out, ArrayRef<Finding> findings,
                            ArrayRef<DiagnosticNote> unchecked,
                            ArrayRef<DiagnosticNote> compileErrors);

} // namespace jvmlayout
