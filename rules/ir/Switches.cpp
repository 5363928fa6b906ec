#include "ir/Switches.h"

#include "ir/Operators.h"

namespace jvmlayout::ir {
namespace {

/// The value that the branch of `block` compares with a constant, or 0 if there is none.
ValueId getSwitchOperand(const Procedure &procedure, const Block &block) {
  const Instruction &test = procedure[block.condition];
  return block.exit == Block::Branch && test.op == Op::Binary &&
                 static_cast<Operator>(test.number) == Operator::Equal &&
                 procedure[test.operand(1)].op == Op::Integer
             ? test.operand(0)
             : 0;
}

} // namespace

std::vector<int64_t> getSwitchCases(const Point &test) {
  const Procedure &procedure = *test.procedure;
  const std::vector<Block> &blocks = procedure.function.blocks;
  const ValueId value = getSwitchOperand(procedure, blocks[test->block]);
  auto isCase = [&](BlockId id) { return getSwitchOperand(procedure, blocks[id]) == value; };
  if (value == 0 || blocks[test->block].condition != test.id ||
      llvm::any_of(procedure.dominators().getPredecessors(test->block), isCase))
    return {};
  std::vector<int64_t> cases;
  for (BlockId id = test->block; isCase(id); id = blocks[id].successors.back()) {
    cases.push_back(Point{&procedure, blocks[id].condition}.operand(1)->number);
    if (blocks[id].successors.back() <= id)
      break;
  }
  return cases;
}

} // namespace jvmlayout::ir
