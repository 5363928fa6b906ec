#pragma once

#include "engine/Finding.h"

namespace jvmlayout {

/// SARIF 2.1.0. What is unchecked and what does not compile become the run's notifications.
void writeResultsAsSarif(llvm::raw_ostream &out, const Results &results,
                         ArrayRef<DiagnosticNote> compileErrors);

} // namespace jvmlayout
