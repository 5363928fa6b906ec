#include "jni/probes/OptionalLookupAnalysis.h"
#include "jni/checkers/Checkers.h"

namespace jvmlayout {
namespace {

bool isFailedLookup(const Terms &terms, TermId note) {
  while (terms[note].isTypeState(exceptions::Unknown))
    note = terms[note].left;
  return terms[note].isTypeState(exceptions::FailedLookup);
}

/// Returns `condition`, assuming that each lookup on which `failure` does not depend succeeds.
Bdd assumeOtherLookupsSucceed(const State &state, Bdd condition, Bdd failure) {
  const llvm::SmallVector<AtomId> own = failure.atoms();
  return condition.cofactor([&](AtomId id) -> std::optional<bool> {
    const Atom &atom = state.terms.atoms[id];
    if (atom.kind != Atom::FailureVariable || llvm::binary_search(own, id) ||
        state.program.traces.getFunction(atom.trace).testsType())
      return std::nullopt;
    return false;
  });
}

/// Aborts the query: the function could not be analyzed, or never makes the call.
[[noreturn]] void abortQuery() { throw BudgetExceeded(); }

} // namespace

void OptionalLookupAnalysis::FailureOutcome::add(const FailureOutcome &other) {
  staysPending |= other.staysPending;
  isImprecise |= other.isImprecise;
  recovers |= other.recovers;
}

const OptionalLookupAnalysis::ExitPaths &
OptionalLookupAnalysis::getExitPaths(const Procedure &procedure) {
  if (const auto known = exitPathsCache.find(&procedure); known != exitPathsCache.end())
    return known->second;
  State &state = runs.getRun(procedure)->state;
  state.paths = state.returns | state.throws;
  ExitPaths found{state.abortCondition};
  state.forEach(state.paths.isNever() ? GuardedValueSet() : state.getTrait(StateTrait::Exception),
                state.paths, [&](Bdd when, TermId note) {
                  const Term &term = state.terms[note];
                  if (isFailedLookup(state.terms, note))
                    (term.isTypeState(exceptions::Unknown) ? found.escapedPaths : found.pending) |=
                        when;
                  else if (term.kind != Term::TypeState || term.isTypeState(exceptions::Likely))
                    found.recovered |= when & state.returns;
                });
  return exitPathsCache[&procedure] = found;
}

OptionalLookupAnalysis::FailureOutcome
OptionalLookupAnalysis::computeOutcome(const Procedure &procedure, Bdd failure, bool isLast) {
  State &state = runs.getRun(procedure)->state;
  const ExitPaths &ends = getExitPaths(procedure);
  auto reachesExit = [&](Bdd ending) {
    return failure.overlaps(ending) ? failure & assumeOtherLookupsSucceed(state, ending, failure)
                                    : false;
  };
  Bdd recovered = ends.recovered;
  const NativeType &type = procedure.function.result;
  if (isLast && type.kind == NativeType::Integer && state.store.isWritten(state.result) &&
      !recovered.isNever())
    for (const GuardedValue &result :
         state.store.read(state.result, ir::Type::Int64, state.returns))
      if (state.terms[result.term].max < (isLoadHook(procedure.function.symbol()) ? 1 : 0))
        recovered &= !result.when;

  FailureOutcome outcome{.isImprecise = !reachesExit(ends.escapedPaths).isNever(),
                         .recovers = !reachesExit(recovered).isNever()};
  const Bdd pending = reachesExit(ends.pending);
  auto isImprecise = [&](AtomId atom) { return state.terms.atoms[atom].isImprecise; };
  // The result is definite if it holds for every value of the imprecise atoms.
  outcome.staysPending =
      !pending.isNever() && (llvm::none_of(pending.atoms(), isImprecise) ||
                             pending.overlaps(!(failure & !pending).exists(isImprecise)));
  outcome.isImprecise |= !pending.isNever();
  return outcome;
}

bool OptionalLookupAnalysis::onlyThrows(const Procedure &procedure, Bdd failure) {
  const State &state = runs.getRun(procedure)->state;
  return failure.overlaps(state.throws) &&
         !failure.overlaps(assumeOtherLookupsSucceed(state, state.returns, failure));
}

Bdd OptionalLookupAnalysis::projectOntoSummary(const Procedure &procedure, Bdd failure) {
  ProbeRuns::Run &run = *runs.getRun(procedure);
  State &state = run.state;
  const Summary &summary = *run.summary;
  llvm::SmallDenseSet<AtomId> shown;
  for (const State::FailureVariable &variable : summary.failureVariables)
    shown.insert(variable.atom);
  const Bdd seen = failure.exists([&](AtomId atom) { return !shown.contains(atom); });

  // The summary may not identify the failed lookup or its iteration, but it records which exception
  // stays pending.
  const ExitPaths &ends = getExitPaths(procedure);
  auto reachesExit = [&](Bdd ending) {
    return failure.overlaps(ending) &&
           failure.overlaps(assumeOtherLookupsSucceed(state, ending, failure));
  };
  const LocationId note = state.getLocation(StateTrait::Exception, 0);
  const auto write = llvm::find_if(
      summary.writes, [&](const Summary::Write &each) { return each.location == note; });
  Bdd isPending = summary.abortCondition;
  Bdd abortPaths = summary.throws;
  for (const GuardedValue &guardedValue :
       write == summary.writes.end() ? GuardedValueSet() : write->value)
    if (isFailedLookup(state.terms, guardedValue.term))
      isPending |= guardedValue.when;
    else if (state.terms[guardedValue.term].kind == Term::TypeState &&
             !state.terms[guardedValue.term].isTypeState(exceptions::Likely))
      abortPaths |= guardedValue.when;
  if (llvm::all_of(summary.failureVariables, [&](const State::FailureVariable &each) {
        return runs.jni.traces.getFunction(each.trace).isReal();
      }))
    isPending = assumeOtherLookupsSucceed(state, isPending, failure);
  const Bdd bad = ends.pending | ends.escapedPaths;
  // Paths on which the lookup succeeds must not count as recovery or hide a pending exception.
  const bool isHidden = !seen.cofactor([](AtomId) { return false; }).isNever();
  Bdd other = reachesExit(!bad) ? abortPaths & !isPending : false;
  if (reachesExit(ends.recovered) && !(isHidden && reachesExit(bad)))
    other = !isPending;
  return seen & ((reachesExit(bad) ? isPending : false) | other);
}

Bdd OptionalLookupAnalysis::instantiateAtCall(const Point &call, const Procedure &callee,
                                              Bdd seen) {
  SummaryInstantiation *instantiation = runs.findInstantiation(call, callee);
  if (!instantiation)
    abortQuery();
  return instantiation->where() & instantiation->translate(seen);
}

OptionalLookupAnalysis::FailureOutcome
OptionalLookupAnalysis::computeOutcomeInCallers(const Procedure &procedure, Bdd failure,
                                                unsigned depth) {
  if (runs.jni.interpreter.isEntry(procedure) || procedure.callers.empty() ||
      depth > limits::Wrappers)
    return computeOutcome(procedure, failure, true);
  // A caller may abort too, but cannot recover from a failure that terminated the program.
  const Bdd seen = projectOntoSummary(procedure, failure);
  const FailureOutcome own = computeOutcome(procedure, failure, false);
  if (own.recovers && !own.isImprecise && seen.atoms().empty())
    return own;
  for (const auto &[same, outcome] : inCallers[&procedure])
    if (same == seen)
      return outcome;
  FailureOutcome all;
  const bool throws = onlyThrows(procedure, failure);
  for (const Point &call : procedure.callers) {
    if (throws && !handlers.canResumeAfter(call))
      continue;
    if (call->op == ir::Op::Spawn || call.procedure == &procedure)
      all.add(call.procedure == &procedure ? FailureOutcome() : own);
    else if (!runs.getRun(*call.procedure) || runs.findInstantiation(call, procedure))
      all.add(computeOutcomeInCallers(*call.procedure, instantiateAtCall(call, procedure, seen),
                                      depth + 1));
  }
  inCallers[&procedure].emplace_back(seen, all);
  return all;
}

OptionalLookupAnalysis::FailureOutcome OptionalLookupAnalysis::follow(const Site &lookup) {
  const Frame &leaf = lookup.leaf();
  ProbeRuns::Run *run = runs.getRun(leaf.procedure());
  if (!run)
    abortQuery();
  const TraceId trace = runs.jni.traces.getOrCreateTrace(leaf.point());
  const auto variable =
      llvm::find_if(run->state.failureVariables,
                    [&](const State::FailureVariable &each) { return each.trace == trace; });
  if (variable == run->state.failureVariables.end())
    abortQuery();

  Bdd failure = variable->callCondition & run->state.terms.bdds.atom(variable->atom);
  const Procedure *procedure = nullptr;
  bool dependsOnRow = false;
  for (const Frame &frame : llvm::reverse(lookup.frames)) {
    if (procedure) {
      if (onlyThrows(*procedure, failure) && !handlers.canResumeAfter(frame.point()))
        return {};
      failure =
          instantiateAtCall(frame.point(), *procedure, projectOntoSummary(*procedure, failure));
    }
    procedure = &frame.procedure();
    failure &= runs.getRow(frame);
    dependsOnRow |=
        frame.row &&
        llvm::any_of(runs.getRun(*procedure)->state.branches, [&](const State::Branch &branch) {
          return selectsRows(runs.jni.interpreter, frame, branch.block);
        });
  }
  FailureOutcome outcome = computeOutcomeInCallers(*procedure, failure, 0);
  outcome.staysPending &= !dependsOnRow;
  return outcome;
}

OptionalLookupAnalysis::LookupKind OptionalLookupAnalysis::of(const Site &lookup) {
  if (!runs.clearsExceptions)
    return Required;
  if (const auto known = optionalLookups.find(&lookup); known != optionalLookups.end())
    return known->second;
  LookupKind intent = Imprecise;
  try {
    const FailureOutcome outcome = follow(lookup);
    if (!outcome.recovers || outcome.staysPending)
      intent = Required;
    else if (!outcome.isImprecise)
      intent = Probe;
  } catch (const BudgetExceeded &) {
    intent = Imprecise;
  }
  return optionalLookups[&lookup] = intent;
}

} // namespace jvmlayout
