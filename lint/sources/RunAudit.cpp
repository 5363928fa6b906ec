#include "sources/RunAudit.h"

#include "checks/IdleGlobs.h"
#include "java/ClassPathAudit.h"
#include "output/Terminal.h"
#include "sources/discovery/ForeignUse.h"

namespace jvmlayout {
namespace {

std::string describeStaleClass(const StaleClass &stale) {
  return concat(displayPath(stale.file), " is older than its source ", displayPath(stale.source),
                "; build the Java code again");
}

void auditStaleClasses(Project &project, std::vector<DiagnosticNote> &unchecked) {
  constexpr size_t MaxNotices = 5;
  const std::vector<StaleClass> staleClasses = findStaleClasses(project);
  for (const auto &[index, stale] : llvm::enumerate(staleClasses)) {
    unchecked.push_back({{stale.source}, describeStaleClass(stale)});
    if (index < MaxNotices)
      printNotice(unchecked.back().message);
  }
  if (staleClasses.size() > MaxNotices)
    printNotice(concat("so are the classes of ",
                       formatCount(staleClasses.size() - MaxNotices, "more source")));
}

} // namespace

void requireCurrentClasses(const Program &program, const SourcePlan &plan) {
  for (const std::string &source : plan.namedJvmSources)
    for (Project *project : program.projects())
      if (const std::optional<StaleClass> stale = findStaleClass(*project, source))
        throw InputError(describeStaleClass(*stale), {source});
}

std::vector<DiagnosticNote> auditRun(const Program &program, const SourcePlan &plan,
                                     const RunOptions &options, const Results &results) {
  std::vector<DiagnosticNote> unchecked;
  for (Project *project : program.projects()) {
    if (results.allChecksOff) {
      rejectIdleGlobs(options, project->spec());
      continue;
    }
    requireClasses(*project);
    for (const std::string &message : describeUselessEntries(*project))
      printNotice(message);
    auditStaleClasses(*project, unchecked);
    // This reads every class, which a run on a few named files cannot afford.
    if (plan.focus.empty() || plan.checksDirectories()) {
      for (DiagnosticNote &use : listUncheckedForeignUses(*project)) {
        printNotice(use.message);
        unchecked.push_back(std::move(use));
      }
    }
  }
  return unchecked;
}

} // namespace jvmlayout
