#include "analysis/symbolic/State.h"

#include "analysis/Limits.h"
#include "analysis/symbolic/Witness.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetVector.h"

namespace jvmlayout {

using ir::Location;

State::State(ProgramContext &program, const ir::Procedure &procedure, EntryKind role)
    : program(program), procedure(procedure), role(role),
      firstAtoms(procedure.function.instructions.size()) {
  result = terms.locations.make(Location::Local, 0, 0);
}

State::~State() = default;

void State::forEach(const GuardedValueSet &value, Bdd when,
                    llvm::function_ref<void(Bdd, TermId)> visit) {
  for (const GuardedValue &guardedValue : value)
    if (const Bdd both = when & guardedValue.when; paths.overlaps(both))
      visit(both, guardedValue.term);
}

GuardedValueSet State::load(const GuardedValueSet &address, ir::Type type,
                            std::optional<Store::Time> before) {
  if (address.size() == 1)
    return store.readAliased(terms.getPointeeLocation(address.front().term), type, paths, before);
  GuardedValueSet value;
  forEach(address, true, [&](Bdd when, TermId pointer) {
    value.add(when,
              store.readAliased(terms.getPointeeLocation(pointer), type, paths & when, before));
  });
  return value.empty() ? 0 : terms.widenValueSet(value, limits::GuardedValues);
}

void State::write(LocationId location, Bdd when, const GuardedValueSet &value, TraceId trace,
                  bool isInert) {
  const Location memoryLocation = terms.locations[location];
  if (memoryLocation.kind == Location::Trait) {
    if (!store.isWritten(location) && !when.isNever()) {
      subjects[terms.locations[memoryLocation.parent].key].push_back(memoryLocation.key);
      subjectsWithTraits.insert(memoryLocation.key);
    }
    store.write(location, when, value, trace);
    return;
  }
  // The element that a later read selects is not tracked, so a value stored in one escapes.
  const Location root = terms.locations[memoryLocation.root];
  const bool isInContainer = root.kind == Location::Pointee && terms[root.key].is(Term::Contained);
  bool isEscaped = isInContainer;
  for (LocationId part = location; terms.locations[part].isStep();
       part = terms.locations[part].parent)
    isEscaped |= terms.locations[part].kind == Location::Indexed ||
                 (loopDepth > 0 && (terms.locations[part].isElement() ||
                                    terms.locations[part].key <= ir::ContainerItems));
  const Precondition::EscapeKind holder =
      isInContainer ? Precondition::Container : Precondition::Untracked;
  if (isEscaped) {
    GuardedValueSet escaped = value;
    llvm::erase_if(escaped, [&](const GuardedValue &guardedValue) {
      return isInert && terms[terms.getBase(guardedValue.term)].kind <= Term::Address;
    });
    require({Precondition::Escaped, 0, when, trace, holder}, escaped);
  }
  // The values that the write may overwrite escape too.
  for (LocationId part = location; !isInert && terms.locations[part].isStep();
       part = terms.locations[part].parent)
    if (const Location step = terms.locations[part];
        step.kind == Location::Indexed && !store.isWritten(location))
      for (const LocationId other : terms.locations.getSubtree(step.parent))
        requireOfContents({Precondition::Escaped, 0, when, trace, holder}, other);
  store.write(location, when, value, trace);
}

LocationId State::getLocation(StateTrait trait, TermId subject) {
  LocationId &page = traitRoots[static_cast<size_t>(trait)];
  if (page == 0)
    page = terms.locations.make(Location::Nowhere, 0, static_cast<ir::Key>(trait));
  return terms.locations.make(Location::Trait, page, subject);
}

void State::forEachTraitValue(StateTrait trait, TermId subject, Bdd when,
                              llvm::function_ref<void(Bdd, const Term &)> visit) {
  forEach(getTrait(trait, subject), when,
          [&](Bdd where, TermId id) { visit(where, Term(terms[id])); });
}

Bdd State::getPathsInState(StateTrait trait, TermId subject, int64_t state) {
  Bdd pathsInState;
  if (!store.mayHold(getLocation(trait, subject),
                     [&](TermId id) { return terms[id].isTypeState(state); }))
    return pathsInState;
  for (const GuardedValue &guardedValue : getTrait(trait, subject))
    if (terms[guardedValue.term].isTypeState(state))
      pathsInState |= guardedValue.when;
  return pathsInState;
}

bool State::isIrrelevant(Precondition precondition, TermId subject) {
  precondition.subject = precondition.isMemoryAccess() ? terms.getBase(subject) : subject;
  const Term::Kind kind = terms[precondition.subject].kind;
  if (checkers.empty() || (precondition.isMemoryAccess() && kind <= Term::Address) ||
      (precondition.kind == Precondition::Escaped && kind < Term::Address))
    return true;
  if (precondition.kind == Precondition::NotNull)
    return terms[subject].min > 0;
  // A caller may have read any pointer from a handle, and every use of such a pointer matters.
  if (precondition.isMemoryAccess() && program.readsHandles)
    return false;
  if (!precondition.requiresTrackedSubject() || kind == Term::Null ||
      subjectsWithTraits.contains(terms.getBase(subject)) || subjectsWithTraits.contains(subject))
    return false;
  if (precondition.kind == Precondition::Escaped)
    for (const LocationId part : terms.locations.getSubtree(terms.getPointeeLocation(subject)))
      if (store.isWritten(part))
        return false;
  const Bdd *covered = getCoverage(precondition);
  return !covered || (!covered->isNever() && paths.implies(*covered));
}

void State::require(Precondition precondition, const GuardedValueSet &subject) {
  if (precondition.trace == 0)
    precondition.trace = getCurrentTrace();
  for (const auto &[isSubject, id] : subject) {
    if (isIrrelevant(precondition, id))
      continue;
    Precondition one = precondition;
    one.when = isSubject & precondition.when;
    if (!paths.overlaps(precondition.appliesOnUnreachedPaths() ? isSubject : one.when))
      continue;
    one.subject = precondition.isMemoryAccess() ? terms.getBase(id) : id;
    one.isSubject = isSubject;
    one.forAnySubject = precondition.when;
    for (const std::unique_ptr<Checker> &checker : checkers)
      checker->checkPrecondition(one);
  }
}

void State::requireOfContents(const Precondition &precondition, LocationId location) {
  if (store.mayHold(location, [&](TermId term) { return !isIrrelevant(precondition, term); }))
    require(precondition, store.read(location, ir::Type::Pointer, paths));
}

bool State::isForCaller(const Precondition &precondition) const {
  return role == EntryKind::Helper &&
         (precondition.kind < Precondition::OwnEnvironment || terms[precondition.subject].isInput);
}

Bdd *State::getCoverage(const Precondition &precondition) {
  const Term subject = terms[precondition.subject];
  const bool isCrossEntry = precondition.kind >= Precondition::OwnEnvironment &&
                            precondition.kind != Precondition::Tested &&
                            precondition.kind != Precondition::NotNull &&
                            !precondition.isMemoryAccess() && subject.kind >= Term::Initial;
  if (!isForCaller(precondition) && !isCrossEntry)
    return nullptr;
  // A global or deeply nested pointer is too far from any JNI Get call for callers to check.
  if ((precondition.kind == Precondition::ValidPointer ||
       precondition.kind == Precondition::Tested ||
       (precondition.kind == Precondition::Escaped &&
        precondition.detail < Precondition::UnknownJniCallee)) &&
      (subject.kind == Term::Initial || subject.kind == Term::Address) &&
      (subject.depth > 2 || isStatic(subject.location, 0)))
    return nullptr;
  // `CrossEntryFacts` records only subjects that have a slot, deletions and monitor exits.
  if (!isForCaller(precondition) && subject.kind != Term::Initial &&
      precondition.kind != Precondition::Deletable &&
      precondition.kind != Precondition::HeldMonitor)
    return nullptr;
  // The first call on a path subsumes later ones with the same key.
  const JniFunction &function = program.traces.getFunction(precondition.trace);
  const unsigned sort = precondition.kind == Precondition::Escaped ? precondition.detail
                        : precondition.kind == Precondition::NoCriticalRegion
                            ? function.is(JniFunction::Tolerated) + (2 * function.isReal())
                        : precondition.isPerCallSite() ? precondition.trace
                                                       : 0;
  return &deferred[{(((sort * 2) + precondition.isOnOtherThread) << 5) | precondition.kind,
                    precondition.subject, precondition.other}];
}

void State::defer(const Precondition &precondition) {
  Bdd *covered = getCoverage(precondition);
  if (!covered || (!covered->isNever() && !isForCaller(precondition)))
    return;
  Precondition first = precondition;
  if (isForCaller(precondition)) {
    first.when = paths & precondition.when & !*covered;
    *covered |= first.when;
    if (!first.when.isNever())
      preconditions.push_back(first);
    return;
  }
  *covered = true;
  const Term subject = terms[precondition.subject];
  const std::optional<CrossEntryFacts::Slot> slot =
      subject.kind == Term::Initial ? getSlot(subject.location) : std::nullopt;
  if (slot || precondition.kind == Precondition::Deletable ||
      precondition.kind == Precondition::HeldMonitor) {
    first.when = true;
    program.crossEntryFacts.expected.push_back(
        {slot.value_or(CrossEntryFacts::Slot()), first, role, &procedure});
  }
}

void State::report(BugReport bugReport, Bdd bad) {
  const Bdd possible = paths & bad;
  if (possible.isNever())
    return;
  if (findLatentReport(bugReport) == latentReports.end())
    explain(bugReport, possible);
  addLatentReport({std::move(bugReport), possible, possible});
}

/// Removes the paths that depend on a value loaded through null, as they crash at the load.
Bdd State::excludeNullDereferences(Bdd condition) {
  auto getPointer = [&](AtomId id) -> TermId {
    const Term &term = terms[terms.atoms[id].term];
    const Location root = terms.locations.getRoot(term.location);
    return term.kind == Term::Initial && root.kind == Location::Pointee ? root.key : 0;
  };
  llvm::SmallSetVector<TermId, 4> pointers;
  for (const AtomId id : condition.atoms())
    pointers.insert(getPointer(id));
  for (const TermId pointer : pointers)
    if (const Bdd isNull = pointer == 0 ? false : terms.isKnownZero(pointer);
        condition.overlaps(isNull))
      condition &=
          !(isNull & (!condition).exists([&](AtomId id) { return getPointer(id) == pointer; }));
  return condition;
}

void State::recordPossibleAssertion(const GuardedValueSet &value) {
  if (value.size() == 1 && terms[value.front().term].kind == Term::Parameter)
    assertedParameters.insert(value.front().term);
  if (value.size() == 2 && llvm::all_of(value, [&](const GuardedValue &guardedValue) {
        return guardedValue.term == 0 || guardedValue.term == terms.constant(1);
      }))
    possibleAssertions.push_back({{paths & value[0].when, paths & value[1].when}, branches.size()});
}

Bdd State::weakenIfGuardedByUnknown(Bdd bad, llvm::function_ref<bool(TermId)> isUnknown) {
  const Bdd others = paths & !bad;
  if (others.isNever())
    return true;
  const llvm::SmallVector<AtomId> shared = others.atoms();
  auto isOwnTest = [&](AtomId id) {
    return terms.atoms[id].kind == Atom::InRange && !llvm::binary_search(shared, id) &&
           isUnknown(terms.atoms[id].term);
  };
  const Bdd arrives = paths & bad;
  return llvm::any_of(arrives.atoms(), isOwnTest) && (!arrives).exists(isOwnTest).isAlways()
             ? terms.createAtom({Atom::Free, true})
             : true;
}

/// Removes the paths of a possible assertion if only one of its outcomes overlaps `condition`.
Bdd State::excludeAssertionFailures(Bdd condition) const {
  for (const PossibleAssertion &each : possibleAssertions) {
    const auto &[first, second] = each.sides;
    if (first.isNever() || second.isNever() ||
        condition.overlaps(first) == condition.overlaps(second))
      continue;
    // If the code repeats the test, it expects the call to return for both outcomes.
    const bool isRepeated =
        llvm::any_of(ArrayRef(branches).drop_front(each.nextBranch), [&](const Branch &branch) {
          const Bdd yes = branch.reached & branch.taken, no = branch.reached & !branch.taken;
          return yes.overlaps(first) != no.overlaps(first) &&
                 yes.overlaps(second) == no.overlaps(first) &&
                 no.overlaps(second) == yes.overlaps(first);
        });
    if (!isRepeated)
      condition &= !(first | second);
  }
  return condition;
}

std::vector<State::LatentReport>::iterator State::findLatentReport(const BugReport &bugReport) {
  return llvm::find_if(latentReports, [&](const LatentReport &other) {
    return std::tie(other.bugReport.kind, other.bugReport.cause, other.bugReport.effect,
                    other.bugReport.ignoresCriticalReleaseMode) ==
           std::tie(bugReport.kind, bugReport.cause, bugReport.effect,
                    bugReport.ignoresCriticalReleaseMode);
  });
}

Bdd State::getProvenPaths(Bdd condition, llvm::function_ref<bool(AtomId)> isImprecise) const {
  if (llvm::none_of(condition.atoms(), isImprecise))
    return condition;
  const Bdd proven = (condition | dontCare).forAll(isImprecise);
  return dontCare.isNever() ? proven : proven & condition.exists(isImprecise);
}

void State::refute(LatentReport &report) const {
  const Satisfiability witness = checkFeasibility(terms, report.proven);
  if (witness == Satisfiability::Satisfiable)
    return;
  const Satisfiability possibility =
      report.possible == report.proven ? witness : checkFeasibility(terms, report.possible);
  report.proven = false;
  if (possibility == Satisfiability::Unsatisfiable)
    report.possible = false;
}

void State::addLatentReport(LatentReport report) {
  // A path that has crashed on a null argument has no further bugs.
  for (const auto &[term, where] : mustNotBeNull)
    if (const Bdd isNull = terms.isKnownZero(term);
        !isNull.isNever() && report.bugReport.kind != BugReport::NullArgument) {
      report.possible &= !(where & isNull);
      report.proven &= report.possible;
    }
  report.possible = excludeNullDereferences(report.possible);
  report.proven &= report.possible;
  if (report.bugReport.effect != 0)
    report.proven = excludeAssertionFailures(report.proven);
  const ir::Point cause = program.traces.getOutermostCall(report.bugReport.cause);
  const llvm::SmallDenseSet<AtomId> correlated = findCorrelatedAtoms(
      terms, report.proven,
      firstAtoms[cause.procedure == &procedure && cause.id != 0 ? cause.id : at]);
  report.proven = getProvenPaths(report.proven, [&](AtomId id) {
    return terms.atoms[id].isImprecise || correlated.contains(id);
  });
  const auto same = findLatentReport(report.bugReport);
  if (same != latentReports.end()) {
    same->proven |= report.proven;
    same->possible |= report.possible;
  } else if (!report.possible.isNever()) {
    latentReports.push_back(std::move(report));
  }
}

/// Records the exit and the last few branches after the cause on which the paths `where` depend.
void State::explain(BugReport &bugReport, Bdd where) {
  constexpr size_t MaxBranchEvents = 3, MaxTried = 200;
  if (bugReport.effect == 0) {
    const auto exit =
        llvm::find_if(exits, [&](const auto &each) { return where.overlaps(each.second); });
    if (exit != exits.end() && bugReport.exit.file.empty()) {
      bugReport.exit = procedure.module.getFileLocation(exit->first);
      where &= exit->second;
    }
  }
  const ir::Point cause = program.traces.getOutermostCall(bugReport.cause);
  const ir::BlockId start = cause.procedure == &procedure ? cause->block : 0;
  for (const Branch &branch : llvm::reverse(ArrayRef(branches).take_back(MaxTried))) {
    if (branch.block < start || bugReport.branchEvents.size() == MaxBranchEvents)
      break;
    const FileLocation location =
        procedure.module.getFileLocation(procedure.function.blocks[branch.block].position);
    const bool isTrue = where.implies(branch.taken);
    const bool isRepeat =
        llvm::any_of(bugReport.branchEvents, [&](const BugReport::BranchEvent &event) {
          return event.location == location;
        });
    // Record only a branch whose other side is a real alternative, not merely an earlier exit.
    if (!isRepeat && where.implies(branch.reached) && (isTrue || where.implies(!branch.taken)) &&
        (isTrue || paths.overlaps(branch.reached & branch.taken)))
      bugReport.branchEvents.insert(bugReport.branchEvents.begin(), {location, isTrue});
  }
}

std::pair<Bdd, Bdd> State::createFailureVariable(TraceId call, Bdd callCondition) {
  const FailurePolicy policy = program.oracle.getFailurePolicy(call, role);
  if (policy == FailurePolicy::None)
    return {false, false};
  if (policy != FailurePolicy::Open)
    return {terms.createAtom({.isImprecise = policy == FailurePolicy::ForSomeRows}),
            policy == FailurePolicy::Likely};
  const Bdd isLikely = terms.createAtom({.kind = Atom::Likely, .trace = call});
  const Bdd fails = terms.createAtom({.kind = Atom::FailureVariable, .trace = call});
  failureVariables.push_back(
      {call, static_cast<AtomId>(terms.atoms.size() - 1), paths & callCondition});
  return {fails, isLikely};
}

State::Reachability State::computeReachability(TermId term) {
  isLeaving = true;
  Reachability reachability;
  for (const LocationId location : store.getPossibleHolders(term)) {
    if (terms.locations.getRoot(location).kind == Location::Trait ||
        (terms.isInLocal(location) && location != result))
      continue;
    for (const GuardedValue &guardedValue : store.readIgnoringOverwrites(location, paths)) {
      const Term &held = terms[guardedValue.term];
      if (terms.getBase(guardedValue.term) != term || held.kind < Term::Address ||
          (held.kind == Term::Initial && held.location == location))
        continue;
      reachability.when |= guardedValue.when;
      reachability.isResult |= location == result;
      if (location != result)
        reachability.cells.emplace_back(location, guardedValue.when);
    }
  }
  return reachability;
}

bool State::isReachable(LocationId location, unsigned depth) {
  const Location root = terms.locations.getRoot(location);
  if (root.kind != Location::Pointee || !terms[root.key].is(Term::Allocated))
    return root.kind != Location::Global || root.key > ir::ClassOfObject;
  const Reachability reachability = computeReachability(root.key);
  return reachability.isResult ||
         (depth < limits::TermDepth &&
          llvm::any_of(
              reachability.cells,
              [&](const auto &cell) { return isReachable(cell.first, depth + 1); }));
}

bool State::isStatic(LocationId location, unsigned depth) {
  const Location root = terms.locations.getRoot(location);
  if (root.kind != Location::Pointee || depth > limits::TermDepth)
    return root.kind == Location::Global;
  if (terms[root.key].kind == Term::Initial)
    return isStatic(terms[root.key].location, depth + 1);
  return isLeaving && llvm::any_of(computeReachability(root.key).cells, [&](const auto &cell) {
           return isStatic(cell.first, depth + 1);
         });
}

std::optional<CrossEntryFacts::Slot> State::getSlot(LocationId location) {
  const Location root = terms.locations.getRoot(location);
  CrossEntryFacts::Slot slot;
  for (LocationId part = location; terms.locations[part].isStep();
       part = terms.locations[part].parent) {
    const Location step = terms.locations[part];
    if (step.kind == Location::Member && step.key > ir::ContainerItems) {
      slot.path = (slot.path * 31) + step.key;
      slot.member = slot.member == 0 ? step.key : slot.member;
    }
  }
  if (root.kind == Location::Global) {
    slot.path = (slot.path * 31) + root.key;
    slot.isPerThread = program.perThread.contains(root.key);
  } else if (root.kind != Location::Pointee || slot.member == 0) {
    return std::nullopt;
  }
  slot.isStatic = isStatic(location, 0);
  return slot;
}

} // namespace jvmlayout
