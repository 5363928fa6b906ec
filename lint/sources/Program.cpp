#include "sources/Program.h"

#include "checks/Registry.h"
#include "sources/Batch.h"
#include "sources/Builds.h"
#include "sources/Gateways.h"
#include "sources/JobMaker.h"
#include "sources/Obstacles.h"
#include "sources/SuppliedHeaders.h"
#include "support/Errors.h"
#include "support/Files.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include <set>

namespace jvmlayout {
namespace {

using llvm::sys::path::filename;
bool reads(const UnitFacts &unit, StringRef path) {
  return unit.mainFile == path ||
         llvm::any_of(unit.files, [&](const FileFact &file) { return file.path == path; });
}

} // namespace

Program::Program(SourcePlan &plan, unsigned threads) : plan(plan), threads(threads) {
  focus.insert(plan.focus.begin(), plan.focus.end());
  for (const auto &[index, build] : llvm::enumerate(plan.builds))
    add(index, build.commands);

  // A header that some unit includes is checked as that unit sees it.
  std::vector<CompileCommand> unlisted;
  for (const std::string &file : llvm::concat<std::string>(plan.namedFiles, plan.headers))
    if (!getParseReader(file))
      llvm::append_range(unlisted, plan.commandsFor(file));
  add(0, unlisted);
  for (const std::optional<std::string> &spec : plan.namedSpecs)
    groupFor(0, spec);
  for (Group &group : llvm::make_second_range(groups)) {
    weighFailures(group);
    addUsersOfGateways(group);
  }
  for (const auto &[spec, project] : loaded)
    if (!project->spec().foreign.empty() &&
        (plan.isWhole || llvm::is_contained(plan.namedSpecs, spec)))
      groupFor(0, spec).foreign = parseForeignHeaders(project->spec(), threads);
}

void Program::addUsersOfGateways(Group &group) {
  for (;;) {
    Gateways getJniReachingExports(group.facts);
    std::vector<size_t> users;
    for (auto [index, unit] : llvm::enumerate(group.units))
      if (!unit.job.wantsAllCode && unit.parsed.errors.empty() &&
          getJniReachingExports.areUsedBy(group.facts[index])) {
        unit.job.wantsAllCode = true;
        users.push_back(index);
      }
    if (users.empty())
      return;
    parse(group, std::move(users), {});
  }
}

Program::Group &Program::groupFor(size_t build, const std::optional<std::string> &spec) {
  if (!loaded.contains(spec))
    loaded.emplace(spec, plan.specs.load(spec));
  return groups.try_emplace({build, spec}, Group{loaded.at(spec).get()}).first->second;
}

void Program::add(size_t build, ArrayRef<CompileCommand> commands) {
  std::map<std::optional<std::string>, std::vector<const CompileCommand *>> bySpec;
  for (const CompileCommand &command : commands)
    bySpec[plan.specs.governing(command.file)].push_back(&command);
  for (const auto &[spec, own] : bySpec) {
    Group &group = groupFor(build, spec);
    const JobMaker maker(*group.project);
    std::vector<size_t> indices;
    for (const CompileCommand *command : own) {
      indices.push_back(group.units.size());
      group.units.push_back({maker.jobFor(*command)});
    }
    group.facts.resize(group.units.size());
    parse(group, std::move(indices), plan.namedFiles);
  }
}

void Program::parse(Group &group, std::vector<size_t> indices, ArrayRef<std::string> mustParse) {
  JavacHeaders javac(group.project->jvms().front().classes());
  while (!indices.empty()) {
    Batch batch{{}, threads, plan.focus.empty()};
    for (const size_t index : indices)
      batch.jobs.push_back(&group.units[index].job);
    std::vector<ParsedUnit> results = batch.gather(mustParse);
    for (auto [index, parsed] : llvm::zip(indices, results)) {
      group.facts[index] = std::move(parsed.facts);
      group.units[index].parsed = std::move(parsed);
      group.filesRead.insert(group.facts[index].mainFile);
      for (const FileFact &file : group.facts[index].files)
        group.filesRead.insert(file.path);
    }
    std::erase_if(indices, [&](size_t index) {
      Unit &unit = group.units[index];
      return unit.parsed.errors.empty() || !supplyHeaders(unit.job, unit.parsed, javac);
    });
  }
}

bool Program::getParseReader(const std::string &file) {
  // One that lies outside every spec's directory takes the spec of a unit that includes it.
  const std::optional<std::string> &spec = plan.specs.nearestTo(file);
  bool isRead = false;
  for (auto &[key, group] : groups) {
    if ((spec && key.second != spec) || !group.filesRead.contains(file))
      continue;
    std::vector<size_t> readers;
    for (size_t index = 0; index < group.facts.size(); ++index)
      if (reads(group.facts[index], file))
        readers.push_back(index);
    const std::vector<Unit> &units = group.units;
    if (llvm::all_of(readers, [&](size_t at) { return units[at].parsed.wasSkipped; }))
      parse(group, {readers.front()}, units[readers.front()].job.command.file);
    isRead |= plan.isGuessed || llvm::any_of(readers, [&](size_t at) {
                return units[at].job.command.file == file || units[at].parsed.errors.empty();
              });
  }
  return isRead;
}

void Program::weighFailures(Group &group) {
  for (auto [unit, facts] : llvm::zip(group.units, group.facts)) {
    const std::string &file = unit.job.command.file;
    if (unit.parsed.errors.empty())
      continue;
    const bool isNamed = llvm::is_contained(plan.namedFiles, file);
    if (plan.isGuessed && !isNamed && llvm::any_of(group.facts, [&](const UnitFacts &other) {
          return other.mainFile != file && reads(other, file);
        })) {
      // It is a part of another source, and is checked there.
      unit.parsed = {};
      facts = {.mainFile = file};
      continue;
    }
    // A header that nothing includes need not stand alone, unless it asks to be checked.
    if (llvm::is_contained(plan.headers, file) && !isNamed) {
      unit.blocks = mayHoldDirective(readIfPresent(file));
      continue;
    }
    unit.blocks = isNamed || !llvm::sys::fs::exists(file) || plan.specs.isRelated(file) ||
                  !facts.code.empty() || llvm::any_of(facts.files, [&](const FileFact &read) {
                    return plan.specs.isRelated(read.path);
                  });
  }
}

/// Why the fixed file could not be compiled and checked as a whole.
std::string Program::findRejectionReason(const Fix &fix, const Group &group) const {
  for (const Group &other : llvm::make_second_range(groups)) {
    if (other.project != group.project && other.filesRead.contains(fix.file()))
      return "the file is also compiled under another spec";
    for (const auto &[unit, facts] : llvm::zip(other.units, other.facts))
      if (!unit.parsed.errors.empty() && reads(facts, fix.file()))
        return concat(filename(facts.mainFile), " does not compile");
  }
  return "";
}

/// Why a source that the run has left out may depend on the struct that the fix changes.
std::string Program::findUnsafeReason(const Fix &fix) const {
  if (!fix.changesStruct || !isHeader(fix.file()))
    return "";
  // The struct's names, and the headers that may lead to it.
  std::set<StringRef> names(fix.names.begin(), fix.names.end());
  std::vector<std::string> uncheckedFiles = plan.unseen;
  std::vector<StringRef> otherSources;
  for (const Group &group : llvm::make_second_range(groups)) {
    for (const auto &[unit, facts] : llvm::zip(group.units, group.facts)) {
      if (reads(facts, fix.file())) {
        for (const FileFact &file : facts.files)
          names.insert(filename(file.path));
      } else if (!unit.parsed.errors.empty() && facts.files.empty()) {
        uncheckedFiles.push_back(facts.mainFile);
      } else {
        otherSources.push_back(facts.mainFile);
      }
    }
  }
  for (const std::string &file : uncheckedFiles)
    if (const std::string text = readIfPresent(file);
        llvm::any_of(names, [&](StringRef name) { return StringRef(text).contains(name); }))
      return concat(filename(file), " is not checked, and may use the struct");
  for (const StringRef file : otherSources)
    if (StringRef(readIfPresent(file.str())).contains(filename(fix.file())))
      return concat(filename(file), " may include the struct in an inactive branch of '#if'");
  return "";
}

Results Program::check(RunOptions run) {
  std::vector<BuildResults> builds;
  builds.reserve(plan.builds.size());
  for (const SourcePlan::Build &build : plan.builds)
    builds.push_back({build.name});
  run.focus = plan.focus;
  run.isLast &= groups.size() == 1;
  for (auto &[key, group] : groups) {
    if (!focus.empty() && !llvm::is_contained(plan.namedSpecs, key.second) &&
        llvm::none_of(group.filesRead.keys(), [&](StringRef file) { return focus.contains(file); }))
      continue;
    run.wholeProgram = plan.isWhole && !group.units.empty() &&
                       llvm::none_of(group.units, [](const Unit &unit) { return unit.blocks; });
    run.foreignHeaders = group.foreign.all;
    Results found = runChecks(*group.project, group.facts, run);
    std::map<std::pair<std::string, std::string>, std::pair<std::string, std::string>> reasons;
    for (Finding &finding : found.findings) {
      if (!finding.fix)
        continue;
      const Fix &fix = *finding.fix;
      const auto [entry, isNew] =
          reasons.try_emplace({fix.file(), fix.changesStruct ? fix.title : ""});
      auto &[rejectionReason, unsafeReason] = entry->second;
      if (isNew)
        entry->second = {findRejectionReason(fix, group), findUnsafeReason(fix)};
      if (rejectionReason.empty())
        finding.markFixUnsafe(unsafeReason);
      else
        finding.rejectFix(rejectionReason);
    }
    for (const auto &[unit, facts] : llvm::zip(group.units, group.facts))
      llvm::append_range(found.unchecked,
                         unit.parsed.errors.empty()
                             ? listAssumedHeaders(unit.job, facts)
                             : listUncompiled(unit.job.command.file, unit.parsed, unit.blocks));
    BuildResults &build = builds[key.first];
    build.results.append(std::move(found));
    for (const StringRef file : group.filesRead.keys())
      build.filesRead.insert(file);
  }
  Results results = mergeBuilds(std::move(builds));
  llvm::append_range(results.unchecked, plan.unchecked);
  results.normalise();
  return results;
}

void Program::forEachGroup(llvm::function_ref<void(Project &, ArrayRef<UnitFacts>)> visit) {
  for (Group &group : llvm::make_second_range(groups))
    visit(*group.project, group.facts);
}

std::vector<DiagnosticNote> Program::compileErrors() const {
  std::vector<DiagnosticNote> all;
  std::set<DiagnosticNote> seen;
  for (const Group &group : llvm::make_second_range(groups))
    for (const Unit &unit : group.units)
      for (const DiagnosticNote &error :
           unit.blocks ? explainErrors(unit.parsed, plan) : std::vector<DiagnosticNote>())
        if ((focus.empty() || focus.contains(unit.job.command.file) ||
             focus.contains(error.location.file)) &&
            seen.insert(error).second)
          all.push_back(error);
  return all;
}

std::vector<DiagnosticNote> Program::headerErrors() const {
  std::vector<DiagnosticNote> all;
  for (const Group &group : llvm::make_second_range(groups))
    llvm::append_range(all, group.foreign.errors);
  return all;
}

std::vector<ParsedUnit> Program::tryOverlay(const Overlay &overlay) {
  std::vector<const ParseJob *> jobs;
  std::vector<UnitFacts *> stale;
  for (Group &group : llvm::make_second_range(groups)) {
    for (auto [unit, facts] : llvm::zip(group.units, group.facts)) {
      if (llvm::any_of(overlay, [&](const auto &file) {
            const auto old = current.find(file.first);
            return reads(facts, file.first) && (old == current.end() || old->second != file.second);
          })) {
        jobs.push_back(&unit.job);
        stale.push_back(&facts);
      }
    }
  }
  std::vector<ParsedUnit> parsed = Batch{jobs, threads}.parse(overlay);
  if (llvm::any_of(parsed, [](const ParsedUnit &unit) { return !unit.errors.empty(); })) {
    for (auto [facts, unit] : llvm::zip(stale, parsed))
      unit.facts.files = facts->files;
    std::erase_if(parsed, [](const ParsedUnit &unit) { return unit.errors.empty(); });
    return parsed;
  }
  for (auto [facts, unit] : llvm::zip(stale, parsed))
    *facts = std::move(unit.facts);
  current = overlay;
  return {};
}

std::vector<Project *> Program::projects() const {
  std::vector<Project *> all;
  for (const std::unique_ptr<Project> &project : llvm::make_second_range(loaded))
    all.push_back(project.get());
  return all;
}

std::optional<uint64_t> Program::computeHash(StringRef path) const {
  for (const auto &[spec, group] : groups)
    for (const UnitFacts &unit : group.facts)
      for (const FileFact &file : unit.files)
        if (file.path == path)
          return file.hash;
  return std::nullopt;
}

} // namespace jvmlayout
