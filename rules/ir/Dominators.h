#pragma once

#include "ir/Function.h"

#include "llvm/ADT/ArrayRef.h"

namespace jvmlayout::ir {

/// The dominator tree and the predecessor lists of one function.
class Dominators {
public:
  explicit Dominators(const Function &function);

  llvm::ArrayRef<BlockId> getPredecessors(BlockId block) const { return predecessors[block]; }
  /// Whether every path to `second` passes through `first`. A block dominates itself.
  bool dominates(BlockId first, BlockId second) const {
    return entered[first] <= entered[second] && entered[second] < entered[first] + sizes[first];
  }
  /// The immediate dominator of `block`.
  BlockId getParent(BlockId block) const { return parents[block]; }
  /// The number of blocks that are reachable only through the edge from `from` to `to`.
  size_t countBlocksDominatedByEdge(BlockId from, BlockId to) const {
    return llvm::all_of(predecessors[to],
                        [&](BlockId other) { return other == from || dominates(to, other); })
               ? sizes[to]
               : 0;
  }
  /// The blocks of the loop at `header`, sorted and starting with it. Empty if it has no back edge.
  std::vector<BlockId> getLoopBlocks(BlockId header) const;

private:
  std::vector<llvm::SmallVector<BlockId, 2>> predecessors;
  std::vector<BlockId> parents;
  /// Each block's preorder index in the dominator tree, and the size of its subtree.
  std::vector<uint32_t> entered, sizes;
};

} // namespace jvmlayout::ir
