#pragma once

#include "analysis/symbolic/Terms.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"

namespace jvmlayout {

/// The memory of all paths of a function. Each write is recorded with its path condition, so a
/// branch copies nothing and a join loses no precision.
class Store {
public:
  using Time = uint32_t;

  /// A write to a whole object.
  struct Overwrite {
    enum Kind : uint8_t {
      Zeros,
      /// By external code, to an object whose type holds no JNI data.
      Plain,
      /// By other external code, or by writes that were dropped at a limit.
      Unknown,
      Imprecise,
      Copy,
    };

    Kind kind = Unknown;
    Bdd when;
    LocationId source = 0;
    Time time = 0;
    /// The term that identifies the external call that writes, or 0.
    TermId call = 0;
  };

  explicit Store(Terms &terms) : terms(terms) {}

  Time now() const { return clock; }
  void write(LocationId location, Bdd when, const GuardedValueSet &value, TraceId trace);
  void overwrite(LocationId location, Overwrite how);
  /// Returns the value of `location` on the paths `care`, now or just before the time `before`.
  GuardedValueSet read(LocationId location, ir::Type type, Bdd care,
                       std::optional<Time> before = {});
  /// Like `read`, but a location with a symbolic index may alias each element that was written.
  GuardedValueSet readAliased(LocationId location, ir::Type type, Bdd care,
                              std::optional<Time> before);

  /// Called at a join. A read cached on one side of a branch does not speed up the other, so this
  /// reads the cells in `slowToRead` again on the joined paths `care`.
  void refreshSlowCells(Bdd care);

  /// Like `read`, but ignores `Plain` and `Imprecise` overwrites.
  GuardedValueSet readIgnoringOverwrites(LocationId location, Bdd care);

  /// Whether `location` is written and may hold a term that satisfies `predicate`.
  /// Path-insensitive.
  bool mayHold(LocationId location, llvm::function_ref<bool(TermId)> predicate);
  /// Returns the cells that may hold `term` or an address derived from it. Path-insensitive.
  llvm::SmallVector<LocationId> getPossibleHolders(TermId term) const;

  bool isWritten(LocationId location) const { return cells.contains(location); }
  /// In the order of their first writes.
  std::vector<LocationId> written() const {
    return {llvm::make_first_range(cells).begin(), llvm::make_first_range(cells).end()};
  }
  /// The locations that only external code has written, and whose values have since been tested.
  std::vector<LocationId> findTestedOutputs() const;
  TraceId getLastWriter(LocationId location) const {
    return isWritten(location) ? cells.find(location)->second.trace : 0;
  }
  const llvm::MapVector<LocationId, std::vector<Overwrite>> &overwritten() const { return objects; }

private:
  struct Write {
    Time time;
    Bdd when;
    GuardedValueSet value;
  };
  struct Cell {
    llvm::SmallVector<Write, 1> writes;
    TraceId trace = 0;
  };

  void invalidateAliases(LocationId location, Bdd when);
  bool isCopiedOver(LocationId location) const;
  GuardedValueSet readOverwritten(const Overwrite &how, LocationId object, LocationId location,
                                  ir::Type type, Bdd care);

  Terms &terms;
  llvm::MapVector<LocationId, Cell> cells;
  llvm::MapVector<LocationId, std::vector<Overwrite>> objects;
  llvm::MapVector<std::pair<Time, LocationId>, TermId> unknowns;
  /// For each array, the element with a symbolic index that the latest write to it has selected.
  llvm::SmallDenseMap<LocationId, LocationId> lastIndexed;
  /// The cells to which each term, or an address derived from it, has been written.
  llvm::SmallDenseMap<TermId, llvm::SmallSetVector<LocationId, 2>> holders;
  llvm::SmallSetVector<LocationId, 2> copies;
  llvm::SmallMapVector<LocationId, ir::Type, 2> slowToRead;
  Time clock = 1;
  bool skipsHarmlessOverwrites = false;
};

} // namespace jvmlayout
