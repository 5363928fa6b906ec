// The symbolic execution of loops.
//
// A loop starts with exact iterations: all of them if its trip count is a small constant, and
// otherwise one. A Boolean variable then splits the remaining paths. Where it is false, the next
// iteration is exact too, and the paths that need more are dropped: the rest are real executions.
// Where it is true, the loop's variables are widened to imprecise values, and the iteration is
// generic: it stands for any later one. Together these over-approximate every execution.

#include "analysis/Limits.h"
#include "analysis/symbolic/Executor.h"

#include "llvm/Support/SaveAndRestore.h"

namespace jvmlayout {

using namespace ir;

std::optional<uint64_t> Executor::getMaxTripCount(const Loop &loop) {
  if (loop.start == 0 || loop.bound == 0)
    return std::nullopt;
  uint64_t maxCount = 0;
  for (const GuardedValue &count :
       terms.operate(Operator::Subtract, getValue(loop.bound), getValue(loop.start), Type::Int64)) {
    if (terms[count.term].kind != Term::Constant)
      return std::nullopt;
    const uint64_t distance = terms[count.term].number;
    maxCount = std::max(maxCount, std::min(distance, -distance));
  }
  return maxCount;
}

Iteration Executor::classifyBounds(LoopId id, const Loop &loop) {
  Iteration iteration{.loop = id,
                      .isUnbounded = !state.program.oracle.iteratesOverTable(procedure, id)};
  if (loop.start == 0 || loop.bound == 0)
    return iteration;
  auto isUnbounded = [&](const GuardedValueSet &value) {
    return terms.varies(value) & !terms.isKnownAtMost(value, limits::SmallTripCount);
  };
  const GuardedValueSet start = getValue(loop.start);
  const GuardedValueSet bound = getValue(loop.bound);
  iteration.isUnbounded &= isUnbounded(start) | isUnbounded(bound);
  if (state.program.rules.maxLocals != INT64_MAX)
    for (const GuardedValue &count : terms.operate(Operator::Subtract, bound, start, Type::Int64))
      if (terms[count.term].kind == Term::Constant &&
          terms[count.term].number > state.program.rules.maxLocals)
        iteration.isLong |= count.when;
  return iteration;
}

void Executor::runLoop(ArrayRef<BlockId> cycle) {
  const BlockId header = cycle.front();
  const LoopId id = procedure.function.blocks[header].loop;
  const Loop loop =
      procedure.function.loops[id].header == header ? procedure.function.loops[id] : Loop();
  const BlockId body = std::max(loop.body, header);
  state.paths = incoming[header];
  Iteration iteration = classifyBounds(id, loop);

  size_t instructionCount = 1;
  for (const BlockId block : cycle)
    instructionCount += procedure.function.blocks[block].body.size();
  // Queries about a table's rows go to the first iteration, so those runs unroll nothing.
  const size_t maxUnrolled =
      retainsInstantiations
          ? 0
          : std::min(limits::UnrolledIterations, limits::UnrolledInstructions / instructionCount) /
                unrollFactor;
  const std::optional<uint64_t> tripCount = getMaxTripCount(loop);
  const bool isUnrolled = tripCount && *tripCount <= maxUnrolled;
  const llvm::SaveAndRestore nested(nestingDepth, nestingDepth + 1);
  const llvm::SaveAndRestore summarized(state.loopDepth, state.loopDepth + !isUnrolled);
  const llvm::SaveAndRestore factor(
      unrollFactor, unrollFactor * std::max<size_t>(isUnrolled ? *tripCount : 2, 1));
  const llvm::SaveAndRestore first(isFirstIteration);
  const size_t firstVariable = state.loopVariables.size();

  // Each of these two returns the paths that continue.
  auto runTest = [&] {
    iteration.firstTerm = terms.size();
    return body > header ? runBlocks(cycle, header, body) : std::exchange(incoming[header], false);
  };
  auto runBody = [&](Bdd paths) {
    incoming[body] = paths;
    runBlocks(cycle, header);
    isFirstIteration = false;
    iteration.endOfTerms = terms.size();
    return incoming[header];
  };
  auto notifyCheckers = [&](const Iteration &finished, Bdd paths) {
    state.paths = paths;
    for (const std::unique_ptr<Checker> &checker : state.checkers)
      if (!paths.isNever())
        checker->endIteration(finished);
  };

  // A bound such as `i <= n` allows one more iteration than the distance to it.
  for (size_t count = 0;; ++count) {
    const Bdd entering = incoming[header];
    const Bdd continuing = runTest();
    if (runBody(continuing).isNever())
      return;
    const bool isDecided = !tripCount && body > header && continuing == entering;
    if (isUnrolled ? count > *tripCount : !isDecided || count >= maxUnrolled)
      break;
    terms.bdds.addStepBudget(instructionCount * limits::StepsPerUnrolledInstruction);
  }
  notifyCheckers(iteration, incoming[header]);

  const Bdd isGeneric = terms.createAtom({});
  genericAtoms.insert(terms.atoms.size() - 1);
  std::optional<Iteration> second;
  const unsigned maxGeneric = state.loopDepth > limits::LoopDepth ? 0
                              : nestingDepth > 1 || state.checkers.empty()
                                  ? 1
                                  : limits::GenericIterations;
  // Once every block has been reached, only checker state can differ in a later iteration.
  bool isStable = maxGeneric == 0 ||
                  (state.checkers.empty() &&
                   llvm::none_of(cycle, [&](BlockId block) { return reached[block].isNever(); }));
  for (unsigned count = 1; !incoming[header].isNever(); ++count) {
    state.paths = incoming[header];
    widen(firstVariable, state.paths & isGeneric);
    const Bdd entering = incoming[header];
    const Bdd continuing = runTest();
    // Two exact iterations are a witness where only the approximation of a loop prevents a third.
    if (second && count == 2)
      notifyCheckers(*second, entering & continuing.exists([&](AtomId atom) {
        return terms.atoms[atom].isImprecise || genericAtoms.contains(atom);
      }));
    if (isStable) {
      state.dontCare |= continuing & isGeneric;
      break;
    }
    const size_t earlierBranchCount = impreciseBranchCount;
    runBody(count == 1 ? continuing : continuing & isGeneric);
    iteration.number = count;
    second = iteration;
    isStable = count >= maxGeneric || impreciseBranchCount == earlierBranchCount;
  }
}

void Executor::recordLoopVariable(LocationId location, const Instruction &store) {
  const Instruction &value = procedure[store.operand(1)];
  const bool isComputed = value.op == Op::Element ||
                          (value.type != Type::Pointer &&
                           llvm::is_contained({Op::Binary, Op::Cast, Op::Load, Op::Row}, value.op));
  const Instruction &source = procedure[value.operand(0)];
  auto readsLocation = [&](const Instruction &read) {
    return read.op == Op::Load && read.operand(0) == store.operand(0);
  };
  // The store of a Row in the loop's header leaves the counter unchanged.
  if (!isComputed || (value.op == Op::Row && readsLocation(source)))
    return;
  int direction = 0;
  const Instruction &step = procedure[value.operand(1)];
  if (value.op == Op::Binary && step.op == Op::Integer && step.number > 0 &&
      (readsLocation(source) ||
       (source.op == Op::Row && readsLocation(procedure[source.operand(0)]))))
    direction = static_cast<Operator>(value.number) == Operator::Add        ? 1
                : static_cast<Operator>(value.number) == Operator::Subtract ? -1
                                                                            : 0;
  state.loopVariables.emplace_back(location, direction);
}

TermId Executor::widenTerm(TermId id, int direction) {
  const Term before = terms[id];
  if (before.kind == Term::Address && terms.locations[before.location].isElement())
    return terms.element(terms.getAddress(terms.locations[before.location].parent),
                         terms.fresh(Type::Int64, Term::Imprecise));
  // A checker may track a pointer by its identity.
  if (before.kind > Term::Null && (before.kind <= Term::Address || before.type == Type::Pointer))
    return id;
  return terms.add({.kind = Term::Fresh,
                    .traits = Term::Imprecise,
                    .min = direction > 0 ? before.min : INT64_MIN,
                    .max = direction < 0 ? before.max : INT64_MAX});
}

void Executor::widen(size_t firstVariable, Bdd when) {
  llvm::SmallMapVector<LocationId, int, 4> directions;
  for (const auto &[location, direction] : ArrayRef(state.loopVariables).drop_front(firstVariable))
    if (int &common = directions.insert({location, direction}).first->second; common != direction)
      common = 0;
  for (const auto &[location, direction] : directions) {
    GuardedValueSet widened;
    // One term for all the numbers keeps the conditions on it independent of earlier branches.
    std::optional<Term> number;
    Bdd isNumber;
    for (const GuardedValue &guardedValue : state.store.read(location, Type::Int64, when)) {
      const TermId id = widenTerm(guardedValue.term, direction);
      if (id == guardedValue.term || terms[id].kind != Term::Fresh) {
        widened.add(guardedValue.when, id);
        continue;
      }
      number = number.value_or(terms[id]);
      number->min = std::min(number->min, terms[id].min);
      number->max = std::max(number->max, terms[id].max);
      isNumber |= guardedValue.when;
    }
    if (number)
      widened.add(isNumber, terms.add(*number));
    state.store.write(location, when, widened, 0);
  }
}

} // namespace jvmlayout
