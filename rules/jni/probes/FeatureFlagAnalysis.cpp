#include "jni/probes/FeatureFlagAnalysis.h"
#include "llvm/ADT/Hashing.h"

namespace jvmlayout {

using ir::Location;

FeatureFlagAnalysis::FeatureFlagAnalysis(Context &context)
    : runs(context.shared<ProbeRuns>()), optionalLookups(context.shared<OptionalLookupAnalysis>()) {
  std::vector<const Procedure *> pending;
  for (const Site *lookup :
       runs.jni.select([](const JniFunction &function) { return function.isLookup(); }))
    if (optionalLookups.of(*lookup) != OptionalLookupAnalysis::Required)
      pending.push_back(&lookup->frames.front().procedure());
  llvm::append_range(pending, runs.jni.interpreter.versionTesters());
  while (!pending.empty()) {
    const Procedure &procedure = *pending.back();
    pending.pop_back();
    if (!writers.insert(&procedure).second)
      continue;
    try {
      addWriter(procedure);
    } catch (const BudgetExceeded &) {
      continue;
    }
    // A caller may store the result that it receives.
    if (const ProbeRuns::Run *run = runs.getRun(procedure);
        run && !run->summary->failureVariables.empty())
      for (const Point &call : procedure.callers)
        pending.push_back(call.procedure);
  }
}

std::optional<FeatureFlagAnalysis::Name> FeatureFlagAnalysis::getName(const Terms &terms,
                                                                      LocationId location) {
  Name name;
  for (;; location = terms.locations[location].parent) {
    const Location step = terms.locations[location];
    if (step.kind == Location::Pointee && name.tail != 0)
      return Name{name.tail, 0};
    if (step.kind != Location::Global && step.kind != Location::Member &&
        step.kind != Location::Element)
      return std::nullopt;
    name.whole = llvm::hash_combine(name.whole, step.kind, step.key);
    if (name.tail == 0 && step.kind != Location::Element && step.key != 0)
      name.tail = name.whole;
    if (step.kind == Location::Global)
      return name;
  }
}

void FeatureFlagAnalysis::addWriter(const Procedure &procedure) {
  ProbeRuns::Run *run = runs.getRun(procedure);
  if (!run || run->state.returns.isNever())
    return;
  State &state = run->state;
  state.paths = state.returns;
  Bdd isNormal;
  for (const GuardedValue &note : state.getTrait(StateTrait::Exception))
    if (state.terms[note.term].kind != Term::TypeState)
      isNormal |= note.when;
  llvm::DenseMap<AtomId, Bdd> callCondition;
  for (const State::FailureVariable &variable : state.failureVariables)
    if (llvm::any_of(runs.jni.index.sitesAt(variable.trace).sites, [&](const Site *site) {
          return optionalLookups.of(*site) != OptionalLookupAnalysis::Required;
        }))
      callCondition[variable.atom] = variable.callCondition;
  if (callCondition.empty() && llvm::none_of(state.terms.atoms, [&](const Atom &atom) {
        return state.terms.testsApiLevel(atom);
      }))
    return;

  for (const LocationId location : state.store.written()) {
    const std::optional<Name> name = getName(state.terms, location);
    if (!name)
      continue;
    Flag flag{&procedure, name->whole, location,
              state.store.read(location, ir::Type::Pointer, state.returns)};
    for (const GuardedValue &guardedValue : flag.value)
      for (const AtomId atom : guardedValue.when.restrict(state.returns).atoms())
        flag.settled |=
            state.terms.testsApiLevel(state.terms.atoms[atom]) ? true : callCondition.lookup(atom);
    flag.settled &= state.returns & isNormal;
    if (!flag.settled.isNever())
      flags[name->tail].push_back(std::move(flag));
  }
  state.terms.bdds.freeze();
}

std::optional<FeatureFlagAnalysis::Range> FeatureFlagAnalysis::getValue(const Flag &flag,
                                                                        Valuation answers) {
  const State &state = runs.getRun(*flag.writer)->state;
  std::optional<Range> now;
  std::optional<Range> ever;
  auto widen = [](std::optional<Range> &range, const Term &term) {
    range = {std::min(range ? range->min : term.min, term.min),
             std::max(range ? range->max : term.max, term.max)};
  };
  for (const GuardedValue &guardedValue : flag.value) {
    const Term &term = state.terms[guardedValue.term];
    if (term.kind == Term::Initial && term.location == flag.location)
      continue;
    widen(ever, term);
    if (!(flag.settled & guardedValue.when)
             .cofactor([&](AtomId atom) { return answers(state, atom); })
             .isNever())
      widen(now, term);
  }
  if (now || !ever)
    return now;
  // A flag written only for the other result must start with the opposite value to be useful.
  if (*ever == Range())
    return Range{1, INT64_MAX};
  return ever->min > 0 || ever->max < 0 ? std::optional(Range()) : std::nullopt;
}

std::optional<FeatureFlagAnalysis::Range> FeatureFlagAnalysis::getValue(const Name &name,
                                                                        Valuation answers) {
  const auto known = flags.find(name.tail);
  if (known == flags.end())
    return std::nullopt;
  std::optional<Range> range;
  for (const Flag &flag : known->second) {
    if (flag.whole != name.whole && flag.whole != 0 && name.whole != 0)
      continue;
    const std::optional<Range> one = getValue(flag, answers);
    if (!one)
      return std::nullopt;
    range = {std::min(range.value_or(*one).min, one->min),
             std::max(range.value_or(*one).max, one->max)};
  }
  return range;
}

std::optional<FeatureFlagAnalysis::Range> FeatureFlagAnalysis::getValue(const State &reader,
                                                                        LocationId location,
                                                                        Valuation answers,
                                                                        Memo &memo) {
  const std::optional<Name> name = getName(reader.terms, location);
  if (!name)
    return std::nullopt;
  const auto [entry, isNew] = memo.try_emplace({name->tail, name->whole});
  if (isNew)
    entry->second = getValue(*name, answers);
  const std::optional<Range> range = entry->second;
  // A function that initializes `location` lazily may be the first to run.
  return range != Range() && reader.store.isWritten(location) ? std::nullopt : range;
}

} // namespace jvmlayout
