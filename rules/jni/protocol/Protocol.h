#pragma once

#include "analysis/symbolic/BugReport.h"
#include "jni/Analysis.h"

namespace jvmlayout {

/// The JNI protocol violations in the whole program, computed once and shared by all checks.
struct Protocol {
  explicit Protocol(Context &context);

  std::vector<BugReport> bugReports;
  /// The analyzed functions that contain direct JNI calls.
  std::vector<const Procedure *> analyzedFunctions;
};

} // namespace jvmlayout
