#pragma once

#include "generate/MirrorPlan.h"

namespace jvmlayout {

/// The part of a header that asks a running JVM, through JNI, whether it has each mirror's layout.
void writeProbes(llvm::raw_ostream &out, ArrayRef<PlannedMirror> mirrors);

} // namespace jvmlayout
