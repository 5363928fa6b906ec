#pragma once

#include "jni/probes/Handlers.h"
#include "jni/probes/ProbeRuns.h"

namespace jvmlayout {

/// Determines which lookups are allowed to fail.
class OptionalLookupAnalysis {
public:
  enum LookupKind : uint8_t {
    Required,
    /// A failure always reaches ExceptionClear, and execution can then continue normally.
    Probe,
    /// Appears to be optional, but that depends on external code or data.
    Imprecise,
  };

  explicit OptionalLookupAnalysis(Context &context) : runs(context.shared<ProbeRuns>()) {}

  LookupKind of(const Site &lookup);

private:
  /// The paths of one run, partitioned by the final state of a failed lookup's exception.
  struct ExitPaths {
    Bdd pending, escapedPaths, recovered;
  };
  /// Which of those final states the failure of one lookup can reach.
  struct FailureOutcome {
    bool staysPending = false, isImprecise = false, recovers = false;

    void add(const FailureOutcome &other);
  };

  FailureOutcome follow(const Site &lookup);
  FailureOutcome computeOutcomeInCallers(const Procedure &procedure, Bdd failure, unsigned depth);
  FailureOutcome computeOutcome(const Procedure &procedure, Bdd failure, bool isLast);
  bool onlyThrows(const Procedure &procedure, Bdd failure);
  /// Returns the part of `failure` that callers can observe, in terms of the function's summary.
  Bdd projectOntoSummary(const Procedure &procedure, Bdd failure);
  Bdd instantiateAtCall(const Point &call, const Procedure &callee, Bdd seen);
  const ExitPaths &getExitPaths(const Procedure &procedure);

  ProbeRuns &runs;
  Handlers handlers;
  llvm::DenseMap<const Site *, LookupKind> optionalLookups;
  std::map<const Procedure *, ExitPaths> exitPathsCache;
  std::map<const Procedure *, std::vector<std::pair<Bdd, FailureOutcome>>> inCallers;
};

} // namespace jvmlayout
