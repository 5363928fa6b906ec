#include "analysis/symbolic/Budget.h"

#include "analysis/Limits.h"

namespace jvmlayout {

using namespace ir;

size_t scaleBudget(size_t steps, const Procedure &procedure) {
  return procedure.reachesIntrinsic || procedure.function.isRelevant
             ? steps
             : steps / limits::HelperBudgetDivisor;
}

Budget::Budget(const Procedure &procedure) : procedure(procedure) {
  const Function &function = procedure.function;
  left.reserve(function.blocks.size());
  for (const Block &block : function.blocks) {
    unsigned depth = 0;
    for (LoopId loop = block.loop; loop != 0; loop = function.loops[loop].parent)
      depth += function.loops[loop].body != 0;
    whole += left.emplace_back((block.body.size() + 1) << std::min(depth, limits::LoopDepth));
  }
}

size_t Budget::advance(BlockId block, size_t instructions) {
  left[block] -= instructions;
  done += instructions;
  const size_t each = std::min(done / limits::InstructionsPerStep, limits::StepsPerInstruction);
  const size_t distance = limits::NearEnd + whole - done;
  const size_t late = limits::Steps * limits::NearEnd / distance * limits::NearEnd / distance;
  const size_t due = scaleBudget(limits::InitialSteps + (each * done) + late, procedure);
  return due - std::exchange(given, due);
}

size_t Budget::run(BlockId block) {
  return advance(block, std::min(left[block], procedure.function.blocks[block].body.size() + 1));
}

size_t Budget::skipBlock(BlockId block) { return advance(block, left[block]); }

} // namespace jvmlayout
