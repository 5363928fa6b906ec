// Tracks how the exception of a failed lookup is handled.

#include "jni/checkers/Checkers.h"

namespace jvmlayout {
namespace {

using namespace exceptions;

class LookupFailureChecker : public Checker {
public:
  using Checker::Checker;

  void before(const JniCall &call) override {
    if (call.function.isLookup())
      state.require({Precondition::NoException});
    for (const auto &[position, role] : llvm::enumerate(call.function.roles))
      if (role == JniFunction::Role::Class || role == JniFunction::Role::Id)
        state.require({Precondition::NotNull}, call.arguments[position]);
  }

  void checkPrecondition(const Precondition &precondition) override {
    if (precondition.kind == Precondition::NoException) {
      // A lookup does not test for another call's exception, so assume that none is pending.
      state.forEachTraitValue(StateTrait::Exception, 0, precondition.when,
                              [&](Bdd when, const Term &before) {
                                if (before.kind == Term::Initial)
                                  state.defer({precondition.kind, 0, when, precondition.trace});
                                else if (before.isTypeState(Likely))
                                  set(when, 0);
                              });
    } else if (precondition.kind == Precondition::NoFailedLookup) {
      state.abortCondition |= state.paths & precondition.when &
                              state.getPathsInState(StateTrait::Exception, 0, FailedLookup);
      state.forEachTraitValue(StateTrait::Exception, 0, precondition.when,
                              [&](Bdd when, const Term &before) {
                                if (before.kind == Term::Initial)
                                  state.defer({precondition.kind, 0, when, precondition.trace});
                              });
    } else if (precondition.kind == Precondition::NotNull &&
               terms[precondition.subject].kind == Term::Null) {
      // Once the exception is cleared, handling the null is left to the analyzed code.
      state.require({Precondition::NoFailedLookup, 0, precondition.when, precondition.trace});
    } else if (precondition.kind == Precondition::NotNull) {
      state.defer(precondition);
    }
  }

  void after(JniCall &call) override {
    switch (call.function.kind) {
    case JniFunction::Throw:
    case JniFunction::ThrowNew:
      set(true, terms.makeTypeState(Thrown, 0));
      break;
    case JniFunction::ClearException:
      set(true, 0);
      break;
    case JniFunction::DescribeException:
      // It also clears the exception, but only printing it does not count as recovery.
      set(!terms.isZero(state.getTrait(StateTrait::Exception)), terms.makeTypeState(Stale, 0));
      break;
    case JniFunction::TestException:
      call.result = terms.makeBoolean(!terms.isZero(state.getTrait(StateTrait::Exception)));
      break;
    default:
      if (call.function.isLookup())
        set(call.fails, terms.makeTypeState(FailedLookup, 0));
      else if (call.function.failure > JniFunction::Failure::Silent)
        set(call.fails & terms.isZero(state.getTrait(StateTrait::Exception)),
            terms.makeTypeState(Likely, 0));
    }
  }

  void afterUnknownCall() override {
    const Bdd isPending = terms.createAtom({});
    GuardedValueSet unknown;
    for (const GuardedValue &before : state.getTrait(StateTrait::Exception)) {
      const TermId related =
          terms[before.term].isTypeState(Unknown) ? terms[before.term].left : before.term;
      unknown.add(before.when & isPending, related == 0 || terms[related].isTypeState(Likely)
                                               ? terms.makeTypeState(Likely, 0)
                                               : terms.makeTypeState(Unknown, 0, related));
    }
    unknown.add(!isPending, 0);
    set(true, unknown);
  }

private:
  void set(Bdd when, const GuardedValueSet &value) {
    state.setTrait(StateTrait::Exception, 0, when, value);
  }
};

} // namespace

std::unique_ptr<Checker> createLookupFailureChecker(State &state) {
  return std::make_unique<LookupFailureChecker>(state);
}

} // namespace jvmlayout
