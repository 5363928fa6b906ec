#include "checks/Checks.h"
#include "mirrors/Repair.h"

#include "llvm/ADT/StringExtras.h"

namespace jvmlayout {
namespace {

/// The bytes of the struct that hold neither the header nor a member that matters.
uint64_t wastedBytes(const Mirror &mirror, const MirrorOnVm &on) {
  uint64_t used = mirror.isCopy ? 0 : on.layout->header;
  for (const Match &match : on.matches)
    if (mirror.isCopy || match.field)
      used += match.member->type.bytes();
  return mirror.record().size - std::min(used, mirror.record().size);
}

} // namespace

void checkFieldOrder(Context &context) {
  for (const Mirror &mirror : context.shared<Mirrors>().all) {
    const RecordFact &record = mirror.record();
    PerVm losses;
    uint64_t wasted = 0;
    for (const MirrorOnVm &on : mirror.vms) {
      const std::optional<BetterOrder> order = betterOrder(mirror, on);
      if (!order)
        continue;
      wasted = losses.empty() ? wastedBytes(mirror, on) : wasted;
      losses.add(*on.jvm,
                 concat("loses ", formatCount(record.size - order->size, "byte"),
                        " to member order, as it takes ", order->size, " in the ",
                        mirror.isCopy ? "tightest" : "JVM's", " order (",
                        llvm::join(order->names, ", "), ")"),
                 order->size);
    }
    if (losses.empty())
      continue;
    Finding &finding = context.reportOnLayout(
        record.location,
        concat(quote(record.name), " takes ", record.size, " bytes and wastes ", wasted, "; it ",
               losses.text(mirror.isCopy ? mirror.vms.size() : 0)),
        losses);
    finding.actual = record.size;
    // A copy's types are left alone where their check is turned off.
    const Repair repair = repairOrder(mirror, context.runs(checkMirrorType));
    repair.attachTo(finding, true);
  }
}

} // namespace jvmlayout
