#pragma once

// What JNI has, and some VM lacks. Both report under the running check.

#include "engine/Context.h"

namespace jvmlayout {

/// A function that a VM lacks, DefineClass on ART, and a GetEnv for a version that is too new.
void checkUnsupportedCalls(Context &context);
/// A JNI_OnLoad that never returns a version which the VM accepts.
void checkRequestedVersions(Context &context);

} // namespace jvmlayout
