// Reports null arguments where JNI forbids them.

#include "jni/checkers/Checkers.h"

namespace jvmlayout {
namespace {

bool forbidsNull(const JniFunction &function, size_t position, const JniRules &rules) {
  const JniFunction::Role role = function.getRole(position);
  if (role == JniFunction::Role::Pinned && rules.isStrict)
    return true;
  // HotSpot ignores the release of a null buffer, regardless of the string argument.
  if (function.kind == JniFunction::Release && function.is(JniFunction::Utf))
    return false;
  return (role >= JniFunction::Role::Object && role <= JniFunction::Role::Tested) ||
         role == JniFunction::Role::Id || role == JniFunction::Role::Name ||
         (role == JniFunction::Role::Pinned && function.getRole(2) == JniFunction::Role::Mode);
}

class NullChecker : public Checker {
public:
  using Checker::Checker;

  void before(const JniCall &call) override {
    for (size_t position = 0; position < call.function.roles.size(); ++position)
      if (forbidsNull(call.function, position, state.program.rules))
        state.require({.kind = Precondition::NotNull, .detail = static_cast<uint8_t>(position)},
                      call.arguments[position]);
  }

  void compareWithNull(const GuardedValueSet &pointer) override {
    state.forEach(terms.mergeUnconstrained(pointer), true, [&](Bdd when, TermId id) {
      if (id != 0 && terms[id].min <= 0)
        state.setTrait(StateTrait::TestedNull, id, when,
                       terms.makeTypeState(0, state.getCurrentTrace()));
    });
  }

  void checkPrecondition(const Precondition &precondition) override {
    const Term subject = terms[precondition.subject];
    if (precondition.kind != Precondition::NotNull || subject.min > 0)
      return;
    BugReport bugReport{BugReport::NullArgument, subject.trace, 0, precondition.trace,
                        precondition.detail};
    if (precondition.subject == 0) {
      state.report(bugReport, precondition.when & !getPendingPaths());
      return;
    }
    if (subject.kind >= Term::Parameter)
      state.mustNotBeNull.try_emplace(precondition.subject, state.paths & precondition.when);
    Precondition open = precondition;
    if (state.hasTrait(StateTrait::TestedNull, precondition.subject)) {
      auto reportTested = [&](Bdd when, const Term &test) {
        if (test.kind != Term::TypeState)
          return;
        bugReport.event = test.trace;
        open.when &= !when;
        if (const Bdd bad = when & terms.isZero(precondition.subject); state.paths.overlaps(bad))
          state.report(bugReport, bad & !getPendingPaths() &
                                      weakenIfNullHandled(precondition.subject, terms.add(test)));
      };
      state.forEachTraitValue(StateTrait::TestedNull, precondition.subject, precondition.when,
                              reportTested);
    }
    if (subject.kind != Term::Null)
      state.defer(open);
    else if (state.program.countsAllFailures &&
             state.program.traces.getFunction(subject.trace).kind != JniFunction::PopFrame)
      state.report(
          {BugReport::UntestedResult, subject.trace, 0, precondition.trace, precondition.detail},
          open.when);
  }

private:
  bool isInGlobal(TermId id) const {
    return terms[id].kind == Term::Initial &&
           terms.locations.getRoot(terms[id].location).kind == ir::Location::Global;
  }

  /// Globals may be initialized together, so a test of one may imply that another is not null.
  Bdd weakenIfNullHandled(TermId subject, TermId test) {
    return state.weakenIfGuardedByUnknown(terms.isZero(subject), [&](TermId id) {
      return terms.isCreatedAfter(id, test) || (isInGlobal(id) && isInGlobal(subject));
    });
  }

  /// Returns the paths with a pending exception, which is reported instead of the null.
  Bdd getPendingPaths() {
    Bdd pending;
    for (const GuardedValue &guardedValue : state.getTrait(StateTrait::Exception))
      if (terms[guardedValue.term].kind == Term::TypeState &&
          terms[guardedValue.term].number != exceptions::Latent)
        pending |= guardedValue.when;
    return pending;
  }
};

} // namespace

std::unique_ptr<Checker> createNullChecker(State &state) {
  return std::make_unique<NullChecker>(state);
}

} // namespace jvmlayout
