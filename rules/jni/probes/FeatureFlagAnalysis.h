#pragma once

#include "jni/probes/OptionalLookupAnalysis.h"

namespace jvmlayout {

/// A partial assignment of truth values to the atoms of a run.
using Valuation = llvm::function_ref<std::optional<bool>(const State &, AtomId)>;

/// Finds the globals and members that store the results of optional lookups and API level tests for
/// other functions to test. Assumes that the lookup runs first and that nothing else changes the
/// value.
class FeatureFlagAnalysis {
public:
  explicit FeatureFlagAnalysis(Context &context);

  struct Range {
    int64_t min = 0, max = 0;

    bool operator==(const Range &) const = default;
  };
  /// Cached results for one Valuation.
  using Memo = std::map<std::pair<uint64_t, uint64_t>, std::optional<Range>>;
  /// Returns the range of `location` in `reader`, given the lookup results in `answers`.
  std::optional<Range> getValue(const State &reader, LocationId location, Valuation answers,
                                Memo &memo);

private:
  struct Name {
    /// Hashes of the access path: `tail` starts at the innermost global or member; `whole` starts
    /// at the root, and is 0 unless that is a global.
    uint64_t tail = 0, whole = 0;
  };
  struct Flag {
    const Procedure *writer = nullptr;
    uint64_t whole = 0;
    LocationId location = 0;
    GuardedValueSet value;
    /// The paths on which `writer` makes one of the flag's lookups and then returns normally.
    Bdd settled;
  };

  static std::optional<Name> getName(const Terms &terms, LocationId location);
  void addWriter(const Procedure &procedure);
  std::optional<Range> getValue(const Flag &flag, Valuation answers);
  std::optional<Range> getValue(const Name &name, Valuation answers);

  ProbeRuns &runs;
  OptionalLookupAnalysis &optionalLookups;
  llvm::DenseSet<const Procedure *> writers;
  std::map<uint64_t, std::vector<Flag>> flags;
};

} // namespace jvmlayout
