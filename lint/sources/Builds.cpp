#include "sources/Builds.h"

#include <map>

namespace jvmlayout {
namespace {

const Fix *findSameFix(const BuildResults &build, const Fix &fix) {
  for (const Finding &finding : build.results.findings)
    if (finding.fix && finding.fix->edits == fix.edits)
      return &*finding.fix;
  return nullptr;
}

} // namespace

Results mergeBuilds(std::vector<BuildResults> builds) {
  if (builds.size() == 1)
    return std::move(builds.front().results);
  Results all;
  std::map<std::tuple<FileLocation, StringRef, StringRef>, Finding> merged;
  for (const BuildResults &build : builds) {
    for (const Finding &finding : build.results.findings) {
      Finding &known =
          merged.try_emplace({finding.location, finding.check, finding.message}, finding)
              .first->second;
      if (!llvm::is_contained(known.builds, build.name))
        known.builds.push_back(build.name);
    }
    llvm::append_range(all.unchecked, build.results.unchecked);
    all.allChecksOff |= build.results.allChecksOff;
    // The builds mostly share their sources, so a sum would count them twice.
    for (auto [count, own] : llvm::zip(all.checked.counts, build.results.checked.counts))
      count = std::max(count, own);
  }
  for (Finding &finding : llvm::make_second_range(merged)) {
    // A library's headers belong to no build.
    if (!finding.targets.empty()) {
      finding.builds.clear();
      all.findings.push_back(std::move(finding));
      continue;
    }
    // A struct that the spec binds need not be in every build.
    if (finding.check == "jvm-binding" && finding.builds.size() < builds.size() &&
        llvm::none_of(builds, [&](const BuildResults &b) {
          return b.filesRead.contains(finding.location.file);
        }))
      continue;
    finding.notes.push_back(
        {finding.location, concat(finding.builds.size() == 1 ? "in the build " : "in the builds ",
                                  formatQuotedList(finding.builds))});
    for (const BuildResults &build : builds) {
      if (!finding.fix || !build.filesRead.contains(finding.fix->file()))
        continue;
      if (const Fix *same = findSameFix(build, *finding.fix))
        finding.markFixUnsafe(same->unsafeReason);
      else
        finding.rejectFix(
            concat("the build ", quote(build.name), " does not allow the same change"));
    }
    all.findings.push_back(std::move(finding));
  }
  return all;
}

} // namespace jvmlayout
