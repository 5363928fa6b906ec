#pragma once

#include "engine/Finding.h"

namespace jvmlayout {

/// As GitHub Actions' workflow commands, one a line, which become annotations on a pull request.
void printAnnotations(llvm::raw_ostream &out, ArrayRef<Finding> findings);
void printAnnotations(llvm::raw_ostream &out, ArrayRef<DiagnosticNote> remarks, Level level,
                      StringRef title);

} // namespace jvmlayout
