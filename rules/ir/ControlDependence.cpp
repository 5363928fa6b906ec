#include "ir/ControlDependence.h"
#include "llvm/ADT/STLExtras.h"

namespace jvmlayout {
namespace ir {
namespace {

constexpr BlockId None = UINT32_MAX;

/// The post-order of the reverse CFG. One block of each infinite loop is marked in `isEnd` too.
std::vector<BlockId> orderBackwards(const Function &function, const Dominators &dominators,
                                    std::vector<bool> &isEnd) {
  std::vector<BlockId> order;
  std::vector<bool> seen(function.blocks.size());
  for (const bool isFallbackPass : {false, true}) {
    for (BlockId end = function.blocks.size(); end-- > 0;) {
      if (seen[end] || !(isFallbackPass || function.blocks[end].successors.empty()))
        continue;
      seen[end] = isEnd[end] = true;
      for (std::vector<std::pair<BlockId, size_t>> path{{end, 0}}; !path.empty();) {
        const llvm::ArrayRef<BlockId> before = dominators.getPredecessors(path.back().first);
        if (path.back().second == before.size()) {
          order.push_back(path.back().first);
          path.pop_back();
        } else if (const BlockId next = before[path.back().second++]; !seen[next]) {
          seen[next] = true;
          path.emplace_back(next, 0);
        }
      }
    }
  }
  return order;
}

} // namespace

std::vector<llvm::SmallVector<BlockId, 2>> computeControlDependences(const Function &function,
                                                                     const Dominators &dominators) {
  // Computes post-dominators with the Cooper-Harvey-Kennedy algorithm and one virtual exit block.
  const BlockId exit = function.blocks.size();
  std::vector<bool> isEnd(exit);
  const std::vector<BlockId> order = orderBackwards(function, dominators, isEnd);
  std::vector<size_t> rank(exit + 1, exit);
  for (const auto &[position, block] : llvm::enumerate(order))
    rank[block] = position;
  std::vector<BlockId> after(exit + 1, None);
  after[exit] = exit;
  for (bool changed = true; std::exchange(changed, false);) {
    for (const BlockId block : llvm::reverse(order)) {
      BlockId common = isEnd[block] ? exit : None;
      for (BlockId next : function.blocks[block].successors) {
        if (after[next] == None)
          continue;
        for (common = common == None ? next : common; common != next;)
          (rank[common] < rank[next] ? common : next) =
              after[rank[common] < rank[next] ? common : next];
      }
      changed |= std::exchange(after[block], common) != common;
    }
  }

  std::vector<llvm::SmallVector<BlockId, 2>> controlDependences(exit);
  for (BlockId block = 0; block < exit; ++block)
    for (BlockId next : function.blocks[block].successors)
      for (; next != after[block] && next != exit; next = after[next])
        controlDependences[next].push_back(block);
  return controlDependences;
}

} // namespace ir

} // namespace jvmlayout
