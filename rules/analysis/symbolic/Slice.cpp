#include "analysis/symbolic/Slice.h"
#include "ir/ControlDependence.h"
#include "ir/Operators.h"
#include "jni/api/JniFunction.h"

namespace jvmlayout {

using namespace ir;

std::optional<Slice::Name> Slice::getName(Point address) {
  while (address->op == Op::Array || address->op == Op::Element)
    address = address.operand(0);
  if (address->op == Op::Local)
    return Name(address.procedure, address.id);
  if (address->op == Op::Global || address->op == Op::Member)
    return Name(nullptr, address->key());
  return std::nullopt;
}

Slice::Slice(const CallGraph &graph, bool includesResults,
             llvm::function_ref<bool(const Procedure &)> isCalledIndirectly) {
  auto forEachPoint = [&](auto visit) {
    for (const Procedure &procedure : graph.procedures())
      for (ValueId id = 0; procedure.isAnalyzed && id < procedure.function.instructions.size();
           ++id)
        visit(Point{&procedure, id});
  };
  for (const Procedure &procedure : graph.procedures()) {
    const llvm::BitVector blocks(procedure.function.blocks.size());
    parts[&procedure] = {llvm::BitVector(procedure.function.instructions.size()), blocks, blocks};
  }
  forEachPoint([&](const Point &point) {
    if (const std::optional<Name> name =
            point->op == Op::Store ? getName(point.operand(0)) : std::nullopt)
      stores[*name].push_back(point);
  });
  addName({nullptr, ClassOfObject});
  forEachPoint([&](const Point &point) { seed(point); });
  for (const Procedure &procedure : graph.procedures()) {
    if ((includesResults && procedure.reachesIntrinsic) || isCalledIndirectly(procedure) ||
        isLoadHook(procedure.function.symbol()))
      addResult(procedure);
    for (const auto &[id, block] : llvm::enumerate(procedure.function.blocks))
      if (procedure.isAnalyzed && block.exit == Block::Stop)
        addBlock(procedure, id);
  }

  while (!pending.empty() || !pendingBlocks.empty()) {
    if (!pending.empty()) {
      const Point value = pending.back();
      pending.pop_back();
      expand(value);
      continue;
    }
    const auto [procedure, block] = pendingBlocks.back();
    pendingBlocks.pop_back();
    Part &part = parts[procedure];
    if (part.controlDependences.empty())
      part.controlDependences =
          computeControlDependences(procedure->function, procedure->dominators());
    for (const BlockId controllingBlock : part.controlDependences[block]) {
      const Block &test = procedure->function.blocks[controllingBlock];
      const Loop &loop = procedure->function.loops[test.loop];
      if (part.branches[controllingBlock])
        continue;
      part.branches.set(controllingBlock);
      for (const ValueId value : {test.condition, loop.start, loop.bound})
        add({procedure, value});
      pendingBlocks.emplace_back(procedure, controllingBlock);
    }
  }
}

void Slice::seed(const Point &point) {
  // Uses of a pointer to a variable are not tracked, so taking the address adds the variable.
  if (point->isCall() || point->op == Op::Store || point->op == Op::SetResult)
    for (size_t index = point->op == Op::SetResult ? 0 : 1; index < point->operands.size(); ++index)
      if (const Point given = point.operand(index);
          getName(given) && (!point->isCall() || !point.procedure->getCallees(point.id).empty() ||
                             point.operand(0)->op != Op::Function))
        addName(*getName(given));

  if (point->op == Op::Intrinsic) {
    const JniFunction &function = jniFunctionAt(point);
    const bool reservesCapacity =
        function.kind == JniFunction::PushFrame || function.kind == JniFunction::Reserve;
    for (size_t index = 0; index < point->operands.size(); ++index)
      if (point.operand(index)->type == Type::Pointer || reservesCapacity ||
          (index > 0 && function.getRole(index - 1) == JniFunction::Role::Mode))
        add(point.operand(index));
    addStep(point);
  } else if (point->isCall()) {
    const bool isIndirect =
        point.operand(0)->op != Op::Function && point.operand(0)->op != Op::Method;
    if (isIndirect ||
        llvm::any_of(point->operands,
                     [](const Operand &each) { return each.is(Operand::ReachesEnv); }) ||
        point->is(Instruction::MayThrow))
      addStep(point);
    if (point.operand(0)->op == Op::Method && point.procedure->getCallees(point.id).size() > 1)
      add(point.operand(1 + ObjectParameter));
    for (size_t index = 0; isIndirect && index < point->operands.size(); ++index)
      add(point.operand(index));
    if (point.procedure->getCallees(point.id).empty() &&
        !point.operand(0)->is(Instruction::Library))
      for (size_t index = 1; index < point->operands.size(); ++index)
        seedAsserted(point.operand(index));
  } else if (point->op == Op::Store) {
    const Point address = point.operand(0);
    const bool keepsPointer = point.operand(1)->type == Type::Pointer &&
                              !point->is(Instruction::StoresNoJniData) &&
                              point.operand(1)->op != Op::String && address->op != Op::Local;
    const bool isOutParameter = !getName(address) && address->op != Op::Element &&
                                address->op != Op::Array && !point->is(Instruction::Character);
    if (((keepsPointer || isOutParameter) && point.procedure->function.isRelevant) ||
        (address->op == Op::Global && address->key() <= ThrownType) ||
        (isOutParameter && address->op == Op::Parameter))
      add(point);
  }
}

/// Adds a Boolean `argument` that is passed to external code, which may assert it.
void Slice::seedAsserted(const Point &argument) {
  auto isOutcome = [](const Point &value) {
    return value->op == Op::Binary ? isTest(static_cast<Operator>(value->number))
                                   : value->op == Op::Integer && value->key() <= 1;
  };
  if (argument->type == Type::Pointer)
    return;
  if (argument->op == Op::Parameter && assertedParameters.insert(argument).second)
    for (const Point &call : argument.procedure->callers)
      seedAsserted(call.operand(argument->number + 1));
  const bool isFlag = argument->op == Op::Load && argument.operand(0)->op == Op::Local &&
                      llvm::all_of(stores.lookup(*getName(argument.operand(0))),
                                   [&](const Point &store) { return isOutcome(store.operand(1)); });
  if (argument.procedure->reachesIntrinsic && (isFlag || isOutcome(argument)))
    add(argument);
}

/// Adds the branches that control whether `step` executes, including those in its callers.
void Slice::addStep(const Point &step) { addBlock(*step.procedure, step->block); }

void Slice::addBlock(const Procedure &procedure, BlockId block) {
  for (llvm::SmallVector<std::pair<const Procedure *, BlockId>> more{{&procedure, block}};
       !more.empty();) {
    const auto [owner, id] = more.pop_back_val();
    Part &part = parts[owner];
    if (part.blocks[id])
      continue;
    part.blocks.set(id);
    pendingBlocks.emplace_back(owner, id);
    if (!std::exchange(part.isCalled, true))
      for (const Point &call : owner->callers)
        more.emplace_back(call.procedure, call->block);
  }
}

void Slice::addName(const Name &name) {
  if (names.insert(name).second)
    llvm::append_range(pending, stores.lookup(name));
}

void Slice::addResult(const Procedure &procedure) {
  if (!std::exchange(parts[&procedure].hasResult, true))
    for (ValueId id = 0; id < procedure.function.instructions.size(); ++id)
      if (procedure[id].op == Op::SetResult)
        add({&procedure, id});
}

void Slice::expand(const Point &value) {
  llvm::BitVector &values = parts[value.procedure].values;
  if (values[value.id])
    return;
  values.set(value.id);
  if (value->op == Op::Parameter) {
    for (const Point &call : value.procedure->allCallers)
      add(call.operand(value->number + 1));
  } else if (value->isCall()) {
    for (size_t index = 0;
         index < (value.operand(0)->is(Instruction::Pure) ? value->operands.size() : 1); ++index)
      add(value.operand(index));
    for (const Procedure *callee : value.procedure->getCallees(value.id))
      addResult(*callee);
  } else if (value->op != Op::Intrinsic) {
    for (size_t index = 0; index < value->operands.size(); ++index)
      add(value.operand(index));
  }
  if (const std::optional<Name> name =
          value->op == Op::Load ? getName(value.operand(0)) : std::nullopt)
    addName(*name);
  if (value->op == Op::Store || value->op == Op::SetResult) {
    // A write to a local or to the result does not make the function's call sites relevant.
    const std::optional<Name> name =
        value->op == Op::Store ? getName(value.operand(0)) : Name(value.procedure, 0);
    if (!name || !name->first)
      addStep(value);
    else
      pendingBlocks.emplace_back(value.procedure, value->block);
  }
}

bool Slice::isOnlyWriter(const Procedure &procedure, Key key) const {
  return llvm::all_of(stores.lookup({nullptr, key}), [&](const Point &store) {
    return store.procedure == &procedure || store.procedure->function.isInitializer;
  });
}

bool Slice::isIrrelevant(const Point &store) const {
  const Point value = store.operand(1);
  const bool isNumber = value->op == Op::Integer
                            ? value->number != 0
                            : value->type != Type::Pointer &&
                                  llvm::is_contained({Op::Binary, Op::Cast, Op::Opaque}, value->op);
  return (isNumber || value->op == Op::String || value->op == Op::Binary ||
          store->is(Instruction::StoresNoJniData)) &&
         !has(store) && getName(store.operand(0));
}

} // namespace jvmlayout
