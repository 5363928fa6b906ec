#pragma once

#include "analysis/symbolic/Executor.h"

namespace jvmlayout {

/// Executes functions bottom-up, so that a callee's summary is available at each call.
class SummaryScheduler {
public:
  using AddCheckers = void (*)(State &);

  /// The state and the summary from one execution of a function.
  struct Run {
    Run(ProgramContext &program, const ir::Procedure &procedure, EntryKind role)
        : state(program, procedure, role) {}

    State state;
    std::optional<Executor> executor;
    std::optional<Summary> summary;
    bool isOverBudget = false;
  };

  /// If `retainsRuns` is set, each function's executor is retained along with its summary.
  SummaryScheduler(ProgramContext &program, AddCheckers addCheckers, bool retainsRuns);

  /// Returns null if `procedure` exceeds its budget.
  Run *getRun(const ir::Procedure &procedure);
  /// Returns a run that has executed the block `last` and may have no summary yet, or null.
  Run *runUpTo(const ir::Procedure &procedure, ir::BlockId last);
  /// Executes an entry point. Adds to the bug reports and the `crossEntryFacts` of `program`.
  void runEntry(const ir::Procedure &procedure, EntryKind role);

private:
  std::vector<const ir::Procedure *> getCallees(const ir::Procedure &procedure);
  const Summary *getSummary(const ir::Procedure &callee);
  std::shared_ptr<Run> begin(const ir::Procedure &procedure, EntryKind role);
  std::shared_ptr<Run> execute(const ir::Procedure &procedure, EntryKind role);

  ProgramContext &program;
  AddCheckers addCheckers;
  bool retainsRuns;
  /// The functions whose execution has exceeded its budget.
  llvm::DenseSet<const ir::Procedure *> overBudget;
  llvm::DenseMap<const ir::Procedure *, std::shared_ptr<Run>> runs;
  /// The partial runs that `runUpTo` has started.
  llvm::DenseMap<const ir::Procedure *, std::shared_ptr<Run>> partialRuns;
  /// The initial summary of a recursive function, so its first run covers only non-recursive paths.
  std::optional<Run> neverReturns;
  /// The first runs of recursive functions, whose summaries the second ones use.
  std::vector<std::shared_ptr<Run>> initialRuns;
};

} // namespace jvmlayout
