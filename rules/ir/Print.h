#pragma once

#include "ir/Function.h"

#include "llvm/Support/raw_ostream.h"

namespace jvmlayout::ir {

/// Prints `module` for tests and debugging. Constants and addresses are printed at their uses.
void print(llvm::raw_ostream &out, const Module &module);

} // namespace jvmlayout::ir
