#pragma once

#include "analysis/symbolic/State.h"

namespace jvmlayout {

/// A function's effects in terms of its inputs. Its conditions and terms belong to the `State` that
/// it was built from.
struct Summary {
  struct Write {
    LocationId location = 0;
    GuardedValueSet value;
    TraceId trace = 0;
  };
  struct Overwrite {
    LocationId location = 0;
    Store::Overwrite::Kind kind = Store::Overwrite::Unknown;
    Bdd when;
  };

  /// Throws BudgetExceeded.
  Summary(State &state, size_t maxInputs);

  const Terms &terms;
  Bdd returns, throws, abortCondition;
  GuardedValueSet result;
  std::vector<Overwrite> overwrites;
  std::vector<Write> writes;
  std::vector<Precondition> preconditions;
  std::vector<State::LatentReport> latentReports;
  std::vector<State::FailureVariable> failureVariables;
  /// The integer parameters that the function passes to external code, which may assert them.
  std::vector<TermId> possibleAssertions;
  /// The atoms that select among the function's outcomes.
  std::vector<AtomId> selectors;
};

/// A summary instantiated at one call site.
class SummaryInstantiation {
public:
  /// `arguments` are the call's operands after the callee.
  SummaryInstantiation(State &caller, const Terms &callee, std::vector<GuardedValueSet> arguments);

  struct Outcome {
    Bdd returns, throws;
    GuardedValueSet result;
  };
  Outcome apply(const Summary &summary);
  /// Checks the preconditions that a thread's start routine has on the values that it receives.
  void applyOnNewThread(const Summary &summary);

  /// Translates a condition of the callee into the caller's atoms.
  Bdd translate(Bdd condition);
  GuardedValueSet translate(const GuardedValueSet &value);
  bool isInstantiationOf(const Terms &summarised) const { return &callee == &summarised; }
  /// The caller's paths that make the call.
  Bdd where() const { return paths; }

private:
  Bdd translateAtom(AtomId id);
  GuardedValueSet translate(TermId id);
  GuardedValueSet translateOperation(const Term &term);
  GuardedValueSet computeTerm(const Term &term);
  /// Returns the caller's addresses for the callee's location `id`.
  GuardedValueSet translateLocation(LocationId id);
  TraceId translateTrace(TraceId trace) const {
    return trace == 0 ? 0 : caller.program.traces.getOrCreateTrace(call, trace);
  }
  void require(const Precondition &precondition, bool isOnOtherThread);
  void createFailureVariable(AtomId variable, Bdd callCondition);

  State &caller;
  const Terms &callee;
  std::vector<GuardedValueSet> arguments;
  ir::Point call;
  Bdd paths;
  Store::Time time;

  bool isOnNewThread = false;
  Bdd::Translated bdds;
  llvm::DenseMap<AtomId, Bdd> atoms;
  llvm::DenseMap<TermId, GuardedValueSet> terms;
};

} // namespace jvmlayout
