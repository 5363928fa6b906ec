#pragma once

#include "engine/Finding.h"

namespace jvmlayout {

/// For each finding, a hash of its check, its file and the text of its line without white space.
/// So it outlasts moved lines, new indentation and reworded messages. Like lines share one.
/// Baselines and code scanning store these: a change here needs a new version of both.
std::vector<std::string> getFingerprints(ArrayRef<Finding> findings);

/// So that what is no finding can be stored or listed like one. `kind` stands for the check.
std::vector<Finding> asFindings(ArrayRef<DiagnosticNote> remarks, StringRef kind, Level level);

} // namespace jvmlayout
