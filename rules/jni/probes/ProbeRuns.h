#pragma once

#include "analysis/symbolic/SummaryScheduler.h"
#include "jni/Analysis.h"
#include "jni/ValueOracle.h"

namespace jvmlayout {

/// Symbolic executions of functions in which each lookup and each type test has both outcomes.
/// Functions are executed on demand.
class ProbeRuns : private ValueOracle {
public:
  using Run = SummaryScheduler::Run;

  /// OnlyTypes runs do not track exceptions, and so are much cheaper.
  enum QueryKind : uint8_t { All, OnlyTypes };

  explicit ProbeRuns(Context &context, QueryKind queryKind = All);

  /// Returns null if `procedure` has too many paths. Each call resets the run's budget, because
  /// operations on its BDDs may throw BudgetExceeded.
  Run *getRun(const Procedure &procedure);
  /// Like `getRun`, but an OnlyTypes run stops at `point`.
  Run *runUpTo(const Point &point);
  /// Returns the instantiation of `callee`'s summary at `call`, or null if there is none.
  SummaryInstantiation *findInstantiation(const Point &call, const Procedure &callee);
  /// Returns the paths of the outermost function that reach `site`; false if the analysis fails.
  Bdd pathsTo(const Site &site);
  /// Returns the constraints that the constants of `frame.row` put on its function's branches.
  Bdd getRow(const Frame &frame);
  /// If no path executes both calls, returns the number of leading frames that the sites share.
  std::optional<size_t> findDivergenceDepth(const Site &first, const Site &second);

  JniAnalysis &jni;
  /// Whether any call can clear an exception. If not, no lookup is optional.
  bool clearsExceptions = false;

private:
  FailurePolicy getFailurePolicy(TraceId call, EntryKind role) override;
  /// `getRow` determines the outcome of such a test.
  bool testsRow(const Point & /*condition*/) override { return false; }

  const QueryKind queryKind;
  ProgramContext program;
  SummaryScheduler paths;
  llvm::DenseMap<const Site *, Bdd> pathsToSites;
};

/// Whether the branch that ends `block` selects table rows by non-constant data.
bool selectsRows(Interpreter &interpreter, const Frame &frame, ir::BlockId block);

} // namespace jvmlayout
