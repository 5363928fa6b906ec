// Tracks whether a Java exception is pending.

#include "jni/checkers/Checkers.h"

namespace jvmlayout {
namespace {

using namespace exceptions;

class ExceptionChecker : public Checker {
public:
  using Checker::Checker;

  void enter(ArrayRef<TermId> /*parameters*/) override { set(true, 0); }

  void before(const JniCall &call) override {
    if (!call.function.is(JniFunction::WhilePending) ||
        (call.function.kind == JniFunction::Same && state.program.rules.isStrict))
      state.require({Precondition::NoException});
  }

  void checkPrecondition(const Precondition &precondition) override {
    if (precondition.kind == Precondition::Tested)
      testResult(precondition);
    if (precondition.kind != Precondition::NoException)
      return;
    Bdd settled;
    Bdd untested;
    state.forEachTraitValue(
        StateTrait::Exception, 0, precondition.when, [&](Bdd when, const Term &typeState) {
          if (typeState.kind == Term::Initial) {
            Precondition open = precondition;
            open.when = when;
            state.defer(open);
            untested |= when;
          }
          if (typeState.kind != Term::TypeState || typeState.number == Stale)
            return;
          (typeState.number == Latent ? untested : settled) |= when;
          if (typeState.number == Described) {
            const TraceId origin = findOrigin(typeState);
            state.report({BugReport::PendingAfterDescribe, origin ? origin : typeState.trace,
                          typeState.trace, precondition.trace},
                         when);
          } else if (typeState.number != Latent) {
            const BugReport::Kind kind = typeState.number == Unknown  ? BugReport::ExceptionUnknown
                                         : typeState.number == Likely ? BugReport::MayBePending
                                                                      : BugReport::Pending;
            const Term origin = terms[typeState.left];
            const bool hasOrigin =
                typeState.number == Found && origin.kind == Term::TypeState && origin.trace != 0;
            auto isStatus = [&, raised = terms.add(typeState)](TermId id) {
              return terms.isCreatedAfter(id, raised);
            };
            state.report({kind, hasOrigin ? origin.trace : typeState.trace,
                          hasOrigin ? typeState.trace : 0, precondition.trace},
                         kind == BugReport::Pending
                             ? when & state.weakenIfGuardedByUnknown(when, isStatus)
                             : when);
          }
        });
    set(settled, terms.makeTypeState(Stale, 0));
    // Either the code does not test for this exception, or the report belongs to a caller.
    set(untested, 0);
  }

  void after(JniCall &call) override {
    switch (call.function.kind) {
    case JniFunction::Throw:
    case JniFunction::ThrowNew:
      set(true, terms.makeTypeState(Thrown, state.getCurrentTrace()));
      break;
    case JniFunction::DescribeException:
      describe();
      break;
    case JniFunction::ClearException:
    case JniFunction::Detach:
      set(true, 0);
      break;
    case JniFunction::TestException:
      test(call);
      break;
    default:
      if (call.function.failure > JniFunction::Failure::Silent) {
        set(call.fails & call.isLikely, terms.makeTypeState(Likely, state.getCurrentTrace()));
        set(call.fails & !call.isLikely, terms.makeTypeState(Latent, state.getCurrentTrace()));
      }
    }
  }

  void afterUnknownCall() override {
    GuardedValueSet unknown;
    const Bdd isPending = terms.createAtom({});
    unknown.add(isPending, terms.makeTypeState(Unknown, state.getCurrentTrace()));
    unknown.add(!isPending, 0);
    set(true, unknown);
  }

private:
  void set(Bdd when, const GuardedValueSet &value) {
    state.setTrait(StateTrait::Exception, 0, when, value);
  }

  void describe() {
    if (state.program.rules.clearsDescribedException) {
      set(true, 0);
      return;
    }
    state.forEach(state.getTrait(StateTrait::Exception), true, [&](Bdd when, TermId id) {
      if (!terms[id].isTypeState(Stale))
        set(when & !terms.isZero(id), terms.makeTypeState(Described, state.getCurrentTrace(), id));
    });
  }

  /// Returns the call that raised the exception observed by `typeState`, or 0 if unknown.
  TraceId findOrigin(Term typeState) const {
    TraceId origin = 0;
    for (; terms[typeState.left].kind == Term::TypeState; typeState = terms[typeState.left])
      origin = terms[typeState.left].trace;
    return origin;
  }

  /// Treats a test of a failed call's result as a test for its exception, unless the call can also
  /// return null on success.
  void testResult(const Precondition &precondition) {
    const Term result = terms[precondition.subject];
    if (result.isInput && result.depth <= 1 && result.min >= 0 && result.max > 1 &&
        (result.kind == Term::Parameter ||
         terms.locations.getRoot(result.location).kind == ir::Location::Pointee))
      state.defer(precondition);
    if (result.kind != Term::Null ||
        state.program.traces.getFunction(result.trace).result == JniFunction::Result::LocalOrNull)
      return;
    state.forEachTraitValue(
        StateTrait::Exception, 0, precondition.when, [&](Bdd when, const Term &typeState) {
          if ((typeState.isTypeState(Latent) || typeState.isTypeState(Likely)) &&
              typeState.trace == result.trace)
            set(when, terms.makeTypeState(Found, typeState.trace));
        });
  }

  void test(JniCall &call) {
    Bdd isPending;
    state.forEach(state.getTrait(StateTrait::Exception), true, [&](Bdd when, TermId id) {
      const Bdd pending = when & !terms.isZero(id);
      isPending |= pending;
      if (!terms[id].isTypeState(Thrown) && !terms[id].isTypeState(Found) &&
          !terms[id].isTypeState(Stale) && !terms[id].isTypeState(Described)) {
        set(pending, terms.makeTypeState(Found, state.getCurrentTrace(),
                                         terms[id].isTypeState(Unknown) ? 0 : id));
        set(when & !pending, 0);
      }
    });
    if (call.function.givesReference())
      call.made = terms.object(0, state.getCurrentTrace());
    call.result.clear();
    call.result.add(isPending, call.function.givesReference() ? call.made : terms.constant(1));
    call.result.add(!isPending, 0);
  }
};

} // namespace

std::unique_ptr<Checker> createExceptionChecker(State &state) {
  return std::make_unique<ExceptionChecker>(state);
}

} // namespace jvmlayout
