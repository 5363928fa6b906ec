#pragma once

#include "ir/Function.h"
#include "ir/Operators.h"
#include "support/Text.h"

#include "llvm/ADT/DenseMap.h"

namespace jvmlayout {

using ir::BlockId;
using ir::Op;
using ir::ValueId;

/// Adds instructions and blocks to one function.
class Builder {
public:
  explicit Builder(ir::Function &function);

  const ir::Instruction &operator[](ValueId id) const { return function.instructions[id]; }
  ir::Instruction &edit(ValueId id) { return function.instructions[id]; }

  /// Returns a constant or an address. Equal values are interned, so each address has one id.
  ValueId pure(Op op, int64_t number, ArrayRef<ValueId> operands = {}, uint32_t text = 0,
               uint32_t flags = 0);
  ValueId integer(int64_t number) { return pure(Op::Integer, number); }
  std::optional<int64_t> getConstant(ValueId id) const;
  ValueId local(uint32_t name = 0, uint32_t flags = 0) {
    return pure(Op::Local, locals++, {}, name, flags);
  }

  ValueId add(ir::Instruction instruction);
  ValueId add(Op op, ir::Type type, ArrayRef<ValueId> operands = {}, int64_t number = 0);
  ValueId binary(ValueId left, ir::Operator operation, ValueId right, ir::Type type);
  ValueId test(ValueId left, ir::Operator operation, ValueId right) {
    return binary(left, operation, right, ir::Type::Boolean);
  }
  /// Returns `value` itself if the conversion changes no value of the type `source`.
  ValueId convert(ValueId value, ir::Type source, ir::Type target);
  /// `function` is any number that distinguishes one unmodeled operation from the others.
  ValueId applyUninterpreted(int64_t function, ValueId left, ValueId right, ir::Type type);
  ValueId addNondeterministic(ir::Type type = ir::Type::Boolean);
  ValueId load(ValueId address, ir::Type type, uint32_t flags = 0);
  ValueId store(ValueId address, ValueId value, uint32_t flags = 0);
  void annotate(ValueId id, ir::Annotation::Kind kind, uint32_t value = 0) {
    function.annotations.push_back({id, kind, value});
  }

  /// If `isRevisited` is true, the block may gain predecessors after it is entered.
  BlockId newBlock(bool isRevisited = false);
  void enter(BlockId block);
  /// Each of these terminates the current block. Later code is unreachable until `enter` is called.
  void end(ir::Block::Exit exit, ArrayRef<BlockId> successors = {}, ValueId condition = 0);
  void jump(BlockId target) { end(ir::Block::Jump, target); }
  void branch(ValueId condition, BlockId ifTrue, BlockId ifFalse);
  void continueIn(BlockId block) {
    jump(block);
    enter(block);
  }
  /// Runs `emit` with `block` as the current block.
  void within(BlockId block, llvm::function_ref<void()> emit);

  /// Removes unreachable blocks, and sorts the rest in reverse postorder.
  void finish();

  ir::Function &function;
  BlockId current = 0;
  ir::LoopId loop = 0;
  ir::Position position;

private:
  static constexpr BlockId None = UINT32_MAX, Several = None - 1;

  /// Returns the value of the plain local `variable`, if no other path has joined since it was set.
  std::optional<ValueId> findLatestValue(ValueId variable) const;
  std::vector<BlockId> reversePostOrder() const;

  llvm::DenseMap<std::tuple<unsigned, int64_t, ValueId, ValueId, uint32_t>, ValueId> shared;
  llvm::DenseMap<ValueId, std::pair<ValueId, BlockId>> latest;
  std::vector<BlockId> onlyPredecessors;
  BlockId unreachable = 0;
  int64_t locals = 0;
};

} // namespace jvmlayout
