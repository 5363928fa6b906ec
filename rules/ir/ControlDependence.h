#pragma once

#include "ir/Dominators.h"

namespace jvmlayout {
namespace ir {

/// For each block, the blocks on which it is control dependent.
std::vector<llvm::SmallVector<BlockId, 2>> computeControlDependences(const Function &function,
                                                                     const Dominators &dominators);

} // namespace ir

} // namespace jvmlayout
