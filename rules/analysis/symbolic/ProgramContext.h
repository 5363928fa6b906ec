#pragma once

#include "analysis/symbolic/BugReport.h"
#include "analysis/symbolic/Precondition.h"
#include "ir/CallGraph.h"
#include "model/Runtime.h"

#include "llvm/ADT/DenseSet.h"

namespace jvmlayout {

class Slice;

/// The kind of caller that one execution of a function assumes.
enum class EntryKind : uint8_t {
  /// Analyzed code, which uses the function's summary.
  Helper,
  /// The JVM.
  Native,
  ThreadStart,
  Unknown,
};

/// Whether and how the failure of one JNI call is modeled.
enum class FailurePolicy : uint8_t {
  None,
  /// Like `IfTested`, but for only some rows of a table, which path conditions cannot distinguish.
  ForSomeRows,
  /// The failure is considered only if the code tests for it.
  IfTested,
  Likely,
  /// The failure remains a free variable, for callers or later queries to decide.
  Open,
};

/// Whole-program facts that the symbolic executor queries.
class Oracle {
public:
  struct Targets {
    llvm::SmallVector<const ir::Procedure *, 2> procedures;
    bool isOpen = true;
  };

  Oracle() = default;
  Oracle(const Oracle &) = delete;
  Oracle &operator=(const Oracle &) = delete;
  virtual ~Oracle() = default;

  virtual const Slice &slice() = 0;
  virtual FailurePolicy getFailurePolicy(TraceId call, EntryKind role) = 0;
  /// Returns the possible targets of an indirect call.
  virtual Targets getTargets(const ir::Point &call) = 0;
  /// For a Java version test, returns the bit set of API levels at which it holds, or 0 if the set
  /// is unknown. Returns nullopt for any other condition.
  virtual std::optional<uint64_t> getTestedApiLevels(const ir::Point &condition) = 0;
  /// Whether a FindClass needs a class that only the application's own loader has.
  enum class Certainty : uint8_t { No, ForSomeCallers, Yes };
  virtual Certainty needsAppClass(TraceId /*call*/) { return Certainty::No; }
  /// Whether `condition` tests a row of a constant table.
  virtual bool testsRow(const ir::Point &condition) = 0;
  virtual bool iteratesOverTable(const ir::Procedure &procedure, ir::LoopId loop) = 0;
};

/// The values that entry points leave in memory on return, and their preconditions on memory.
struct CrossEntryFacts {
  /// Identifies a global, or one member in all objects of a type.
  struct Slot {
    uint64_t path = 0;
    ir::Key member = 0;
    bool isStatic = false;
    bool isPerThread = false;
  };
  struct StoredValue {
    enum Kind : uint8_t { Local, Global, Weak, Environment, Other };

    Slot slot;
    Kind kind = Other;
    EntryKind role = EntryKind::Unknown;
    const ir::Procedure *entry = nullptr;
    TraceId made = 0, stored = 0;
    /// No other location holds the value.
    bool isOnlyCopy = false;
  };
  struct RequiredValue {
    /// Default-initialized if the value's origin is unknown.
    Slot slot;
    Precondition precondition;
    EntryKind role = EntryKind::Unknown;
    const ir::Procedure *entry = nullptr;
  };

  std::vector<StoredValue> left;
  std::vector<RequiredValue> expected;
  /// Monitors that a native method enters and never exits, as a `lock` method does.
  std::vector<BugReport> locks;
};

/// The state that the executions of all functions share.
struct ProgramContext {
  const ir::CallGraph &graph;
  Oracle &oracle;
  Traces &traces;
  /// Whether to consider every failure that the JNI specification allows.
  bool countsAllFailures = false;
  /// Whether any function reads a raw object pointer from a handle.
  bool readsHandles = false;

  /// The rules of the strictest VM.
  JniRules rules;
  const Slice *slice = nullptr;
  std::vector<BugReport> bugReports;
  CrossEntryFacts crossEntryFacts;
  llvm::DenseSet<ir::Key> perThread;
  /// The functions that were executed, in whole or up to a limit.
  llvm::DenseSet<const ir::Procedure *> executed;
  /// Some function calls DetachCurrentThread.
  bool hasDetachCall = false;
};

} // namespace jvmlayout
