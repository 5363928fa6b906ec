#include "engine/Context.h"

#include "support/Errors.h"
#include "support/Files.h"

#include "llvm/ADT/STLExtras.h"

namespace jvmlayout {

Context::Context(Project &project, ArrayRef<UnitFacts> units, const RunOptions &options,
                 ArrayRef<Check> checks)
    : project(project), units(units), options(options), checks(checks) {
  filesInFocus.insert(options.focus.begin(), options.focus.end());
  for (const UnitFacts &unit : units)
    if (llvm::is_contained(options.focus, unit.mainFile))
      for (const FileFact &file : unit.files)
        filesInFocus.insert(file.path);
}

std::vector<Jvm *> Context::jvmsFor(const UnitFacts &unit) const {
  const bool isForArt = unit.isForAndroid && project.hasArt();
  auto fits = [&](const Jvm &jvm) {
    return jvm.vm().isArt() || (!isForArt && jvm.vm().wordSize == unit.pointerSize);
  };
  const bool anyFits = llvm::any_of(project.jvms(), fits);
  std::vector<Jvm *> jvms;
  for (Jvm &jvm : project.jvms())
    if (!anyFits || fits(jvm))
      jvms.push_back(&jvm);
  return jvms;
}

void Context::forEachLayout(const SpecClass &entry,
                            llvm::function_ref<void(Jvm &, const Layout &)> visit) {
  for (Jvm &jvm : project.jvms()) {
    try {
      const JavaClass *javaClass = jvm.classes().resolve(entry.name);
      if (!javaClass)
        throw Undecided(concat(jvm.vm().runtime().getName(jvm.vm()), " has no class ", entry.name));
      visit(jvm, jvm.getLayout(*javaClass));
      count(CheckCounts::Classes, entry.location, javaClass->name);
    } catch (const Undecided &reason) {
      unchecked(entry.location, reason.what());
    }
  }
}

Finding &Context::report(const FileLocation &location, std::string message, const PerVm &vms) {
  return findings.emplace_back(Finding{running->name, running->level, location, std::move(message),
                                       vms.vms(), vms.firstValue()});
}

Finding &Context::report(const FileLocation &location, std::string message) {
  PerVm all;
  for (const Jvm &jvm : project.jvms())
    all.add(jvm, "");
  return report(location, std::move(message), all);
}

Finding &Context::reportOnLayout(const FileLocation &location, std::string message,
                                 const PerVm &vms) {
  Finding &finding = report(location, std::move(message), vms);
  finding.restsOnLayout = true;
  return finding;
}

void Context::noteGroundsOfLayouts(Finding &finding) const {
  std::vector<std::string> unmeasured;
  for (const std::string &name : finding.vms) {
    const auto jvm = llvm::find_if(project.jvms(), [&](const Jvm &j) { return j.name() == name; });
    if (!jvm->vm().fromHome.empty())
      finding.notes.push_back(
          {finding.location, concat("on ", quote(name), ", ", jvm->vm().fromHome)});
    if (!isMeasured(jvm->vm()))
      unmeasured.push_back(name);
  }
  finding.isMeasured = unmeasured.empty();
  if (!finding.isMeasured)
    finding.notes.push_back(
        {finding.location, concat("the layout on ", formatQuotedList(unmeasured),
                                  " follows published rules, and was never measured")});
}

void Context::unchecked(const FileLocation &location, std::string reason) {
  if (isInView(location))
    undecided.emplace_back(DiagnosticNote{location, std::move(reason)},
                           running ? running->name : "");
}

void Context::count(CheckCounts::Kind kind, const FileLocation &location, std::string detail) {
  // A class is the same one wherever it is named.
  if (isInView(location))
    counted[kind].insert(
        {kind == CheckCounts::Classes ? FileLocation() : location, std::move(detail)});
}

void Context::adopt(const std::string &file) {
  filesInFocus.insert(file);
  if (!adopted.contains(file))
    adopted[file] = findSuppressions(decodeText(readIfPresent(file)));
}

bool Context::isInView(const FileLocation &location) {
  if (location.file == project.spec().file)
    return options.specFindings;
  if (location.line == 0)
    return true;
  const auto [excluded, isNew] = isExcluded.try_emplace(location.file);
  if (isNew)
    excluded->second = project.spec().excludes(location.file);
  return !excluded->second && (options.focus.empty() || filesInFocus.contains(location.file));
}

bool Context::runs(void (*check)(Context &)) const {
  return llvm::any_of(checks, [&](const Check &each) { return each.run == check; });
}

void Context::runAll() {
  for (const Check &check : checks) {
    running = &check;
    check.run(*this);
  }
}

Results Context::takeResults() {
  llvm::StringMap<std::set<Suppression>> unique;
  for (const UnitFacts &unit : units)
    for (const FileFact &file : unit.files)
      unique[file.path].insert(file.suppressions.begin(), file.suppressions.end());
  llvm::StringMap<std::vector<Suppression>> suppressions = std::move(adopted);
  for (const auto &[path, found] : unique)
    suppressions[path].assign(found.begin(), found.end());
  suppressions[project.spec().file] = project.spec().suppressions;

  for (Finding &finding : findings)
    if (finding.restsOnLayout)
      noteGroundsOfLayouts(finding);

  Results results;
  llvm::StringSet<> filesWithFindings;
  for (Finding &finding : findings) {
    const std::string &file = finding.location.file;
    if (!isInView(finding.location))
      continue;
    // clang-tidy too reads a file's comments only once it has a finding there.
    if (filesWithFindings.insert(file).second)
      for (const Suppression &comment : suppressions[file])
        if (comment.lacks != Suppression::Nothing)
          results.findings.push_back({UnmatchedCommentCheck,
                                      Level::Error,
                                      {file, comment.firstLine, comment.column},
                                      describeUnmatched(comment)});
    auto isSuppressedAt = [&](const FileLocation &location) {
      return isSuppressed(suppressions[location.file], location.line, finding.check);
    };
    if (!isSuppressedAt(finding.location) &&
        !(finding.secondaryLocation && isSuppressedAt(*finding.secondaryLocation)))
      results.findings.push_back(std::move(finding));
  }
  for (auto &[item, check] : undecided)
    if (!isSuppressed(suppressions[item.location.file], item.location.line, check))
      results.unchecked.push_back(std::move(item));
  for (size_t kind = 0; kind < CheckCounts::KindCount; ++kind)
    results.checked.counts[kind] = counted[kind].size();
  results.normalise();
  return results;
}

} // namespace jvmlayout
