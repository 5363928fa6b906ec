// Tracks the lifetimes of local, global and weak references.

#include "jni/checkers/Checkers.h"

#include <map>

namespace jvmlayout {
namespace {

/// The typestates of StateTrait::Reference. For a local, `Term::left` is its frame. Argument,
/// Global and Weak have the values of jobjectRefType.
enum : uint8_t { Local, Argument, Global, Weak, Deleted, Settled };

class ReferenceChecker : public Checker {
public:
  using Checker::Checker;

  void enter(ArrayRef<TermId> parameters) override {
    if (state.role != EntryKind::Native)
      return;
    for (const auto &[parameter, type] : llvm::zip(parameters, state.procedure.function.parameters))
      if (type.isJniReference())
        state.setTrait(StateTrait::Reference, parameter, true,
                       terms.makeTypeState(Argument, state.getCurrentTrace()));
  }

  void before(const JniCall &call) override {
    const ir::Point point{&state.procedure, state.at};
    for (size_t position = 0; position + 1 < point->operands.size(); ++position) {
      const JniFunction::Role role = call.function.getRole(position);
      const bool escapesToJava =
          call.function.usesId() && point.typeOfOperand(position + 1).isJniReference();
      if (!isReferenceRole(role) && !escapesToJava)
        continue;
      Precondition precondition{role == JniFunction::Role::Deleted ? Precondition::Deletable
                                                                   : Precondition::LiveReference};
      precondition.detail = position;
      state.require(precondition, call.arguments[position]);
      precondition.kind = Precondition::StrongReference;
      if (state.program.countsAllFailures && role < JniFunction::Role::Nullable &&
          isReferenceRole(role))
        state.require(precondition, call.arguments[position]);
    }
  }

  void after(JniCall &call) override {
    const JniFunction &function = call.function;
    if (function.getRole(0) == JniFunction::Role::Deleted) {
      state.forEach(call.arguments[0], true, [&](Bdd when, TermId reference) {
        if (terms[reference].kind >= Term::Parameter)
          state.setTrait(StateTrait::Reference, reference, when,
                         terms.makeTypeState(Deleted, state.getCurrentTrace()));
      });
    } else if (function.kind == JniFunction::KindOfReference) {
      call.result = getKind(call.arguments[0], call.made);
    } else if (function.kind == JniFunction::Reserve || function.kind == JniFunction::PushFrame) {
      // Code that reserves a variable capacity accumulates local references on purpose.
      state.setTrait(StateTrait::Reserved, 0, terms.varies(call.arguments[0]), terms.constant(1));
    }
    if (!function.givesReference())
      return;
    const uint8_t kind = function.result == JniFunction::Result::Global ? Global
                         : function.result == JniFunction::Result::Weak ? Weak
                                                                        : Local;
    GuardedValueSet typeStates;
    for (const GuardedValue &frame : kind == Local ? state.getTrait(StateTrait::CurrentFrame) : 0)
      typeStates.add(frame.when, terms.makeTypeState(kind, state.getCurrentTrace(), frame.term));
    for (const GuardedValue &result : call.result)
      if (result.term == call.made)
        state.setTrait(StateTrait::Reference, call.made, result.when, typeStates);
  }

  void checkPrecondition(const Precondition &precondition) override {
    if (!llvm::is_contained(
            {Precondition::LiveReference, Precondition::StrongReference, Precondition::Deletable},
            precondition.kind) ||
        terms[precondition.subject].kind < Term::Parameter)
      return;
    if (precondition.kind == Precondition::Deletable) {
      transferOwnership(precondition);
      if (state.program.traces.getFunction(precondition.trace).kind != JniFunction::DeleteLocal)
        untrackAliases(state, StateTrait::Reference, precondition);
    }
    state.forEachTraitValue(StateTrait::Reference, precondition.subject, precondition.when,
                            [&](Bdd when, const Term &typeState) {
                              Precondition part = precondition;
                              part.when = when;
                              if (typeState.kind != Term::TypeState)
                                state.defer(part);
                              else if (precondition.kind != Precondition::StrongReference)
                                checkUse(part, typeState);
                              else if (typeState.number == Weak)
                                state.report({BugReport::WeakUsed, typeState.trace, 0,
                                              precondition.trace, precondition.detail},
                                             when);
                            });
  }

  void endIteration(const Iteration &iteration) override {
    std::vector<Made> made;
    for (const TermId reference : state.getSubjects(StateTrait::Reference))
      if (reference >= iteration.firstTerm && reference < iteration.endOfTerms)
        made.push_back(
            {reference, state.getPathsInState(StateTrait::Reference, reference, Deleted)});
    const std::vector<Made> earlier = std::exchange(lastIteration[iteration.loop], made);
    if (iteration.number == 0 || (iteration.isUnbounded | iteration.isLong).isNever())
      return;
    // Find references that each iteration creates and the next is not known to delete.
    for (const auto &[first, wasDeleted] : earlier)
      for (const TermId second : llvm::make_first_range(made))
        if (terms[first].trace == terms[second].trace && terms[first].trace != 0)
          if (const Bdd both = (getLivePaths(first) | wasDeleted) & getLivePaths(second);
              state.paths.overlaps(both)) {
            const Bdd isReserved = !terms.isZero(reserved());
            const ir::Block &header =
                state.procedure.function
                    .blocks[state.procedure.function.loops[iteration.loop].header];
            BugReport bugReport{.kind = BugReport::LocalsAccumulate,
                                .cause = terms[first].trace,
                                .exit =
                                    iteration.loop == 0
                                        ? FileLocation()
                                        : state.procedure.module.getFileLocation(header.position)};
            const Bdd isDropped =
                both & !state.computeReachability(first).when & state.weakenIfUntracked(first);
            state.report(bugReport, isDropped & iteration.isUnbounded & !isReserved);
            bugReport.kind = BugReport::LocalsOverflow;
            state.report(bugReport, isDropped & iteration.isLong);
          }
  }

  void leave() override {
    GuardedValueSet leakedLocals;
    Bdd hasLeakedLocal;
    const bool tracksLeakedLocals =
        state.role == EntryKind::Helper || state.role == EntryKind::Unknown;
    for (const TermId reference : state.getSubjects(StateTrait::Reference)) {
      if (terms[reference].isInput)
        continue;
      const State::Reachability reachability = state.computeReachability(reference);
      if (!reachability.cells.empty() || mayBeGlobal(reference))
        state.forEachTraitValue(
            StateTrait::Reference, reference, true, [&](Bdd when, const Term &typeState) {
              if (typeState.isTypeState(Global) || typeState.isTypeState(Weak))
                checkGlobalAtExit(reference, when & !reachability.when, typeState.trace);
              if (terms[reference].trace != 0 && mayBeGlobal(reference))
                state.report({BugReport::GlobalInContainer, terms[reference].trace},
                             when & state.getPathsInState(StateTrait::Escaped, reference,
                                                          Precondition::Container));
              if (state.role != EntryKind::Helper)
                recordStoredReference(reference, reachability, when & !getFailedLoadPaths(),
                                      typeState);
            });
      if (state.role == EntryKind::Native && !reachability.cells.empty() && !mayBeGlobal(reference))
        reportLocalInContainer(reference, reachability.when);
      if (!tracksLeakedLocals || state.paths.implies(hasLeakedLocal))
        continue;
      const Bdd isLive = getLivePaths(reference) & !reachability.when & !hasLeakedLocal;
      if (state.paths.overlaps(isLive)) {
        leakedLocals.add(isLive, state.getTrait(StateTrait::Reference, reference));
        hasLeakedLocal |= isLive;
      }
    }
    if (!leakedLocals.empty())
      reportLeakedLocals(terms.widenValueSet(leakedLocals, 2), hasLeakedLocal);
  }

private:
  /// A callee takes ownership of a global reference if it deletes it depending only on external
  /// state, such as whether the VM still exists.
  void transferOwnership(const Precondition &precondition) {
    const Traces &traces = state.program.traces;
    if (traces.inner(precondition.trace) == 0 ||
        traces.getFunction(precondition.trace).kind == JniFunction::DeleteLocal ||
        terms[precondition.subject].isInput ||
        !state.hasTrait(StateTrait::Reference, precondition.subject))
      return;
    const Bdd mayDelete =
        precondition.isSubject & precondition.forAnySubject.exists([&](AtomId id) {
          const Atom &atom = terms.atoms[id];
          return id >= state.firstAtomOfCall ||
                 (atom.kind == Atom::InRange && terms[atom.term].kind == Term::Initial);
        });
    state.setTrait(StateTrait::Escaped, precondition.subject,
                   mayDelete & !getEscapePaths(state, precondition.subject, Precondition::Library),
                   terms.makeTypeState(Precondition::Library, precondition.trace));
  }

  /// Returns the jobjectRefType of each of `references`, or `unknown`.
  GuardedValueSet getKind(const GuardedValueSet &references, TermId unknown) {
    GuardedValueSet kinds;
    state.forEach(references, true, [&](Bdd where, TermId reference) {
      state.forEachTraitValue(
          StateTrait::Reference, reference, where, [&](Bdd when, const Term &typeState) {
            const bool isLive = typeState.kind == Term::TypeState && typeState.number < Deleted;
            kinds.add(when, isLive ? terms.constant(std::max<int64_t>(typeState.number, Argument))
                                   : unknown);
          });
    });
    return kinds;
  }

  /// Returns the paths on which JNI_OnLoad fails. No native method of the library runs afterwards.
  Bdd getFailedLoadPaths() {
    if (!isLoadHook(state.procedure.function.symbol()) || !state.store.isWritten(state.result))
      return false;
    Bdd failed;
    for (const GuardedValue &result : state.store.read(state.result, ir::Type::Int32, state.paths))
      if (terms[result.term].max <= 0)
        failed |= result.when;
    return failed;
  }

  void reportLocalInContainer(TermId reference, Bdd reachablePaths) {
    state.forEachTraitValue(StateTrait::Escaped, reference, reachablePaths,
                            [&](Bdd when, const Term &escape) {
                              if (escape.isTypeState(Precondition::Container))
                                state.report({BugReport::LocalInContainer, escape.trace}, when);
                            });
  }

  bool mayBeGlobal(TermId reference) {
    return state.store.mayHold(
        state.getLocation(StateTrait::Reference, reference), [&](TermId typeState) {
          return terms[typeState].isTypeState(Global) || terms[typeState].isTypeState(Weak);
        });
  }

  GuardedValueSet reserved() {
    GuardedValueSet value;
    for (const GuardedValue &guardedValue : state.getTrait(StateTrait::Reserved))
      value.add(guardedValue.when,
                terms[guardedValue.term].kind == Term::Constant ? guardedValue.term : 0);
    return value;
  }

  void checkUse(const Precondition &precondition, const Term &typeState) {
    const Bdd when = precondition.when & !terms.isKnownZero(precondition.subject);
    const bool isLocal = typeState.number == Local || typeState.number == Argument;
    if (typeState.number == Deleted) {
      state.report({BugReport::UsedAfterDelete, terms[precondition.subject].trace, typeState.trace,
                    precondition.trace},
                   when);
      return;
    }
    if (precondition.isOnOtherThread) {
      if (isLocal)
        state.report({BugReport::ForeignLocal, typeState.trace, 0, precondition.trace}, when);
      return;
    }
    if (typeState.number == Local && typeState.left != 0)
      state.forEachTraitValue(
          StateTrait::Frame, typeState.left, when, [&](Bdd where, const Term &frame) {
            if (frame.isTypeState(frames::Popped) || frame.isTypeState(frames::Detached))
              state.report({frame.number == frames::Popped ? BugReport::UsedAfterPop
                                                           : BugReport::UsedAfterDetach,
                            typeState.trace, frame.trace, precondition.trace},
                           where);
          });
    const JniFunction::Kind right = isLocal                      ? JniFunction::DeleteLocal
                                    : typeState.number == Global ? JniFunction::DeleteGlobal
                                                                 : JniFunction::DeleteWeak;
    if (precondition.kind == Precondition::Deletable && typeState.number != Settled &&
        state.program.traces.getFunction(precondition.trace).kind != right)
      state.report({BugReport::WrongDelete, typeState.trace, 0, precondition.trace}, when);
  }

  /// Returns the paths on which `reference` is a local that occupies a slot and has not escaped.
  Bdd getLivePaths(TermId reference) {
    Bdd isLive;
    state.forEachTraitValue(
        StateTrait::Reference, reference, true, [&](Bdd when, const Term &typeState) {
          if (typeState.isTypeState(Local))
            isLive |= typeState.left == 0
                          ? when
                          : when &
                                !state.getPathsInState(StateTrait::Frame, typeState.left,
                                                       frames::Popped) &
                                !state.getPathsInState(StateTrait::Frame, typeState.left,
                                                       frames::Detached);
        });
    return isLive.isNever() ? isLive
                            : isLive & !terms.isKnownZero(reference) &
                                  !getEscapePaths(state, reference, Precondition::UnknownJniCallee);
  }

  void checkGlobalAtExit(TermId reference, Bdd dropped, TraceId made) {
    const Bdd escaped = getEscapePaths(state, reference, Precondition::Library);
    const Bdd lost = dropped & !getNeverAttachedPaths(state);
    state.report({BugReport::GlobalLeaked, made},
                 lost & !escaped & state.weakenIfUntracked(reference));
    state.report({BugReport::GlobalEscaped, made},
                 lost & escaped & !getEscapePaths(state, reference, Precondition::Owner));
    state.setTrait(StateTrait::Reference, reference, dropped, terms.makeTypeState(Settled, 0));
  }

  /// Represents all locals that a helper leaves in its caller's frame by a single term.
  void reportLeakedLocals(const GuardedValueSet &typeStates, Bdd when) {
    if (state.role == EntryKind::Helper) {
      const TermId leakedLocals = terms.object(0, terms[typeStates.front().term].trace);
      state.setTrait(StateTrait::Reference, leakedLocals, when, typeStates);
      state.exportedTerms.push_back(leakedLocals);
      return;
    }
    state.forEach(typeStates, when, [&](Bdd where, TermId id) {
      const Term typeState = terms[id];
      if (typeState.isTypeState(Local) && typeState.left != 0)
        state.report(
            {BugReport::LocalsOnThread, typeState.trace},
            where & state.getPathsInState(StateTrait::Frame, typeState.left, frames::Attached));
    });
  }

  void recordStoredReference(TermId reference, const State::Reachability &reachability, Bdd when,
                             const Term &typeState) {
    // A stored local reference is invalid later, whether or not it was deleted.
    const bool isDeletedLocal =
        typeState.isTypeState(Deleted) && terms[reference].trace != 0 &&
        state.program.traces.getFunction(typeState.trace).kind == JniFunction::DeleteLocal;
    if (typeState.kind != Term::TypeState || (typeState.number >= Deleted && !isDeletedLocal))
      return;
    const CrossEntryFacts::StoredValue::Kind kind =
        typeState.number == Global ? CrossEntryFacts::StoredValue::Global
        : typeState.number == Weak ? CrossEntryFacts::StoredValue::Weak
                                   : CrossEntryFacts::StoredValue::Local;
    const bool isOnlyCopy =
        reachability.cells.size() == 1 && !reachability.isResult &&
        !state.paths.overlaps(getEscapePaths(state, reference, Precondition::Library));
    for (const auto &[location, holds] : reachability.cells)
      if (const std::optional<CrossEntryFacts::Slot> slot = state.getSlot(location);
          slot &&
          state.paths.overlaps(when & holds & !terms.isKnownZero(reference) &
                               (state.isReachable(location)
                                    ? true
                                    : getEscapePaths(state, reference, Precondition::Library))))
        state.program.crossEntryFacts.left.push_back(
            {*slot, kind, state.role, &state.procedure,
             isDeletedLocal ? terms[reference].trace : typeState.trace,
             state.store.getLastWriter(location), isOnlyCopy});
  }

  /// A reference, and the paths on which the iteration that created it also deleted it.
  using Made = std::pair<TermId, Bdd>;
  std::map<ir::LoopId, std::vector<Made>> lastIteration;
};

} // namespace

std::unique_ptr<Checker> createReferenceChecker(State &state) {
  return std::make_unique<ReferenceChecker>(state);
}

} // namespace jvmlayout
