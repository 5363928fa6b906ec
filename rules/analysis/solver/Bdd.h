#pragma once

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/SmallVector.h"

#include <optional>
#include <stdexcept>
#include <vector>

namespace jvmlayout {

/// Identifies an atom, which is a Boolean variable. IDs increase in order of creation.
using AtomId = uint32_t;

/// An `AtomId` plus 1. `BddManager::ranks` maps it to a position in the variable order.
using VariableLevel = uint32_t;

class BddManager;

/// A set of paths, as a Boolean function of atoms.
class Bdd {
public:
  Bdd(bool isTrue = false) : edge(!isTrue) {}

  bool isAlways() const { return edge == 0; }
  bool isNever() const { return edge == 1; }
  bool overlaps(Bdd other) const;
  bool implies(Bdd other) const { return !overlaps(!other); }

  Bdd operator!() const { return {owner, edge ^ 1}; }
  Bdd operator&(Bdd other) const;
  Bdd operator|(Bdd other) const { return !(!*this & !other); }
  Bdd &operator&=(Bdd other) { return *this = *this & other; }
  Bdd &operator|=(Bdd other) { return *this = *this | other; }
  bool operator==(Bdd other) const { return edge == other.edge; }
  /// `yes` where this holds, and `no` elsewhere.
  Bdd ite(Bdd yes, Bdd no) const;

  /// Existential quantification over the atoms that `isQuantified` selects.
  Bdd exists(llvm::function_ref<bool(AtomId)> isQuantified) const;
  /// A cache that calls of `exists` with the same `isQuantified` can share.
  using Memo = llvm::SmallDenseMap<uint32_t, uint32_t, 16>;
  Bdd exists(llvm::function_ref<bool(AtomId)> isQuantified, Memo &memo) const;
  /// Universal quantification over the atoms that `isQuantified` selects.
  Bdd forAll(llvm::function_ref<bool(AtomId)> isQuantified) const {
    return !(!*this).exists(isQuantified);
  }
  /// Substitutes a constant for each atom for which `getValue` returns one.
  Bdd cofactor(llvm::function_ref<std::optional<bool>(AtomId)> getValue) const;
  /// Returns a simplified condition that equals this one wherever `care` holds.
  Bdd restrict(Bdd care) const;
  /// Returns the atoms that the condition depends on, sorted by ID.
  llvm::SmallVector<AtomId> atoms() const;
  /// Returns the lowest level among the atoms near the root, or 0 for a constant.
  VariableLevel getLowestTopLevel() const;

  /// Reduces the diagram bottom-up. `combine` receives an atom and the results of its true and
  /// false branches.
  uint32_t fold(uint32_t ifTrue, uint32_t ifFalse,
                llvm::function_ref<uint32_t(AtomId, uint32_t, uint32_t)> combine) const;

  /// Caches the result of `translate` for each node.
  using Translated = llvm::SmallDenseMap<uint32_t, Bdd, 8>;
  /// Substitutes `translateAtom(atom)` for each atom. Those conditions may belong to another
  /// manager.
  Bdd translate(llvm::function_ref<Bdd(AtomId)> translateAtom, Translated &done) const;

private:
  friend class BddManager;
  Bdd(BddManager *owner, uint32_t edge) : owner(owner), edge(edge) {}

  BddManager *owner = nullptr;
  /// Twice the node's index, plus 1 if the edge is complemented.
  uint32_t edge = 1;
};

/// Thrown when the analysis of one function exceeds a limit.
class BudgetExceeded : public std::runtime_error {
public:
  BudgetExceeded() : std::runtime_error("it has too many paths to follow") {}
};

/// Reduced, ordered binary decision diagrams. A newer atom is tested first, so that adding a branch
/// to a path costs the same however long the path is.
class BddManager {
public:
  BddManager() = default;
  BddManager(const BddManager &) = delete;
  BddManager &operator=(const BddManager &) = delete;

  /// Creates an atom directly below `insertionLevel` in the variable order.
  Bdd addAtom();
  Bdd atom(AtomId id) { return {this, make(id + 1, 1, 0)}; }
  /// Returns the higher of two insertion levels.
  VariableLevel getHigherLevel(VariableLevel first, VariableLevel second) const {
    return first == 0 || second == 0 ? 0 : getTopLevel(first, second);
  }
  void setStepBudget(size_t steps) { stepsLeft = steps; }
  void addStepBudget(size_t steps) { stepsLeft += steps; }
  /// Frees the unique table and the caches. A later operation rebuilds them.
  void freeze();

  /// Where `addAtom` inserts into the variable order. 0 means above all atoms.
  VariableLevel insertionLevel = 0;

private:
  friend class Bdd;
  using Edge = uint32_t;
  using Memo = Bdd::Memo;

  struct Node {
    /// 0 for the constant.
    VariableLevel level = 0;
    Edge low = 0, high = 0;
    /// The index of the next older node in the same hash chain.
    uint32_t next = 0;
  };
  /// An operation cache entry. `third` is an edge for `ite`, and otherwise an operation code.
  struct Cached {
    Edge first = 0, second = 0, third = 0, result = 0;
  };

  VariableLevel getLevel(Edge edge) const { return nodes[edge >> 1].level; }
  VariableLevel getTopLevel(VariableLevel first, VariableLevel second) const {
    return ranks[first] > ranks[second] ? first : second;
  }
  /// Returns the low and high cofactors of `edge` at `level`, which must not be below its root.
  std::pair<Edge, Edge> split(Edge edge, VariableLevel level) const;
  Edge make(VariableLevel level, Edge low, Edge high);
  void grow();
  uint32_t &getChain(const Node &node);
  Cached &cacheAt(size_t hash) { return cache[hash & (cache.size() - 1)]; }
  template <typename Compute>
  Edge cached(Edge first, Edge second, Edge third, Compute compute);
  /// Visits each node under `edge` once. Stops and returns false if `visit` returns false.
  template <typename Visit>
  bool walk(Edge edge, Visit visit);
  void consumeStep();
  Edge conjoin(Edge left, Edge right);
  Edge disjoin(Edge left, Edge right) { return conjoin(left ^ 1, right ^ 1) ^ 1; }
  Edge ite(Edge test, Edge yes, Edge no);
  bool overlap(Edge left, Edge right);
  Edge rebuild(Edge edge, llvm::function_ref<bool(AtomId)> isQuantified,
               llvm::function_ref<std::optional<bool>(AtomId)> getValue, Memo &memo);
  Edge restrict(Edge edge, Edge care);

  /// Each level's position in the variable order. A higher rank is nearer the root.
  std::vector<uint32_t> ranks{0};
  std::vector<Node> nodes{Node()};
  /// The unique table: the newest node of each hash chain. A generic map would dominate run time.
  std::vector<uint32_t> chains;
  std::vector<Cached> cache;
  /// For each node, the number of the last `walk` that visited it.
  std::vector<uint32_t> lastWalks;
  uint32_t walks = 0;
  size_t stepsLeft = 0;
};

} // namespace jvmlayout
