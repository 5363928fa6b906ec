// Checks that MonitorEnter and MonitorExit are balanced.

#include "jni/checkers/Checkers.h"

namespace jvmlayout {
namespace {

/// The typestates of StateTrait::Monitor, per object. Monitors are reentrant, so `Term::left` holds
/// the previous state.
enum : uint8_t { Held, Exited };

class MonitorChecker : public Checker {
public:
  using Checker::Checker;

  void before(const JniCall &call) override {
    if (call.function.kind == JniFunction::ExitMonitor)
      state.require({Precondition::HeldMonitor}, call.arguments[0]);
  }

  void checkPrecondition(const Precondition &precondition) override {
    if (precondition.kind != Precondition::HeldMonitor ||
        terms[precondition.subject].kind < Term::Parameter)
      return;
    state.forEachTraitValue(
        StateTrait::Monitor, precondition.subject, precondition.when,
        [&](Bdd when, const Term &typeState) {
          if (typeState.isTypeState(Exited) && terms[typeState.left].isTypeState(Held)) {
            state.report({BugReport::MonitorExitedTwice, terms[typeState.left].trace,
                          typeState.trace, precondition.trace},
                         when);
          } else if (!typeState.isTypeState(Held)) {
            state.defer({precondition.kind, precondition.subject, when, precondition.trace});
            untrackOtherMonitors(precondition.subject, when);
          }
        });
  }

  void after(JniCall &call) override {
    const bool enters = call.function.kind == JniFunction::EnterMonitor;
    if (!enters && call.function.kind != JniFunction::ExitMonitor)
      return;
    state.forEach(call.arguments[0], enters ? !call.fails : true, [&](Bdd where, TermId object) {
      if (terms[object].kind < Term::Parameter)
        return;
      state.forEach(state.getTrait(StateTrait::Monitor, object), where, [&](Bdd when, TermId id) {
        const Term before = terms[id];
        const bool isNested = before.isTypeState(Held) && terms[before.left].isTypeState(Held);
        state.setTrait(StateTrait::Monitor, object, when,
                       enters     ? terms.makeTypeState(Held, state.getCurrentTrace(),
                                                    before.isTypeState(Held) && !isNested ? id : 0)
                       : isNested ? before.left
                                  : terms.makeTypeState(Exited, state.getCurrentTrace(),
                                                        before.isTypeState(Exited) ? 0 : id));
      });
    });
  }

  void leave() override {
    for (const TermId object : state.getSubjects(StateTrait::Monitor)) {
      // A helper may lock for its caller, or for another function to unlock.
      if (state.role == EntryKind::Helper) {
        if (!terms[object].isInput &&
            !state.getPathsInState(StateTrait::Monitor, object, Held).isNever())
          state.exportedTerms.push_back(object);
        continue;
      }
      TraceId exit = 0;
      state.forEachTraitValue(StateTrait::Monitor, object, true, [&](Bdd, const Term &typeState) {
        exit = typeState.isTypeState(Exited) ? typeState.trace : exit;
      });
      state.forEachTraitValue(StateTrait::Monitor, object,
                              !getEscapePaths(state, object, Precondition::UnknownJniCallee),
                              [&](Bdd when, const Term &typeState) {
                                BugReport bugReport{BugReport::MonitorHeld, typeState.trace, exit};
                                narrowToCallee(state.program.traces, bugReport);
                                if (typeState.isTypeState(Held) && exit != 0)
                                  state.report(bugReport, when);
                                else if (typeState.isTypeState(Held) &&
                                         state.role == EntryKind::Native)
                                  state.program.crossEntryFacts.locks.push_back(bugReport);
                              });
    }
  }

private:
  /// Stops tracking held monitors whose reference may alias `exited`.
  void untrackOtherMonitors(TermId exited, Bdd where) {
    for (const TermId object : state.getSubjects(StateTrait::Monitor))
      if (!terms[exited].isInput || !terms[object].isInput)
        state.setTrait(StateTrait::Monitor, object,
                       where & state.getPathsInState(StateTrait::Monitor, object, Held) &
                           !terms.test(ir::Operator::Differs, exited, object),
                       0);
  }
};

} // namespace

std::unique_ptr<Checker> createMonitorChecker(State &state) {
  return std::make_unique<MonitorChecker>(state);
}

} // namespace jvmlayout
