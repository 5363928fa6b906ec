#include "analysis/symbolic/Executor.h"

#include "analysis/Limits.h"
#include "analysis/symbolic/Slice.h"
#include "ir/Switches.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Support/SaveAndRestore.h"
#include "llvm/Support/xxhash.h"

namespace jvmlayout {

using namespace ir;

namespace {

/// The size of a switch's conditions is exponential in the number of symbols that its operand can
/// be, so more than two become one imprecise term.
GuardedValueSet mergeSwitchOperand(Terms &terms, const GuardedValueSet &operand) {
  auto isSymbol = [&](const GuardedValue &each) { return terms[each.term].kind > Term::Null; };
  if (llvm::count_if(operand, isSymbol) <= 2)
    return operand;
  const TermId mergedTerm = terms.fresh(Type::Int64, Term::Imprecise);
  GuardedValueSet merged;
  for (const GuardedValue &each : operand)
    merged.add(each.when, isSymbol(each) ? mergedTerm : each.term);
  return merged;
}

} // namespace

Executor::Executor(State &state, Summaries getSummary)
    : state(state), terms(state.terms), procedure(state.procedure),
      getSummary(std::move(getSummary)), results(procedure.function.instructions.size()),
      incoming(procedure.function.blocks.size()), reached(incoming), firstReached(incoming) {}

void Executor::enter() {
  std::vector<TermId> declared;
  llvm::SmallDenseMap<int64_t, Type> types;
  for (const Instruction &instruction : procedure.function.instructions)
    if (instruction.op == Op::Parameter)
      types[instruction.number] = instruction.type;
  for (const auto &[index, type] : llvm::enumerate(procedure.function.parameters)) {
    const bool isGiven = state.role == EntryKind::Native && index < 2;
    const uint8_t traits = type.jniName == "JNIEnv *" ? Term::Environment
                           : type.isJniReference()    ? Term::OwnObject
                                                      : 0;
    // The JVM passes only 0 or 1 for a boolean.
    const Type kind = state.role == EntryKind::Native && type.jniName == "jboolean"
                          ? Type::Boolean
                          : types.try_emplace(FirstParameter + index, Type::Pointer).first->second;
    declared.push_back(isGiven ? terms.object(traits) : terms.fresh(kind, traits));
    parameters[FirstParameter + index] = declared.back();
  }
  for (const std::unique_ptr<Checker> &checker : state.checkers)
    checker->enter(declared);
}

void Executor::runUpTo(BlockId last) {
  if (nextBlock == 0) {
    if (state.role != EntryKind::Helper)
      enter();
    incoming.front() = true;
  }
  for (; nextBlock <= last; ++nextBlock) {
    runBlocks(nextBlock, std::nullopt);
    terms.bdds.addStepBudget(budget.skipBlock(nextBlock));
  }
}

void Executor::run() {
  runUpTo(incoming.size() - 1);
  // An exception that propagates out of an entry point terminates the program.
  state.paths = state.returns | (state.role == EntryKind::Helper ? state.throws : false);
  if (state.role != EntryKind::Helper)
    state.dontCare |= state.throws;
  state.at = 0;
  terms.bdds.insertionLevel = 0;
  for (const auto &[precondition, reference] : returned)
    state.require(precondition, reference);
  if (!state.paths.isNever())
    for (const std::unique_ptr<Checker> &checker : state.checkers)
      checker->leave();
}

Bdd Executor::runBlocks(ArrayRef<BlockId> blocks, std::optional<BlockId> header, BlockId closed) {
  Bdd held;
  for (const BlockId block : blocks) {
    if (closed != 0 && block == closed)
      held = std::exchange(incoming[block], false);
    if (incoming[block].isNever())
      continue;
    const ArrayRef<BlockId> predecessors = procedure.dominators().getPredecessors(block);
    if (block != header && !predecessors.empty() && predecessors.back() >= block)
      runLoop(procedure.dominators().getLoopBlocks(block));
    else
      runBlock(block);
  }
  return held;
}

void Executor::runBlock(BlockId id) {
  state.paths = std::exchange(incoming[id], false);
  order.enter(id);
  if (procedure.dominators().getPredecessors(id).size() > 1)
    state.store.refreshSlowCells(state.paths);
  if (retainsInstantiations) {
    reached[id] |= state.paths;
    if (isFirstIteration)
      firstReached[id] = state.paths;
  }
  const Block &block = procedure.function.blocks[id];
  terms.bdds.addStepBudget(budget.run(id));
  for (const ValueId each : block.body) {
    state.at = each;
    state.firstAtoms[each] = terms.atoms.size();
    thrown = false;
    const Bdd before = state.paths;
    const GuardedValueSet value = execute(procedure[each]);
    if (procedure[each].type != Type::Void)
      results[each].push_back({before, value});
    if (block.exit == Block::Invoke && each == block.body.back()) {
      goTo(block.successors.back(), thrown, thrown);
    } else if (!thrown.isNever() && !procedure[each].is(Instruction::NoThrow)) {
      state.throws |= thrown;
      state.exits.emplace_back(procedure[each].position, thrown);
    }
    if (state.paths.isNever())
      return;
  }
  leaveBlock(id);
}

void Executor::goTo(BlockId next, Bdd paths, Bdd test) {
  if (paths.isNever())
    return;
  incoming[next] |= paths;
  order.recordEdge(next, test);
}

void Executor::leaveBlock(BlockId id) {
  const Block &block = procedure.function.blocks[id];
  switch (block.exit) {
  case Block::Stop:
    state.require({Precondition::NoFailedLookup});
    break;
  case Block::Return:
  case Block::Unwind:
    (block.exit == Block::Return ? state.returns : state.throws) |= state.paths;
    state.exits.emplace_back(block.position, state.paths);
    break;
  case Block::Branch: {
    if (!state.program.slice->hasBranch(procedure, id)) {
      const Bdd taken = terms.createAtom({Atom::Free, true});
      goTo(block.successors.front(), state.paths & taken, taken);
      goTo(block.successors.back(), state.paths & !taken, taken);
      // A branch outside the slice still shows that the code expects a null pointer.
      if (procedure[block.condition].type == Type::Pointer)
        recordTest(getValue(block.condition), true);
      break;
    }
    const GuardedValueSet value = getValue(block.condition);
    const Point test{&procedure, block.condition};
    const bool testsRow = state.program.oracle.testsRow(test);
    const std::optional<uint64_t> levels = state.program.oracle.getTestedApiLevels(test);
    const Bdd taken = levels == 0                         ? terms.createAtom({Atom::Version})
                      : levels                            ? terms.getApiLevelCondition(*levels)
                      : testsRow && retainsInstantiations ? terms.createAtom({Atom::Free, true})
                                                          : !terms.isZero(value);
    for (const AtomId atom : testsRow ? taken.atoms() : llvm::SmallVector<AtomId>())
      terms.atoms[atom].isImprecise |= terms.atoms[atom].kind == Atom::InRange;
    const std::array sides{state.paths & taken, state.paths & !taken};
    const bool goesBothWays = !sides[0].isNever() && !sides[1].isNever();
    if (goesBothWays) {
      state.branches.push_back({id, state.paths, taken});
      if (nestingDepth > 0 &&
          llvm::any_of(taken.atoms(), [&](AtomId atom) { return terms.atoms[atom].isImprecise; }))
        ++impreciseBranchCount;
      recordTest(value, test->type == Type::Pointer);
    }
    for (const auto &[next, side] : llvm::zip(block.successors, sides))
      goTo(next, side, goesBothWays ? taken : true);
    break;
  }
  default:
    goTo(block.successors.front(), state.paths);
  }
}

GuardedValueSet Executor::getAddress(const Instruction &instruction, unsigned depth) {
  const GuardedValueSet indices =
      instruction.op == Op::Element ? getValue(instruction.operand(1), depth) : 0;
  const Key member = instruction.op == Op::Member          ? instruction.key()
                     : instruction.number == DynamicLength ? ContainerItems
                                                           : ArrayItems;
  GuardedValueSet result;
  for (const GuardedValue &base : getValue(instruction.operand(0), depth)) {
    const bool isPointer = instruction.op == Op::Array && instruction.number == UnknownLength &&
                           terms[base.term].kind != Term::Address;
    // An array's elements are in an unnamed member, to distinguish them from those of its rows.
    for (const GuardedValue &index : indices)
      result.add(base.when & index.when,
                 instruction.op == Op::Element ? terms.element(base.term, index.term)
                 : isPointer                   ? base.term
                                               : terms.getAddress(terms.locations.member(
                                   terms.getPointeeLocation(base.term), member)));
  }
  return result.empty() ? 0 : terms.widenValueSet(result, limits::GuardedValues);
}

GuardedValueSet Executor::getValue(ValueId id, unsigned depth) {
  const Instruction &instruction = procedure[id];
  if (instruction.isOrdered() && !results[id].empty()) {
    GuardedValueSet value;
    Bdd rest = state.paths;
    for (const Result &result : llvm::reverse(results[id])) {
      if (&result == &results[id].front() || rest.implies(result.when)) {
        if (value.empty())
          return result.value;
        value.add(rest, result.value);
        break;
      }
      value.add(rest & result.when, result.value);
      rest &= !result.when;
    }
    return value;
  }
  const StringRef text = Point{&procedure, id}.text();
  switch (depth > limits::Derivation ? Op::Unknown : instruction.op) {
  case Op::Integer:
    return terms.constant(instruction.number);
  case Op::String:
    return terms.add({.kind = Term::String,
                      .number = static_cast<int64_t>(llvm::xxh3_64bits(text) >> 1),
                      .text = text});
  case Op::Function:
    return terms.add({.kind = Term::Function, .number = instruction.number});
  case Op::Parameter: {
    Term parameter = Terms::ofType(state.role == EntryKind::Helper ? Term::Parameter : Term::Fresh,
                                   instruction.type);
    parameter.number = instruction.number;
    const auto [entry, isNew] = parameters.try_emplace(instruction.number);
    return isNew ? entry->second = terms.add(parameter) : entry->second;
  }
  case Op::Global:
    if (instruction.is(Instruction::PerThread))
      state.program.perThread.insert(instruction.key());
    if (instruction.is(Instruction::Constant))
      terms.impreciseRoots.insert(terms.locations.global(instruction.key()));
    return terms.getAddress(terms.locations.global(instruction.key()));
  case Op::Local:
    return terms.getAddress(terms.locations.make(Location::Local, 0, id));
  case Op::Member:
  case Op::Array:
  case Op::Element:
    return getAddress(instruction, depth + 1);
  default:
    return terms.fresh(instruction.type, Term::Imprecise);
  }
}

GuardedValueSet Executor::getFirstValue(ValueId id) {
  return results[id].empty() ? getValue(id) : results[id].front().value;
}

SummaryInstantiation *Executor::findInstantiation(ValueId call, const Procedure &callee) {
  const auto found = instantiations.find({call, &callee});
  return found == instantiations.end() ? nullptr : found->second.get();
}

GuardedValueSet Executor::access(size_t index) {
  const GuardedValueSet address = operand(index);
  if (procedure[procedure[state.at].operand(index)].op != Op::Local)
    state.require({Precondition::ValidPointer}, address);
  return address;
}

void Executor::overwrite(const GuardedValueSet &object, Store::Overwrite how) {
  state.forEach(object, true, [&](Bdd when, TermId address) {
    how.when = state.paths & when;
    if (terms[address].kind >= Term::Address)
      state.store.overwrite(terms.getPointeeLocation(address), how);
  });
}

void Executor::recordTest(const GuardedValueSet &value, bool isForNull) {
  if (isForNull)
    for (const std::unique_ptr<Checker> &checker : state.checkers)
      checker->compareWithNull(value);
  state.require({Precondition::Tested}, value);
}

GuardedValueSet Executor::binary(const Instruction &instruction) {
  const auto operation = static_cast<Operator>(instruction.number);
  if (instruction.is(Instruction::Aliasing))
    return operand(0);
  if (operation == Operator::Join || operation == Operator::CompareStrings) {
    const GuardedValueSet left = access(0);
    const GuardedValueSet right = access(1);
    if (operation == Operator::CompareStrings)
      return terms.operate(operation, left, right, instruction.type);
    // A copy of a literal, such as a map key, is treated as the literal.
    const Term end = terms[right.front().term];
    const bool isCopy = right.size() == 1 && end.kind == Term::String && end.text.empty();
    const TermId made = terms.object(Term::Allocated);
    GuardedValueSet joined;
    for (const GuardedValue &start : left)
      joined.add(start.when, isCopy && terms[start.term].kind == Term::String ? start.term : made);
    return joined.size() == 1 ? joined.front().term : joined;
  }
  std::array sides{operand(0), operand(1)};
  for (const size_t side : {0, 1}) {
    const Instruction &other = procedure[instruction.operand(1 - side)];
    if (operation <= Operator::UnsignedLessOrEqual && other.op == Op::Integer)
      recordTest(sides[side], operation <= Operator::NotEqual && other.number == 0 &&
                                  procedure[instruction.operand(side)].type == Type::Pointer);
    // A pointer that is used in integer arithmetic is not tracked.
    if (isArithmetic(operation) && procedure[instruction.operand(side)].type == Type::Pointer)
      state.require({.kind = Precondition::Escaped, .detail = Precondition::Untracked},
                    sides[side]);
  }
  if (operation == Operator::Add && procedure[instruction.operand(0)].op == Op::Intrinsic &&
      state.hasTrait(StateTrait::Raw, sides[0].front().term))
    return terms.element(sides[0].front().term, terms.fresh(Type::Int64));
  if (!state.program.slice->has({&procedure, state.at}))
    return terms.fresh(instruction.type, Term::Imprecise);
  if (const std::vector<int64_t> cases = getSwitchCases({&procedure, state.at}); cases.size() > 1) {
    if (auto &definitions = results[instruction.operand(0)];
        definitions.size() == 1 && cases.size() > limits::MaxBoundsBeforeSwitch / 2)
      definitions.front().value = sides[0] = mergeSwitchOperand(terms, sides[0]);
    terms.encodeSwitchCases(sides[0], cases);
  }
  return terms.operate(operation, sides[0], sides[1], instruction.type);
}

void Executor::executeStore(const Instruction &instruction) {
  const GuardedValueSet value = operand(1);
  const bool isIrrelevant = state.program.slice->isIrrelevant({&procedure, state.at}) &&
                            llvm::none_of(value, [&](const GuardedValue &guardedValue) {
                              return state.hasTrait(StateTrait::Pinned, guardedValue.term);
                            });
  state.forEach(access(0), true, [&](Bdd when, TermId address) {
    if (isIrrelevant)
      return;
    const LocationId location = terms.getPointeeLocation(address);
    // The contents of a character buffer would cost more than they could decide.
    if (instruction.is(Instruction::Character) && terms.getBase(address) != address &&
        terms.locations[location].isElement()) {
      terms.impreciseRoots.insert(terms.locations[location].root);
      return;
    }
    const bool isLocal = terms.locations.getRoot(location).kind == Location::Local;
    state.write(location, state.paths & when, value, isLocal ? 0 : state.getCurrentTrace(),
                instruction.is(Instruction::StoresNoJniData));
    if (nestingDepth > 0)
      recordLoopVariable(location, instruction);
  });
}

GuardedValueSet Executor::execute(const Instruction &instruction) {
  switch (instruction.op) {
  case Op::Binary:
    return binary(instruction);
  case Op::Load:
    return state.load(access(0), instruction.type);
  case Op::Cast:
    return terms.operate(Operator::Convert, operand(0), 0, instruction.type);
  case Op::Store:
    executeStore(instruction);
    return 0;
  case Op::Copy:
    state.forEach(access(1), true, [&](Bdd when, TermId source) {
      const llvm::SaveAndRestore some(state.paths, state.paths & when);
      const bool isWhole = instruction.operands.size() == 2 && instruction.operand(1) != 0;
      overwrite(access(0), {isWhole ? Store::Overwrite::Copy : Store::Overwrite::Imprecise,
                            {},
                            terms.getPointeeLocation(source)});
      // The copy's contents are resolved only when read, so the source can no longer prove a leak.
      state.require(
          {.kind = Precondition::Escaped, .detail = Precondition::Untracked},
          isWhole && terms.getBase(source) == source && terms[source].kind == Term::Address ? source
                                                                                            : 0);
    });
    return 0;
  case Op::Clear:
    overwrite(operand(0), {Store::Overwrite::Zeros});
    return 0;
  case Op::Allocate:
    return terms.object(Term::Allocated, state.getCurrentTrace());
  case Op::Entry:
    if (const GuardedValueSet map = operand(0), key = operand(1);
        map.size() == 1 && key.size() == 1) {
      TermId &entry = entries[{map.front().term, key.front().term}];
      return entry == 0 ? entry = terms.object(Term::Contained) : entry;
    }
    [[fallthrough]];
  case Op::Append:
    return terms.object(Term::Contained |
                        (procedure[instruction.operand(0)].op == Op::Local ? Term::InLocal : 0));
  case Op::Free:
    // Resources stored in the freed memory must already have been released.
    state.forEach(operand(0), true, [&](Bdd when, TermId pointer) {
      if (!state.hasTrait(StateTrait::Pinned, pointer) && terms[pointer].kind > Term::Address)
        state.store.overwrite(terms.getPointeeLocation(pointer),
                              {Store::Overwrite::Unknown, state.paths & when});
    });
    return 0;
  case Op::Escape:
    state.require({.kind = Precondition::Escaped,
                   .detail = instruction.is(Instruction::Once) ? Precondition::Owner
                                                               : Precondition::Container},
                  operand(0));
    return 0;
  case Op::Call:
  case Op::Spawn:
    return call(instruction);
  case Op::Intrinsic:
    return callJni(instruction);
  case Op::SetResult:
    if (state.program.slice->has({&procedure, state.at}) ||
        procedure[instruction.operand(0)].op != Op::Integer)
      state.store.write(state.result, state.paths, operand(0), 0);
    else
      state.store.write(
          state.result, state.paths,
          anyResult == 0 ? anyResult = terms.fresh(Type::Int64, Term::Imprecise) : anyResult, 0);
    if (state.role == EntryKind::Native && procedure.function.result.isJniReference())
      returned.push_back(
          {{Precondition::LiveReference, 0, state.paths, state.getCurrentTrace()}, operand(0)});
    return 0;
  case Op::Row:
    // Queries about a table's row use the first iteration, which must then represent every row.
    return retainsInstantiations ? terms.fresh(instruction.type) : operand(0);
  case Op::Text:
  case Op::Tag:
    return operand(0);
  default:
    return terms.fresh(instruction.type,
                       instruction.is(Instruction::Nondeterministic) ? 0 : Term::Imprecise);
  }
}

} // namespace jvmlayout
