// Tracks raw object addresses, which any JNI call may invalidate.

#include "jni/checkers/Checkers.h"

namespace jvmlayout {
namespace {

/// StateTrait::Raw holds a typestate whose `Term::left` is the last JNI call before the read.
class RawPointerChecker : public Checker {
public:
  using Checker::Checker;

  void enter(ArrayRef<TermId> /*parameters*/) override {
    state.setTrait(StateTrait::LastCall, 0, true, 0);
  }

  void after(JniCall &call) override {
    if (call.function.isReal()) {
      // Each execution gets a distinct term, because a loop may repeat the same call.
      state.setTrait(StateTrait::LastCall, 0, true,
                     terms.makeTypeState(0, state.getCurrentTrace(), terms.object()));
    } else if (call.function.kind == JniFunction::ReadHandle) {
      GuardedValueSet typeStates;
      for (const GuardedValue &last : state.getTrait(StateTrait::LastCall))
        typeStates.add(last.when, terms.makeTypeState(0, state.getCurrentTrace(), last.term));
      state.setTrait(StateTrait::Raw, call.made, true, typeStates);
    }
  }

  void checkPrecondition(const Precondition &precondition) override {
    if (precondition.kind != Precondition::ValidPointer &&
        precondition.kind != Precondition::UnmovedObject)
      return;
    const bool isRaw = state.hasTrait(StateTrait::Raw, precondition.subject);
    if (precondition.kind == Precondition::UnmovedObject && !isRaw)
      state.defer(precondition);
    if (!isRaw &&
        (precondition.kind == Precondition::UnmovedObject || !terms[precondition.subject].isInput))
      return;
    state.forEach(
        state.getTrait(StateTrait::LastCall), precondition.when, [&](Bdd where, TermId last) {
          const Term call = terms[last];
          if (!isRaw) {
            if (call.kind == Term::TypeState)
              state.defer(
                  {Precondition::UnmovedObject, precondition.subject, where, precondition.trace});
            return;
          }
          state.forEachTraitValue(
              StateTrait::Raw, precondition.subject, where, [&](Bdd when, const Term &read) {
                if (read.kind == Term::TypeState &&
                    (read.left != last || precondition.kind == Precondition::UnmovedObject))
                  state.report({BugReport::StaleRawPointer, read.trace,
                                read.left == last ? precondition.trace : call.trace,
                                precondition.trace},
                               when);
              });
        });
  }
};

} // namespace

std::unique_ptr<Checker> createRawPointerChecker(State &state) {
  return std::make_unique<RawPointerChecker>(state);
}

} // namespace jvmlayout
