// Reports JNI calls between a critical Get and its release.

#include "jni/checkers/Checkers.h"

namespace jvmlayout {
namespace {

class CriticalRegionChecker : public Checker {
public:
  using Checker::Checker;

  void before(const JniCall &call) override {
    if (!call.function.is(JniFunction::WhileCritical))
      state.require({Precondition::NoCriticalRegion});
  }

  void after(JniCall &call) override {
    if (call.function.kind == JniFunction::Release && call.function.is(JniFunction::WhileCritical))
      state.forEach(call.arguments[1], true, [&](Bdd when, TermId pointer) {
        if (terms[terms.getBase(pointer)].isInput)
          state.setTrait(StateTrait::RegionClosed, 0, when, terms.constant(1));
      });
  }

  void afterUnknownCall() override { state.require({Precondition::NoCriticalRegion}); }

  void checkPrecondition(const Precondition &precondition) override {
    if (precondition.kind != Precondition::NoCriticalRegion)
      return;
    const Traces &traces = state.program.traces;
    const JniFunction &function = traces.getFunction(precondition.trace);
    const BugReport::Kind kind = !function.isReal() ? BugReport::UnknownInCritical
                                 : function.is(JniFunction::Tolerated)
                                     ? BugReport::ToleratedInCritical
                                     : BugReport::InCritical;
    Bdd outside = precondition.when;
    for (const TermId pointer : state.getSubjects(StateTrait::Pinned)) {
      if (!traces.getFunction(terms[pointer].trace).is(JniFunction::WhileCritical))
        continue;
      const Bdd isEscaped = getEscapePaths(state, pointer, Precondition::UnknownJniCallee);
      state.forEachTraitValue(
          StateTrait::Pinned, pointer, outside, [&](Bdd when, const Term &typeState) {
            if (!typeState.isTypeState(pointers::Held))
              return;
            // An escaped pointer may have been released through an alias.
            const Bdd isOpen = state.paths.overlaps(when & isEscaped)
                                   ? !isEscaped | terms.createAtom({Atom::Free, true})
                                   : true;
            forEachCommit(state, pointer, when & isOpen, [&](Bdd paths, TraceId commitCall) {
              BugReport bugReport{kind, typeState.trace, 0, precondition.trace};
              if (commitCall != 0)
                bugReport.ignoresCriticalReleaseMode = false;
              state.report(std::move(bugReport), paths);
            });
            outside &= !when | isEscaped;
          });
    }
    state.forEachTraitValue(StateTrait::RegionClosed, 0, outside,
                            [&](Bdd when, const Term &closed) {
                              if (closed.kind == Term::Initial)
                                state.defer({precondition.kind, 0, when, precondition.trace});
                            });
  }

  /// Resets StateTrait::RegionClosed unless the closed region belongs to a caller.
  void leave() override {
    if (state.hasTrait(StateTrait::RegionClosed, 0) &&
        llvm::none_of(state.getSubjects(StateTrait::Pinned),
                      [&](TermId pointer) { return terms[pointer].isInput; }))
      state.setTrait(
          StateTrait::RegionClosed, 0, true,
          terms.initial(state.getLocation(StateTrait::RegionClosed, 0), ir::Type::Pointer));
  }
};

} // namespace

std::unique_ptr<Checker> createCriticalRegionChecker(State &state) {
  return std::make_unique<CriticalRegionChecker>(state);
}

} // namespace jvmlayout
