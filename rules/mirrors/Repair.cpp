// Decides what a struct should look like, and whether it is safe to make it so.

#include "mirrors/Repair.h"

#include "model/Descriptor.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Path.h"

#include <algorithm>

namespace jvmlayout {
namespace {

std::string typeFor(const PlacedField &field, const MemberFact &member, const RecordFact &record) {
  const Primitive *primitive = getPrimitive(field.field->descriptor);
  StringRef spelling = member.type.spelling;
  for (const StringRef qualifier : {"const ", "volatile "})
    spelling.consume_front(qualifier);
  if (primitive && spelling.starts_with("j") && primitiveNamed(spelling.drop_front()))
    return concat("j", primitive->name);
  if (primitive && primitive->isFloating())
    return primitive->name.str();
  // Either sign fits, so an unsigned member stays so.
  const bool isUnsigned = !primitive || primitive->name == "boolean" || primitive->name == "char" ||
                          spelling.contains("uint") || spelling.contains("unsigned");
  if (record.hasFixedWidthTypes)
    return concat(spelling.contains("std::int") || spelling.contains("std::uint") ? "std::" : "",
                  isUnsigned ? "u" : "", "int", field.size * 8, "_t");
  constexpr std::array<StringRef, 4> Builtin{"char", "short", "int", "long long"};
  const StringRef sign = isUnsigned ? "unsigned " : field.size == 1 ? "signed " : "";
  return concat(sign, Builtin[llvm::Log2_32(field.size)]);
}

class Planner {
public:
  Planner(const Mirror &mirror, bool correctTypes)
      : mirror(mirror), record(mirror.record()), on(mirror.vms.front()),
        correctTypes(correctTypes) {
    for (const Match &match : on.matches)
      getMatch[match.member] = &match;
  }

  Fix plan(bool tighten) const {
    if (!record.obstacle.empty())
      throw NoFix(record.obstacle);
    if (mirror.shared->bindings > 1)
      throw NoFix("the struct is bound to several classes, or compiled in several ways");
    requireAgreement();
    std::vector<Slot> slots = mirror.isCopy ? retypedSlots() : overlaySlots();
    if (mirror.isCopy && tighten)
      slots = tightestOrder(mirror, slots);

    const bool moves = !llvm::equal(
        llvm::map_range(slots, [](const Slot &slot) { return slot.member; }), ownMembers());
    if (moves)
      requireFreeOrder();
    StringRef title = "correct the types of the members of ";
    if (moves)
      title = mirror.isCopy ? "use the tightest order in " : "use the JVM's order and offsets in ";
    return {concat(title, quote(record.name)), rewriteMembers(record, slots), record.identifiers,
            true, findUnsafeReason(slots)};
  }

private:
  std::vector<const MemberFact *> ownMembers() const {
    std::vector<const MemberFact *> members;
    for (const MemberFact &member : record.members)
      if (member.isOwn)
        members.push_back(&member);
    return members;
  }

  void requireAgreement() const {
    auto same = [&](const Match &a, const Match &b) {
      if (a.member != b.member || !a.field || !b.field)
        return a.member == b.member && a.field == b.field;
      return mirror.isCopy ? a.verdict == b.verdict
                           : a.field->offset == b.field->offset && a.field->size == b.field->size;
    };
    for (const MirrorOnVm &other : mirror.vms)
      if (!std::ranges::equal(on.matches, other.matches, same))
        throw NoFix(concat(quote(on.jvm->name()), " and ", quote(other.jvm->name()),
                           " need different structs; 'jvm-layout generate' writes one for each"));
  }

  static std::string whereIs(const RecordUse &use) {
    return concat(llvm::sys::path::filename(use.location.file), ":", use.location.line);
  }

  const RecordUse *findUse(RecordUse::Kind kind, StringRef member = {}) const {
    const auto use = llvm::find_if(mirror.shared->uses, [&](const RecordUse &candidate) {
      return candidate.kind == kind && (member.empty() || candidate.what == member);
    });
    return use == mirror.shared->uses.end() ? nullptr : &*use;
  }

  bool isUsed(const MemberFact &member) const {
    return findUse(RecordUse::NamesMember, member.name) ||
           findUse(RecordUse::DependsOnType, member.name);
  }

  /// Empty if no other code can tell the new struct from the old one. An overlay stands for the
  /// Java object, so the JVM's size and offsets are what its casts and `offsetof` mean.
  std::string findUnsafeReason(ArrayRef<Slot> slots) const {
    for (const Slot &slot : slots)
      if (const RecordUse *use =
              slot.newType.empty() ? nullptr : findUse(RecordUse::NamesMember, slot.member->name))
        return concat("the code at ", whereIs(*use), " computes with the type of ",
                      quote(slot.member->name));
    llvm::StringSet<> definedSymbols;
    for (const RecordUse &use : mirror.shared->uses)
      if (use.kind == RecordUse::DefinesSymbol)
        definedSymbols.insert(use.what);
    for (const RecordUse &use : mirror.shared->uses) {
      if (use.kind == RecordUse::DependsOnOrder || use.kind == RecordUse::ExposesBytes ||
          (use.kind == RecordUse::AssumesLayout && mirror.isCopy))
        return concat(use.what, " at ", whereIs(use), " may depend on the layout");
      if (use.kind == RecordUse::UsesSymbol && !definedSymbols.contains(use.what))
        return concat(quote(StringRef(use.what).split(' ').first), " at ", whereIs(use),
                      " is defined outside the analysed sources, and may depend on the layout");
    }
    return mirror.shared->externalUsers;
  }

  void requireFreeOrder() const {
    if (const RecordUse *use = findUse(RecordUse::DependsOnOrder))
      throw NoFix(concat(use->what, " at ", whereIs(*use), " depends on the order of the members"));
  }

  Slot retyped(const MemberFact &member) const {
    Slot slot = getSlot(member);
    const Match *match = getMatch.lookup(&member);
    if (!correctTypes || !match || !match->field || match->isSuppressed ||
        typeFits(member.type, *match->field, mirror.isCopy))
      return slot;
    if (const RecordUse *use = findUse(RecordUse::DependsOnType, member.name))
      throw NoFix(
          concat("the code at ", whereIs(*use), " depends on the type of ", quote(member.name)));
    if (member.type.kind != NativeType::Integer && member.type.kind != NativeType::Floating &&
        isUsed(member))
      throw NoFix(concat(quote(member.name), " is used as a ", quote(member.type.spelling)));
    slot.newType = typeFor(*match->field, member, record);
    slot.size = match->field->size;
    // An alignment beyond the old type's own is written on the member, and stays.
    slot.alignment =
        std::max(match->field->size, member.alignment > member.type.bytes() ? member.alignment : 1);
    return slot;
  }

  std::vector<Slot> retypedSlots() const {
    std::vector<Slot> slots;
    for (const MemberFact *member : ownMembers())
      slots.push_back(retyped(*member));
    return slots;
  }

  /// Each own member at its right offset, less the fillers that are in the way.
  std::vector<Slot> slotsAtRightOffsets() const {
    for (const Match &match : on.matches) {
      const bool isExtra =
          match.member->type.kind != NativeType::Array && match.member->offset() >= on.layout->size;
      if (match.isSuppressed)
        throw NoFix(concat("the finding on ", quote(match.member->name), " is suppressed"));
      if (!match.field && (match.verdict != Match::Filler || isExtra))
        throw NoFix(concat(quote(match.member->name), " matches no field"));
      if (!match.member->isOwn && match.verdict > Match::Right)
        throw NoFix(concat(quote(match.member->name), " belongs to another struct"));
    }
    std::vector<Slot> slots;
    std::optional<Slot> flexibleArray;
    for (Slot &slot : retypedSlots()) {
      const Match *match = getMatch.lookup(slot.member);
      slot.offset = match && match->field ? match->field->offset : slot.member->offset();
      const bool isFiller = match && !match->field;
      const bool inTheWay =
          slot.member->end() > on.layout->size || llvm::any_of(on.matches, [&](const Match &other) {
            return other.field && other.field->offset < slot.member->end() &&
                   slot.offset < other.field->end();
          });
      if (isFiller && slot.size == 0 && slot.member == &record.members.back())
        flexibleArray = slot;
      else if (!isFiller || !inTheWay)
        slots.push_back(slot);
      else if (isUsed(*slot.member))
        throw NoFix(concat(quote(slot.member->name), " would have to go, but the code uses it"));
    }
    std::ranges::stable_sort(slots, {}, &Slot::offset);
    if (flexibleArray) {
      const uint64_t end = slots.empty() ? 0 : slots.back().offset + slots.back().size;
      flexibleArray->offset = llvm::alignTo(end, flexibleArray->alignment);
      slots.push_back(*flexibleArray);
    }
    return slots;
  }

  bool correctTypesSuffice(ArrayRef<Slot> expected) const {
    std::vector<Slot> natural = retypedSlots();
    // Packing, and some 32-bit targets, align a type to less than its size. So a new type is not
    // relied on to open a gap, unless the old one had opened it already.
    for (Slot &slot : natural)
      slot.alignment = std::min(slot.alignment, slot.member->alignment);
    placeInOrder(natural, record.ownStart);
    return std::ranges::equal(natural, expected, [](const Slot &a, const Slot &b) {
      return a.member == b.member && a.offset == b.offset;
    });
  }

  std::vector<Slot> overlaySlots() const {
    std::vector<Slot> expected = slotsAtRightOffsets();
    std::vector<Slot> padded;
    uint64_t end = record.ownStart;
    for (const Slot &slot : expected) {
      if (slot.offset < end && !padded.empty() && padded.back().member->embedded.empty())
        throw NoFix(concat(quote(padded.back().member->name), " and ", quote(slot.member->name),
                           " would overlap"));
      if (slot.offset < end || slot.offset % slot.alignment != 0)
        throw NoFix(concat(quote(slot.member->name), " cannot stand at offset ", slot.offset,
                           slot.offset < end ? ", which the struct's parent or vptr takes"
                                             : " with its alignment"));
      if (slot.offset > end)
        padded.push_back({nullptr, slot.offset - end, 1, end, {}});
      padded.push_back(slot);
      end = slot.offset + slot.size;
    }
    return correctTypesSuffice(expected) ? expected : padded;
  }

  const Mirror &mirror;
  const RecordFact &record;
  const MirrorOnVm &on;
  bool correctTypes;
  llvm::DenseMap<const MemberFact *, const Match *> getMatch;
};

Repair repair(const Mirror &mirror, bool tighten, bool correctTypes) {
  try {
    Fix fix = Planner(mirror, correctTypes || !mirror.isCopy).plan(tighten);
    return {fix.edits.empty() ? std::nullopt : std::optional(std::move(fix)), ""};
  } catch (const NoFix &reason) {
    return {std::nullopt, reason.what()};
  }
}

} // namespace

void Repair::attachTo(Finding &finding, bool addsNote) const {
  if (!fix)
    finding.rejectFix(addsNote ? obstacle : "");
  else if (addsNote)
    finding.setFix(*fix);
  else
    finding.fix = fix;
}

Repair repairMembers(const Mirror &mirror) { return repair(mirror, false, true); }
Repair repairOrder(const Mirror &mirror, bool correctTypes) {
  return repair(mirror, true, correctTypes);
}

} // namespace jvmlayout
