#pragma once

#include "jni/Analysis.h"

namespace jvmlayout {

/// Why renaming the accessor at `site` to `replacement` may change a value or a type that other
/// code sees. Empty if the code ignores the result, or already uses the member's own type for it.
std::string findUnsafeRenameReason(const Site &site, const JniFunction &replacement);

} // namespace jvmlayout
