#pragma once

#include "analysis/pointsto/Value.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/SetVector.h"

#include <map>

namespace jvmlayout {

using ir::LocationId;

/// Flow-insensitive memory: all values stored to each global, member and escaped local.
class Memory {
public:
  /// The locations that one run has read. The run need not be repeated while they are unchanged.
  struct ReadSet {
    llvm::SmallDenseMap<LocationId, size_t, 2> digests{0};
    /// The run read state that `digests` does not cover, such as a container's length.
    bool isPartial = false;
    /// The run read an empty location before `isFinalPhase` was set.
    bool hasEmptyRead = false;
  };

  Memory() : unknownObject(locations.make(ir::Location::Pointee, 0, 0)) {}

  /// With `isPrivate`, the local belongs to a symbolic context, and no unknown pointer aliases it.
  LocationId local(unsigned callContext, bool isPrivate, uint64_t key);
  Value member(const Value &object, ir::Key key);
  /// The address of the first element of the array or container at `address`.
  Value array(const Value &address, int64_t length);
  /// Returns nullopt if `index` is out of bounds. An absent `index` is an unknown one.
  std::optional<Value> element(const Value &start, std::optional<int64_t> index);
  /// The number of elements from `start` to the end of its array, or 0 if unknown.
  int64_t countRowsFrom(const Value &start) const;
  /// Finds or inserts the element of `container` for `key`. `follows` means that it comes after the
  /// elements that `callContext` has already added.
  Value slot(const Value &container, const std::string &key, unsigned callContext, bool follows);

  /// Marks `container` as possibly longer than its known rows, as an unbounded loop appends to it.
  void markOpenEnded(LocationId container) { changed |= openEnded.insert(container).second; }
  bool isOpenEnded(const Value &start) const;

  /// Whether `location` is in a copy of a caller-dependent object.
  bool isCopyOfCallers(LocationId location) const;

  /// Whether `location` is a single location, not an unknown element or a member of an unknown
  /// object.
  bool isExact(LocationId location) const;
  bool isPrivate(LocationId location) const;
  /// The `id` of the call context whose local or allocation contains `location`.
  std::optional<unsigned> getOwner(LocationId location) const;

  void store(LocationId location, const Values &values, const Procedure &writer, bool isConstant);
  /// `count` is the number of elements for a copy between arrays.
  void copy(const Value &target, const Value &source, std::optional<int64_t> count,
            const Procedure &writer);
  void clear(LocationId location, bool isConstant);
  /// Records a write to one character of the string at `location`.
  void patch(LocationId location, const Procedure &writer);

  /// All values stored to `location`. The result may be empty.
  Values getContents(LocationId location) const;
  /// Like `getContents`, but once `isFinalPhase` is set, an unassigned location holds an unknown
  /// value.
  Values load(LocationId location) const;
  /// Whether a copy, a character write, or a function other than `reader` that satisfies `isCalled`
  /// can modify `location`.
  bool mayChange(LocationId location, const Procedure &reader,
                 llvm::function_ref<bool(const Procedure &)> isCalled) const;

  /// Records a read of state that no digest covers.
  void markReadSetPartial() const {
    if (readSet)
      readSet->isPartial = true;
  }
  /// Whether a location that is empty now stays empty.
  bool staysEmpty() const {
    if (readSet)
      readSet->hasEmptyRead |= !isFinalPhase;
    return isFinalPhase;
  }
  bool isUnchanged(const ReadSet &earlier) const;

  ir::Locations locations;
  /// The set in which reads are recorded, or null.
  ReadSet *readSet = nullptr;
  /// The globals that only symbolic contexts use. They are private, like those contexts' locals.
  llvm::DenseSet<ir::Key> privateGlobals;
  /// Set in this order, each after a fixpoint has been reached without it.
  bool includesUnknownBaseStores = false, isFinalPhase = false;
  /// Set by every operation that adds information.
  bool changed = false;

private:
  struct Cell {
    Values values;
    /// The procedures that store a non-null value.
    llvm::SmallSetVector<const Procedure *, 1> writers;
    bool isConstant = false;
    bool isPatched = false;
    /// The value of `changes` at this cell's last modification.
    unsigned change = 0;
  };
  struct Slots {
    std::map<std::string, int64_t> indices;
    int64_t first = 0;
    unsigned callContext = 0;
    bool isOrdered = true;
  };
  struct Matches {
    llvm::SmallVector<const Cell *, 2> cells;
    bool isCopied = false;
    bool isCleared = false;
    bool isConstant = false;
  };

  /// The field-based summary location: the same member of every object. 0 for a non-member.
  LocationId getFieldSummary(LocationId location) const;
  /// The summary locations for the last member, the last two, and so on. They distinguish a wrapper
  /// class's member by the member that holds the wrapper.
  llvm::SmallVector<LocationId, 2> getNestedFieldSummaries(LocationId location) const;
  /// The summary location if the base object of `location` is unknown, else `location`.
  LocationId getSummaryIfUnknownBase(LocationId location) const;
  /// Adds to `found` the locations that may alias `location`, or that were copied to it.
  void addAliases(LocationId location, llvm::SmallSetVector<LocationId, 4> &found,
                  Matches &matches) const;
  llvm::SmallSetVector<LocationId, 4> getAliases(LocationId location) const;
  Matches findMatches(LocationId location) const;
  /// Like `findMatches`, but records the read in `readSet`.
  Matches getMatches(LocationId location) const;
  size_t getDigest(const Matches &matches) const;
  int64_t getLength(LocationId container) const;
  bool endsTable(LocationId location) const;
  ir::Locations &names() const { return const_cast<ir::Locations &>(locations); }

  LocationId unknownObject;
  unsigned changes = 0;
  llvm::DenseMap<LocationId, Cell> cells;
  /// By summary location: the values stored to any location that it summarizes.
  llvm::DenseMap<LocationId, Cell> fieldSummaries;
  /// By summary location: the values stored through a pointer to an unknown object.
  llvm::DenseMap<LocationId, Cell> unknownBaseStores;
  /// The members to which whole objects are copied.
  llvm::DenseSet<ir::Key> copiedMembers;
  llvm::DenseMap<LocationId, llvm::SmallSetVector<LocationId, 1>> copiedFrom;
  /// The zero-filled locations, and whether each is constant.
  llvm::DenseMap<LocationId, bool> cleared;
  std::map<LocationId, Slots> slots;
  llvm::DenseSet<LocationId> openEnded, copiesOfCallers;
};

} // namespace jvmlayout
