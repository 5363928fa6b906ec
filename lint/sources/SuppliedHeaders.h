#pragma once

// Headers that a build would have and a checkout lacks: javac's, GCC's own, and the jni_md.h of
// Windows.

#include "jni/natives/JavacHeaders.h"
#include "sources/Parser.h"

namespace jvmlayout {

/// Gives the job those of the unit's missing headers that can be had. True if it changed the job,
/// which is then to be parsed again.
bool supplyHeaders(ParseJob &job, const ParsedUnit &unit, JavacHeaders &javac);

/// For a unit that lacks more than the job's assumed headers give: lists those as missing again.
void restoreMissingHeaders(const ParseJob &job, ParsedUnit &unit);

/// Puts the job's supplied headers behind all its include paths.
void addSuppliedHeaders(clang::CompilerInvocation &invocation, const ParseJob &job);

} // namespace jvmlayout
