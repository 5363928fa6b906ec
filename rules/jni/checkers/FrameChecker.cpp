// Checks that PushLocalFrame and PopLocalFrame are balanced.

#include "jni/checkers/Checkers.h"

namespace jvmlayout {
namespace {

using namespace frames;

class FrameChecker : public Checker {
public:
  using Checker::Checker;

  /// Only a native method is known to start with no pushed frame.
  void enter(ArrayRef<TermId> /*parameters*/) override {
    state.setTrait(StateTrait::CurrentFrame, 0, true,
                   state.role == EntryKind::Native ? 0 : terms.object());
  }

  void before(const JniCall &call) override {
    if (call.function.kind == JniFunction::PopFrame)
      state.require({Precondition::OpenFrame});
  }

  void checkPrecondition(const Precondition &precondition) override {
    if (precondition.kind != Precondition::OpenFrame)
      return;
    state.forEachTraitValue(
        StateTrait::CurrentFrame, 0, precondition.when, [&](Bdd when, const Term &frame) {
          if (frame.kind == Term::Constant && !isUnknown)
            state.report({BugReport::FrameNeverPushed, precondition.trace, 0, precondition.trace},
                         when);
          else if (frame.kind == Term::Initial &&
                   terms.locations[frame.location].kind == ir::Location::Trait)
            state.defer({precondition.kind, 0, when, precondition.trace});
        });
  }

  void afterUnknownCall() override { isUnknown = true; }

  void after(JniCall &call) override {
    if (call.function.kind == JniFunction::PushFrame) {
      const TermId frame = terms.object(0, state.getCurrentTrace());
      state.write(getOuter(frame), state.paths, state.getTrait(StateTrait::CurrentFrame), 0);
      state.setTrait(StateTrait::Frame, frame, !call.fails,
                     terms.makeTypeState(Pushed, state.getCurrentTrace()));
      state.setTrait(StateTrait::CurrentFrame, 0, !call.fails, frame);
    } else if (call.function.kind == JniFunction::PopFrame) {
      state.forEach(state.getTrait(StateTrait::CurrentFrame), true, [&](Bdd when, TermId frame) {
        if (frame == 0)
          return;
        state.setTrait(StateTrait::Frame, frame, when,
                       terms.makeTypeState(Popped, state.getCurrentTrace()));
        state.setTrait(StateTrait::CurrentFrame, 0, when,
                       state.store.read(getOuter(frame), ir::Type::Pointer, state.paths & when));
      });
    }
  }

  /// A helper may push a frame for its caller to pop, so only entry points report open frames.
  void leave() override {
    for (const TermId frame : state.role == EntryKind::Helper
                                  ? std::vector<TermId>()
                                  : state.getSubjects(StateTrait::Frame)) {
      BugReport bugReport{BugReport::FrameOpen, terms[frame].trace};
      state.forEachTraitValue(StateTrait::Frame, frame, true, [&](Bdd, const Term &typeState) {
        bugReport.event = typeState.isTypeState(Popped) ? typeState.trace : bugReport.event;
      });
      narrowToCallee(state.program.traces, bugReport);
      if (bugReport.event != 0 || state.role == EntryKind::Native)
        state.report(
            bugReport,
            state.getPathsInState(StateTrait::Frame, frame, Pushed) &
                (isUnknown && bugReport.event == 0 ? terms.createAtom({Atom::Free, true}) : true));
    }
  }

private:
  LocationId getOuter(TermId frame) {
    return terms.locations.member(terms.getPointeeLocation(frame), Outer);
  }

  /// Whether external code may have pushed or popped a frame.
  bool isUnknown = false;
};

} // namespace

void narrowToCallee(const Traces &traces, BugReport &bugReport) {
  while (bugReport.event != 0 &&
         traces.getOutermostCall(bugReport.cause) == traces.getOutermostCall(bugReport.event) &&
         traces.inner(bugReport.cause) != 0 && traces.inner(bugReport.event) != 0) {
    bugReport.cause = traces.inner(bugReport.cause);
    bugReport.event = traces.inner(bugReport.event);
  }
}

std::unique_ptr<Checker> createFrameChecker(State &state) {
  return std::make_unique<FrameChecker>(state);
}

} // namespace jvmlayout
