#pragma once

#include "java/LayoutDiff.h"

namespace jvmlayout {

void writeDiffAsText(llvm::raw_ostream &out, const LayoutDiff &diff, StringRef fromVm,
                     StringRef toVm);
void writeDiffAsJson(llvm::raw_ostream &out, const LayoutDiff &diff, StringRef fromVm,
                     StringRef toVm);

} // namespace jvmlayout
