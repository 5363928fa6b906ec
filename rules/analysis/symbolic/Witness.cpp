#include "analysis/symbolic/Witness.h"

#include "analysis/Limits.h"

#include "llvm/ADT/SetVector.h"

namespace jvmlayout {
namespace {

using ir::Operator;

bool isInterpreted(const Term &term) {
  return term.kind == Term::Operation &&
         (isArithmetic(term.getOperator()) || term.getOperator() <= Operator::LessOrEqual ||
          term.getOperator() == Operator::Convert);
}

/// What the term of one atom is computed from.
struct Dependencies {
  /// Pairs of a source and a value that is an unknown function of that source.
  llvm::SmallSetVector<std::pair<TermId, TermId>, 2> derivedValues;
  /// The integers that it constrains exactly.
  llvm::SmallSetVector<TermId, 2> symbols;
  /// Pairs of a root location and a location within it whose initial value is read.
  llvm::SmallSetVector<std::pair<LocationId, LocationId>, 2> objectReads;

  /// `derived` is the outermost uninterpreted operation around `id`, or 0.
  void collect(const Terms &terms, TermId id, TermId derived = 0) {
    const Term &term = terms[id];
    if (term.kind <= Term::Address || !visited.insert({id, derived}).second)
      return;
    if (term.isOperation(Operator::Equal) && collectCallTarget(terms, term))
      return;
    if (term.kind == Term::Operation) {
      if (!isInterpreted(term) && isTest(term.getOperator()))
        return;
      derived = derived == 0 && !isInterpreted(term) ? id : derived;
      collect(terms, term.left, derived);
      collect(terms, term.right, derived);
      return;
    }
    if (term.kind == Term::Fresh && term.left != 0)
      derivedValues.insert({term.left, id});
    if (term.kind == Term::Initial)
      objectReads.insert({terms.locations[term.location].root, term.location});
    if (derived != 0)
      derivedValues.insert({id, derived});
    else if (term.type != ir::Type::Pointer)
      symbols.insert(id);
  }

private:
  /// The function pointers of one object are usually set together.
  bool collectCallTarget(const Terms &terms, const Term &test) {
    const bool isLeftFunction = terms[test.left].kind == Term::Function;
    const TermId pointer = isLeftFunction ? test.right : test.left;
    if ((!isLeftFunction && terms[test.right].kind != Term::Function) ||
        terms[pointer].kind != Term::Initial)
      return false;
    const ir::Location root = terms.locations.getRoot(terms[pointer].location);
    derivedValues.insert({root.kind == ir::Location::Pointee ? root.key : 0, pointer});
    return true;
  }

  llvm::SmallDenseSet<std::pair<TermId, TermId>, 8> visited;
};

/// Translates terms and atoms into a formula.
class FormulaBuilder {
public:
  explicit FormulaBuilder(const Terms &terms) : terms(terms) {}

  Formula::NodeId addCondition(Bdd condition) {
    return condition.fold(one, zero, [&](AtomId id, Formula::NodeId high, Formula::NodeId low) {
      if (!atomNodes.contains(id))
        atomNodes[id] = addAtom(terms.atoms[id]);
      return formula.addIfThenElse(atomNodes[id], high, low);
    });
  }

  Formula formula;

private:
  Formula::NodeId addAtom(const Atom &atom) {
    if (atom.kind != Atom::InRange)
      return formula.addVariable({0, 1});
    const Formula::NodeId value = addTerm(atom.term);
    Formula::NodeId result = atom.bounds.size() % 2 == 0 ? one : zero;
    for (size_t index = atom.bounds.size(); index-- > 0;)
      result = formula.addIfThenElse(formula.addComparison(Operator::LessOrEqual, value,
                                                           formula.addConstant(atom.bounds[index])),
                                     index % 2 == 0 ? one : zero, result);
    return result;
  }

  Formula::NodeId addTerm(TermId id) {
    if (const auto known = termNodes.find(id); known != termNodes.end())
      return known->second;
    const Term &term = terms[id];
    if (!isInterpreted(term))
      return termNodes[id] = formula.addVariable(term.getRange());
    const Formula::NodeId left = addTerm(term.left);
    const Formula::NodeId right = addTerm(term.right);
    return termNodes[id] =
               formula.addOperation(term.getOperator(), left, right, term.type, term.getRange());
  }

  const Terms &terms;
  const Formula::NodeId zero = formula.addConstant(0);
  const Formula::NodeId one = formula.addConstant(1);
  llvm::DenseMap<AtomId, Formula::NodeId> atomNodes;
  llvm::DenseMap<TermId, Formula::NodeId> termNodes;
};

/// Whether `term` compares two symbols that `useCounts` shows no other tested term to contain. The
/// decision diagram already encodes all that is known of such a comparison.
bool isIsolatedComparison(const Terms &terms, const Term &term,
                          const llvm::DenseMap<TermId, unsigned> &useCounts) {
  return isTest(term.getOperator()) &&
         llvm::any_of(std::array{term.left, term.right}, [&](TermId operand) {
           const Term &symbol = terms[operand];
           const Term &other = terms[operand == term.left ? term.right : term.left];
           return !isInterpreted(symbol) && !isInterpreted(other) &&
                  (symbol.type == ir::Type::Pointer || symbol.kind <= Term::Address ||
                   (useCounts.lookup(operand) == 1 &&
                    symbol.getRange().contains(other.getRange())));
         });
}

} // namespace

llvm::SmallDenseSet<AtomId> findCorrelatedAtoms(const Terms &terms, Bdd condition,
                                                AtomId firstAtomOfCause) {
  std::vector<std::pair<AtomId, Dependencies>> derivedAtoms;
  llvm::DenseMap<TermId, llvm::SmallSetVector<TermId, 2>> valuesBySource;
  llvm::DenseSet<TermId> constrained;
  llvm::SmallDenseMap<LocationId, llvm::SmallSetVector<LocationId, 2>> readsByRoot;
  for (const AtomId id : condition.atoms()) {
    Dependencies dependencies;
    dependencies.collect(terms, terms.atoms[id].term);
    constrained.insert(dependencies.symbols.begin(), dependencies.symbols.end());
    for (const auto &[source, value] : dependencies.derivedValues)
      valuesBySource[source].insert(value);
    for (const auto &[root, location] : dependencies.objectReads)
      readsByRoot[root].insert(location);
    if (!dependencies.derivedValues.empty() || !dependencies.objectReads.empty())
      derivedAtoms.emplace_back(id, std::move(dependencies));
  }
  llvm::SmallDenseSet<AtomId> correlated;
  for (const auto &[id, dependencies] : derivedAtoms)
    for (const TermId source : llvm::make_first_range(dependencies.derivedValues))
      if (constrained.contains(source) ||
          (id >= firstAtomOfCause && valuesBySource[source].size() > 1))
        correlated.insert(id);
  // A pure function of an object, such as `strlen`, is related to every other read of that object.
  auto isPureResult = [&](LocationId location) { return terms.pureResults.contains(location); };
  for (const auto &[id, dependencies] : derivedAtoms)
    for (const LocationId root : llvm::make_first_range(dependencies.objectReads))
      if (id >= firstAtomOfCause && readsByRoot[root].size() > 1 &&
          llvm::any_of(readsByRoot[root], isPureResult))
        correlated.insert(id);
  return correlated;
}

Satisfiability checkFeasibility(const Terms &terms, Bdd condition) {
  if (condition.isNever())
    return Satisfiability::Unsatisfiable;
  llvm::SmallSetVector<TermId, 16> testedTerms;
  for (const AtomId id : condition.atoms())
    testedTerms.insert(terms.atoms[id].term);
  llvm::DenseMap<TermId, unsigned> useCounts;
  for (const TermId id : testedTerms) {
    Dependencies dependencies;
    dependencies.collect(terms, id);
    for (const TermId symbol : dependencies.symbols)
      ++useCounts[symbol];
  }
  if (llvm::all_of(testedTerms, [&](TermId id) {
        return !isInterpreted(terms[id]) || isIsolatedComparison(terms, terms[id], useCounts);
      }))
    return Satisfiability::Satisfiable;
  FormulaBuilder builder(terms);
  const Formula::NodeId root = builder.addCondition(condition);
  return checkSatisfiability(builder.formula, root, limits::SolverResources);
}

} // namespace jvmlayout
