#include "analysis/symbolic/SummaryScheduler.h"
#include "analysis/Limits.h"
#include "analysis/symbolic/Slice.h"

#include "llvm/ADT/STLExtras.h"

namespace jvmlayout {

using namespace ir;

std::vector<const Procedure *> SummaryScheduler::getCallees(const Procedure &procedure) {
  std::vector<const Procedure *> callees;
  for (const auto &[id, instruction] : llvm::enumerate(procedure.function.instructions)) {
    if (!instruction.isCall())
      continue;
    llvm::append_range(callees, procedure.getCallees(id));
    if (const Op called = procedure[instruction.operand(0)].op;
        called != Op::Function && called != Op::Method)
      llvm::append_range(
          callees, program.oracle.getTargets({&procedure, static_cast<ValueId>(id)}).procedures);
  }
  return callees;
}

namespace {

void buildSummary(SummaryScheduler::Run &run) {
  BddManager &bdds = run.state.terms.bdds;
  const Procedure &procedure = run.state.procedure;
  try {
    bdds.setStepBudget(scaleBudget(limits::SummarySteps + (procedure.function.instructions.size() *
                                                           limits::StepsPerInstruction / 4),
                                   procedure));
    run.summary.emplace(run.state, limits::Inputs);
  } catch (const BudgetExceeded &) {
    bdds.setStepBudget(scaleBudget(limits::Steps, procedure));
    run.summary.emplace(run.state, limits::FallbackInputs);
  }
}

/// Returns the condition under which a bug occurs independently of the caller: for all inputs of a
/// helper, and for an entry point whatever an external caller passes.
Bdd projectWithoutCaller(Bdd where, const State &state) {
  const Terms &terms = state.terms;
  if (state.role == EntryKind::Helper)
    return where
        .exists([&](AtomId id) {
          const Atom &atom = terms.atoms[id];
          return atom.kind == Atom::Free ||
                 (atom.kind == Atom::InRange && !terms[atom.term].isInput);
        })
        .isAlways();
  return where.cofactor([&](AtomId id) -> std::optional<bool> {
    const Atom &atom = terms.atoms[id];
    const auto operation = static_cast<Operator>(terms[atom.term].number);
    if (atom.kind == Atom::InRange && terms[atom.term].kind == Term::Operation &&
        operation > Operator::IsA && isTest(operation))
      return operation != Operator::Varies;
    return std::nullopt;
  });
}

/// Emits the reports of a run that has no summary. If `isTruncated`, the function is listed as
/// unchecked, so its inconclusive reports are omitted.
void emitReports(State &state, bool isTruncated) {
  for (State::LatentReport &each : state.latentReports) {
    state.terms.bdds.setStepBudget(isTruncated ? limits::InitialSteps : SIZE_MAX);
    // The projection of a helper's condition hides its arithmetic from the solver.
    if (state.role == EntryKind::Helper)
      state.refute(each);
    try {
      each.proven = projectWithoutCaller(each.proven, state);
      each.possible = isTruncated ? each.proven : projectWithoutCaller(each.possible, state);
    } catch (const BudgetExceeded &) {
      continue;
    }
    state.refute(each);
    each.bugReport.isInconclusive = each.proven.isNever();
    // Only a thread that the program starts is known to have no Java frame.
    if (each.bugReport.kind == BugReport::AppClassInvisible && state.role != EntryKind::ThreadStart)
      each.bugReport.kind = BugReport::AppClassMayBeInvisible;
    if (isTruncated ? !each.bugReport.isInconclusive : !each.possible.isNever())
      state.program.bugReports.push_back(each.bugReport);
  }
}

/// For a helper whose caller was not analyzed to its end. A report is proven without that caller if
/// it holds for all arguments, and depends only on globals that no other function writes.
void emitLatentReports(SummaryScheduler::Run &run) {
  State &state = run.state;
  const Terms &terms = state.terms;
  auto dependsOnCaller = [&](AtomId id) {
    const Term &term = terms[terms.atoms[id].term];
    const Location location = terms.locations[term.location];
    return term.kind != Term::Initial || location.kind != Location::Global ||
           !state.program.slice->isOnlyWriter(state.procedure, location.key);
  };
  state.terms.bdds.setStepBudget(SIZE_MAX);
  for (const State::LatentReport &each : run.summary->latentReports)
    if (!each.proven.forAll(dependsOnCaller).isNever())
      state.program.bugReports.emplace_back(each.bugReport).isInconclusive = false;
}

} // namespace

SummaryScheduler::SummaryScheduler(ProgramContext &program, AddCheckers addCheckers,
                                   bool retainsRuns)
    : program(program), addCheckers(addCheckers), retainsRuns(retainsRuns) {}

const Summary *SummaryScheduler::getSummary(const Procedure &callee) {
  if (const auto known = runs.find(&callee); known != runs.end())
    return known->second ? &*known->second->summary : nullptr;
  if (!neverReturns)
    neverReturns.emplace(program, callee, EntryKind::Helper)
        .summary.emplace(neverReturns->state, 0);
  return &*neverReturns->summary;
}

std::shared_ptr<SummaryScheduler::Run> SummaryScheduler::begin(const Procedure &procedure,
                                                               EntryKind role) {
  if (!program.slice)
    program.slice = &program.oracle.slice();
  auto run = std::make_shared<Run>(program, procedure, role);
  addCheckers(run->state);
  run->executor.emplace(run->state, [this](const Procedure &callee) { return getSummary(callee); });
  run->executor->retainsInstantiations = retainsRuns;
  run->isOverBudget = procedure.function.isIncomplete || overBudget.contains(&procedure);
  return run;
}

std::shared_ptr<SummaryScheduler::Run> SummaryScheduler::execute(const Procedure &procedure,
                                                                 EntryKind role) {
  program.executed.insert(&procedure);
  std::shared_ptr<Run> run = partialRuns.lookup(&procedure);
  if (!run)
    run = begin(procedure, role);
  State &state = run->state;
  try {
    if (run->isOverBudget)
      throw BudgetExceeded();
    // A later run includes all paths of an earlier one, so it would exceed the budget too.
    overBudget.insert(&procedure);
    run->executor->run();
    overBudget.erase(&procedure);
    if (role == EntryKind::Helper)
      buildSummary(*run);
  } catch (const BudgetExceeded &) {
    run->isOverBudget = true;
    emitReports(state, true);
    for (const Procedure *callee : getCallees(procedure))
      if (const std::shared_ptr<Run> calleeRun = runs.lookup(callee))
        emitLatentReports(*calleeRun);
    if (procedure.reachesIntrinsic)
      program.bugReports.push_back(
          {BugReport::TooManyPaths, program.traces.getOrCreateTrace({&procedure, 0})});
    return nullptr;
  }
  state.checkers.clear();
  if (!retainsRuns)
    run->executor.reset();
  state.terms.bdds.freeze();
  return run;
}

SummaryScheduler::Run *SummaryScheduler::getRun(const Procedure &procedure) {
  if (const auto known = runs.find(&procedure); known != runs.end())
    return known->second.get();
  for (const auto &component : findStronglyConnectedComponents(
           procedure, [&](const Procedure &each) { return getCallees(each); },
           [&](const Procedure &each) { return runs.contains(&each); })) {
    if (component.size() > 1 ||
        llvm::is_contained(getCallees(*component.front()), component.front())) {
      const size_t bugReports = program.bugReports.size();
      const size_t expected = program.crossEntryFacts.expected.size();
      for (const Procedure *member : component) {
        std::shared_ptr<Run> trial = execute(*member, EntryKind::Helper);
        runs[member] = std::move(trial);
      }
      program.bugReports.resize(bugReports);
      program.crossEntryFacts.expected.resize(expected);
    }
    for (const Procedure *member : component) {
      std::shared_ptr<Run> run = execute(*member, EntryKind::Helper);
      if (std::shared_ptr<Run> trial = std::exchange(runs[member], std::move(run)))
        initialRuns.push_back(std::move(trial));
    }
  }
  return runs[&procedure].get();
}

SummaryScheduler::Run *SummaryScheduler::runUpTo(const Procedure &procedure, BlockId last) {
  if (!partialRuns.contains(&procedure)) {
    // If `procedure` is recursive, running its callees also runs it completely.
    if (!runs.contains(&procedure))
      for (const Procedure *callee : getCallees(procedure))
        getRun(*callee);
    if (const auto whole = runs.find(&procedure); whole != runs.end())
      return whole->second.get();
    partialRuns[&procedure] = begin(procedure, EntryKind::Helper);
  }
  Run &run = *partialRuns[&procedure];
  try {
    if (!run.isOverBudget)
      run.executor->runUpTo(last);
  } catch (const BudgetExceeded &) {
    run.isOverBudget = true;
  }
  return run.executor->hasRun(last) ? &run : nullptr;
}

void SummaryScheduler::runEntry(const Procedure &procedure, EntryKind role) {
  for (const Procedure *callee : getCallees(procedure))
    getRun(*callee);
  if (const std::shared_ptr<Run> run = execute(procedure, role))
    emitReports(run->state, false);
}

} // namespace jvmlayout
