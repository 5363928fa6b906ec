// Tracks the string and array buffers that Get functions return, until they are released.

#include "jni/checkers/Checkers.h"

#include "llvm/ADT/DenseSet.h"

namespace jvmlayout {
namespace {

using namespace pointers;

constexpr int64_t CommitMode = 1;

class BufferChecker : public Checker {
public:
  using Checker::Checker;

  void before(const JniCall &call) override {
    if (call.function.kind == JniFunction::Release)
      state.forEach(call.arguments[0], true, [&](Bdd when, TermId object) {
        state.require({.kind = Precondition::Releasable, .when = when, .other = object},
                      call.arguments[1]);
      });
  }

  void after(JniCall &call) override {
    if (call.function.kind == JniFunction::Acquire) {
      GuardedValueSet typeStates;
      for (const GuardedValue &object : call.arguments[0])
        typeStates.add(object.when,
                       terms.makeTypeState(Held, state.getCurrentTrace(), object.term));
      state.setTrait(StateTrait::Pinned, call.made, !call.fails, typeStates);
    } else if (call.function.kind == JniFunction::Release) {
      const bool hasMode = call.function.getRole(2) == JniFunction::Role::Mode &&
                           !(call.function.is(JniFunction::WhileCritical) &&
                             state.program.rules.ignoresCriticalReleaseMode);
      const Bdd ends =
          hasMode ? terms.isZero(terms.operate(ir::Operator::MustEqual, call.arguments[2],
                                               terms.constant(CommitMode), ir::Type::Boolean))
                  : true;
      state.forEach(call.arguments[1], true, [&](Bdd when, TermId pointer) {
        const TermId base = terms.getBase(pointer);
        if (terms[base].kind < Term::Parameter)
          return;
        when &= !terms.isKnownZero(base);
        state.setTrait(StateTrait::Pinned, base, when & ends,
                       terms.makeTypeState(Released, state.getCurrentTrace()));
        if (!ends.isAlways())
          state.setTrait(StateTrait::Committed, base, when & !ends,
                         terms.makeTypeState(Held, state.getCurrentTrace()));
      });
    }
  }

  void checkPrecondition(const Precondition &precondition) override {
    if (precondition.kind == Precondition::Releasable) {
      release(precondition);
    } else if (precondition.kind == Precondition::ValidPointer) {
      use(precondition);
    }
  }

  void leave() override {
    for (const TermId pointer : state.getSubjects(StateTrait::Pinned)) {
      if (terms[pointer].isInput)
        continue;
      state.forEachTraitValue(
          StateTrait::Pinned, pointer, true, [&](Bdd when, const Term &typeState) {
            if (typeState.isTypeState(Held))
              checkHeldAtExit(pointer, when, typeState.trace);
            else if (typeState.isTypeState(Released) && state.role == EntryKind::Native &&
                     terms[pointer].trace != 0)
              state.report({BugReport::ReleasedPointerStored, terms[pointer].trace},
                           when & (getReachablePaths(pointer) |
                                   state.getPathsInState(StateTrait::Escaped, pointer,
                                                         Precondition::Container)));
          });
    }
  }

private:
  void use(const Precondition &precondition) {
    if (!state.hasTrait(StateTrait::Pinned, precondition.subject)) {
      // Only a directly passed pointer can be a buffer, not each struct that contains it.
      if (terms[precondition.subject].depth <= 1)
        state.defer(precondition);
      return;
    }
    state.forEachTraitValue(
        StateTrait::Pinned, precondition.subject, precondition.when,
        [&](Bdd when, const Term &typeState) {
          if (typeState.isTypeState(Released))
            state.report({BugReport::UsedAfterRelease, terms[precondition.subject].trace,
                          typeState.trace, precondition.trace},
                         when);
          else if (typeState.isTypeState(Held))
            reportIfCommitReleased(BugReport::UsedAfterRelease, precondition.subject, when,
                                   precondition.trace);
          else if (typeState.kind == Term::Initial)
            state.defer({precondition.kind, precondition.subject, when, precondition.trace});
        });
  }

  /// HotSpot releases a critical pointer in any mode, although the analysis uses ART's rules.
  void reportIfCommitReleased(BugReport::Kind kind, TermId pointer, Bdd when, TraceId effect) {
    if (!state.program.traces.getFunction(terms[pointer].trace).is(JniFunction::WhileCritical))
      return;
    forEachCommit(state, pointer, when, [&](Bdd paths, TraceId commitCall) {
      if (commitCall != 0)
        state.report({.kind = kind,
                      .cause = terms[pointer].trace,
                      .event = commitCall,
                      .effect = effect,
                      .ignoresCriticalReleaseMode = true},
                     paths);
    });
  }

  bool isProgramMemory(TermId pointer) const {
    const Term &base = terms[terms.getBase(pointer)];
    const bool isUnset =
        base.kind == Term::Initial && terms.locations[base.location].kind == ir::Location::Local;
    return base.kind == Term::String || base.kind == Term::Address || base.is(Term::Allocated) ||
           isUnset;
  }

  void release(const Precondition &precondition) {
    const TermId base = terms.getBase(precondition.subject);
    if (terms[base].max == 0)
      return;
    untrackAliases(state, StateTrait::Pinned, precondition);
    if (isProgramMemory(precondition.subject)) {
      state.report({BugReport::NeverAcquired, precondition.trace, 0, precondition.trace},
                   precondition.when);
      untrackBuffers(precondition.other, precondition.when);
      return;
    }
    state.forEachTraitValue(
        StateTrait::Pinned, base, precondition.when & !terms.isKnownZero(base),
        [&](Bdd when, const Term &typeState) {
          if (typeState.isTypeState(Released)) {
            state.report(
                {BugReport::ReleasedTwice, terms[base].trace, typeState.trace, precondition.trace},
                when);
          } else if (typeState.isTypeState(Held)) {
            checkPairing(precondition, when, typeState);
            reportIfCommitReleased(BugReport::ReleasedTwice, base, when, precondition.trace);
            if (state.paths.overlaps(when &
                                     getEscapePaths(state, base, Precondition::UnknownCallee)))
              releasedAfterEscape.insert(base);
          } else if (typeState.kind != Term::TypeState) {
            Precondition open = precondition;
            open.when = when;
            state.defer(open);
            untrackBuffers(precondition.other, when);
          }
        });
  }

  void checkPairing(const Precondition &precondition, Bdd when, const Term &typeState) {
    const Traces &traces = state.program.traces;
    if (&traces.getFunction(typeState.trace).counterpart() !=
        &traces.getFunction(precondition.trace)) {
      state.report({BugReport::WrongRelease, typeState.trace, 0, precondition.trace}, when);
    } else if (const Term &pointer = terms[precondition.subject]; pointer.kind == Term::Address) {
      // An offset that is not constant may be 0.
      if (terms.locations[pointer.location].kind == ir::Location::Element)
        state.report({BugReport::MovedPointer, typeState.trace, 0, precondition.trace}, when);
    } else {
      state.report({BugReport::WrongObject, typeState.trace, 0, precondition.trace},
                   when & terms.test(ir::Operator::Differs, typeState.left, precondition.other));
    }
  }

  /// Stops tracking the buffers of `object`, as an untracked pointer may alias any of them.
  void untrackBuffers(TermId object, Bdd where) {
    for (const TermId pointer : state.getSubjects(StateTrait::Pinned))
      state.forEachTraitValue(
          StateTrait::Pinned, pointer, where, [&](Bdd when, const Term &typeState) {
            if (typeState.isTypeState(Held) && typeState.left == object)
              state.setTrait(StateTrait::Pinned, pointer, when, terms.makeTypeState(Settled, 0));
          });
  }

  /// The paths on which memory that outlives the function holds `pointer`.
  Bdd getReachablePaths(TermId pointer) {
    Bdd reachable;
    for (const auto &[location, holds] :
         State::Reachability(state.computeReachability(pointer)).cells)
      if (state.isReachable(location))
        reachable |= holds;
    return reachable;
  }

  void checkHeldAtExit(TermId pointer, Bdd when, TraceId acquired) {
    const bool isCritical =
        state.program.traces.getFunction(acquired).is(JniFunction::WhileCritical);
    // A critical region must end before the return to Java, even if its pointer is stored.
    const bool returnsToJava = isCritical && state.role == EntryKind::Native;
    const Bdd dropped = when & !(returnsToJava ? false : state.computeReachability(pointer).when);
    const Bdd owned = getEscapePaths(state, pointer, Precondition::Owner);
    // A release after the pointer escaped to a callee shows that the callee does not own it.
    const Bdd escaped = getEscapePaths(state, pointer,
                                       isCritical || releasedAfterEscape.contains(pointer)
                                           ? Precondition::UnknownJniCallee
                                           : Precondition::UnknownCallee);
    const Bdd leaks =
        dropped & !escaped & !getNeverAttachedPaths(state) & state.weakenIfUntracked(pointer);
    forEachCommit(state, pointer, leaks, [&](Bdd paths, TraceId commitCall) {
      if (commitCall == 0)
        state.report(
            {isCritical ? BugReport::ReturnInCritical : BugReport::NeverReleased, acquired}, paths);
      else
        state.report({isCritical ? BugReport::CriticalOnlyCommitted : BugReport::OnlyCommitted,
                      acquired, commitCall},
                     paths);
    });
    state.report({BugReport::PointerEscaped, acquired}, dropped & escaped & !owned);
    if (state.role != EntryKind::Helper && !state.computeReachability(pointer).isResult)
      state.report({BugReport::PointerEscaped, acquired},
                   when & !dropped & !owned & !getReachablePaths(pointer));
    state.setTrait(StateTrait::Pinned, pointer, dropped, terms.makeTypeState(Settled, 0));
  }

  llvm::DenseSet<TermId> releasedAfterEscape;
};

} // namespace

void forEachCommit(State &state, TermId pointer, Bdd when,
                   llvm::function_ref<void(Bdd, TraceId)> visit) {
  if (!state.hasTrait(StateTrait::Committed, pointer)) {
    visit(when, 0);
    return;
  }
  state.forEachTraitValue(StateTrait::Committed, pointer, when,
                          [&](Bdd paths, const Term &typeState) {
                            visit(paths, typeState.isTypeState(Held) ? typeState.trace : 0);
                          });
}

std::unique_ptr<Checker> createBufferChecker(State &state) {
  return std::make_unique<BufferChecker>(state);
}

} // namespace jvmlayout
