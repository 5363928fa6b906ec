#pragma once

#include "java/Subjects.h"

namespace jvmlayout {

void writeLayoutsAsJson(llvm::raw_ostream &out, const Selection &selection);

} // namespace jvmlayout
