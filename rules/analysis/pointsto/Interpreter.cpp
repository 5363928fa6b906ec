#include "analysis/pointsto/Interpreter.h"

#include "model/Descriptor.h"

#include "llvm/ADT/STLExtras.h"

#include "llvm/Support/SaveAndRestore.h"

namespace jvmlayout {

using namespace ir;

namespace {

std::vector<Values> argumentsOfKind(const Procedure &procedure, const Value &value) {
  int64_t count = FirstParameter;
  for (const Instruction &instruction : procedure.function.instructions)
    if (instruction.op == Op::Parameter)
      count = std::max(count, instruction.number + 1);
  // The extra element is for a variadic function's `...`.
  return {static_cast<size_t>(count) + 1, value};
}

/// Whether `store` writes an intermediate string that the next instructions append to.
bool isIntermediateStringStore(const Procedure &procedure, ValueId store) {
  const Op stored = procedure[procedure[store].operand(1)].op;
  if ((stored != Op::Binary && stored != Op::String) ||
      !procedure.definitions().isOverwritten(store))
    return false;
  for (ValueId id = store + 1;; ++id) {
    const Instruction &next = procedure[id];
    if (next.op == Op::Store && next.operand(0) == procedure[store].operand(0))
      return true;
    if (next.op == Op::Intrinsic || next.isCall())
      return false;
  }
}

/// Whether `store` sets a member of the returned jvalue that a later store always overwrites.
bool isRetagged(const Procedure &procedure, ValueId store) {
  const ValueId address = procedure[store].operand(0);
  if (procedure[procedure[store].operand(1)].op != Op::Tag ||
      procedure[address].op != Op::Parameter || procedure[address].number != ResultParameter)
    return false;
  return llvm::any_of(
      ArrayRef(procedure.function.instructions).drop_front(store + 1),
      [&](const Instruction &later) {
        return later.op == Op::Store && later.operand(0) == address &&
               llvm::all_of(llvm::enumerate(procedure.function.blocks), [&](const auto &block) {
                 return block.value().exit != Block::Return ||
                        procedure.dominators().dominates(later.block, block.index());
               });
      });
}

bool areSame(ArrayRef<Values> first, ArrayRef<Values> second) {
  return std::ranges::equal(first, second, [](const Values &a, const Values &b) {
    return a == b && a.isConstant == b.isConstant;
  });
}

bool isInHandler(const Function &function, BlockId block) {
  const LoopId loop = function.blocks[block].loop;
  return loop != 0 && function.loops[loop].body == 0;
}

} // namespace

Interpreter::Interpreter(const CallGraph &graph, JavaSide &java)
    : graph(graph), java(java), effects(graph), callbacks(graph) {
  for (const Procedure &procedure : graph.procedures()) {
    maxCallContexts += limits::CallContextsPerCall * procedure.callees.size();
    if (procedure.hasBody())
      for (const NativeCall &call : java.callsByName(procedure))
        addNativeCall(procedure, call);
  }
  // Unknown values are never removed, so they are introduced only after a fixpoint: first for the
  // arguments of functions that no table registers, then for unassigned locations.
  runToFixpoint(false);
  memory.includesUnknownBaseStores = true;
  runToFixpoint(true);
  memory.isFinalPhase = true;
  runToFixpoint(true);
  findUnusedStatics();
}

/// Makes the statics of unused inline functions private. Such a function runs only in a symbolic
/// context, and must still read its own stores.
void Interpreter::findUnusedStatics() {
  llvm::DenseSet<const Procedure *> used;
  for (const CallContext &callContext : callContexts)
    used.insert(&callContext.procedure);
  llvm::DenseMap<Key, const Procedure *> onlyUsers;
  for (const Procedure &procedure : graph.procedures())
    for (const Instruction &instruction : procedure.function.instructions)
      if (instruction.op == Op::Global)
        if (const Procedure *&user =
                onlyUsers.try_emplace(instruction.key(), &procedure).first->second;
            user != &procedure)
          user = nullptr;
  for (const auto &[key, user] : onlyUsers)
    if (user && !used.contains(user) && user->function.isUnusedInline)
      memory.privateGlobals.insert(key);
}

void Interpreter::runToFixpoint(bool withUnregistered) {
  for (unsigned count = 0; count == 0 || (memory.changed && count < limits::Iterations); ++count) {
    memory.changed = false;
    ++fixpointIteration;
    entries.clear();
    for (const bool initializers : {true, false})
      for (const Procedure &procedure : graph.procedures())
        if (procedure.hasBody() &&
            (isEntry(procedure) ||
             (procedure.callers.empty() && effects.readsVersion(procedure))) &&
            procedure.function.isInitializer == initializers &&
            (withUnregistered || !procedure.isAddressTaken || isNative(procedure)))
          if (CallContext &called = entry(procedure);
              procedure.function.result.jniName.ends_with("ID"))
            expose(getResult(called), Exposure::ExternalCode);
  }
}

std::vector<Values> Interpreter::getExternalArguments(const Procedure &procedure) {
  std::vector<Values> arguments = argumentsOfKind(procedure, FromCaller);
  for (const auto &[index, type] : llvm::enumerate(procedure.function.parameters))
    if (const std::string descriptor = descriptorPromisedBy(type.jniName);
        !descriptor.empty() && FirstParameter + index < arguments.size())
      arguments[FirstParameter + index] = objectOfType(descriptor);
  return arguments;
}

CallContext &Interpreter::entry(const Procedure &procedure) {
  if (CallContext *known = entries.lookup(&procedure))
    return *known;
  const auto native = natives.find(&procedure);
  const auto given = calledBackWith.find(&procedure);
  CallContext &made =
      getOrCreateCallContext(procedure,
                             native != natives.end()         ? native->second.arguments
                             : given != calledBackWith.end() ? given->second
                                                             : getExternalArguments(procedure),
                             false);
  return *(entries[&procedure] = &made);
}

CallContext &Interpreter::symbolic(const Procedure &procedure) {
  if (CallContext *known = symbolics.lookup(&procedure))
    return *known;
  CallContext &made =
      getOrCreateCallContext(procedure, argumentsOfKind(procedure, {Value::Symbolic}), true);
  return *(symbolics[&procedure] = &made);
}

CallContext &Interpreter::recursion(const Procedure &procedure, bool isSymbolic) {
  const Value unknown = Value::unknown("passes through recursion or too many calls");
  return getOrCreateCallContext(procedure, argumentsOfKind(procedure, unknown), isSymbolic);
}

CallContext &Interpreter::create(const Procedure &procedure, bool isSymbolic, Point caller) {
  return callContexts.emplace_back(
      CallContext{procedure,
                  shapes.try_emplace(&procedure, procedure).first->second,
                  {},
                  isSymbolic,
                  static_cast<unsigned>(callContexts.size()),
                  caller,
                  static_cast<unsigned>(callContexts.size())});
}

CallContext &Interpreter::getOrCreateCallContext(const Procedure &procedure,
                                                 std::vector<Values> arguments, bool isSymbolic,
                                                 Point caller) {
  llvm::hash_code hash = llvm::hash_combine(&procedure, isSymbolic, caller.id);
  for (const Values &values : arguments)
    for (const Value &value : values)
      if (value.kind > Value::Null)
        hash = llvm::hash_combine(hash, value.number, value.location, value.text, value.lookup,
                                  value.origin.id, &values - arguments.data());
  llvm::SmallVector<CallContext *, 1> &hashBucket = byArguments[hash];
  const auto *same = llvm::find_if(hashBucket, [&](const CallContext *other) {
    return &other->procedure == &procedure && other->isSymbolic == isSymbolic &&
           other->caller == caller && areSame(other->arguments, arguments);
  });
  CallContext *slot = same == hashBucket.end() ? nullptr : *same;
  if (!slot) {
    slot = hashBucket.emplace_back(&create(procedure, isSymbolic, caller));
    slot->arguments = std::move(arguments);
  }
  if (!isUpToDate(*slot))
    run(*slot);
  return *slot;
}

Interpreter::Targets Interpreter::resolveTargets(const Frame &frame) {
  const Procedure &caller = frame.procedure();
  const Instruction &called = *frame.point().operand(0);
  Targets targets;
  if (called.op == Op::Function || called.op == Op::Method) {
    targets.procedures.insert(caller.getCallees(frame.id).begin(),
                              caller.getCallees(frame.id).end());
    targets.isOpen = targets.procedures.empty() || called.is(Instruction::Library);
    return targets;
  }
  for (const Value &value : operand(frame, 0).withoutNulls()) {
    const Procedure *target =
        value.kind == Value::Function ? graph.find(value.number, &caller.module) : nullptr;
    if (target && target->isAnalyzed)
      targets.procedures.insert(target);
    else
      targets.isOpen = true;
  }
  if (!frame.callContext->isSymbolic) {
    Targets &all = indirectCalls[frame.point()];
    all.procedures.insert(targets.procedures.begin(), targets.procedures.end());
    all.isOpen |= targets.isOpen;
  }
  return targets;
}

const Interpreter::Targets *Interpreter::getTargets(const Point &call) const {
  const auto found = indirectCalls.find(call);
  return found == indirectCalls.end() ? nullptr : &found->second;
}

CallContext *Interpreter::callee(const Frame &frame, const Procedure &target) {
  const std::pair key(frame.row.with(frame.id), &target);
  if (const auto known = frame.callContext->called.find(key);
      known != frame.callContext->called.end())
    return known->second;
  CallContext *found = findCallee(frame, target);
  return frame.callContext->called[key] = found;
}

bool Interpreter::canBeOfClassWith(const Values &objects, Key method, const Procedure &target) {
  const Values classes = objects.withoutNulls().map([&](const Value &object) {
    const LocationId location = memory.member(object, ClassOfObject).location;
    const Values stored = memory.isExact(location) ? memory.getContents(location) : Values();
    return stored.empty() ? Values(Opaque) : stored;
  });
  return classes.empty() || classes.has(Value::Unknown) ||
         llvm::any_of(graph.getOverrides(method), [&](const Override &each) {
           return each.function == target.function.key &&
                  llvm::is_contained(classes, Value::integer(static_cast<int64_t>(each.owner)));
         });
}

bool Interpreter::isOwnedByContextTree(LocationId location, const CallContext &callContext) const {
  const std::optional<unsigned> owner = memory.getOwner(location);
  return owner && callContexts[*owner].contextTreeRoot == callContext.contextTreeRoot;
}

CallContext *Interpreter::findCallee(const Frame &frame, const Procedure &target) {
  const Instruction &call = *frame.point();
  const bool isSymbolic = frame.callContext->isSymbolic;
  if (const Instruction &method = *frame.point().operand(0);
      callDepth > limits::CallDepth ||
      (method.op == Op::Method &&
       !canBeOfClassWith(operand(frame, 1 + ObjectParameter), method.key(), target)))
    return nullptr;
  if (running.lookup(&target) >= limits::Reentries || callContexts.size() > maxCallContexts)
    return &recursion(target, isSymbolic);

  std::vector<Values> arguments;
  arguments.reserve(call.operands.size());
  bool getsLocal = false;
  for (size_t index = 1; index < call.operands.size(); ++index) {
    // Calls that differ only in an irrelevant argument can share one call context.
    const bool isIrrelevant =
        (call.operands[index].is(Operand::NoJniData) && !effects.readsHandles) ||
        effects.ignoresParameter(target, index - 1);
    arguments.push_back(isIrrelevant ? Opaque : operand(frame, index));
    getsLocal |= llvm::any_of(arguments.back(), [&](const Value &value) {
      return value.kind == Value::Address &&
             isOwnedByContextTree(value.location, *frame.callContext);
    });
  }
  const Point caller = target.function.isVariadic ? frame.point() : Point();
  const std::pair key(frame.row.with(frame.id), &target);
  const auto known = frame.callContext->children.find(key);
  CallContext *child = known == frame.callContext->children.end() ? nullptr : known->second;
  // Cloning every override and its transitive callees for each call would be too expensive.
  const bool isCostly = frame.procedure().getCallees(frame.id).size() > limits::MaxVirtualTargets ||
                        running.lookup(&target) > 0 ||
                        callContexts[frame.callContext->contextTreeRoot].descendantCount >
                            limits::MaxLocalObjectCalls;
  if (!child && getsLocal && isCostly) {
    getsLocal = false;
    for (auto [passed, values] : llvm::zip(llvm::drop_begin(call.operands), arguments))
      if (!passed.is(Operand::Settable))
        values = values.map([&](const Value &value) {
          return value.kind == Value::Address &&
                         isOwnedByContextTree(value.location, *frame.callContext)
                     ? Opaque
                     : value;
        });
  }
  if (!child && !getsLocal)
    return &getOrCreateCallContext(target, std::move(arguments), isSymbolic, caller);
  if (!child) {
    child = frame.callContext->children[key] = &create(target, isSymbolic, caller);
    child->contextTreeRoot = frame.callContext->contextTreeRoot;
    callContexts[child->contextTreeRoot].descendantCount +=
        target.reachesIntrinsic || target.function.blocks.size() > 1;
  }
  if (!areSame(child->arguments, arguments) || !isUpToDate(*child)) {
    child->arguments = std::move(arguments);
    run(*child);
  }
  return child;
}

/// Whether rerunning `callContext` in this fixpoint iteration would produce the same results.
bool Interpreter::isUpToDate(CallContext &callContext) {
  if (callContext.fixpointIteration == fixpointIteration)
    return true;
  // Mark the context stale until it is validated. Recursive and later queries then return false.
  const unsigned last = std::exchange(callContext.fixpointIteration, 0);
  const bool holds =
      last != 0 && memory.isUnchanged(callContext.readSet) &&
      llvm::all_of(llvm::make_second_range(callContext.called), [&](CallContext *each) {
        return !each || (each->lastRunIteration <= last && isUpToDate(*each));
      });
  callContext.fixpointIteration = holds ? fixpointIteration : 0;
  return holds;
}

void Interpreter::run(CallContext &callContext) {
  const Procedure &procedure = callContext.procedure;
  callContext.lastRunIteration = callContext.fixpointIteration = fixpointIteration;
  callContext.readSet = {};
  const llvm::SaveAndRestore reader(memory.readSet, &callContext.readSet);
  callContext.values.clear();
  callContext.liveBlocks.clear();
  callContext.rowsOfLoops.clear();
  callContext.called.clear();
  callContext.written.clear();
  callContext.result.reset();
  const llvm::SaveAndRestore deeper(callDepth, callDepth + 1);
  ++running[&procedure];
  // In a long function, evaluating in order keeps the recursion shallow.
  const bool isLong = procedure.function.instructions.size() > limits::Derivation;
  for (const auto &[index, block] : llvm::enumerate(procedure.function.blocks)) {
    if (!isLive(callContext, index, {}))
      continue;
    for (const ValueId id : block.body) {
      const Instruction &instruction = procedure[id];
      if (isLong && instruction.op == Op::Load && instruction.type == Type::Pointer &&
          procedure[instruction.operand(0)].op == Op::Local &&
          callContext.loopVariance.getVaryingLevels(id) == 0)
        evaluate(callContext, id, {});
      if (!mustRun({&procedure, id}))
        continue;
      // Run a handler once, as iterating over all thrown objects would repeat the same work.
      if (isInHandler(procedure.function, index) && !procedure.isRedundantSynthetic(id))
        execute({&callContext, id, {}});
      else
        for (const Frame &frame : getFrames(callContext, id))
          execute(frame);
    }
  }
  --running[&procedure];
}

bool Interpreter::mustRun(const Point &point) const {
  if (point->op >= Op::Store && point->op <= Op::Clear)
    return !point.operand(0)->is(Instruction::Plain) &&
           (point->op != Op::Store || point.operand(1)->op == Op::Integer ||
            effects.isRelevantStore(point));
  const ArrayRef<const Procedure *> callees = point.procedure->getCallees(point.id);
  if (!callees.empty())
    return llvm::any_of(callees,
                        [&](const Procedure *callee) { return effects.hasSideEffects(*callee); });
  return point->op == Op::Intrinsic || point->isCall();
}

Values Interpreter::getResult(CallContext &callContext) {
  if (callContext.result)
    return *callContext.result;
  // A recursive call with the same arguments adds no values, so it sees an empty result.
  callContext.result = Values();
  const Procedure &procedure = callContext.procedure;
  const llvm::SaveAndRestore deeper(callDepth, callDepth + 1);
  ++running[&procedure];
  Values result;
  for (ValueId id = 0; id < procedure.function.instructions.size(); ++id)
    if (procedure[id].op == Op::SetResult)
      for (const Frame &frame : getFrames(callContext, id))
        result.add(operand(frame, 0));
  --running[&procedure];
  result.isConstant = false;
  return *(callContext.result = result);
}

bool Interpreter::mayBeConstant(const Procedure &procedure, ValueId id, IterationVector row) const {
  for (const Instruction *value = &procedure[id]; value->op == Op::Binary || value->op == Op::Cast;
       value = &procedure[id]) {
    const Op right = procedure[value->operand(1)].op;
    if (right == Op::Call || right == Op::Intrinsic)
      return false;
    id = value->operand(0);
  }
  if (procedure[id].op == Op::Load && procedure[procedure[id].operand(0)].is(Instruction::Plain))
    return static_cast<bool>(row);
  return !llvm::is_contained({Op::Call, Op::Intrinsic, Op::Opaque}, procedure[id].op);
}

void Interpreter::execute(const Frame &frame) {
  const Instruction &instruction = *frame.point();
  const Procedure &procedure = frame.procedure();
  if (instruction.isCall() || instruction.op == Op::Intrinsic) {
    executeCall(frame);
    return;
  }
  if (frame.point().operand(0)->is(Instruction::Ghost))
    return;
  if (instruction.op == Op::Store && !instruction.is(Instruction::Character)) {
    Values values = operand(frame, 1);
    // Any code may write integers in memory, so only null, Raw and Version values are tracked.
    if (frame.point().operand(1)->type != Type::Pointer && !instruction.is(Instruction::Constant))
      values = values.map([](const Value &value) {
        return value.isNull() || value.kind == Value::Raw || value.kind == Value::Version
                   ? value
                   : Values();
      });
    if (!values.empty() && !isIntermediateStringStore(procedure, frame.id) &&
        !isRetagged(procedure, frame.id))
      store(frame, operand(frame, 0), values);
    return;
  }
  for (const Value &address : operand(frame, 0)) {
    if (address.kind != Value::Address ||
        (frame.callContext->isSymbolic && !memory.isPrivate(address.location)))
      continue;
    if (instruction.op == Op::Store) {
      // `buffer[0] = 0` initializes an empty string.
      if (operand(frame, 1).number() != 0 || frame.point().operand(0)->op != Op::Array)
        memory.patch(address.location, procedure);
    } else if (instruction.op == Op::Clear) {
      if (instruction.is(Instruction::Constant) || procedure.function.isInitializer ||
          frame.point().operand(0)->op == Op::Local)
        memory.clear(address.location, instruction.is(Instruction::Constant));
    } else {
      const Values count = operand(frame, 2);
      for (const Value &source : operand(frame, 1).withoutNulls())
        if (instruction.operands.size() < 3 || count.number())
          memory.copy(address, source, count.number(), procedure);
        else if (const Value any = *memory.element(address, std::nullopt);
                 any.kind == Value::Address)
          memory.copy(
              any, source.kind == Value::Address ? *memory.element(source, std::nullopt) : source,
              std::nullopt, procedure);
    }
  }
}

void Interpreter::executeCall(const Frame &frame) {
  const Instruction &call = *frame.point();
  CallContext &callContext = *frame.callContext;
  if (jniFunctionAt(frame.point()).kind == JniFunction::RegisterNatives && !callContext.isSymbolic)
    registerNatives(frame);
  const Targets targets = call.isCall() ? resolveTargets(frame) : Targets{{}, true};
  if (!callContext.isSymbolic)
    passToCallbacks(frame, targets);
  llvm::SmallVector<const CallContext *, 1> called;
  for (const Procedure *target : targets.procedures)
    if (const CallContext *each =
            effects.hasSideEffects(*target) ? callee(frame, *target) : nullptr;
        each && each != &callContext)
      called.push_back(each);
  for (const auto &[index, passed] : llvm::enumerate(call.operands)) {
    if (targets.isOpen && passed.is(Operand::IsMemberId))
      expose(operand(frame, index), Exposure::ExternalCode);
    if (!passed.is(Operand::Settable))
      continue;
    const Values addresses = operand(frame, index);
    if (targets.isOpen)
      store(frame, addresses, Value::unknown("is set by a function that is not in view"));
    for (const CallContext *each : called)
      for (const Value &address : addresses)
        if (const auto found = each->written.find(address.location); found != each->written.end())
          callContext.written[address.location].add(found->second);
  }
}

void Interpreter::passToCallbacks(const Frame &frame, const Targets &targets) {
  for (const Procedure *callback : callbacks.reaching(frame.point())) {
    if (!callbacks.contains(*callback) ||
        (!targets.isOpen && !targets.procedures.contains(callback)))
      continue;
    std::vector<Values> given = getExternalArguments(*callback);
    for (size_t index = 0; !targets.isOpen && index + 1 < given.size(); ++index)
      given[index] = operand(frame, index + 1);
    std::vector<Values> &all = calledBackWith[callback];
    all.resize(given.size());
    for (auto [values, more] : llvm::zip(all, given)) {
      memory.changed |= values.add(more);
      values.isConstant = false;
    }
  }
}

void Interpreter::store(const Frame &frame, const Values &addresses, const Values &values) {
  CallContext &callContext = *frame.callContext;
  for (const Value &address : addresses) {
    const Instruction &target = *frame.point().operand(0);
    if (address.kind != Value::Address) {
      expose(callContext.isSymbolic ? Values() : values, Exposure::ExternalCode);
      continue;
    }
    if (target.op != Op::Local && !target.is(Instruction::Internal))
      expose(values, Exposure::OtherFiles);
    callContext.written[address.location].add(values);
    if (!callContext.isSymbolic || memory.isPrivate(address.location))
      memory.store(address.location, values, callContext.procedure,
                   frame.point()->is(Instruction::Constant));
  }
}

void Interpreter::expose(const Values &values, Exposure exposure) {
  for (const Value &value : values)
    if (value.kind == Value::Id)
      exposures[value.lookup] = std::max(exposures.lookup(value.lookup), exposure);
}

int Interpreter::getRowCount(CallContext &callContext, LoopId loop, IterationVector row) {
  if (const auto known = callContext.rowsOfLoops.find(row.with(loop));
      known != callContext.rowsOfLoops.end())
    return known->second;
  int64_t rows = 0;
  for (const ValueId table : callContext.loopVariance.getTables(loop))
    for (const Value &start : evaluate(callContext, table, row)) {
      if (memory.isOpenEnded(start))
        openLoops.emplace(&callContext.procedure, loop);
      // The size of an array that the loop fills does not determine its iteration count.
      if (const int64_t count = start.number == UnknownLength ? 0 : memory.countRowsFrom(start);
          count <= limits::TableRows)
        rows = std::max(rows, count);
    }
  // `limits::TableRows` applies to the whole loop nest.
  const Function &function = callContext.procedure.function;
  int64_t totalRows = rows;
  for (LoopId outer = function.loops[loop].parent; outer != 0; outer = function.loops[outer].parent)
    if (const uint8_t level = function.loops[outer].level; level != Loop::NoRows)
      totalRows *=
          std::max(getRowCount(callContext, outer, row.restrictToLevels((1 << level) - 1)), 1);
  if (totalRows > limits::TableRows)
    rows = 0;
  if (rows > 0)
    tableLoops.emplace(&callContext.procedure, loop);
  return callContext.rowsOfLoops[row.with(loop)] = static_cast<int>(rows);
}

Frames Interpreter::getFrames(CallContext &callContext, ValueId id, IterationVector fixed) {
  const Procedure &procedure = callContext.procedure;
  if (procedure.isRedundantSynthetic(id))
    return {};
  const llvm::SaveAndRestore reader(memory.readSet, &callContext.readSet);
  const Levels varying = callContext.loopVariance.getVaryingLevels(id);
  Frames frames{{&callContext, id, fixed.restrictToLevels(varying)}};
  for (const LoopId loop : varying ? callContext.loopVariance.getEnclosingLoops(procedure[id].block)
                                   : llvm::SmallVector<LoopId, 2>()) {
    const uint8_t level = procedure.function.loops[loop].level;
    if ((varying >> level & 1) == 0 || fixed.iterations[level] != IterationVector::None)
      continue;
    for (Frame frame : std::exchange(frames, {})) {
      const int rows = getRowCount(callContext, loop, frame.row);
      const bool isUnrolled =
          rows > 0 && static_cast<int64_t>(frames.size()) + rows <= limits::TableRows;
      for (int iteration = isUnrolled ? 0 : IterationVector::None;
           iteration < (isUnrolled ? rows : 0); ++iteration) {
        frame.row.iterations[level] = static_cast<int16_t>(iteration);
        frames.push_back(frame);
      }
    }
  }
  llvm::erase_if(frames, [&](const Frame &frame) {
    return !isLive(callContext, procedure[id].block, frame.row);
  });
  return frames;
}

void Interpreter::recordVersionTest(const Point &condition, const Value &value) {
  if (value.isExact)
    return;
  // A test with different level masks in different contexts, as in a helper, gets the mask 0.
  const auto [known, isNew] = versionTests.try_emplace(condition, value.number);
  if (!isNew && known->second != static_cast<uint64_t>(value.number))
    known->second = 0;
}

bool Interpreter::isLive(CallContext &callContext, BlockId target, IterationVector row) {
  const Procedure &procedure = callContext.procedure;
  row = row.restrictToLevels(callContext.loopVariance.getEnclosingLevels(target));
  if (const auto [known, isNew] = callContext.liveBlocks.try_emplace(row.with(target), true);
      !isNew || target == 0)
    return known->second;
  const bool isReached =
      llvm::any_of(procedure.dominators().getPredecessors(target), [&](BlockId from) {
        // A back edge counts only if a jump into the middle of the loop bypasses `target`.
        if (from >= target)
          return !procedure.dominators().dominates(target, from);
        const Block &block = procedure.function.blocks[from];
        const IterationVector shared =
            row.restrictToLevels(callContext.loopVariance.getCommonLevels(from, target));
        if (const bool isOpen = isLive(callContext, from, shared);
            !isOpen || block.exit != Block::Branch)
          return isOpen;
        if (!effects.readsVersion(procedure) && !mayBeConstant(procedure, block.condition, shared))
          return true;
        const Values condition = evaluate(callContext, block.condition, shared);
        if (condition.has(Value::Version))
          recordVersionTest({&procedure, block.condition}, condition.version());
        const std::optional<bool> truth = condition.truth();
        if (truth && shared && from >= procedure.function.loops[block.loop].body)
          rowTests.insert({&procedure, block.condition});
        return !truth || block.successors[!*truth] == target;
      });
  return callContext.liveBlocks[row.with(target)] = isReached;
}

Values Interpreter::operand(const Frame &frame, size_t index) {
  return evaluate(*frame.callContext, frame.point()->operand(index), frame.row);
}

} // namespace jvmlayout
