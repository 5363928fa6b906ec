#include "checks/Checks.h"
#include "mirrors/Repair.h"
#include "model/Descriptor.h"

namespace jvmlayout {
namespace {

std::string describe(const PlacedField &field) {
  if (const Primitive *primitive = getPrimitive(field.field->descriptor))
    return concat(field.size == 8 ? "an " : "a ", field.size, "-byte ", primitive->name);
  return concat(field.size == 8 ? "an " : "a ", field.size, "-byte reference");
}

} // namespace

void checkMirrorType(Context &context) {

  for (const Mirror &mirror : context.shared<Mirrors>().all) {
    const std::vector<FaultyMember> mistyped = membersWith(mirror, Match::WrongType);
    const Repair repair = mistyped.empty() ? Repair() : repairMembers(mirror);
    for (const FaultyMember &faulty : mistyped) {
      const MemberFact &member = *faulty.member;
      PerVm right;
      for (const auto &[on, match] : faulty.vms)
        right.add(*on->jvm, describe(*match->field), match->field->size);
      Finding &finding = context.reportOnLayout(
          member.location,
          concat(quote(member.name), " is ", member.type.describe(), ", but ",
                 faulty.vms.front().second->field->qualifiedName(), " is ", right.text()),
          right);
      finding.actual = member.type.bytes();
      repair.attachTo(finding, &faulty == mistyped.data());
    }
  }
}

} // namespace jvmlayout
