#pragma once

// What moves or grows from one VM to another.

#include "java/Subjects.h"

namespace jvmlayout {

/// A field that only one VM's class has is null on the other side.
struct FieldChange {
  const PlacedField *from = nullptr;
  const PlacedField *to = nullptr;

  const PlacedField &either() const { return to ? *to : *from; }
};

struct ClassChange {
  Subject from;
  Subject to;
  std::vector<FieldChange> fields;
};

/// The size of one instance of each class that both VMs have, and how many classes fare how.
struct DiffTotals {
  uint64_t bytesFrom = 0;
  uint64_t bytesTo = 0;
  size_t larger = 0;
  size_t smaller = 0;
  /// The same size, with something in another place.
  size_t rearranged = 0;
  size_t unchanged = 0;

  size_t compared() const { return larger + smaller + rearranged + unchanged; }
};

struct LayoutDiff {
  std::vector<ClassChange> changes;
  /// The classes that only one of the VMs has.
  std::vector<Subject> unpaired;
  DiffTotals totals;
};

/// `selection` is over two VMs, of which `from` is the first.
LayoutDiff diffLayouts(const Selection &selection, const Jvm &from);

/// Where an array's elements start, and the size of one.
ByteRange getFirstElement(const Subject &array);

} // namespace jvmlayout
