#include "engine/PerVm.h"

#include "llvm/ADT/STLExtras.h"

namespace jvmlayout {

void PerVm::add(const Jvm &jvm, std::string clause, std::optional<int64_t> clauseValue) {
  if (names.empty())
    value = clauseValue;
  if (!llvm::is_contained(names, jvm.name()))
    names.push_back(jvm.name());
  const auto group = llvm::find_if(groups, [&](const Group &g) { return g.clause == clause; });
  if (group == groups.end())
    groups.push_back({std::move(clause), {jvm.name()}});
  else if (!llvm::is_contained(group->vms, jvm.name()))
    group->vms.push_back(jvm.name());
}

std::string PerVm::text(size_t ofAll) const {
  if (agree() && names.size() == ofAll)
    return groups.front().clause;
  std::string result;
  for (const Group &group : groups) {
    // A clause of several parts keeps its VMs with the first, which is the part that they qualify.
    const auto [claim, advice] = StringRef(group.clause).split("; ");
    if (!result.empty())
      result += &group == &groups.back() ? ", and " : ", ";
    result +=
        concat(claim, " on ", formatQuotedList(group.vms), advice.empty() ? "" : "; ", advice);
  }
  return result;
}

} // namespace jvmlayout
