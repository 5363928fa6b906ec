// Builds a summary by projecting a function's paths onto what its callers can observe.

#include "analysis/symbolic/Summary.h"

#include "analysis/Limits.h"
#include "jni/api/TypeStates.h"

#include "llvm/ADT/EquivalenceClasses.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetVector.h"

namespace jvmlayout {

using ir::Location;

namespace {

/// A set of paths on which each item of a group has a single term.
struct Outcome {
  /// The paths are `when & last`. The conjunction is deferred until the outcome is split again.
  Bdd when, last = true;
  llvm::SmallVector<GuardedValue, 4> guardedValues;
};

llvm::SmallVector<GuardedValue, 2> findFeasibleValues(Outcome &outcome,
                                                      const GuardedValueSet &item) {
  // Items that are written together have the same conditions.
  for (const GuardedValue &guardedValue : item)
    if (llvm::any_of(outcome.guardedValues,
                     [&](const GuardedValue &made) { return made.when == guardedValue.when; }))
      return {guardedValue};
  outcome.when &= std::exchange(outcome.last, true);
  llvm::SmallVector<GuardedValue, 2> found;
  for (const GuardedValue &guardedValue : item)
    if (outcome.when.overlaps(guardedValue.when))
      found.push_back(guardedValue);
  return found;
}

/// Splits `outcomes` by the terms of `item`. Returns false and does not split if that exceeds
/// `max`.
bool split(std::vector<Outcome> &outcomes, const GuardedValueSet &item, size_t max) {
  std::vector<llvm::SmallVector<GuardedValue, 2>> ways;
  // Each outcome that is not yet split contributes at least one.
  size_t count = outcomes.size();
  for (Outcome &outcome : outcomes)
    if (count += ways.emplace_back(findFeasibleValues(outcome, item)).size() - 1; count > max)
      return false;
  std::vector<Outcome> finer;
  for (const auto &[outcome, guardedValues] : llvm::zip(outcomes, ways))
    for (const GuardedValue &guardedValue : guardedValues) {
      finer.push_back(outcome);
      finer.back().guardedValues.push_back(guardedValue);
      if (guardedValues.size() > 1)
        finer.back().last = guardedValue.when;
    }
  outcomes = std::move(finer);
  return true;
}

/// How many of a group's outcomes a real execution is known to have.
enum class Precision : uint8_t { Exact, Mixed, Imprecise };

class SummaryBuilder {
public:
  SummaryBuilder(State &state, Summary &summary, size_t maxInputs)
      : state(state), terms(state.terms), summary(summary), maxInputs(maxInputs),
        care(state.returns | state.throws) {}

  void run() {
    state.paths = care;
    GuardedValueSet exit;
    exit.add(state.returns, terms.constant(1));
    exit.add(!state.returns, 0);
    summary.result = state.store.isWritten(state.result) ? getValue(state.result) : 0;
    expose(summary.result);
    collectWrites();

    items = {&exit, &summary.result};
    for (Summary::Write &write : summary.writes)
      items.push_back(&write.value);
    for (GuardedValueSet *item : items)
      for (GuardedValue &guardedValue : *item)
        guardedValue.when = guardedValue.when.restrict(care);
    collectPreconditions();
    chooseInterface();
    encodeItems();

    const Bdd survives = project(care);
    summary.returns = survives & !terms.isZero(exit);
    summary.throws = survives & terms.isZero(exit);
    summary.abortCondition = project(state.abortCondition);
    for (Precondition &precondition : summary.preconditions)
      precondition.when =
          precondition.kind == Precondition::Escaped || precondition.kind == Precondition::Tested
              ? project(precondition.when)
              : projectPrecondition(precondition.when);
    for (Summary::Overwrite &overwrite : summary.overwrites)
      overwrite.when = project(overwrite.when);
    collectReports();
  }

private:
  GuardedValueSet getValue(LocationId location) {
    constexpr size_t MaxGuardedValues = 8;
    return care.isNever() ? 0
                          : terms.widenValueSet(state.store.read(location, ir::Type::Pointer, care),
                                                MaxGuardedValues);
  }

  void expose(TermId id) {
    const Term term = terms[id];
    if (term.isInput || term.kind <= Term::Function)
      return;
    if (term.kind == Term::TypeState) {
      expose(term.left);
    } else if (exposed.insert(terms.getBase(id)) && term.kind == Term::Operation) {
      expose(term.left);
      expose(term.right);
    }
  }

  void expose(const GuardedValueSet &value) {
    for (const GuardedValue &guardedValue : value)
      expose(guardedValue.term);
  }

  bool isUnchanged(LocationId location, const GuardedValueSet &value) const {
    return llvm::all_of(value, [&](const GuardedValue &guardedValue) {
      return terms[guardedValue.term].kind == Term::Initial &&
             terms[guardedValue.term].location == location;
    });
  }

  bool isTracked(const GuardedValueSet &value) {
    return llvm::any_of(value, [&](const GuardedValue &guardedValue) {
      return terms[guardedValue.term].is(Term::Environment) ||
             state.hasTrait(StateTrait::Reference, guardedValue.term) ||
             state.hasTrait(StateTrait::Pinned, guardedValue.term) || guardedValue.term == 0;
    });
  }

  void collectWrites() {
    llvm::DenseMap<TermId, llvm::SmallVector<LocationId, 2>> byOwner;
    std::vector<LocationId> pending;
    std::vector<LocationId> written = state.store.written();
    llvm::append_range(written, state.store.findTestedOutputs());
    for (const LocationId location : written) {
      const Location root = terms.locations.getRoot(location);
      const bool isTrait = root.kind == Location::Trait;
      if (isTrait &&
          terms.locations[root.parent].key >= static_cast<ir::Key>(StateTrait::TestedNull))
        continue;
      if (terms.isInput(location))
        pending.push_back(location);
      else if (isTrait || root.kind == Location::Pointee)
        byOwner[root.key].push_back(location);
    }
    // Over the limit, globals are dropped first: a function that sets so many is caching JNI IDs.
    auto isGlobal = [&](LocationId location) {
      const Location root = terms.locations.getRoot(location);
      return root.kind == Location::Global && root.key > ir::ClassOfObject;
    };
    if (static_cast<size_t>(llvm::count_if(pending, isGlobal)) > limits::Writes) {
      std::erase_if(pending,
                    [&](LocationId location) { return isGlobal(location) && drop(location); });
      summary.overwrites.push_back({terms.locations.statics(), Store::Overwrite::Imprecise, true});
    }
    for (const auto &[location, writes] : state.store.overwritten())
      addOverwrite(location, writes);
    for (const TermId term : state.exportedTerms)
      expose(term);

    llvm::SmallSetVector<LocationId, 4> merged;
    size_t plain = 0;
    for (size_t next = 0, owners = 0; next < pending.size() || owners < exposed.size();) {
      if (next == pending.size()) {
        llvm::append_range(pending, byOwner.lookup(exposed[owners++]));
        continue;
      }
      const LocationId location = pending[next++];
      const bool isTrait = terms.locations[location].kind == Location::Trait;
      GuardedValueSet value = getValue(location);
      if (isUnchanged(location, value))
        continue;
      // Paths that leave new memory unwritten are treated as paths that never allocate it.
      if (const Location root = terms.locations.getRoot(location);
          value.size() == 2 && root.kind == Location::Pointee &&
          terms[root.key].is(Term::Allocated))
        for (const size_t side : {0, 1})
          if (value.size() == 2 && isUnchanged(location, value[side].term))
            value = value[1 - side].term;
      if (!isTrait && ++plain > (isTracked(value) ? 2 : 1) * limits::Writes) {
        drop(location);
        merged.insert(terms.locations[location].root);
        continue;
      }
      expose(value);
      summary.writes.push_back({location, value, state.store.getLastWriter(location)});
    }
    for (const LocationId root : merged) {
      summary.overwrites.push_back({root, Store::Overwrite::Imprecise, true});
      if (terms.isInput(root))
        state.preconditions.push_back(
            {Precondition::Escaped, terms.getAddress(root), true, 0, Precondition::Untracked});
    }
    // Callers must not report a leak of a value that is stored in a location that the summary
    // omits.
    std::erase_if(summary.writes, [&](const Summary::Write &write) {
      const Location memoryLocation = terms.locations[write.location];
      return memoryLocation.kind == Location::Trait &&
             (storedInDroppedWrites.contains(memoryLocation.key) ||
              terms.untrackedPointers.contains(memoryLocation.key)) &&
             !terms[memoryLocation.key].isInput &&
             llvm::is_contained(
                 {StateTrait::Reference, StateTrait::Pinned},
                 static_cast<StateTrait>(terms.locations[memoryLocation.parent].key));
    });
    // State traits go first, as they matter most if there are too many outcomes to distinguish.
    std::ranges::stable_partition(summary.writes, [&](const Summary::Write &write) {
      return terms.locations[write.location].kind == Location::Trait;
    });
  }

  /// Omits `location` from the summary. A parameter that is stored there escapes.
  bool drop(LocationId location) {
    for (const GuardedValue &guardedValue : getValue(location))
      if (terms[guardedValue.term].kind == Term::Parameter)
        state.preconditions.push_back({Precondition::Escaped, guardedValue.term, guardedValue.when,
                                       0, Precondition::Untracked});
      else if (terms[guardedValue.term].kind == Term::Fresh)
        storedInDroppedWrites.insert(guardedValue.term);
    return true;
  }

  void addOverwrite(LocationId location, ArrayRef<Store::Overwrite> writes) {
    if (!terms.isInput(location) || summary.overwrites.size() >= limits::Writes)
      return;
    Summary::Overwrite whole{location, writes.front().kind};
    for (const Store::Overwrite &each : writes) {
      whole.when |= each.when;
      whole.kind =
          std::max(whole.kind,
                   each.kind == Store::Overwrite::Zeros ? Store::Overwrite::Imprecise : each.kind);
      // The summary does not record which members of the copy still equal those of the source.
      if (each.kind == Store::Overwrite::Copy && terms.isInput(each.source))
        state.preconditions.push_back({Precondition::Escaped, terms.getAddress(each.source),
                                       each.when, 0, Precondition::Untracked});
    }
    whole.kind = std::min(whole.kind, Store::Overwrite::Imprecise);
    if (writes.size() == 1 && writes.front().kind == Store::Overwrite::Zeros &&
        care.implies(whole.when))
      whole.kind = Store::Overwrite::Zeros;
    summary.overwrites.push_back(whole);
  }

  bool dependsOnGlobal(TermId id) const {
    const Term &term = terms[id];
    if (term.kind == Term::Operation)
      return dependsOnGlobal(term.left) || dependsOnGlobal(term.right);
    if (term.kind != Term::Initial && term.kind != Term::Address)
      return false;
    const Location root = terms.locations.getRoot(term.location);
    return root.kind == Location::Global ||
           (root.kind == Location::Pointee && dependsOnGlobal(root.key));
  }

  void collectPreconditions() {
    constexpr unsigned MaxSimilarPreconditions = 3;
    // Preconditions that differ only in their trace are merged after the first
    // `MaxSimilarPreconditions`.
    std::map<std::tuple<Precondition::Kind, uint8_t, TermId, TermId, bool, bool>,
             std::pair<unsigned, size_t>>
        alike;
    const bool exceedsPreconditionLimit = state.preconditions.size() > limits::Preconditions;
    for (const Precondition &precondition : state.preconditions) {
      const JniFunction &function = state.program.traces.getFunction(precondition.trace);
      if (exceedsPreconditionLimit && (precondition.kind == Precondition::Tested ||
                                       (precondition.kind == Precondition::JavaFrame &&
                                        summary.preconditions.size() > limits::Preconditions)))
        continue;
      if (exceedsPreconditionLimit && dependsOnGlobal(precondition.subject)) {
        const Term subject = terms[precondition.subject];
        if (const auto slot =
                subject.kind == Term::Initial ? state.getSlot(subject.location) : std::nullopt)
          state.program.crossEntryFacts.expected.push_back(
              {*slot,
               {precondition.kind, 0, true, precondition.trace, precondition.detail},
               EntryKind::Unknown,
               &state.procedure});
        continue;
      }
      const bool isOwn = precondition.kind == Precondition::Deletable ||
                         precondition.kind == Precondition::Releasable;
      auto &[count, last] =
          alike[{precondition.kind,
                 precondition.kind == Precondition::Escaped ? precondition.detail
                 : isOwn                                    ? function.kind
                                                            : function.isReal(),
                 precondition.subject, precondition.other, precondition.isOnOtherThread,
                 precondition.kind == Precondition::NoCriticalRegion
                     ? function.is(JniFunction::Tolerated)
                     : precondition.kind == Precondition::NoException &&
                           function.kind == JniFunction::Same}];
      if (++count > MaxSimilarPreconditions && precondition.kind != Precondition::Releasable &&
          precondition.kind != Precondition::JavaFrame) {
        summary.preconditions[last].when |= precondition.when;
      } else if (summary.preconditions.size() < 4 * limits::Preconditions) {
        last = summary.preconditions.size();
        summary.preconditions.push_back(precondition);
      } else {
        throw BudgetExceeded();
      }
    }
  }

  void chooseInterface() {
    isInterface.resize(terms.atoms.size());
    llvm::SetVector<AtomId> used;
    auto collectAtoms = [&](Bdd condition) {
      for (const AtomId atom : condition.atoms())
        used.insert(atom);
    };
    for (const GuardedValueSet *item : items)
      for (const GuardedValue &guardedValue : *item)
        collectAtoms(guardedValue.when);
    collectAtoms(care);
    collectAtoms(state.abortCondition);
    for (const Precondition &precondition : summary.preconditions)
      collectAtoms(precondition.when);
    for (const State::LatentReport &each : state.latentReports)
      collectAtoms(each.possible);

    std::vector<AtomId> inputs;
    for (const AtomId id : used) {
      const Atom &atom = terms.atoms[id];
      if (atom.kind == Atom::InRange && terms[atom.term].isInput && !terms.testsApiLevel(atom))
        inputs.push_back(id);
      isInterface[id] =
          atom.kind == Atom::Version ||
          (atom.kind == Atom::InRange && (terms[atom.term].isInput || exposed.contains(atom.term)));
    }
    std::ranges::stable_partition(inputs, [&](AtomId id) {
      return terms[terms.atoms[id].term].depth == 0 && !dependsOnGlobal(terms.atoms[id].term);
    });
    // Tests of globals would otherwise accumulate up the call graph, and callers decide few.
    constexpr size_t MaxOfGlobals = 6;
    const auto isOwn = [&](AtomId id) { return !dependsOnGlobal(terms.atoms[id].term); };
    const size_t own = std::ranges::stable_partition(inputs, isOwn).begin() - inputs.begin();
    for (const AtomId id :
         ArrayRef(inputs).drop_front(std::min({inputs.size(), maxInputs, own + MaxOfGlobals}))) {
      isInterface[id] = false;
      terms.atoms[id].isImprecise = true;
    }
    for (const AtomId id : inputs)
      if (isInterface[id] && terms.isSwitchedOn(terms.atoms[id].term))
        summary.selectors.push_back(id);
    llvm::sort(summary.selectors);
    chooseFailureVariables(used);
  }

  void chooseFailureVariables(const llvm::SetVector<AtomId> &used) {
    std::vector<State::FailureVariable> open;
    for (const State::FailureVariable &variable : state.failureVariables)
      if (used.contains(variable.atom) || used.contains(variable.atom - 1))
        open.push_back(variable);
    relation = care;
    if (open.size() > limits::FailureVariables) {
      // One variable replaces them all: whether any failed lookup leaves its exception pending.
      for (const State::FailureVariable &variable : open)
        terms.atoms[variable.atom].isImprecise = terms.atoms[variable.atom - 1].isImprecise = true;
      const Bdd pending = state.getPathsInState(StateTrait::Exception, 0, exceptions::FailedLookup);
      if (pending.isNever())
        return;
      const Bdd any =
          state.createFailureVariable(state.program.traces.getOrCreateTrace({&state.procedure, 0}))
              .first;
      relation &= (any & pending) | (!any & !pending);
      open = {{state.failureVariables.back().trace, state.failureVariables.back().atom, true}};
      state.failureVariables.pop_back();
      isInterface.resize(terms.atoms.size());
    }
    for (const State::FailureVariable &variable : open)
      isInterface[variable.atom] = isInterface[variable.atom - 1] = true;
    for (const State::FailureVariable &variable : open) {
      // A call that is not made cannot fail.
      relation &= !terms.bdds.atom(variable.atom) | variable.callCondition;
      summary.failureVariables.push_back(
          {variable.trace, variable.atom, project(variable.callCondition)});
    }
  }

  bool isInternal(AtomId atom) const { return atom < isInterface.size() && !isInterface[atom]; }
  Bdd project(Bdd condition) {
    return condition.exists([&](AtomId atom) { return isInternal(atom); }, projected);
  }

  /// Projects onto the interface atoms the paths on which a real execution satisfies `condition`.
  Bdd projectProven(Bdd condition) {
    return project(state.getProvenPaths(
        condition, [&](AtomId id) { return isInternal(id) && terms.atoms[id].isImprecise; }));
  }

  /// Projects a precondition. The part that needs an imprecise value stays imprecise in the caller.
  Bdd projectPrecondition(Bdd when) {
    const Bdd possible = project(when);
    const Bdd proven = projectProven(when);
    if (proven == possible)
      return possible;
    if (imprecise.isNever())
      imprecise = terms.createAtom({Atom::Free, true});
    return proven | (possible & imprecise);
  }

  /// Items that depend on the same internal atoms are split into outcomes together.
  void encodeItems() {
    llvm::EquivalenceClasses<size_t> groups;
    llvm::DenseMap<AtomId, size_t> firstUsers;
    std::vector<bool> isImprecise(items.size());
    std::vector<size_t> open;
    for (const auto &[index, item] : llvm::enumerate(items)) {
      for (const GuardedValue &guardedValue : *item) {
        for (const AtomId atom : guardedValue.when.atoms()) {
          if (!isInternal(atom))
            continue;
          groups.unionSets(index, firstUsers.try_emplace(atom, index).first->second);
          isImprecise[index] = isImprecise[index] || terms.atoms[atom].isImprecise;
          if (open.empty() || open.back() != index)
            open.push_back(index);
        }
      }
    }
    llvm::MapVector<size_t, std::vector<size_t>> members;
    for (const size_t index : open)
      members[groups.getLeaderValue(index)].push_back(index);
    for (const std::vector<size_t> &group : llvm::make_second_range(members)) {
      const bool isMixed =
          llvm::any_of(group, [&](size_t index) { return bool(isImprecise[index]); });
      std::vector<size_t> rest = encode(group, isMixed ? Precision::Mixed : Precision::Exact);
      while (!rest.empty())
        rest = encode(rest, Precision::Imprecise);
    }
  }

  /// Encodes `group`, and returns the items that were skipped because of `limits::Outcomes`.
  std::vector<size_t> encode(ArrayRef<size_t> group, Precision precision) {
    std::vector<Outcome> outcomes{{relation}};
    std::vector<size_t> taken;
    std::vector<size_t> rest;
    for (const size_t index : group) {
      const bool fits = split(outcomes, *items[index], taken.empty() ? SIZE_MAX : limits::Outcomes);
      (fits ? taken : rest).push_back(index);
    }

    auto isSeen = [&](Bdd condition) {
      return !llvm::all_of(condition.atoms(), [&](AtomId atom) { return isInternal(atom); });
    };
    const bool seesInterface = llvm::any_of(outcomes, [&](const Outcome &outcome) {
      return isSeen(outcome.when) || isSeen(outcome.last);
    });
    std::vector<Bdd> possible;
    possible.reserve(outcomes.size());
    for (const Outcome &outcome : outcomes)
      possible.push_back(seesInterface ? project(outcome.when & outcome.last) : true);
    for (const size_t index : taken)
      items[index]->clear();
    const std::vector<Bdd> selections = precision == Precision::Mixed
                                            ? chooseMixed(outcomes, possible)
                                            : choose(possible, precision == Precision::Imprecise);
    for (const auto &[chosen, outcome] : llvm::zip(selections, outcomes))
      for (const auto &[index, guardedValue] : llvm::zip(taken, outcome.guardedValues))
        items[index]->add(chosen, guardedValue.term);
    for (const size_t index : taken)
      if (items[index]->empty())
        *items[index] = 0;
    return rest;
  }

  /// A caller may select a proven outcome exactly, or any possible outcome imprecisely.
  std::vector<Bdd> chooseMixed(ArrayRef<Outcome> outcomes, ArrayRef<Bdd> possible) {
    std::vector<Bdd> proven;
    Bdd isAnyProven;
    for (const Outcome &outcome : outcomes)
      isAnyProven |= proven.emplace_back(projectProven(outcome.when & outcome.last));
    if (llvm::equal(proven, possible))
      return choose(possible, false);
    std::vector<Bdd> chosen = choose(possible, true);
    if (isAnyProven.isNever())
      return chosen;
    const std::vector<Bdd> exact = choose(proven, false);
    const Bdd isExact = isAnyProven & terms.createAtom({});
    summary.selectors.push_back(terms.atoms.size() - 1);
    for (const auto &[condition, exactCondition] : llvm::zip(chosen, exact))
      condition = isExact.ite(exactCondition, condition);
    return chosen;
  }

  /// Makes the outcomes mutually exclusive with new atoms that encode one number in binary. One
  /// atom per outcome would grow the conditions with every set of inputs that allows only some
  /// outcomes.
  std::vector<Bdd> choose(ArrayRef<Bdd> possible, bool isImprecise) {
    // Outcomes that are never possible together share a number.
    std::vector<Bdd> used;
    std::vector<size_t> numbers;
    for (const Bdd when : possible) {
      numbers.push_back(llvm::find_if(used, [&](Bdd other) { return !other.overlaps(when); }) -
                        used.begin());
      used.resize(std::max(used.size(), numbers.back() + 1));
      used[numbers.back()] |= when;
    }
    std::vector<Bdd> codes{true};
    while (codes.size() < used.size()) {
      const Bdd bit = terms.createAtom({Atom::Free, isImprecise});
      summary.selectors.push_back(terms.atoms.size() - 1);
      for (size_t index = 0, count = codes.size(); index < count && codes.size() < used.size();
           ++index) {
        codes.push_back(codes[index] & bit);
        codes[index] &= !bit;
      }
    }
    Bdd isSettled;
    for (const auto &[code, when] : llvm::zip(codes, used))
      isSettled |= code & when;
    // Any other number selects the last possible outcome, or the first if none is possible.
    std::vector<Bdd> chosen(possible.size());
    for (size_t index = possible.size(); index-- > 0;) {
      const Bdd rest = index == 0 ? !isSettled : (!isSettled) & possible[index];
      chosen[index] = (codes[numbers[index]] & possible[index]) | rest;
      isSettled |= rest;
    }
    return chosen;
  }

  void collectReports() {
    std::vector<BugReport> settled;
    for (State::LatentReport each : state.latentReports) {
      state.refute(each);
      if (each.possible.isNever())
        continue;
      each.proven = projectProven(each.proven);
      each.possible = project(each.possible);
      const bool isLatent =
          !each.proven.isAlways() && llvm::any_of(each.possible.atoms(), [&](AtomId id) {
            const Atom &atom = terms.atoms[id];
            return atom.kind != Atom::InRange || terms[atom.term].isInput;
          });
      each.bugReport.isInconclusive = each.proven.isNever() || isLatent;
      if (isLatent && summary.latentReports.size() < limits::MaxLatentReports)
        summary.latentReports.push_back(each);
      else
        settled.push_back(each.bugReport);
    }
    llvm::append_range(state.program.bugReports, settled);
  }

  State &state;
  Terms &terms;
  Summary &summary;
  const size_t maxInputs;
  /// `care` is the paths that leave the function. `relation` also constrains the failure variables.
  Bdd care, relation;
  Bdd imprecise;
  std::vector<GuardedValueSet *> items;
  /// The non-input terms that are visible to the caller.
  llvm::SetVector<TermId> exposed;
  llvm::DenseSet<TermId> storedInDroppedWrites;
  std::vector<bool> isInterface;
  Bdd::Memo projected;
};

} // namespace

Summary::Summary(State &state, size_t maxInputs)
    : terms(state.terms),
      possibleAssertions(state.assertedParameters.begin(), state.assertedParameters.end()) {
  SummaryBuilder(state, *this, maxInputs).run();
}

} // namespace jvmlayout
