#pragma once

#include "analysis/symbolic/Trace.h"

namespace jvmlayout {

/// A proven or possible violation of the JNI protocol on some path.
struct BugReport {
  enum Kind : uint8_t {
#define BUG_KIND(kind, ...) kind,
#include "jni/api/BugKinds.def"
#undef BUG_KIND
  };
  /// A branch on the path to the bug, and its direction.
  struct BranchEvent {
    FileLocation location;
    bool isTrue = false;
  };

  Kind kind = Pending;
  /// `cause` creates the exception or resource, `event` changes its state, and `effect` is the
  /// violation. All three start in the same function. `event` and `effect` may be 0.
  TraceId cause = 0;
  TraceId event = 0;
  TraceId effect = 0;
  /// The position of the offending argument, if there is one.
  uint8_t argument = 0;
  /// The bug occurs only on paths that are not proven feasible.
  bool isInconclusive = false;
  /// For a leak, the function exit or the loop's back edge.
  FileLocation exit;
  std::vector<BranchEvent> branchEvents;
  /// If set, the report applies only to VMs whose `ignoresCriticalReleaseMode` has this value.
  std::optional<bool> ignoresCriticalReleaseMode;

  /// Whether it reports code that no checker has analyzed, and so belongs to every check.
  bool isCoverageGap() const { return kind >= TooManyPaths && kind <= UnknownThreadStart; }
  bool accumulates() const { return kind == LocalsAccumulate || kind == LocalsOverflow; }
};

} // namespace jvmlayout
