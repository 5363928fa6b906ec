#include "ir/Definitions.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetVector.h"

namespace jvmlayout::ir {

Definitions::Definitions(const Function &function, const Dominators &dominators)
    : function(function), dominators(dominators) {
  for (const auto &[id, instruction] : llvm::enumerate(function.instructions)) {
    for (const auto &[index, operand] : llvm::enumerate(instruction.operands)) {
      const bool isStore = instruction.op == Op::Store && index == 0;
      if (operand.value != 0 &&
          (isStore ? !instruction.is(Instruction::Once) : operand.is(Operand::Settable))) {
        byAddress[operand.value].push_back(id);
        byBlock[{operand.value, instruction.block}].push_back(id);
      } else if (instruction.op != Op::Load &&
                 function.instructions[operand.value].op == Op::Local) {
        leaked.insert(operand.value);
      }
    }
  }
}

bool Definitions::isOverwritten(ValueId store) const {
  const Instruction &instruction = function.instructions[store];
  const auto writes = byBlock.find({instruction.operand(0), instruction.block});
  return writes != byBlock.end() && writes->second.back() != store;
}

Definitions::Reaching Definitions::reaching(ValueId address, ValueId reader) const {
  const BlockId block = function.instructions[reader].block;
  const auto writes = byAddress.find(address);
  Reaching found;
  if (writes == byAddress.end()) {
    found.coversAllPaths = false;
    return found;
  }
  if (const auto own = byBlock.find({address, block});
      own != byBlock.end() && own->second.front() < reader) {
    found.writes.push_back(*std::prev(llvm::lower_bound(own->second, reader)));
    return found;
  }
  const BlockId first = function.instructions[writes->second.front()].block;
  if (writes->second.size() == 1) {
    found.writes.push_back(writes->second.front());
    found.coversAllPaths = first != block && dominators.dominates(first, block);
    if (found.coversAllPaths)
      return found;
  }
  return search(address, block);
}

Definitions::Reaching Definitions::search(ValueId address, BlockId start) const {
  if (const auto earlier = known.find({address, start}); earlier != known.end())
    return earlier->second;
  Reaching found;
  found.coversAllPaths = start != 0;
  llvm::SmallVector<BlockId> pending(dominators.getPredecessors(start));
  llvm::SmallDenseSet<BlockId, 16> visited;
  llvm::SmallSetVector<ValueId, 8> all;
  while (!pending.empty()) {
    const BlockId block = pending.pop_back_val();
    if (!visited.insert(block).second)
      continue;
    if (const auto writes = byBlock.find({address, block}); writes != byBlock.end()) {
      all.insert(writes->second.back());
    } else if (const auto earlier = known.find({address, block}); earlier != known.end()) {
      all.insert(earlier->second.writes.begin(), earlier->second.writes.end());
      found.coversAllPaths &= earlier->second.coversAllPaths;
    } else {
      found.coversAllPaths &= block != 0;
      llvm::append_range(pending, dominators.getPredecessors(block));
    }
  }
  found.writes.assign(all.begin(), all.end());
  return known[{address, start}] = found;
}

} // namespace jvmlayout::ir
