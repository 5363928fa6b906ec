#include "checks/Checks.h"
#include "mirrors/Repair.h"

namespace jvmlayout {

void checkMirrorSize(Context &context) {
  for (const Mirror &mirror : context.shared<Mirrors>().all) {
    if (mirror.isCopy)
      continue;
    // The struct's own tail padding is never read through a member, so it does not count.
    const MemberFact *last = nullptr;
    for (const Match &match : mirror.vms.front().matches)
      if (match.member->type.bits > 0 && (!last || match.member->end() > last->end()))
        last = match.member;
    PerVm sizes;
    for (const MirrorOnVm &on : mirror.vms)
      if (last && last->end() > on.layout->size)
        sizes.add(*on.jvm, formatCount(on.layout->size, "byte"), on.layout->size);
    if (sizes.empty())
      continue;
    Finding &finding = context.reportOnLayout(
        mirror.record().location,
        concat("the members of ", quote(mirror.record().name), " reach to byte ", last->end(),
               ", but an instance of ", mirror.className(), " takes only ", sizes.text()),
        sizes);
    finding.actual = last->end();
    finding.notes.push_back(
        {last->location, concat(quote(last->name), " reaches into whatever follows the object")});
    // The reason for a refusal is given once, with the first member that is at fault.
    const bool isExplained = !membersWith(mirror, Match::WrongOffset).empty() ||
                             !membersWith(mirror, Match::WrongType).empty();
    const Repair repair = repairMembers(mirror);
    repair.attachTo(finding, !isExplained);
  }
}

} // namespace jvmlayout
