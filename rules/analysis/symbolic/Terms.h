#pragma once

#include "analysis/Limits.h"
#include "analysis/solver/Bdd.h"
#include "analysis/symbolic/Trace.h"
#include "ir/Location.h"
#include "ir/Operators.h"

#include "llvm/ADT/DenseSet.h"

#include <map>

namespace jvmlayout {

using ir::LocationId;

/// An index into `Terms`. Term 0 is the constant 0.
using TermId = uint32_t;

/// A symbolic value in one function.
struct Term {
  enum Kind : uint8_t {
    Constant,
    /// The failure result of the call at `trace`: `number`, which is 0 unless it is a status code.
    Null,
    String,
    Function,
    Address,
    Parameter,
    /// The value of `location` before the function's first write to it.
    Initial,
    /// A new symbol, created at `trace`. All outputs of one external call have the same `left`.
    Fresh,
    /// The operator `number` applied to `left` and `right`.
    Operation,
    /// A checker's state `number`, entered at `trace`. The checker defines the meaning of `left`.
    TypeState,
  };
  enum Trait : uint8_t {
    /// It over-approximates a value that is not modeled exactly, so a test of it proves nothing.
    Imprecise = 1,
    /// No other term aliases its object, except terms derived from it.
    OwnObject = 4,
    /// It points to memory that the program has allocated.
    Allocated = 8,
    /// It points into a container.
    Contained = 16,
    /// It is a JNIEnv.
    Environment = 32,
    /// It points into a container that is a local variable.
    InLocal = 64,
  };

  Kind kind = Constant;
  uint8_t traits = 0;
  int64_t number = 0;
  TermId left = 0, right = 0;
  LocationId location = 0;
  TraceId trace = 0;
  StringRef text;
  int64_t min = INT64_MIN, max = INT64_MAX;
  /// Whether the caller determines the value.
  bool isInput = false;
  uint8_t depth = 0;
  ir::Type type = ir::Type::Int64;

  ir::Range getRange() const { return {min, max}; }
  ir::Operator getOperator() const { return static_cast<ir::Operator>(number); }
  bool isOperation(ir::Operator operation) const {
    return kind == Operation && getOperator() == operation;
  }
  bool is(Trait trait) const { return traits & trait; }
  bool isTypeState(int64_t state) const { return kind == TypeState && number == state; }
};

struct GuardedValue {
  Bdd when;
  TermId term = 0;
};

/// A value across all paths: one term for each of a set of mutually exclusive conditions.
class GuardedValueSet : public llvm::SmallVector<GuardedValue, 2> {
public:
  GuardedValueSet() = default;
  GuardedValueSet(TermId term) { push_back({true, term}); }

  void add(Bdd when, TermId term);
  void add(Bdd when, const GuardedValueSet &more);
};

struct Atom {
  enum Kind : uint8_t {
    /// An unconstrained Boolean variable.
    Free,
    /// `term <= bounds[0]`, or `bounds[1] < term <= bounds[2]`, and so on.
    InRange,
    /// The JNI call at `trace` fails or, if it is a type test, returns true.
    FailureVariable,
    /// A failure of the call at `trace` is considered even if the code does not test for it.
    Likely,
    /// A test of the Java version.
    Version,
  };

  Kind kind = Free;
  bool isImprecise = false;
  TermId term = 0;
  llvm::SmallVector<int64_t, 1> bounds;
  TraceId trace = 0;

  /// Returns the atom's value if it is the same for every value of `term` in [`min`, `max`].
  std::optional<bool> evaluateOnRange(int64_t min, int64_t max) const;
};

/// The terms, atoms and locations of one function, and the constraints between them.
class Terms {
public:
  Terms();

  /// Adding a term invalidates the reference.
  const Term &operator[](TermId id) const { return terms[id]; }
  size_t size() const { return terms.size(); }
  /// Interns `term`: equal terms have the same ID, except for `Fresh` ones.
  TermId add(Term term);
  TermId constant(int64_t number) { return add({.number = number}); }
  TermId fresh(ir::Type type, uint8_t traits = 0, TraceId trace = 0);
  /// An output of the external call that the term `call` identifies.
  TermId createOutput(ir::Type type, uint8_t traits, TermId call);
  /// A pointer that is not null.
  TermId object(uint8_t traits = 0, TraceId trace = 0);
  TermId makeTypeState(int64_t state, TraceId trace, TermId related = 0) {
    return add({.kind = Term::TypeState, .number = state, .left = related, .trace = trace});
  }
  TermId initial(LocationId location, ir::Type type);
  static Term ofType(Term::Kind kind, ir::Type type);

  TermId getAddress(LocationId location);
  LocationId getPointeeLocation(TermId pointer);
  /// Returns the pointer from which `address` is derived, or `address` if there is none.
  TermId getBase(TermId address) const;
  TermId element(TermId base, TermId index);
  bool isInput(LocationId location) const;
  bool isInLocal(LocationId location) const;
  /// Whether `id` is derived from a `Fresh` term that was created after `earlier`.
  bool isCreatedAfter(TermId id, TermId earlier) const;

  // Arithmetic.cpp
  TermId calculate(ir::Operator operation, TermId left, TermId right, ir::Type type);
  TermId convert(TermId value, ir::Type type);

  // Constraints.cpp
  Bdd createAtom(const Atom &atom);
  Bdd atMost(TermId id, int64_t bound);
  Bdd atMost(const GuardedValueSet &value, int64_t bound);
  /// Evaluates `atom`, an `InRange` atom of another function, on `value`.
  Bdd isInRange(const GuardedValueSet &value, const Atom &atom);
  /// Prepares for a switch on `value` by encoding `cases` in binary, which needs few atoms.
  void encodeSwitchCases(const GuardedValueSet &value, ArrayRef<int64_t> cases);
  /// The condition that the device's API level is in the bit set `levels`.
  Bdd getApiLevelCondition(uint64_t levels);
  bool testsApiLevel(const Atom &atom) const;
  Bdd isZero(TermId id) { return equals(id, 0); }
  Bdd isZero(const GuardedValueSet &value);
  /// Like `isZero`, but false for an untested term that may be nonzero.
  Bdd isKnownZero(TermId id) {
    return thresholds.contains(id) || terms[id].max == 0 ? isZero(id) : false;
  }
  /// The condition that `value` is not a constant.
  Bdd varies(const GuardedValueSet &value) {
    return !isZero(operate(ir::Operator::Varies, value, 0, ir::Type::Boolean));
  }
  /// Like `atMost`, but uses only ranges and existing tests, and creates no atom.
  Bdd isKnownAtMost(const GuardedValueSet &value, int64_t bound);
  /// Assumes that the dereferenced pointer `id` is non-null, unless the code has tested it.
  void assumeNotNull(TermId id) {
    if (terms[id].min == 0 && terms[id].max > 1 && !thresholds.contains(id))
      terms[id].min = 1;
  }
  bool isTested(TermId id) const { return thresholds.contains(id); }
  /// Whether `id` is compared with more than `limits::MaxBoundsBeforeSwitch` bounds, as in a
  /// switch.
  bool isSwitchedOn(TermId id) const {
    return thresholds.contains(id) && thresholds.at(id).size() > limits::MaxBoundsBeforeSwitch;
  }
  Bdd test(ir::Operator operation, TermId left, TermId right);
  GuardedValueSet operate(ir::Operator operation, const GuardedValueSet &left,
                          const GuardedValueSet &right, ir::Type type);
  GuardedValueSet makeBoolean(Bdd condition);
  /// Merges the terms of `value` if there are more than `max`. Preserves signs and typestates.
  GuardedValueSet widenValueSet(const GuardedValueSet &value, size_t max);

  /// Replaces many untested terms of `value` with one imprecise term. Otherwise each would get an
  /// atom newer than those of the guards, and each such atom would double the size of a condition.
  GuardedValueSet mergeUnconstrained(const GuardedValueSet &value);

  BddManager bdds;
  ir::Locations locations;
  std::vector<Atom> atoms;
  /// The pointers that `widenValueSet` has dropped, whose later uses are not tracked.
  llvm::SmallDenseSet<TermId> untrackedPointers;
  /// Root locations whose initial numbers are not arbitrary, but are not modeled either.
  llvm::SmallDenseSet<LocationId> impreciseRoots;
  /// The synthetic members that hold the results of pure functions of their objects.
  llvm::SmallDenseSet<LocationId> pureResults;

private:
  bool isImpreciseTerm(TermId id) const { return terms[id].is(Term::Imprecise); }
  TermId createOperation(ir::Operator operation, TermId left, TermId right, ir::Type type,
                         ir::Range range);
  Bdd compareUnsigned(TermId left, TermId right);
  void addBounds(TermId id, ArrayRef<int64_t> bounds);
  Bdd equals(TermId id, int64_t number);
  Bdd opaqueTest(ir::Operator operation, TermId left, TermId right);
  Bdd compare(ir::Operator operation, TermId left, TermId right);
  Bdd relate(ir::Operator operation, TermId left, TermId right);
  Bdd decide(ir::Operator operation, TermId left, TermId right);

  std::vector<Term> terms;
  llvm::DenseMap<std::pair<uint64_t, uint64_t>, TermId> shared;
  std::map<std::vector<TermId>, TermId> merged;
  /// For each term and each bound queried so far, the condition `term <= bound`.
  std::map<TermId, std::map<int64_t, Bdd>> thresholds;
  std::map<std::pair<TermId, TermId>, std::array<std::optional<Bdd>, 3>> relations;
};

} // namespace jvmlayout
