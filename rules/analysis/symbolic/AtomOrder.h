#pragma once

#include "analysis/solver/Bdd.h"
#include "ir/Procedure.h"

namespace jvmlayout {

/// Chooses the position of each block's atoms in the BDD variable order. Those of a branch's
/// shorter side go just below its condition's: above, each switch case would double a condition's
/// size.
class AtomOrder {
public:
  AtomOrder(const ir::Procedure &procedure, BddManager &bdds)
      : procedure(procedure), bdds(bdds), insertionLevels(procedure.function.blocks.size()) {}

  void enter(ir::BlockId block);
  /// Records the edge from the current block to `next`. `test` is the branch condition.
  void recordEdge(ir::BlockId next, Bdd test);

private:
  ir::BlockId getShorterSuccessor() const;

  const ir::Procedure &procedure;
  BddManager &bdds;
  std::vector<std::optional<VariableLevel>> insertionLevels;
  ir::BlockId current = 0;
};

} // namespace jvmlayout
