#pragma once

#include "jni/probes/TypeTests.h"

namespace jvmlayout {

/// Analyzes code that handles several classes and selects its lookups with IsAssignableFrom, so
/// that some lookups do not apply to a given class.
class ClassBranches {
public:
  explicit ClassBranches(Context &context);

  /// Whether every path to `lookup` has an IsAssignableFrom test that would exclude its class, or
  /// one that could not be analyzed.
  bool maySkipLookup(const Site &lookup, Classes &classes);

private:
  struct Query {
    const Site &lookup;
    Classes &classes;
    std::map<Point, std::pair<Bdd, bool>> known;
  };

  /// `outer` holds the frames that enclose `frame`; `paths` is a condition in `frame`'s function.
  bool maySkipLookup(const Frame &frame, ArrayRef<Frame> outer, Bdd paths, Query &query,
                     unsigned depth);
  bool isExcludedByClassTest(const Frame &frame, Bdd paths, const Value &owner, Classes &classes);
  Bdd getPathsThroughCall(const Point &call, const Procedure *callee, Bdd inner);

  TypeTests &tests;
  ProbeRuns &runs;
  /// The functions that call IsAssignableFrom, or use the result of a function that does.
  llvm::DenseSet<const Procedure *> classTestingProcedures;
};

} // namespace jvmlayout
