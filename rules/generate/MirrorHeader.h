#pragma once

#include "generate/MirrorPlan.h"

namespace jvmlayout {

/// A header for C11 and C++17: the structs with their assertions and binding comments, and, where
/// jni.h is at hand, functions that compare each with the running JVM.
std::string mirrorHeader(ArrayRef<PlannedMirror> mirrors);

} // namespace jvmlayout
