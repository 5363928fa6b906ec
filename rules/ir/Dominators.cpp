#include "ir/Dominators.h"

#include "llvm/ADT/STLExtras.h"

#include <set>

namespace jvmlayout::ir {

Dominators::Dominators(const Function &function)
    : predecessors(function.blocks.size()), entered(function.blocks.size()),
      sizes(function.blocks.size(), 1) {
  const BlockId count = function.blocks.size();
  for (BlockId block = 0; block < count; ++block)
    for (const BlockId next : function.blocks[block].successors)
      predecessors[next].push_back(block);

  // In reverse post-order, a block's dominators all come before it.
  constexpr BlockId None = UINT32_MAX;
  parents.assign(count, None);
  auto getCommon = [&](BlockId a, BlockId b) {
    while (a != b)
      (a > b ? a : b) = parents[std::max(a, b)];
    return a;
  };
  for (bool changed = count > 0; std::exchange(changed, false);) {
    parents[0] = 0;
    for (BlockId block = 1; block < count; ++block) {
      BlockId common = None;
      for (const BlockId before : llvm::reverse(predecessors[block]))
        if (parents[before] != None)
          common = common == None ? before : getCommon(common, before);
      changed |= std::exchange(parents[block], common) != common;
    }
  }

  for (BlockId block = count; block-- > 1;)
    sizes[parents[block]] += sizes[block];
  std::vector<uint32_t> taken(count, 1);
  for (BlockId block = 1; block < count; ++block) {
    entered[block] = entered[parents[block]] + taken[parents[block]];
    taken[parents[block]] += sizes[block];
  }
}

std::vector<BlockId> Dominators::getLoopBlocks(BlockId header) const {
  std::set<BlockId> members;
  for (llvm::SmallVector<BlockId> pending{header}; !pending.empty();)
    for (const BlockId before : predecessors[pending.pop_back_val()])
      if (before >= header && members.insert(before).second)
        pending.push_back(before);
  if (!members.empty())
    members.insert(header);
  return {members.begin(), members.end()};
}

} // namespace jvmlayout::ir
