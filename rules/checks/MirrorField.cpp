#include "checks/Checks.h"
#include "mirrors/Mirrors.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"

namespace jvmlayout {
namespace {

/// Only a field that no other member stands for can be what was meant.
std::string hintForMember(const MirrorOnVm &on, const MemberFact &member) {
  std::vector<std::string> names;
  for (const PlacedField &placed : on.layout->fields)
    if (llvm::none_of(on.matches, [&](const Match &match) { return match.field == &placed; }))
      names.push_back(placed.field->name);
  return didYouMean(member.name, names);
}

void reportStrayMembers(Context &context, const Mirror &mirror) {
  for (const FaultyMember &faulty : membersWith(mirror, Match::Stray)) {
    const MemberFact &member = *faulty.member;
    PerVm covered;
    for (const auto &[on, match] : faulty.vms) {
      std::vector<std::string> names;
      for (const PlacedField &field :
           on->layout->overlapping(member.offset(), member.end() - member.offset()))
        names.push_back(field.qualifiedName());
      covered.add(*on->jvm, formatList(names));
    }
    Finding &finding =
        context.report(member.location,
                       concat(quote(member.name), " names no field of ", mirror.className(),
                              mirror.isCopy ? "" : ", but lies over " + covered.text(),
                              hintForMember(*faulty.vms.front().first, member)),
                       covered);
    finding.restsOnLayout = !mirror.isCopy;
    finding.notes.push_back(
        {member.location,
         "if it stands for a field of another name, write '// jvm-layout: field NAME' above it"});
  }
}

void reportStaticFields(Context &context, const Mirror &mirror) {
  for (const FaultyMember &faulty : membersWith(mirror, Match::Static)) {
    PerVm vms;
    for (const auto &[on, match] : faulty.vms)
      vms.add(*on->jvm, "");
    context.report(faulty.member->location,
                   concat(quote(faulty.member->name), " mirrors ",
                          faulty.vms.front().second->staticField,
                          ", which is static and takes no room in an instance"),
                   vms);
  }
}

void reportMissingFields(Context &context, const Mirror &copy) {
  PerVm missing;
  for (const MirrorOnVm &on : copy.vms) {
    llvm::DenseSet<const PlacedField *> present;
    for (const Match &match : on.matches)
      present.insert(match.field);
    std::vector<std::string> names;
    // Fields that the compiler or the JVM adds are none of a copy's business.
    for (const PlacedField &placed : on.layout->fields)
      if (!present.contains(&placed) && !placed.field->isAdded() &&
          !(placed.field->flags & access::Synthetic))
        names.push_back(placed.qualifiedName());
    llvm::sort(names);
    if (!names.empty())
      missing.add(*on.jvm, formatList(names));
  }
  if (!missing.empty())
    context.report(copy.record().location,
                   concat("the copy ", quote(copy.record().name), " has no member for ",
                          missing.text(copy.vms.size())),
                   missing);
}

} // namespace

void checkMirrorField(Context &context) {
  for (const Mirror &mirror : context.shared<Mirrors>().all) {
    reportStrayMembers(context, mirror);
    reportStaticFields(context, mirror);
    if (mirror.isCopy)
      reportMissingFields(context, mirror);
  }
}

} // namespace jvmlayout
