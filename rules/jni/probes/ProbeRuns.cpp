#include "jni/probes/ProbeRuns.h"
#include "jni/checkers/Checkers.h"

#include "llvm/ADT/Sequence.h"

namespace jvmlayout {
namespace {

using namespace ir;

bool canClear(const Point &point) {
  return jniFunctionAt(point).kind == JniFunction::ClearException ||
         (point->op == Op::Call && point.procedure->getCallees(point.id).empty() &&
          llvm::any_of(point->operands,
                       [](const Operand &each) { return each.is(Operand::ReachesEnv); }));
}

bool readsRow(const Frame &frame, ValueId id) {
  const Instruction &value = frame.procedure()[id];
  if (frame.callContext->loopVariance.getVaryingLevels(id) == 0)
    return false;
  if (value.op == Op::Cast)
    return readsRow(frame, value.operand(0));
  if (value.op == Op::Binary)
    return static_cast<Operator>(value.number) == Operator::CompareStrings ||
           readsRow(frame, value.operand(0)) || readsRow(frame, value.operand(1));
  if (value.op == Op::Call)
    return frame.procedure().getCallees(id).empty();
  return value.op == Op::Load && value.type != Type::Pointer &&
         frame.procedure()[value.operand(0)].op != Op::Local;
}

ProbeRuns::Run *resetBudget(ProbeRuns::Run *run) {
  if (run)
    run->state.terms.bdds.setStepBudget(limits::Steps);
  return run;
}

void addLookupFailureChecker(State &state) {
  state.checkers.push_back(createLookupFailureChecker(state));
}
void addNoCheckers(State & /*state*/) {}

} // namespace

ProbeRuns::ProbeRuns(Context &context, QueryKind queryKind)
    : ValueOracle(context.shared<JniAnalysis>(), queryKind == All),
      jni(context.shared<JniAnalysis>()), queryKind(queryKind),
      program{jni.graph, *this, jni.traces},
      paths(program, queryKind == All ? addLookupFailureChecker : addNoCheckers, true) {
  if (queryKind == OnlyTypes)
    return;
  for (const Procedure &procedure : jni.graph.procedures())
    for (ValueId id = 0; id < procedure.function.instructions.size() && !clearsExceptions; ++id)
      clearsExceptions = canClear({&procedure, id});
}

FailurePolicy ProbeRuns::getFailurePolicy(TraceId call, EntryKind /*role*/) {
  const JniFunction &function = jni.traces.getFunction(call);
  if (queryKind == OnlyTypes)
    return function.testsType() || !function.isReal() ? FailurePolicy::Open : FailurePolicy::None;
  if (function.isLookup() || function.testsType() || !function.isReal())
    return FailurePolicy::Open;
  return function.failure == JniFunction::Failure::Silent ? FailurePolicy::None
                                                          : FailurePolicy::IfTested;
}

ProbeRuns::Run *ProbeRuns::getRun(const Procedure &procedure) {
  return resetBudget(paths.getRun(procedure));
}

ProbeRuns::Run *ProbeRuns::runUpTo(const Point &point) {
  return resetBudget(queryKind == All ? paths.getRun(*point.procedure)
                                      : paths.runUpTo(*point.procedure, point->block));
}

SummaryInstantiation *ProbeRuns::findInstantiation(const Point &call, const Procedure &callee) {
  Run *caller = runUpTo(call);
  SummaryInstantiation *instantiation =
      caller ? caller->executor->findInstantiation(call.id, callee) : nullptr;
  // In a recursive cycle, the instantiated summary comes from an earlier run.
  const Run *called = getRun(callee);
  return instantiation && called && instantiation->isInstantiationOf(called->state.terms)
             ? instantiation
             : nullptr;
}

Bdd ProbeRuns::pathsTo(const Site &site) {
  if (const auto found = pathsToSites.find(&site); found != pathsToSites.end())
    return found->second;
  Bdd paths;
  const Procedure *callee = nullptr;
  try {
    for (const Frame &frame : llvm::reverse(site.frames)) {
      const Run *run = runUpTo(frame.point());
      SummaryInstantiation *instantiation =
          callee ? findInstantiation(frame.point(), *callee) : nullptr;
      if (instantiation && !paths.isNever())
        paths = instantiation->where() & instantiation->translate(paths);
      else
        paths = run ? run->executor->firstReaches(frame.point()->block) : false;
      if (run && paths.isNever())
        paths = run->executor->reaches(frame.point()->block);
      paths &= getRow(frame);
      callee = &frame.procedure();
    }
  } catch (const BudgetExceeded &) {
    paths = false;
  }
  return pathsToSites[&site] = paths;
}

Bdd ProbeRuns::getRow(const Frame &frame) {
  const Run *run = frame.row ? runUpTo(frame.point()) : nullptr;
  if (!run)
    return true;
  Bdd holds = true;
  llvm::DenseSet<BlockId> seen;
  const LoopVariance &loopVariance = frame.callContext->loopVariance;
  for (const State::Branch &branch : run->state.branches) {
    const ValueId condition = frame.procedure().function.blocks[branch.block].condition;
    const IterationVector row = frame.row.restrictToLevels(
        loopVariance.getCommonLevels(branch.block, frame.point()->block));
    if (!row || !seen.insert(branch.block).second)
      continue;
    if (const std::optional<bool> truth =
            jni.interpreter.evaluate(*frame.callContext, condition, row).truth())
      holds &= !branch.reached | (*truth ? branch.taken : !branch.taken);
  }
  return holds;
}

std::optional<size_t> ProbeRuns::findDivergenceDepth(const Site &first, const Site &second) {
  for (const auto &[level, a, b] :
       llvm::zip(llvm::seq<size_t>(first.frames.size()), first.frames, second.frames)) {
    if (a == b)
      continue;
    if (a.callContext != b.callContext || (a.row != b.row && a.row && b.row) ||
        a.procedure().dominators().dominates(a.point()->block, b.point()->block) ||
        a.procedure().dominators().dominates(b.point()->block, a.point()->block))
      break;
    const Run *run = getRun(a.procedure());
    // A function that has exceeded its budget must not cause a finding.
    if (!run || !run->executor->firstReaches(a.point()->block)
                     .overlaps(run->executor->firstReaches(b.point()->block)))
      return level;
    break;
  }
  return std::nullopt;
}

bool selectsRows(Interpreter &interpreter, const Frame &frame, BlockId block) {
  const ValueId condition = frame.procedure().function.blocks[block].condition;
  return frame.row && readsRow(frame, condition) &&
         !interpreter.evaluate(*frame.callContext, condition, frame.row).truth();
}

} // namespace jvmlayout
