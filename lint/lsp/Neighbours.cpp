#include "lsp/Neighbours.h"
#include "checks/Registry.h"
#include "lsp/WatchedDisk.h"
#include "sources/Batch.h"
#include "sources/JobMaker.h"
#include "sources/Program.h"

#include "llvm/Support/Path.h"

namespace jvmlayout {
namespace {

constexpr size_t MaxParsed = 32;

UnitFacts getCode(const UnitFacts &unit) {
  return {.mainFile = unit.mainFile,
          .pointerSize = unit.pointerSize,
          .isForAndroid = unit.isForAndroid,
          .code = unit.code};
}

} // namespace

Neighbours::Neighbours(const CompileCommands &database, const ProjectLoader &loader,
                       const std::optional<std::string> &spec, Project &project) {
  std::deque<ParseJob> jobs;
  Batch batch{.sharesSpares = true, .mostParsed = MaxParsed};
  const JobMaker maker(project);
  for (const CompileCommand &command : database.all()) {
    if (loader.specFor(llvm::sys::path::parent_path(command.file)).value_or(spec.value_or("")) !=
            spec.value_or("") ||
        project.spec().excludes(command.file))
      continue;
    jobs.push_back(maker.jobFor(command));
    batch.jobs.push_back(&jobs.back());
  }
  for (const ParsedUnit &unit : batch.gather({})) {
    if (unit.facts.code.empty())
      continue;
    for (const FileFact &file : unit.facts.files)
      files.insert(file.path);
    units.push_back(getCode(unit.facts));
  }
  stamp = currentStamp();
}

size_t Neighbours::currentStamp() const {
  size_t sum = 0;
  for (const std::string &file : files)
    sum += getStamp(file);
  return sum;
}

std::vector<Finding> Neighbours::check(Project &project, ArrayRef<const UnitFacts *> open) {
  auto isSaved = [&](const UnitFacts &unit) {
    return llvm::none_of(open,
                         [&](const UnitFacts *each) { return each->mainFile == unit.mainFile; });
  };
  // The list is lent to the checks, as a copy for each edit would cost as much as they do.
  const auto replaced = std::ranges::stable_partition(units, isSaved);
  std::vector<UnitFacts> aside(std::move_iterator(replaced.begin()),
                               std::move_iterator(replaced.end()));
  const size_t count = units.size() - aside.size();
  units.resize(count);
  for (const UnitFacts *each : open)
    units.push_back(each == open.front() ? *each : getCode(*each));
  auto restore = [&] {
    units.resize(count);
    llvm::move(aside, std::back_inserter(units));
  };
  try {
    std::vector<Finding> findings =
        runChecks(project, units, {.focus = {open.front()->mainFile}}).findings;
    restore();
    return findings;
  } catch (...) {
    restore();
    throw;
  }
}

} // namespace jvmlayout
