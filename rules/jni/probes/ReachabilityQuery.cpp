#include "jni/probes/ReachabilityQuery.h"

namespace jvmlayout {
namespace {

/// Whether `probe` belongs to the same wrapper call, or the same table row, as `site`.
bool sharesCallContext(const Site &probe, const Site &site) {
  return llvm::all_of(probe.frames, [&](const Frame &own) {
    return llvm::none_of(site.frames, [&](const Frame &other) {
      return &own.procedure() == &other.procedure() && own.point() != other.point() &&
             (own.callContext != other.callContext ||
              (own.row && other.row && own.row != other.row));
    });
  });
}

bool dependsOnAtom(Bdd paths, AtomId atom) {
  return llvm::any_of(std::array{false, true}, [&](bool value) {
    return paths
        .cofactor([&](AtomId id) { return id == atom ? std::optional(value) : std::nullopt; })
        .isNever();
  });
}

} // namespace

ReachabilityQuery::ReachabilityQuery(Context &context)
    : context(context), runs(context.shared<ProbeRuns>()),
      optionalLookups(context.shared<OptionalLookupAnalysis>()) {}

std::optional<bool> ReachabilityQuery::evaluateAtom(const State &state, AtomId id,
                                                    const Query &query) {
  const Atom atom = state.terms.atoms[id];
  if (state.terms.testsApiLevel(atom) && query.apiLevel != 0)
    return atom.evaluateOnRange(query.apiLevel, query.apiLevel);
  if (atom.kind == Atom::InRange) {
    const Term &term = state.terms[atom.term];
    const bool isTrait = term.kind == Term::Initial &&
                         state.terms.locations[term.location].kind == ir::Location::Trait;
    return isTrait ? atom.evaluateOnRange(0, 0) : std::nullopt;
  }
  if (atom.kind != Atom::FailureVariable)
    return std::nullopt;
  const ArrayRef<const Site *> all = runs.jni.index.sitesAt(atom.trace).sites;
  const bool hasOwn = all.size() > 1 && llvm::any_of(all, [&](const Site *each) {
                        return sharesCallContext(*each, query.site);
                      });
  std::optional<Answer> agreed;
  for (const Site *probe : all) {
    if (hasOwn && !sharesCallContext(*probe, query.site))
      continue;
    const Answer answer = query.answers(*probe);
    if (answer == Answer::Free || agreed.value_or(answer) != answer ||
        optionalLookups.of(*probe) == OptionalLookupAnalysis::Required)
      return std::nullopt;
    agreed = answer;
  }
  return agreed ? std::optional(agreed == Answer::Fails) : std::nullopt;
}

/// `paths` is also infeasible if every call of `procedure` is.
bool ReachabilityQuery::isInfeasible(const Procedure &procedure, Bdd paths, Query &query,
                                     unsigned depth) {
  if (const auto before = query.known.find(&procedure);
      before != query.known.end() && before->second.first == paths)
    return before->second.second;
  query.known[&procedure] = {paths, true};
  const State &state = runs.getRun(procedure)->state;
  auto byProbes = [&](const State &owner, AtomId id) { return evaluateAtom(owner, id, query); };
  llvm::DenseMap<AtomId, std::optional<bool>> values;
  Bdd left = paths.cofactor([&](AtomId id) {
    const auto known = values.find(id);
    return known != values.end() ? known->second : values[id] = byProbes(state, id);
  });
  left = left.cofactor([&](AtomId id) -> std::optional<bool> {
    const Atom atom = state.terms.atoms[id];
    const Term term = state.terms[atom.term];
    if (atom.kind != Atom::InRange || term.kind != Term::Initial)
      return std::nullopt;
    const std::optional<FeatureFlagAnalysis::Range> range =
        context.shared<FeatureFlagAnalysis>().getValue(state, term.location, byProbes, query.flags);
    return range ? atom.evaluateOnRange(range->min, range->max) : std::nullopt;
  });
  const bool isOut =
      left.isNever() ||
      (!runs.jni.interpreter.isEntry(procedure) && !procedure.callers.empty() &&
       depth < limits::Wrappers &&
       llvm::all_of(
           procedure.callers,
           [&](const Point &call) {
             SummaryInstantiation *instantiation = runs.findInstantiation(call, procedure);
             const Bdd outer =
                 instantiation ? instantiation->where() & instantiation->translate(left) : false;
             return instantiation &&
                    isInfeasible(*call.procedure, outer.isNever() ? instantiation->where() : outer,
                                 query, depth + 1);
           }));
  query.known[&procedure] = {paths, isOut};
  return isOut;
}

bool ReachabilityQuery::isInfeasible(const Site &site, Answers answers, unsigned apiLevel) {
  if (!runs.clearsExceptions && (apiLevel == 0 || !runs.jni.interpreter.hasVersionTests()))
    return false;
  const Bdd paths = runs.pathsTo(site);
  Query query{site, answers, apiLevel};
  try {
    return !paths.isNever() && isInfeasible(site.frames.front().procedure(), paths, query, 0);
  } catch (const BudgetExceeded &) {
    return false;
  }
}

bool ReachabilityQuery::isGuardedByVersionTest(const Site &site, const Vm &vm) {
  if (!runs.jni.interpreter.hasVersionTests())
    return false;
  auto isGuarded = [&](const Procedure &procedure, Bdd paths) {
    const ProbeRuns::Run *run = runs.getRun(procedure);
    // If the function has too many paths to analyze, any version test in it may be the guard.
    if (!run)
      return llvm::any_of(procedure.function.blocks, [&](const ir::Block &block) {
        return block.exit == ir::Block::Branch &&
               runs.jni.interpreter.getTestedApiLevels({&procedure, block.condition});
      });
    return llvm::any_of(paths.atoms(), [&](AtomId atom) {
      const Atom &test = run->state.terms.atoms[atom];
      return (test.kind == Atom::Version ||
              (!vm.isArt() && run->state.terms.testsApiLevel(test))) &&
             dependsOnAtom(paths, atom);
    });
  };
  llvm::DenseSet<const Procedure *> seen;
  auto areCallersGuarded = [&](auto &self, const Procedure &procedure) -> bool {
    if (!seen.insert(&procedure).second)
      return true;
    return !runs.jni.interpreter.isEntry(procedure) && !procedure.callers.empty() &&
           llvm::all_of(procedure.callers, [&](const Point &call) {
             const ProbeRuns::Run *run = runs.getRun(*call.procedure);
             return isGuarded(*call.procedure, run ? run->executor->reaches(call->block) : false) ||
                    self(self, *call.procedure);
           });
  };
  const Procedure &outermost = site.frames.front().procedure();
  try {
    return isGuarded(outermost, runs.pathsTo(site)) ||
           llvm::any_of(site.frames,
                        [&](const Frame &frame) { return isGuarded(frame.procedure(), false); }) ||
           areCallersGuarded(areCallersGuarded, outermost);
  } catch (const BudgetExceeded &) {
    return true;
  }
}

bool ReachabilityQuery::isGuardedByRowTest(const Site &site) {
  return llvm::any_of(site.frames, [&](const Frame &frame) {
    const ProbeRuns::Run *run = frame.row ? runs.getRun(frame.procedure()) : nullptr;
    const Bdd paths = run ? run->executor->firstReaches(frame.point()->block) : false;
    return !paths.isNever() && llvm::any_of(run->state.branches, [&](const State::Branch &branch) {
      const Bdd both = paths & branch.reached;
      return selectsRows(runs.jni.interpreter, frame, branch.block) && !both.isNever() &&
             (both.implies(branch.taken) || both.implies(!branch.taken));
    });
  });
}

} // namespace jvmlayout
