#include "native/clang/lowering/Builder.h"

#include "llvm/Support/SaveAndRestore.h"

namespace jvmlayout {

using ir::Block;
using ir::Instruction;

Builder::Builder(ir::Function &function) : function(function) {
  function.instructions.emplace_back();
  function.loops.emplace_back();
  current = newBlock();
  unreachable = newBlock();
}

ValueId Builder::pure(Op op, int64_t number, ArrayRef<ValueId> operands, uint32_t text,
                      uint32_t flags) {
  const ValueId next = function.instructions.size();
  const auto [entry, isNew] = shared.try_emplace({static_cast<unsigned>(op), number,
                                                  operands.empty() ? 0 : operands.front(),
                                                  operands.empty() ? 0 : operands.back(), text},
                                                 next);
  if (!isNew)
    return entry->second;
  Instruction &made = function.instructions.emplace_back(
      Instruction{op, op == Op::Integer ? ir::Type::Int64 : ir::Type::Pointer, flags, text, number,
                  0, position});
  for (const ValueId operand : operands)
    made.operands.push_back({operand});
  return next;
}

std::optional<int64_t> Builder::getConstant(ValueId id) const {
  return (*this)[id].op == Op::Integer ? std::optional((*this)[id].number) : std::nullopt;
}

ValueId Builder::add(Instruction instruction) {
  const ValueId id = function.instructions.size();
  instruction.block = current;
  if (instruction.position.line == 0)
    instruction.position = position;
  if (instruction.isOrdered())
    function.blocks[current].body.push_back(id);
  function.instructions.push_back(std::move(instruction));
  return id;
}

ValueId Builder::add(Op op, ir::Type type, ArrayRef<ValueId> operands, int64_t number) {
  Instruction made{op, type, 0, 0, number};
  for (const ValueId operand : operands)
    made.operands.push_back({operand});
  return add(std::move(made));
}

ValueId Builder::binary(ValueId left, ir::Operator operation, ValueId right, ir::Type type) {
  if (getConstant(left) && getConstant(right))
    if (const std::optional<int64_t> number =
            ir::apply(operation, *getConstant(left), *getConstant(right), type))
      return integer(*number);
  if (operation == ir::Operator::NotEqual && (*this)[left].type == ir::Type::Boolean &&
      getConstant(right) == 0)
    return left;
  return add(Op::Binary, type, {left, right}, static_cast<int64_t>(operation));
}

ValueId Builder::convert(ValueId value, ir::Type source, ir::Type target) {
  if (const std::optional<int64_t> number = getConstant(value))
    return integer(ir::convert(*number, target));
  const bool isPreserved = (*this)[value].type == ir::Type::Boolean ||
                           ir::getRange(target).contains(ir::getRange(source));
  if (isPreserved)
    return value;
  return target == ir::Type::Boolean ? test(value, ir::Operator::NotEqual, integer(0))
                                     : add(Op::Cast, target, value);
}

ValueId Builder::applyUninterpreted(int64_t function, ValueId left, ValueId right, ir::Type type) {
  return binary(binary(left, ir::Operator::Uninterpreted, right, ir::Type::Other),
                ir::Operator::Uninterpreted, integer(function), type);
}

ValueId Builder::addNondeterministic(ir::Type type) {
  return add({Op::Opaque, type, Instruction::Nondeterministic});
}

std::optional<ValueId> Builder::findLatestValue(ValueId variable) const {
  constexpr unsigned MaxSearchDepth = 64;
  const auto known = latest.find(variable);
  if (known == latest.end() || function.blocks[known->second.second].loop != loop)
    return std::nullopt;
  BlockId block = current;
  for (unsigned steps = 0; block < Several && steps < MaxSearchDepth; ++steps) {
    if (block == known->second.second)
      return known->second.first;
    block = onlyPredecessors[block];
  }
  return std::nullopt;
}

ValueId Builder::load(ValueId address, ir::Type type, uint32_t flags) {
  const bool isPlain = (*this)[address].is(Instruction::Plain);
  if (const std::optional<ValueId> value = isPlain ? findLatestValue(address) : std::nullopt)
    return *value;
  const ValueId id = add(Op::Load, type, address);
  edit(id).flags = flags;
  if (isPlain)
    latest[address] = {id, current};
  return id;
}

ValueId Builder::store(ValueId address, ValueId value, uint32_t flags) {
  const ValueId id = add(Op::Store, ir::Type::Void, {address, value});
  edit(id).flags = flags;
  if ((*this)[address].is(Instruction::Plain))
    latest[address] = {value, current};
  return id;
}

BlockId Builder::newBlock(bool isRevisited) {
  function.blocks.emplace_back().loop = loop;
  onlyPredecessors.push_back(isRevisited ? Several : None);
  return function.blocks.size() - 1;
}

void Builder::enter(BlockId block) {
  current = block;
  function.blocks[block].loop = loop;
}

void Builder::end(Block::Exit exit, ArrayRef<BlockId> successors, ValueId condition) {
  if (current == unreachable)
    return;
  Block &block = function.blocks[current];
  block.exit = exit;
  block.condition = condition;
  block.position = position;
  block.successors.assign(successors.begin(), successors.end());
  for (const BlockId next : successors)
    onlyPredecessors[next] = onlyPredecessors[next] == None ? current : Several;
  current = unreachable;
}

void Builder::branch(ValueId condition, BlockId ifTrue, BlockId ifFalse) {
  if (const std::optional<int64_t> number = getConstant(condition))
    jump(*number != 0 ? ifTrue : ifFalse);
  else
    end(Block::Branch, {ifTrue, ifFalse}, condition);
}

void Builder::within(BlockId block, llvm::function_ref<void()> emit) {
  const llvm::SaveAndRestore inBlock(current, block);
  const llvm::SaveAndRestore inLoop(loop, function.blocks[block].loop);
  const llvm::SaveAndRestore at(position);
  emit();
}

std::vector<BlockId> Builder::reversePostOrder() const {
  std::vector<BlockId> order;
  std::vector<bool> seen(function.blocks.size());
  seen[0] = true;
  // Visiting the last successor first keeps the blocks in source order.
  for (std::vector<std::pair<BlockId, size_t>> path{{0, 0}}; !path.empty();) {
    const auto [block, taken] = path.back();
    const auto &successors = function.blocks[block].successors;
    if (taken == successors.size()) {
      order.push_back(block);
      path.pop_back();
      continue;
    }
    ++path.back().second;
    if (const BlockId next = successors[successors.size() - 1 - taken]; !seen[next]) {
      seen[next] = true;
      path.emplace_back(next, 0);
    }
  }
  std::ranges::reverse(order);
  return order;
}

void Builder::finish() {
  const std::vector<BlockId> order = reversePostOrder();
  std::vector<BlockId> numbers(function.blocks.size(), None);
  std::vector<Block> blocks;
  blocks.reserve(order.size());
  for (const BlockId block : order) {
    numbers[block] = blocks.size();
    blocks.push_back(std::move(function.blocks[block]));
  }
  for (Block &block : blocks)
    for (BlockId &next : block.successors)
      next = numbers[next];
  for (Instruction &instruction : function.instructions) {
    if (instruction.isOrdered() && numbers[instruction.block] == None)
      instruction = {};
    instruction.block = instruction.isOrdered() ? numbers[instruction.block] : 0;
  }
  for (ir::Loop &each : function.loops)
    for (BlockId *block : {&each.header, &each.body})
      *block = numbers[*block] == None ? 0 : numbers[*block];
  function.blocks = std::move(blocks);
  function.instructions.shrink_to_fit();
}

} // namespace jvmlayout
