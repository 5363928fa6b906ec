#pragma once

#include "java/bytecode/Throwing.h"
#include "jni/Analysis.h"
#include "jni/ValueOracle.h"

namespace jvmlayout {

/// Decides which JNI call failures are modeled, according to the spec's `jni-failures`.
class FailurePolicies : public ValueOracle {
public:
  explicit FailurePolicies(Context &context);

  FailurePolicy getFailurePolicy(TraceId call, EntryKind role) override;
  Certainty needsAppClass(TraceId call) override;

private:
  FailurePolicy getPolicyAt(const Site &site);
  FailurePolicy getCallPolicy(const Site &site);
  bool needsAppClass(const Site &site);

  Context &context;
  JniAnalysis &jni;
  Throwing throwing{limits::JavaMethods};
  llvm::DenseMap<const Site *, FailurePolicy> bySite;
  /// The maximum policy among the trace's sites, and whether a caller's context can refine it.
  llvm::DenseMap<TraceId, std::pair<FailurePolicy, bool>> byTrace;
};

} // namespace jvmlayout
