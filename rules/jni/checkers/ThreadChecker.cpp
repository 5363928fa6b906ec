// Tracks which JNIEnv belongs to the current thread. StateTrait::Attachment holds it, or 0 if the
// thread is not attached.

#include "jni/checkers/Checkers.h"

namespace jvmlayout {
namespace {

using namespace frames;

constexpr int64_t NotAttached = -2;

class ThreadChecker : public Checker {
public:
  using Checker::Checker;

  void enter(ArrayRef<TermId> parameters) override {
    const auto *given =
        llvm::find_if(parameters, [&](TermId id) { return terms[id].is(Term::Environment); });
    if (state.role == EntryKind::ThreadStart)
      state.setTrait(StateTrait::Attachment, 0, true, 0);
    else if (given != parameters.end() || state.role == EntryKind::Native)
      state.setTrait(StateTrait::Attachment, 0, true,
                     entryEnvironment =
                         given != parameters.end() ? *given : terms.object(Term::Environment));
    state.setTrait(StateTrait::AtThreadExit, 0, true, 0);
  }

  void before(const JniCall &call) override {
    if (!call.function.is(JniFunction::NoEnvironment))
      state.require({Precondition::OwnEnvironment}, call.environment);
    if (call.function.kind == JniFunction::FindClass &&
        !state.program.rules.showsAppToAttachedThreads)
      state.require({Precondition::JavaFrame});
  }

  void checkPrecondition(const Precondition &precondition) override {
    if (precondition.kind == Precondition::JavaFrame)
      checkClassLoader(precondition);
    if (precondition.kind == Precondition::DetachedThread)
      checkThreadExit(precondition);
    if (precondition.kind != Precondition::OwnEnvironment ||
        terms[precondition.subject].kind < Term::Parameter)
      return;
    if (precondition.isOnOtherThread && terms[precondition.subject].is(Term::Environment)) {
      state.report({BugReport::ForeignEnvironment, precondition.trace, 0, precondition.trace},
                   precondition.when);
      return;
    }
    if (const Term environment = terms[precondition.subject];
        environment.kind == Term::Initial &&
        terms.locations[environment.location].kind == ir::Location::Local) {
      state.report({BugReport::UninitializedEnvironment, precondition.trace, 0, precondition.trace},
                   precondition.when);
      return;
    }
    // Detaching fails while a Java frame is on the stack.
    if (precondition.subject == entryEnvironment)
      return;
    if (!state.hasTrait(StateTrait::Frame, precondition.subject)) {
      state.defer(precondition);
      return;
    }
    state.forEachTraitValue(StateTrait::Frame, precondition.subject, precondition.when,
                            [&](Bdd when, const Term &typeState) {
                              if (typeState.isTypeState(Detached))
                                state.report({BugReport::UsedAfterDetach,
                                              terms[precondition.subject].trace, typeState.trace,
                                              precondition.trace},
                                             when);
                            });
  }

  void after(JniCall &call) override {
    switch (call.function.kind) {
    case JniFunction::GetEnvironment: {
      const Bdd isDetached = terms.isZero(state.getTrait(StateTrait::Attachment));
      storeEnvironment(call.arguments[0], true);
      call.result.clear();
      call.result.add(isDetached, terms.constant(NotAttached));
      call.result.add(!isDetached, 0);
      break;
    }
    case JniFunction::Attach: {
      const Bdd attaches = !call.fails & terms.isZero(state.getTrait(StateTrait::Attachment));
      const TermId environment = terms.object(Term::Environment, state.getCurrentTrace());
      state.setTrait(StateTrait::Attachment, 0, attaches, environment);
      state.setTrait(StateTrait::Frame, environment, attaches,
                     terms.makeTypeState(Attached, state.getCurrentTrace()));
      state.setTrait(StateTrait::CurrentFrame, 0, attaches, environment);
      storeEnvironment(call.arguments[0], !call.fails);
      break;
    }
    case JniFunction::Detach:
      state.forEach(state.getTrait(StateTrait::Attachment), true,
                    [&](Bdd when, TermId environment) {
                      if (environment == 0 || environment == entryEnvironment)
                        return;
                      state.setTrait(StateTrait::Frame, environment, when,
                                     terms.makeTypeState(Detached, state.getCurrentTrace()));
                      state.setTrait(StateTrait::Attachment, 0, when, 0);
                    });
      break;
    case JniFunction::AtThreadExit:
      state.setTrait(StateTrait::AtThreadExit, 0, true, terms.constant(1));
      break;
    default:
      break;
    }
  }

  void afterUnknownCall() override { isUnknown = true; }

  void leave() override {
    if (state.role == EntryKind::Helper)
      return;
    if (state.role == EntryKind::Native)
      for (const auto &[location, holds] :
           State::Reachability(state.computeReachability(entryEnvironment)).cells)
        if (const std::optional<CrossEntryFacts::Slot> slot = state.getSlot(location);
            slot && state.isReachable(location))
          state.program.crossEntryFacts.left.push_back(
              {*slot, CrossEntryFacts::StoredValue::Environment, state.role, &state.procedure, 0,
               state.store.getLastWriter(location)});
    for (const TermId environment : state.getSubjects(StateTrait::Frame)) {
      // The handler is registered only once per thread, so one path is sufficient.
      const bool hasExitHandler =
          !state.paths.implies(terms.isZero(state.getTrait(StateTrait::AtThreadExit)));
      if (hasExitHandler && state.program.hasDetachCall)
        return;
      const Bdd stays = state.getPathsInState(StateTrait::Frame, environment, Attached);
      BugReport bugReport{BugReport::SometimesDetached, terms[environment].trace};
      state.forEachTraitValue(
          StateTrait::Frame, environment, true, [&](Bdd, const Term &typeState) {
            bugReport.event = typeState.isTypeState(Detached) ? typeState.trace : bugReport.event;
          });
      const bool isDaemon =
          state.program.traces.getFunction(bugReport.cause).is(JniFunction::Daemon);
      narrowToCallee(state.program.traces, bugReport);
      if (bugReport.event != 0)
        state.report(bugReport, stays & !state.computeReachability(environment).when);
      else if (state.role == EntryKind::ThreadStart && (!isDaemon || state.program.rules.isStrict))
        state.report(
            {BugReport::EndsAttached, bugReport.cause},
            stays & (isUnknown || hasExitHandler ? terms.createAtom({Atom::Free, true}) : true));
    }
  }

private:
  /// The report is inconclusive, as a cleanup handler that the exit runs may detach the thread.
  void checkThreadExit(const Precondition &precondition) {
    state.forEach(state.getTrait(StateTrait::Attachment), precondition.when,
                  [&](Bdd when, TermId environment) {
                    if (terms[environment].kind == Term::Initial)
                      state.defer({precondition.kind, 0, when, precondition.trace});
                    else if (state.hasTrait(StateTrait::Frame, environment))
                      state.report({BugReport::EndsAttached, terms[environment].trace},
                                   when & terms.createAtom({Atom::Free, true}));
                  });
  }

  void checkClassLoader(const Precondition &precondition) {
    const Oracle::Certainty certainty = state.program.oracle.needsAppClass(precondition.trace);
    if (certainty == Oracle::Certainty::No)
      return;
    state.forEach(
        state.getTrait(StateTrait::Attachment), precondition.when,
        [&](Bdd when, TermId environment) {
          if (terms[environment].kind == Term::Initial)
            state.defer({precondition.kind, 0, when, precondition.trace});
          if (!state.hasTrait(StateTrait::Frame, environment))
            return;
          const Bdd bad = when & state.getPathsInState(StateTrait::Frame, environment, Attached);
          const bool isProven =
              certainty == Oracle::Certainty::Yes && !fillsCache(state.paths & bad);
          state.report(
              {BugReport::AppClassInvisible, terms[environment].trace, 0, precondition.trace},
              isProven || bad.isNever() ? bad : bad & terms.createAtom({Atom::Free, true}));
        });
  }

  /// Whether `paths` imply that a cached pointer is null. Another thread may set it first.
  bool fillsCache(Bdd paths) {
    return llvm::any_of(paths.atoms(), [&](AtomId id) {
      const Atom atom = terms.atoms[id];
      const Term term = terms[atom.term];
      return atom.kind == Atom::InRange && term.kind == Term::Initial && term.min == 0 &&
             term.max > 1 && state.getSlot(term.location) && paths.implies(terms.isZero(atom.term));
    });
  }

  void storeEnvironment(const GuardedValueSet &location, Bdd where) {
    state.forEach(location, where, [&](Bdd when, TermId address) {
      state.write(terms.getPointeeLocation(address), state.paths & when,
                  state.getTrait(StateTrait::Attachment), state.getCurrentTrace());
    });
  }

  /// The JNIEnv that the function was entered with.
  TermId entryEnvironment = 0;
  /// Whether external code may have detached the thread.
  bool isUnknown = false;
};

} // namespace

Bdd getNeverAttachedPaths(State &state) {
  Bdd never;
  for (const GuardedValue &guardedValue : state.getTrait(StateTrait::Attachment))
    if (state.terms[guardedValue.term].kind == Term::Initial)
      never |= guardedValue.when & state.terms.isKnownZero(guardedValue.term);
  return never;
}

std::unique_ptr<Checker> createThreadChecker(State &state) {
  return std::make_unique<ThreadChecker>(state);
}

} // namespace jvmlayout
