#pragma once

// Orders of a struct's members, and what they cost.

#include "mirrors/Mirrors.h"

namespace jvmlayout {

/// A member, with the size and alignment that it has or is to be given.
struct Slot {
  const MemberFact *member = nullptr;
  uint64_t size = 0;
  uint32_t alignment = 1;
  /// It is not placed before this offset.
  uint64_t offset = 0;
  /// Empty unless its type is to change.
  std::string newType;
};

Slot getSlot(const MemberFact &member);

/// Places the slots one after another from `start`, as a compiler does, and returns where they end.
uint64_t placeInOrder(std::vector<Slot> &slots, uint64_t start);

/// The size of the struct with these own members.
uint64_t sizeWith(const RecordFact &record, std::vector<Slot> slots);

/// The own members of a copy, or nothing if its layout is not one that sizeWith reproduces, as
/// with bit-fields.
std::optional<std::vector<Slot>> getOwnSlots(const RecordFact &record);

/// A parent's copy stays first, and a flexible array last.
std::vector<Slot> tightestOrder(const Mirror &copy, std::vector<Slot> slots);

struct BetterOrder {
  std::vector<std::string> names;
  uint64_t size = 0;
};

/// The order that makes the struct smaller, if there is one: the JVM's for an overlay, and the
/// tightest for a copy.
std::optional<BetterOrder> betterOrder(const Mirror &mirror, const MirrorOnVm &on);

} // namespace jvmlayout
