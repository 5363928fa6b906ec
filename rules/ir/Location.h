#pragma once

#include "ir/Instruction.h"

#include "llvm/ADT/DenseMap.h"

#include <vector>

namespace jvmlayout::ir {

/// 0 is the invalid location.
using LocationId = uint32_t;

/// An abstract memory location: a root and an access path from it.
struct Location {
  enum Kind : uint8_t {
    Nowhere,
    /// The parent of all globals.
    Statics,
    Global,
    Local,
    /// The object that the value `key` points to.
    Pointee,
    /// Analysis state attached to the value `key`. It is not program memory.
    Trait,

    Member,
    /// The element whose index is `key`.
    Element,
    /// The element whose index is the non-constant value `key`.
    Indexed,
  };

  Kind kind = Nowhere;
  LocationId parent = 0;
  Key key = 0;
  LocationId root = 0;
  uint32_t depth = 0;
  LocationId firstChild = 0;
  LocationId nextSibling = 0;

  bool isStep() const { return kind >= Member; }
  bool isElement() const { return kind >= Element; }
};

/// Interns locations, so that equal locations have the same LocationId.
class Locations {
public:
  LocationId make(Location::Kind kind, LocationId parent, Key key);
  /// Returns 0 if the location has not been created.
  LocationId find(Location::Kind kind, LocationId parent, Key key) const {
    return known.lookup(getKey(kind, parent, key));
  }
  LocationId statics() { return make(Location::Statics, 0, 0); }
  LocationId global(Key key) { return make(Location::Global, statics(), key); }
  LocationId member(LocationId object, Key key) { return make(Location::Member, object, key); }

  Location operator[](LocationId id) const { return all[id]; }
  Location getRoot(LocationId id) const { return all[all[id].root]; }
  /// The innermost member on the access path of `id`, or 0.
  LocationId getMember(LocationId id) const;
  /// Replaces the prefix `from` of the access path of `id` with `to`.
  LocationId rebase(LocationId id, LocationId from, LocationId to);
  std::vector<LocationId> getChildren(LocationId id) const;
  /// `id` and all of its descendants created so far.
  std::vector<LocationId> getSubtree(LocationId id) const;

private:
  /// A pair is much faster to hash than a triple.
  static std::pair<uint64_t, Key> getKey(Location::Kind kind, LocationId parent, Key key) {
    return {(uint64_t{parent} << 8) | kind, key};
  }

  std::vector<Location> all{Location()};
  llvm::DenseMap<std::pair<uint64_t, Key>, LocationId> known;
};

} // namespace jvmlayout::ir
