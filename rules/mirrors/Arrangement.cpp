#include "mirrors/Arrangement.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/OptimizedStructLayout.h"

#include <algorithm>

namespace jvmlayout {
namespace {

std::vector<std::string> getNames(ArrayRef<Slot> slots) {
  std::vector<std::string> names;
  for (const Slot &slot : slots)
    names.push_back(slot.member->name);
  return names;
}

std::optional<BetterOrder> jvmOrder(const RecordFact &record, ArrayRef<Match> matches) {
  auto isFiller = [](const Match &match) { return !match.field; };
  const ArrayRef<Match> header = matches.take_while(isFiller);
  std::vector<Slot> slots;
  std::vector<Slot> trailing;
  // A member that names no field is no padding, so leaving it out would overstate the saving.
  std::vector<Slot> strays;
  for (const Match &match : matches.drop_front(header.size())) {
    if (match.member->inUnion || match.member->isBitField)
      return std::nullopt;
    std::vector<Slot> &unmatched = match.verdict == Match::Filler ? trailing : strays;
    (match.field ? slots : unmatched).push_back(getSlot(*match.member));
    if (match.field) {
      slots.back().offset = match.field->offset;
      trailing.clear();
    }
  }
  if (std::ranges::is_sorted(slots, {}, &Slot::offset))
    return std::nullopt;
  std::ranges::stable_sort(slots, {}, &Slot::offset);
  llvm::append_range(slots, strays);
  // The members keep their own types and header, so that only what order loses is counted.
  const uint64_t end = placeInOrder(slots, header.empty() ? 0 : header.back().member->end());
  return BetterOrder{getNames(slots), llvm::alignTo(placeInOrder(trailing, end), record.alignment)};
}

} // namespace

Slot getSlot(const MemberFact &member) { return {&member, member.type.bytes(), member.alignment}; }

uint64_t placeInOrder(std::vector<Slot> &slots, uint64_t start) {
  for (Slot &slot : slots) {
    slot.offset = llvm::alignTo(std::max(start, slot.offset), slot.alignment);
    start = slot.offset + slot.size;
  }
  return start;
}

uint64_t sizeWith(const RecordFact &record, std::vector<Slot> slots) {
  return llvm::alignTo(placeInOrder(slots, record.ownStart), record.alignment);
}

std::optional<std::vector<Slot>> getOwnSlots(const RecordFact &record) {
  std::vector<Slot> slots;
  for (const MemberFact &member : record.members) {
    if (member.isBitField || member.inUnion || (!member.isOwn && member.end() > record.ownStart))
      return std::nullopt;
    if (member.isOwn)
      slots.push_back(getSlot(member));
  }
  return sizeWith(record, slots) == record.size ? std::optional(slots) : std::nullopt;
}

std::vector<Slot> tightestOrder(const Mirror &copy, std::vector<Slot> slots) {
  using Item = llvm::OptimizedStructLayoutField;
  auto isMatched = [&](const Slot &slot) {
    return llvm::any_of(copy.vms.front().matches,
                        [&](const Match &match) { return match.member == slot.member; });
  };
  std::vector<Slot> ordered;
  if (!slots.empty() && !slots.front().member->embedded.empty() && !isMatched(slots.front()))
    ordered.push_back(slots.front());
  const ArrayRef<Slot> movable = ArrayRef(slots).drop_front(ordered.size());

  std::vector<Slot> fixed = ordered;
  std::vector<Item> items;
  if (const uint64_t start = placeInOrder(fixed, copy.record().ownStart))
    items.emplace_back(nullptr, start, llvm::Align(), 0);
  for (const Slot &slot : movable)
    if (slot.size > 0)
      items.emplace_back(&slot, slot.size, llvm::Align(slot.alignment));
  // LLVM breaks ties by size and then by position, so equal members keep their order.
  llvm::performOptimizedStructLayout(items);
  for (const Item &item : items)
    if (item.Id)
      ordered.push_back(*static_cast<const Slot *>(item.Id));
  llvm::copy_if(movable, std::back_inserter(ordered),
                [](const Slot &slot) { return slot.size == 0; });
  return ordered;
}

std::optional<BetterOrder> betterOrder(const Mirror &mirror, const MirrorOnVm &on) {
  const RecordFact &record = mirror.record();
  std::optional<BetterOrder> order;
  if (!mirror.isCopy) {
    order = jvmOrder(record, on.matches);
  } else if (const std::optional<std::vector<Slot>> slots = getOwnSlots(record)) {
    const std::vector<Slot> tightest = tightestOrder(mirror, *slots);
    order = {getNames(tightest), sizeWith(record, tightest)};
  }
  return order && order->size < record.size ? order : std::nullopt;
}

} // namespace jvmlayout
