#pragma once

#include "sources/Parser.h"
#include "sources/discovery/SourcePlan.h"

namespace jvmlayout {

/// The errors of a unit that are worth reading, with what to do about them. Where headers are
/// missing, the others mostly follow from that.
std::vector<DiagnosticNote> explainErrors(const ParsedUnit &unit, SourcePlan &plan);

/// What of such a unit goes unchecked. One that `matters` has its spoilt functions listed too.
std::vector<DiagnosticNote> listUncompiled(const std::string &file, const ParsedUnit &unit,
                                           bool matters);

/// The headers that were taken for javac's, if a macro of theirs could have turned on more code.
std::vector<DiagnosticNote> listAssumedHeaders(const ParseJob &job, const UnitFacts &facts);

} // namespace jvmlayout
