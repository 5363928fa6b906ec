#pragma once

#include "engine/Context.h"

namespace jvmlayout {

/// Reports, under the running check, each access at a constant offset from a raw object pointer
/// that hits no field or element of its type.
void checkLiteralOffsets(Context &context);

} // namespace jvmlayout
