#include "analysis/symbolic/AtomOrder.h"

namespace jvmlayout {

using namespace ir;

void AtomOrder::enter(BlockId block) {
  current = block;
  bdds.insertionLevel = insertionLevels[block].value_or(0);
}

BlockId AtomOrder::getShorterSuccessor() const {
  return *llvm::min_element(procedure.function.blocks[current].successors,
                            [&](BlockId a, BlockId b) {
                              return procedure.dominators().countBlocksDominatedByEdge(current, a) <
                                     procedure.dominators().countBlocksDominatedByEdge(current, b);
                            });
}

void AtomOrder::recordEdge(BlockId next, Bdd test) {
  VariableLevel insertionLevel = bdds.insertionLevel;
  // At a join, restore the insertion level of the immediate dominator.
  if (procedure.function.blocks[current].exit == Block::Jump)
    insertionLevel = insertionLevels[procedure.dominators().getParent(next)].value_or(0);
  else if (!test.isAlways() && next == getShorterSuccessor())
    insertionLevel = test.getLowestTopLevel();
  insertionLevels[next] =
      bdds.getHigherLevel(insertionLevels[next].value_or(insertionLevel), insertionLevel);
}

} // namespace jvmlayout
