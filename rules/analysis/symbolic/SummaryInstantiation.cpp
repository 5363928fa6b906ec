// Applies a summary at a call.

#include "analysis/Limits.h"
#include "analysis/symbolic/Summary.h"

#include "llvm/Support/SaveAndRestore.h"

namespace jvmlayout {

using ir::Location;

SummaryInstantiation::SummaryInstantiation(State &caller, const Terms &callee,
                                           std::vector<GuardedValueSet> arguments)
    : caller(caller), callee(callee), arguments(std::move(arguments)),
      call{&caller.procedure, caller.at}, paths(caller.paths), time(caller.store.now()) {}

void SummaryInstantiation::createFailureVariable(AtomId variable, Bdd callCondition) {
  const auto [fails, isLikely] =
      caller.createFailureVariable(translateTrace(callee.atoms[variable].trace), callCondition);
  atoms[variable] = fails;
  atoms[variable - 1] = isLikely;
}

Bdd SummaryInstantiation::translateAtom(AtomId id) {
  if (const auto known = atoms.find(id); known != atoms.end())
    return known->second;
  const Atom atom = callee.atoms[id];
  if (atom.kind == Atom::FailureVariable || atom.kind == Atom::Likely) {
    createFailureVariable(atom.kind == Atom::FailureVariable ? id : id + 1, false);
    return atoms[id];
  }
  // Relating each case of a switch to the caller's tests of the value would cost too much.
  if (atom.kind == Atom::InRange && callee.isSwitchedOn(atom.term)) {
    const GuardedValueSet value = translate(atom.term);
    if (llvm::any_of(value, [&](const GuardedValue &guardedValue) {
          return caller.terms[guardedValue.term].kind > Term::Null;
        })) {
      const Bdd free = caller.terms.createAtom({Atom::Free, true});
      return atoms[id] = free;
    }
  }
  const Bdd meaning = atom.kind == Atom::InRange
                          ? caller.terms.isInRange(translate(atom.term), atom)
                          : caller.terms.createAtom(atom);
  return atoms[id] = meaning;
}

Bdd SummaryInstantiation::translate(Bdd condition) {
  const llvm::SaveAndRestore atCall(caller.paths, paths);
  return condition.translate([&](AtomId id) { return translateAtom(id); }, bdds);
}

GuardedValueSet SummaryInstantiation::translateLocation(LocationId id) {
  const Location location = callee.locations[id];
  Terms &own = caller.terms;
  switch (location.kind) {
  case Location::Statics:
    return own.getAddress(own.locations.statics());
  case Location::Global:
    return own.getAddress(own.locations.global(location.key));
  case Location::Pointee:
    return translate(static_cast<TermId>(location.key));
  case Location::Local:
    return own.object();
  default:
    break;
  }
  const bool isTrait = location.kind == Location::Trait;
  GuardedValueSet result;
  for (const GuardedValue &base : isTrait ? translate(static_cast<TermId>(location.key))
                                          : translateLocation(location.parent)) {
    if (isTrait) {
      // Term 0 denotes the thread, so a trait of a null subject uses the term for -1.
      const TermId subject =
          location.key != 0 && own[base.term].kind <= Term::Null ? own.constant(-1) : base.term;
      result.add(base.when,
                 own.getAddress(caller.getLocation(
                     static_cast<StateTrait>(callee.locations[location.parent].key), subject)));
    } else if (location.kind == Location::Member) {
      result.add(base.when, own.getAddress(own.locations.member(own.getPointeeLocation(base.term),
                                                                location.key)));
    } else {
      for (const GuardedValue &index : location.kind == Location::Indexed
                                           ? translate(static_cast<TermId>(location.key))
                                           : own.constant(static_cast<int64_t>(location.key)))
        result.add(base.when & index.when, own.element(base.term, index.term));
    }
  }
  return result;
}

GuardedValueSet SummaryInstantiation::translateOperation(const Term &term) {
  const GuardedValueSet left = translate(term.left);
  return caller.terms.operate(term.getOperator(), left, translate(term.right), term.type);
}

GuardedValueSet SummaryInstantiation::computeTerm(const Term &term) {
  Terms &own = caller.terms;
  Term copy = term;
  copy.trace = translateTrace(term.trace);
  const ir::Type type = term.type;
  switch (term.kind) {
  case Term::Address:
    return translateLocation(term.location);
  case Term::Parameter:
    return static_cast<size_t>(term.number) < arguments.size() ? arguments[term.number]
                                                               : own.fresh(type);
  case Term::TypeState: {
    GuardedValueSet typeStates;
    for (const GuardedValue &related : translate(term.left))
      typeStates.add(related.when, own.makeTypeState(term.number, copy.trace, related.term));
    return typeStates;
  }
  case Term::Initial:
  case Term::Operation:
    if (const Location root = callee.locations.getRoot(term.location);
        isOnNewThread &&
        (root.kind == Location::Trait ||
         (root.kind == Location::Global && caller.program.perThread.contains(root.key))))
      return 0;
    if (term.kind == Term::Operation)
      return translateOperation(term);
    if (term.isInput && (!term.is(Term::Imprecise) || type == ir::Type::Pointer))
      return caller.load(translateLocation(term.location), type, time);
    return own.add({.kind = Term::Fresh,
                    .traits = term.traits,
                    .min = term.min,
                    .max = term.max,
                    .type = type});
  case Term::Fresh:
    copy.left = translate(term.left).front().term;
    return own.add(copy);
  default:
    return own.add(copy);
  }
}

GuardedValueSet SummaryInstantiation::translate(TermId id) {
  if (id == 0)
    return 0;
  if (const auto known = terms.find(id); known != terms.end())
    return known->second;
  const GuardedValueSet value = computeTerm(Term(callee[id]));
  return terms[id] = value;
}

GuardedValueSet SummaryInstantiation::translate(const GuardedValueSet &value) {
  GuardedValueSet result;
  for (const GuardedValue &guardedValue : value)
    if (const Bdd when = translate(guardedValue.when); paths.overlaps(when))
      result.add(when, translate(guardedValue.term));
  if (result.size() == 1)
    result.front().when = true;
  return result.empty() ? 0 : caller.terms.widenValueSet(result, limits::GuardedValues);
}

void SummaryInstantiation::require(const Precondition &precondition, bool isOnOtherThread) {
  Precondition own = precondition;
  own.trace = translateTrace(precondition.trace);
  own.isOnOtherThread |= isOnOtherThread;
  if (llvm::all_of(translate(precondition.subject), [&](const GuardedValue &guardedValue) {
        return caller.isIrrelevant(own, guardedValue.term);
      }))
    return;
  own.when = translate(precondition.when);
  if (own.appliesOnUnreachedPaths())
    caller.require(own, translate(precondition.subject));
  else if (paths.overlaps(own.when))
    caller.forEach(translate(precondition.other), own.when, [&](Bdd when, TermId other) {
      own.when = when;
      own.other = other;
      caller.require(own, translate(precondition.subject));
    });
}

void SummaryInstantiation::applyOnNewThread(const Summary &summary) {
  // A new thread inherits no state traits, and has its own thread-local variables.
  isOnNewThread = true;
  for (const Precondition &precondition : summary.preconditions) {
    if (precondition.kind == Precondition::OwnEnvironment ||
        precondition.kind == Precondition::LiveReference)
      require(precondition, true);
    else if (precondition.kind == Precondition::Deletable ||
             precondition.kind == Precondition::Releasable)
      caller.require({.kind = Precondition::Escaped, .detail = Precondition::Owner},
                     translate(precondition.subject));
  }
}

SummaryInstantiation::Outcome SummaryInstantiation::apply(const Summary &summary) {
  // Create the caller's atoms in the callee's order, which keeps the translated BDDs small.
  for (const State::FailureVariable &variable : summary.failureVariables)
    createFailureVariable(variable.atom, translate(variable.callCondition));
  for (const AtomId selector : summary.selectors)
    translateAtom(selector);

  for (const TermId parameter : summary.possibleAssertions)
    caller.recordPossibleAssertion(translate(parameter));
  for (const Precondition &precondition : summary.preconditions)
    require(precondition, false);
  for (const State::LatentReport &each : summary.latentReports)
    if (const Bdd possible = paths & translate(each.possible); !possible.isNever())
      caller.addLatentReport({each.bugReport, paths & translate(each.proven), possible});
  caller.abortCondition |= paths & translate(summary.abortCondition);

  for (const Summary::Overwrite &overwrite : summary.overwrites)
    caller.forEach(translateLocation(overwrite.location), translate(overwrite.when),
                   [&](Bdd when, TermId address) {
                     caller.store.overwrite(caller.terms.getPointeeLocation(address),
                                            {overwrite.kind, paths & when});
                   });
  for (const Summary::Write &write : summary.writes) {
    GuardedValueSet changed;
    Bdd untouched;
    for (const GuardedValue &guardedValue : write.value) {
      const Term &term = callee[guardedValue.term];
      // An unchanged value is not written again, unless an overwrite may have clobbered it.
      if (term.kind == Term::Initial && term.location == write.location &&
          (summary.overwrites.empty() || callee.locations[write.location].kind == Location::Trait))
        untouched = guardedValue.when;
      else
        changed.push_back(guardedValue);
    }
    const bool isComputed = llvm::any_of(changed, [&](const GuardedValue &guardedValue) {
      const Term &term = callee[guardedValue.term];
      return term.isInput && term.kind != Term::Address && term.type != ir::Type::Pointer;
    });
    caller.forEach(
        translateLocation(write.location), !translate(untouched), [&](Bdd when, TermId address) {
          caller.write(caller.terms.getPointeeLocation(address), paths & when, translate(changed),
                       translateTrace(write.trace));
          if (isComputed)
            caller.loopVariables.emplace_back(caller.terms.getPointeeLocation(address), 0);
        });
  }

  return {paths & translate(summary.returns), paths & translate(summary.throws),
          translate(summary.result)};
}

} // namespace jvmlayout
