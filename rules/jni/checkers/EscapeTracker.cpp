// Tracks which resources have escaped to external code.

#include "jni/checkers/Checkers.h"

#include "llvm/ADT/DenseSet.h"

namespace jvmlayout {
namespace {

class EscapeTracker : public Checker {
public:
  using Checker::Checker;

  void checkPrecondition(const Precondition &precondition) override {
    if (precondition.kind != Precondition::Escaped ||
        !inProgress.insert(precondition.subject).second)
      return;
    const TermId base = terms.getBase(precondition.subject);
    if (!terms[base].isInput &&
        (state.hasTrait(StateTrait::Pinned, base) || state.hasTrait(StateTrait::Reference, base))) {
      const auto escapeKind = static_cast<Precondition::EscapeKind>(precondition.detail);
      state.setTrait(StateTrait::Escaped, base,
                     precondition.when & !getEscapePaths(state, base, escapeKind),
                     terms.makeTypeState(escapeKind, precondition.trace));
    } else {
      // The pointee's contents escape with the pointer.
      for (const LocationId part :
           terms.locations.getSubtree(terms.getPointeeLocation(precondition.subject))) {
        state.requireOfContents(precondition, part);
        if (inProgress.size() > 1 && precondition.detail <= Precondition::UnknownJniCallee)
          forgetConstant(part, precondition.when);
      }
      state.defer(precondition);
    }
    inProgress.erase(precondition.subject);
  }

private:
  /// Invalidates a constant local that the callee can write, such as through a lambda capture.
  void forgetConstant(LocationId location, Bdd where) {
    auto isConstant = [&](TermId id) {
      return terms[id].kind == Term::Constant || terms[id].kind == Term::String;
    };
    if (terms.locations.getRoot(location).kind != ir::Location::Local ||
        (terms.locations[location].isStep() &&
         terms.locations[location].key == ir::ClassOfObject) ||
        !state.store.mayHold(location, isConstant))
      return;
    Bdd constant;
    for (const GuardedValue &guardedValue :
         state.store.read(location, ir::Type::Int64, state.paths))
      constant |= isConstant(guardedValue.term) ? guardedValue.when : false;
    state.store.write(location, state.paths & where & constant,
                      terms.fresh(ir::Type::Int64, Term::Imprecise), 0);
  }

  llvm::SmallDenseSet<TermId> inProgress;
};

} // namespace

Bdd getEscapePaths(State &state, TermId term, Precondition::EscapeKind min) {
  Bdd escaped;
  if (!state.hasTrait(StateTrait::Escaped, term))
    return escaped;
  for (const GuardedValue &guardedValue : state.getTrait(StateTrait::Escaped, term))
    if (const Term &typeState = state.terms[guardedValue.term];
        typeState.kind == Term::TypeState && typeState.number >= min)
      escaped |= guardedValue.when;
  return escaped;
}

void untrackAliases(State &state, StateTrait trait, const Precondition &release) {
  if (!state.terms[release.subject].is(Term::Imprecise))
    return;
  for (const TermId alias : state.getSubjects(trait))
    if (!state.terms[alias].isInput)
      state.setTrait(StateTrait::Escaped, alias,
                     release.when & !getEscapePaths(state, alias, Precondition::Container),
                     state.terms.makeTypeState(Precondition::Untracked, release.trace));
}

std::unique_ptr<Checker> createEscapeTracker(State &state) {
  return std::make_unique<EscapeTracker>(state);
}

} // namespace jvmlayout
