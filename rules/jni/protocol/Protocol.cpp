#include "jni/protocol/Protocol.h"
#include "analysis/symbolic/Print.h"
#include "analysis/symbolic/SummaryScheduler.h"
#include "jni/checkers/Checkers.h"
#include "jni/protocol/CrossEntryChecks.h"
#include "jni/protocol/FailurePolicies.h"

namespace jvmlayout {
namespace {

void addCheckers(State &state) {
  // NullChecker suppresses reports if an exception is pending, so it precedes ExceptionChecker,
  // which resets that state. The result of PopLocalFrame belongs to the outer frame, so
  // FrameChecker precedes ReferenceChecker.
  for (const auto make : {createNullChecker, createExceptionChecker, createEscapeTracker,
                          createCriticalRegionChecker, createBufferChecker, createFrameChecker,
                          createReferenceChecker, createMonitorChecker, createThreadChecker})
    state.checkers.push_back(make(state));
  if (state.program.readsHandles)
    state.checkers.push_back(createRawPointerChecker(state));
}

bool isCalledByJvm(const Interpreter &interpreter, const Procedure &procedure) {
  const std::string &symbol = procedure.function.symbol();
  return interpreter.isNative(procedure) ||
         (procedure.callers.empty() &&
          (symbol.starts_with("Java_") || isLoadHook(symbol) || isUnloadHook(symbol)));
}

} // namespace

Protocol::Protocol(Context &context) {
  JniAnalysis &jni = context.shared<JniAnalysis>();
  FailurePolicies policies(context);
  ProgramContext program{jni.graph, policies, jni.traces,
                         context.project.spec().countsAllJniFailures,
                         !jni.select(JniFunction::ReadHandle).empty()};
  for (const Jvm &jvm : context.project.jvms())
    if (const JniRules rules = jvm.vm().jni();
        rules.isStrict && rules.maxLocals <= program.rules.maxLocals)
      program.rules = rules;
  for (const Procedure &procedure : jni.graph.procedures())
    for (ir::ValueId id = 0; id < procedure.function.instructions.size(); ++id)
      program.hasDetachCall |= jniFunctionAt({&procedure, id}).kind == JniFunction::Detach;
  SummaryScheduler paths(program, addCheckers, false);
  for (const Procedure &procedure : jni.graph.procedures()) {
    if (!procedure.hasBody() || procedure.function.isUnusedInline)
      continue;
    // A function that only stores a reference or a JNIEnv affects those that use it later.
    if (isCalledByJvm(jni.interpreter, procedure))
      paths.runEntry(procedure, EntryKind::Native);
    else if (procedure.isSpawned && procedure.reachesIntrinsic)
      paths.runEntry(procedure, EntryKind::ThreadStart);
    else if (procedure.isEntry && (procedure.reachesIntrinsic || !procedure.function.isInitializer))
      paths.runEntry(procedure, EntryKind::Unknown);
  }
  if (llvm::raw_ostream *out = context.options.summaries)
    for (const Procedure &procedure : jni.graph.procedures())
      if (SummaryScheduler::Run *run = procedure.isAnalyzed && !procedure.callers.empty()
                                           ? paths.getRun(procedure)
                                           : nullptr)
        print(*out, run->state, *run->summary);
  bugReports = std::move(program.bugReports);
  llvm::append_range(bugReports, checkAcrossEntries(program, context.options.wholeProgram));

  llvm::DenseSet<const Procedure *> abandoned;
  for (const BugReport &bugReport : bugReports)
    if (bugReport.kind == BugReport::TooManyPaths)
      abandoned.insert(jni.traces.getOutermostCall(bugReport.cause).procedure);
  // The Coverage invariant. The executor over-approximates a function's executions, so a call in
  // a function that it has finished is either checked or unreachable.
  for (const Procedure &procedure : jni.graph.procedures()) {
    const std::vector<ir::Instruction> &instructions = procedure.function.instructions;
    const auto call = llvm::find_if(
        instructions, [](const ir::Instruction &each) { return each.op == ir::Op::Intrinsic; });
    if (call == instructions.end() || procedure.function.isUnusedInline ||
        abandoned.contains(&procedure))
      continue;
    if (program.executed.contains(&procedure))
      analyzedFunctions.push_back(&procedure);
    else
      bugReports.push_back(
          {BugReport::NotAnalyzed,
           jni.traces.getOrCreateTrace(
               {&procedure, static_cast<ir::ValueId>(call - instructions.begin())})});
  }
  // JNI code need not make a JNI call. If there is none, all its functions count as analyzed.
  if (analyzedFunctions.empty() &&
      llvm::none_of(jni.graph.procedures(), [&](const Procedure &procedure) {
        return procedure.reachesIntrinsic || isCalledByJvm(jni.interpreter, procedure);
      }))
    for (const Procedure &procedure : jni.graph.procedures())
      if (procedure.hasBody() && procedure.module.declaresIntrinsics &&
          !procedure.function.isUnusedInline && !procedure.function.isInitializer)
        analyzedFunctions.push_back(&procedure);
}

} // namespace jvmlayout
