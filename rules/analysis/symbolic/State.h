#pragma once

#include "analysis/symbolic/ProgramContext.h"
#include "analysis/symbolic/Store.h"

#include "llvm/ADT/DenseSet.h"

#include <memory>

namespace jvmlayout {

class Checker;

/// The key of a checker's state for a term or, if the term is 0, for the thread.
enum class StateTrait : uint8_t {
  Exception,
  Pinned,
  /// A release in the mode JNI_COMMIT has left the pointer held.
  Committed,
  /// A critical region that the caller opened has ended.
  RegionClosed,
  Reference,
  Frame,
  CurrentFrame,
  Monitor,
  Attachment,
  AtThreadExit,
  Escaped,
  Raw,
  LastCall,
  // Summaries omit the remaining traits.
  TestedNull,
  Reserved,
};

/// The symbolic state of all paths through one function, up to the current instruction.
class State {
public:
  struct LatentReport {
    BugReport bugReport;
    /// The paths on which the bug is proven, and those on which it is possible.
    Bdd proven, possible;
  };
  struct FailureVariable {
    TraceId trace = 0;
    AtomId atom = 0;
    Bdd callCondition;
  };
  struct Branch {
    ir::BlockId block = 0;
    Bdd reached, taken;
  };

  State(ProgramContext &program, const ir::Procedure &procedure, EntryKind role);
  State(const State &) = delete;
  State &operator=(const State &) = delete;
  ~State();

  /// Returns the trace of the current instruction.
  TraceId getCurrentTrace() const { return program.traces.getOrCreateTrace({&procedure, at}); }
  /// Calls `visit` for each term of `value` that is feasible on `paths & when`, with the
  /// conjunction of its guard and `when`.
  void forEach(const GuardedValueSet &value, Bdd when, llvm::function_ref<void(Bdd, TermId)> visit);

  GuardedValueSet load(const GuardedValueSet &address, ir::Type type,
                       std::optional<Store::Time> before = {});
  /// `isInert` means that, by its type, `value` cannot refer to JNI data.
  void write(LocationId location, Bdd when, const GuardedValueSet &value, TraceId trace,
             bool isInert = false);

  LocationId getLocation(StateTrait trait, TermId subject);
  /// Calls `visit` for each value that the trait has for `subject` on the paths `when`.
  void forEachTraitValue(StateTrait trait, TermId subject, Bdd when,
                         llvm::function_ref<void(Bdd, const Term &)> visit);
  GuardedValueSet getTrait(StateTrait trait, TermId subject = 0) {
    return store.read(getLocation(trait, subject), ir::Type::Pointer, paths);
  }
  /// Returns the paths on which the trait of `subject` has the typestate `state`.
  Bdd getPathsInState(StateTrait trait, TermId subject, int64_t state);
  void setTrait(StateTrait trait, TermId subject, Bdd when, const GuardedValueSet &value) {
    write(getLocation(trait, subject), paths & when, value, 0);
  }
  bool hasTrait(StateTrait trait, TermId subject) {
    return subjectsWithTraits.contains(subject) && store.isWritten(getLocation(trait, subject));
  }
  std::vector<TermId> getSubjects(StateTrait trait) const {
    return subjects[static_cast<size_t>(trait)];
  }

  /// Passes `precondition` to every checker, once for each term of `subject`.
  void require(Precondition precondition, const GuardedValueSet &subject = 0);
  /// Calls `require` on the values that the function has written to `location`.
  void requireOfContents(const Precondition &precondition, LocationId location);
  /// Whether the checkers would ignore `precondition` on any path, so `when` need not be computed.
  bool isIrrelevant(Precondition precondition, TermId subject);
  /// Passes a precondition that this state cannot decide to the callers or to `CrossEntryFacts`.
  void defer(const Precondition &precondition);
  /// Records a bug on the paths `paths & bad`.
  void report(BugReport bugReport, Bdd bad);
  void addLatentReport(LatentReport report);
  /// Returns the paths on which `condition` holds for all values of the `isImprecise` atoms.
  Bdd getProvenPaths(Bdd condition, llvm::function_ref<bool(AtomId)> isImprecise) const;
  /// Asks the solver about both conditions of `report`, and makes each false unless it may hold.
  void refute(LatentReport &report) const;

  /// Records that external code receives `value`. If it is Boolean, the call may be an assertion.
  void recordPossibleAssertion(const GuardedValueSet &value);

  /// Returns an imprecise atom if the paths `bad` get here only through tests of `isUnknown` terms
  /// that no other path depends on, and otherwise true. An assertion handler or an error
  /// constructor may always return the value that selects the exit.
  Bdd weakenIfGuardedByUnknown(Bdd bad, llvm::function_ref<bool(TermId)> isUnknown);

  /// Returns two conditions: that `call` fails, and that its failure is likely.
  std::pair<Bdd, Bdd> createFailureVariable(TraceId call, Bdd callCondition = true);

  /// The paths on which a term is in the result, or in memory that outlives the function.
  struct Reachability {
    Bdd when;
    /// The locations that hold the term, each with its path condition.
    llvm::SmallVector<std::pair<LocationId, Bdd>, 1> cells;
    bool isResult = false;
  };
  Reachability computeReachability(TermId term);
  /// Returns an imprecise atom if an untracked alias may release or store `term`, otherwise true.
  Bdd weakenIfUntracked(TermId term) {
    return terms.untrackedPointers.contains(term) ? terms.createAtom({Atom::Free, true}) : true;
  }
  /// Whether other code can reach `location` after the function returns.
  bool isReachable(LocationId location, unsigned depth = 0);
  /// Returns nullopt if `location` is a local, or if other functions cannot identify it.
  std::optional<CrossEntryFacts::Slot> getSlot(LocationId location);

  ProgramContext &program;
  const ir::Procedure &procedure;
  const EntryKind role;
  Terms terms;
  Store store{terms};
  std::vector<std::unique_ptr<Checker>> checkers;

  /// The path condition of the current instruction.
  Bdd paths = true;
  ir::ValueId at = 0;
  /// The first atom created for the most recent call.
  AtomId firstAtomOfCall = 0;
  /// For each instruction, the number of atoms before its latest execution.
  std::vector<AtomId> firstAtoms;
  /// The number of enclosing loops that are not unrolled.
  unsigned loopDepth = 0;
  /// The locations that the enclosing loops compute new values for, each with the sign of its step,
  /// or 0 if that is unknown.
  std::vector<std::pair<LocationId, int>> loopVariables;
  /// Paths that cannot refute a report: those that end the program with an exception, and those
  /// that would continue after a loop's last generic iteration, which represents its final one.
  Bdd dontCare;

  /// The function's exits: returns, and calls that throw.
  std::vector<std::pair<ir::Position, Bdd>> exits;
  Bdd returns, throws;
  /// The paths on which the program crashes or terminates because of a failed lookup.
  Bdd abortCondition;
  LocationId result = 0;

  std::vector<Precondition> preconditions;
  std::vector<LatentReport> latentReports;
  std::vector<FailureVariable> failureVariables;
  std::vector<Branch> branches;
  /// For each term, the paths of its first use as a JNI argument that must not be null.
  std::map<TermId, Bdd> mustNotBeNull;
  /// The parameters that were passed to `recordPossibleAssertion`.
  llvm::SmallSetVector<TermId, 2> assertedParameters;
  /// Terms that the summary must expose even if no caller-visible location holds them.
  std::vector<TermId> exportedTerms;

private:
  struct PossibleAssertion {
    /// The paths on which the argument has each of its two values.
    std::array<Bdd, 2> sides;
    size_t nextBranch = 0;
  };

  Bdd excludeAssertionFailures(Bdd condition) const;
  bool isForCaller(const Precondition &precondition) const;
  /// Returns the paths on which an equivalent precondition has been deferred, or null if
  /// `precondition` is not to be deferred.
  Bdd *getCoverage(const Precondition &precondition);
  Bdd excludeNullDereferences(Bdd condition);
  std::vector<LatentReport>::iterator findLatentReport(const BugReport &bugReport);
  void explain(BugReport &bugReport, Bdd where);
  bool isStatic(LocationId location, unsigned depth);

  static constexpr size_t TraitCount = static_cast<size_t>(StateTrait::Reserved) + 1;
  std::array<LocationId, TraitCount> traitRoots{};
  std::array<std::vector<TermId>, TraitCount> subjects;
  llvm::DenseMap<std::tuple<unsigned, TermId, TermId>, Bdd> deferred;
  llvm::SmallDenseSet<TermId> subjectsWithTraits;
  std::vector<PossibleAssertion> possibleAssertions;
  bool isLeaving = false;
};

/// The symbolic operands and results of one JNI call.
struct JniCall {
  const JniFunction &function;
  GuardedValueSet environment;
  std::vector<GuardedValueSet> arguments;
  /// The conditions that the call fails, and that the failure is considered even if untested.
  Bdd fails, isLikely;
  /// `made` is the result on success, and `result` the result on all paths.
  TermId made = 0;
  GuardedValueSet result;
};

/// A loop iteration that has reached the back edge.
struct Iteration {
  ir::LoopId loop = 0;
  unsigned number = 0;
  /// The half-open range of the terms created in the iteration.
  TermId firstTerm = 0, endOfTerms = 0;
  /// The paths on which no constant bounds the trip count.
  Bdd isUnbounded;
  /// The paths on which the trip count is a constant above the VM's limit on local references.
  Bdd isLong;
};

/// One state machine. It stores its state in `StateTrait`s, which summaries propagate generically.
class Checker {
public:
  explicit Checker(State &state) : state(state), terms(state.terms) {}
  Checker(const Checker &) = delete;
  Checker &operator=(const Checker &) = delete;
  virtual ~Checker() = default;

  /// Called at an entry point, with the terms of its declared parameters.
  virtual void enter(ArrayRef<TermId> /*parameters*/) {}
  /// `before` states preconditions and `after` applies effects. All `before` hooks run first.
  virtual void before(const JniCall & /*call*/) {}
  virtual void after(JniCall & /*call*/) {}
  /// Called after a call to external code that can call JNI.
  virtual void afterUnknownCall() {}
  virtual void checkPrecondition(const Precondition & /*precondition*/) {}
  virtual void compareWithNull(const GuardedValueSet & /*pointer*/) {}

  /// Called after the last exact iteration and, if another can follow, after the first generic one.
  virtual void endIteration(const Iteration & /*iteration*/) {}
  /// Called at function exit, with `State::paths` set to the paths that leave the function.
  virtual void leave() {}

protected:
  State &state;
  Terms &terms;
};

} // namespace jvmlayout
