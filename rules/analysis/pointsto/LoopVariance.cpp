#include "analysis/pointsto/LoopVariance.h"

#include "jni/api/JniFunction.h"

#include "llvm/ADT/STLExtras.h"

namespace jvmlayout {

using namespace ir;

LoopVariance::LoopVariance(const Procedure &procedure)
    : procedure(procedure), function(procedure.function), tables(function.loops.size()) {
  if (llvm::all_of(function.loops, [](const Loop &loop) { return loop.level == Loop::NoRows; }))
    return;
  for (const Loop &loop : function.loops)
    levels.push_back((levels.empty() ? 0 : levels[loop.parent]) |
                     (loop.level == Loop::NoRows ? 0 : 1 << loop.level));

  // A variable that is local to a loop body is a distinct location in each iteration.
  llvm::DenseMap<ValueId, LoopId> owningLoops;
  for (const Instruction &instruction : function.instructions) {
    const LoopId loop = function.blocks[instruction.block].loop;
    for (const Operand &operand :
         instruction.isOrdered() ? instruction.operands : ArrayRef<Operand>()) {
      const ValueId root = getRoot(operand.value);
      const Instruction &made = procedure[root];
      if (llvm::is_contained({Op::Local, Op::Allocate, Op::Append}, made.op) &&
          !made.is(Instruction::Plain)) {
        LoopId &home = owningLoops.try_emplace(root, loop).first->second;
        home = commonLoop(home, loop);
      }
    }
  }
  varying.resize(function.instructions.size());
  for (bool changed = true; std::exchange(changed, false);) {
    auto widen = [&](ValueId id, Levels more) {
      changed |= (more & ~varying[id]) != 0;
      varying[id] |= more;
    };
    for (const auto &[id, instruction] : llvm::enumerate(function.instructions)) {
      widen(id, compute(id));
      if (instruction.op == Op::Store || instruction.op == Op::Copy || instruction.isCall())
        for (const Operand &operand : instruction.operands)
          if (const auto home = owningLoops.find(getRoot(operand.value)); home != owningLoops.end())
            widen(home->first, varying[id] & levels[home->second]);
    }
  }
  for (const auto &[id, instruction] : llvm::enumerate(function.instructions))
    if (instruction.isOrdered() && varying[id] != 0)
      findTables(id, instruction.block);
}

ValueId LoopVariance::getRoot(ValueId address) const {
  while (llvm::is_contained({Op::Member, Op::Array, Op::Element}, procedure[address].op))
    address = procedure[address].operand(0);
  return address;
}

LoopId LoopVariance::commonLoop(LoopId first, LoopId second) const {
  while (first != second)
    (first > second ? first : second) = function.loops[std::max(first, second)].parent;
  return first;
}

Levels LoopVariance::getCommonLevels(BlockId first, BlockId second) const {
  return getLevels(commonLoop(function.blocks[first].loop, function.blocks[second].loop));
}

llvm::SmallVector<LoopId, 2> LoopVariance::getEnclosingLoops(BlockId block) const {
  llvm::SmallVector<LoopId, 2> found;
  for (LoopId loop = function.blocks[block].loop; loop != 0; loop = function.loops[loop].parent)
    if (function.loops[loop].level != Loop::NoRows)
      found.insert(found.begin(), loop);
  return found;
}

Levels LoopVariance::compute(ValueId id) const {
  const Instruction &instruction = procedure[id];
  if (instruction.op == Op::Row) {
    const LoopId loop = function.blocks[instruction.block].loop;
    return varying[instruction.operand(1)] | 1 << function.loops[loop].level;
  }
  if (instruction.isOrdered() && getEnclosingLevels(instruction.block) == 0)
    return 0;
  const JniFunction &called = jniFunctionAt({&procedure, id});
  Levels found = 0;
  for (const auto &[index, operand] : llvm::enumerate(instruction.operands)) {
    // Integer and buffer arguments do not affect how a JNI call is resolved.
    const bool isNumber = procedure[operand.value].type != Type::Pointer;
    const bool isData = index > 0 && called.getRole(index - 1) >= JniFunction::Role::Buffer &&
                        called.kind != JniFunction::RegisterNatives;
    if (instruction.op != Op::Intrinsic || !(isNumber || isData))
      found |= varying[operand.value];
  }
  if (instruction.op == Op::Load || instruction.op == Op::Text) {
    const auto reaching = procedure.definitions().reaching(instruction.operand(0), id);
    for (const ValueId write : reaching.writes) {
      // Which of several strings is selected may depend on the iteration.
      const bool isChoice =
          reaching.writes.size() > 1 && procedure[procedure[write].operand(1)].op == Op::String;
      found |= (isChoice ? UINT8_MAX : varying[write]) &
               getCommonLevels(procedure[write].block, instruction.block);
    }
  }
  return instruction.isOrdered() ? found & getEnclosingLevels(instruction.block) : found;
}

void LoopVariance::findTables(ValueId id, BlockId block) {
  const Instruction &instruction = procedure[id];
  auto add = [&](ValueId table, Levels by) {
    for (const LoopId loop : getEnclosingLoops(block))
      if (by >> function.loops[loop].level == 1 &&
          varying[table] >> function.loops[loop].level == 0 &&
          !llvm::is_contained(tables[loop], table))
        tables[loop].push_back(table);
  };
  if (instruction.op == Op::Row && instruction.type == Type::Pointer)
    add(instruction.operand(1), varying[id]);
  else if (instruction.op == Op::Element)
    add(instruction.operand(0), varying[instruction.operand(1)]);
  for (const Operand &operand : instruction.operands)
    if (!procedure[operand.value].isOrdered() && varying[operand.value] != 0)
      findTables(operand.value, block);
}

} // namespace jvmlayout
