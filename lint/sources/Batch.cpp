#include "sources/Batch.h"

#include "output/Progress.h"
#include "sources/FactCache.h"
#include "sources/Filter.h"
#include "sources/Heap.h"
#include "sources/SpareFunctions.h"

#include "clang/Basic/Stack.h"
#include "llvm/Support/CrashRecoveryContext.h"
#include "llvm/Support/Threading.h"
#include "llvm/Support/thread.h"

#include <set>

namespace jvmlayout {

std::vector<ParsedUnit> Batch::run(llvm::function_ref<ParsedUnit(const ParseJob &)> work) const {
  std::vector<ParsedUnit> units(jobs.size());
  InlineDeduplicator spares(units);
  std::atomic<size_t> next = 0;
  Progress progress("parsed", jobs.size(), "files");
  useLargePages();
  auto takeJobs = [&] {
    useLargePages();
    for (size_t index = next++; index < jobs.size(); index = next++) {
      const std::string &file = jobs[index]->command.file;
      ParsedUnit unit;
      if (!llvm::CrashRecoveryContext().RunSafely([&] { unit = work(*jobs[index]); }))
        unit = {{.mainFile = file}, {{{file}, "the parser crashed on this file"}}};
      if (sharesSpares && !skipsNothing())
        spares.add(index, std::move(unit));
      else
        units[index] = std::move(unit);
      progress.advance();
    }
  };
  const size_t count =
      std::min<size_t>(llvm::hardware_concurrency(threads).compute_thread_count(), jobs.size());
  // LLVM's thread pool leaves the stack's size to the system, which may give less than Clang needs.
  const std::optional<unsigned> stackSize = clang::DesiredStackSize;
  std::vector<llvm::thread> workers;
  llvm::CrashRecoveryContext::Enable();
  while (workers.size() < count)
    workers.emplace_back(stackSize, takeJobs);
  for (llvm::thread &worker : workers)
    worker.join();
  llvm::CrashRecoveryContext::Disable();
  return units;
}

std::vector<ParsedUnit> Batch::gather(ArrayRef<std::string> mustParse) const {
  const std::set<StringRef> named(mustParse.begin(), mustParse.end());
  FactCache cache;
  Snapshot snapshot;
  std::atomic<size_t> parsed = 0;
  std::map<std::vector<std::string>, Filter> filters;
  for (const ParseJob *job : jobs)
    filters.try_emplace(job->specNames, job->specNames);

  std::vector<ParsedUnit> units = run([&](const ParseJob &job) {
    const bool isNamed = named.contains(job.command.file) || job.wantsAllCode;
    if (skipsNothing())
      return parseUnit(job, {});
    std::optional<ParsedUnit> unit = cache.find(job, isNamed, snapshot);
    if (unit)
      return std::move(*unit);
    const auto disk = llvm::makeIntrusiveRefCnt<ObservedDisk>(snapshot);
    if (!isNamed)
      unit = filters.at(job.specNames).skip(job, *disk);
    if (!unit && parsed++ >= mostParsed)
      return ParsedUnit();
    if (!unit)
      unit = parseUnit(job, {}, *disk);
    cache.store(job, isNamed, disk->takeObservations(), *unit);
    return std::move(*unit);
  });
  cache.prune();
  return units;
}

std::vector<ParsedUnit> Batch::parse(const Overlay &overlay) const {
  return run([&](const ParseJob &job) { return parseUnit(job, overlay); });
}

} // namespace jvmlayout
