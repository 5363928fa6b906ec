#include "checks/Checks.h"
#include "mirrors/Repair.h"

#include "llvm/ADT/STLExtras.h"

namespace jvmlayout {
namespace {

std::string whyThere(const Layout &layout, const PlacedField &field) {
  const std::string lead =
      concat("the header is ", layout.header, " bytes, and ", quote(field.field->name));
  if (&field == layout.fields.data())
    return lead + " is the first field";
  const PlacedField &previous = *std::prev(&field);
  const bool fillsGap =
      llvm::any_of(layout.overlapping(field.end(), layout.size), [&](const PlacedField &later) {
        return later.owner == field.owner && later.size > field.size;
      });
  return concat(lead, fillsGap ? " fills the gap after " : " follows ", previous.qualifiedName());
}

} // namespace

void checkMirrorOffset(Context &context) {
  for (const Mirror &mirror : context.shared<Mirrors>().all) {
    const std::vector<FaultyMember> misplaced = membersWith(mirror, Match::WrongOffset);
    const Repair repair = misplaced.empty() ? Repair() : repairMembers(mirror);
    for (const FaultyMember &faulty : misplaced) {
      const MemberFact &member = *faulty.member;
      PerVm right;
      for (const auto &[on, match] : faulty.vms)
        right.add(*on->jvm, concat("at ", match->field->offset), match->field->offset);
      const auto &[first, match] = faulty.vms.front();
      const uint64_t bit = member.bitOffset % 8;
      Finding &finding = context.reportOnLayout(
          member.location,
          concat(quote(member.name), " is at offset ", member.offset(),
                 bit == 0 ? "" : concat(" and ", formatCount(bit, "bit")), ", but ",
                 match->field->qualifiedName(), " is ", right.text()),
          right);
      finding.actual = member.offset();
      finding.notes.push_back(
          {mirror.record().location,
           concat("on ", quote(first->jvm->name()), " ", whyThere(*first->layout, *match->field))});
      repair.attachTo(finding, &faulty == misplaced.data());
    }
  }
}

} // namespace jvmlayout
