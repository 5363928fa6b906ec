#pragma once

#include "jni/probes/FeatureFlagAnalysis.h"

namespace jvmlayout {

/// Determines the conditions on which a site's reachability depends.
class ReachabilityQuery {
public:
  /// The assumed result of a lookup. `Free` leaves it unconstrained.
  enum class Answer : uint8_t { Free, Fails, Succeeds };
  using Answers = llvm::function_ref<Answer(const Site &lookup)>;

  explicit ReachabilityQuery(Context &context);

  /// Whether no path reaches `site` if the optional lookups have the results in `answers`. Other
  /// lookups are unconstrained. `apiLevel` is the device's API level, or 0 if the VM has none.
  bool isInfeasible(const Site &site, Answers answers, unsigned apiLevel = 0);
  /// Whether `site` is guarded by a version test that `isInfeasible` cannot decide for `vm`.
  bool isGuardedByVersionTest(const Site &site, const Vm &vm);
  /// Whether `site` is guarded by a test that selects table rows by non-constant data.
  bool isGuardedByRowTest(const Site &site);

private:
  struct Query {
    const Site &site;
    Answers answers;
    unsigned apiLevel = 0;
    llvm::DenseMap<const Procedure *, std::pair<Bdd, bool>> known{0};
    FeatureFlagAnalysis::Memo flags;
  };

  bool isInfeasible(const Procedure &procedure, Bdd paths, Query &query, unsigned depth);
  std::optional<bool> evaluateAtom(const State &state, AtomId id, const Query &query);

  Context &context;
  ProbeRuns &runs;
  OptionalLookupAnalysis &optionalLookups;
};

} // namespace jvmlayout
