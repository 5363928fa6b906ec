#include "java/evaluator/Joins.h"

namespace jvmlayout::bytecode {

Joins::Joins(const Code &code) : joins(code.instructions.size() + 1, Never) {
  const unsigned exit = code.instructions.size();
  std::vector<llvm::SmallVector<unsigned, 2>> successors(exit + 1);
  std::vector<llvm::SmallVector<unsigned, 2>> predecessors(exit + 1);
  for (unsigned index = 0; index < exit; ++index) {
    successors[index] = code.getSuccessors(index);
    if (code.instructions[index].isIn(Op::IReturn, Op::Return))
      successors[index].push_back(exit);
    for (const unsigned next : successors[index])
      predecessors[next].push_back(index);
  }

  // In post-order from the exit, an instruction comes before all that post-dominate it.
  std::vector<unsigned> order;
  std::vector<unsigned> rank(exit + 1, Never);
  std::vector<unsigned> path{exit};
  rank[exit] = 0;
  while (!path.empty()) {
    if (auto &waiting = predecessors[path.back()]; waiting.empty()) {
      rank[path.back()] = order.size();
      order.push_back(path.back());
      path.pop_back();
    } else if (const unsigned next = waiting.pop_back_val(); rank[next] == Never) {
      rank[next] = 0;
      path.push_back(next);
    }
  }

  joins[exit] = exit;
  for (bool changed = true; std::exchange(changed, false);) {
    for (const unsigned index : llvm::drop_begin(llvm::reverse(order))) {
      unsigned join = Never;
      for (unsigned next : successors[index]) {
        if (joins[next] == Never)
          continue;
        while (join != Never && join != next) {
          unsigned &earlier = rank[join] < rank[next] ? join : next;
          earlier = joins[earlier];
        }
        join = next;
      }
      changed |= std::exchange(joins[index], join) != join;
    }
  }
}

} // namespace jvmlayout::bytecode
