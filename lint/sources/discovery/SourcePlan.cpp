#include "sources/discovery/SourcePlan.h"

#include "output/Terminal.h"
#include "sources/discovery/ClassDirectories.h"
#include "sources/discovery/ForeignUse.h"
#include "sources/discovery/IgnoredSources.h"
#include "sources/discovery/ProjectFiles.h"
#include "support/Files.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include <set>

namespace jvmlayout {
namespace {

namespace fs = llvm::sys::fs;
using llvm::sys::path::parent_path;

std::string getHome(const SourceOptions &options) {
  const auto directory =
      llvm::find_if(options.paths, [](StringRef path) { return fs::is_directory(path); });
  return canonicalPath(directory == options.paths.end() ? "." : *directory);
}

std::string shownList(ArrayRef<std::string> paths) {
  constexpr size_t MaxShown = 4;
  std::vector<std::string> shown;
  for (const std::string &path : paths.take_front(MaxShown))
    shown.push_back(quote(displayPath(path)));
  if (paths.size() > MaxShown)
    shown.push_back(concat(paths.size() - MaxShown, " more"));
  return formatList(shown);
}

} // namespace

SourcePlan::SourcePlan(const SourceOptions &options)
    : home(getHome(options)), specs(options.projects, home),
      flags(options.flags.value_or(std::vector<std::string>())),
      projectRoot(repositoryAround(home).value_or(
          specs.homeSpec && isWithin(home, parent_path(*specs.homeSpec))
              ? parent_path(*specs.homeSpec).str()
              : home)) {
  sortPaths(options);
  focus = namedFiles;
  // With no source left of those named, a database would stand for all of them.
  const bool wantsSources = options.paths.empty() || !namedFiles.empty() || !directories.empty();
  for (const std::string &name :
       wantsSources ? ArrayRef(options.databases) : ArrayRef<std::string>()) {
    auto database = std::make_unique<CompileCommands>(name, flags);
    if (database->all().empty())
      throw InputError("the compile database lists no C or C++ file; have the build write it again "
                       "(bear needs a full rebuild), or run 'jvm-layout check .' without it",
                       {canonicalPath(name)});
    if (isWithin(canonicalPath(name), rootDirectory()) && repositoryAround(rootDirectory()) &&
        llvm::none_of(database->all(),
                      [](const CompileCommand &c) { return isWithin(c.file, rootDirectory()); }))
      printNotice(
          concat("all the files of ", quote(name),
                 " lie outside this repository; if it was copied, configure the build again"));
    addBuild(name, std::move(database));
    if (builds.back().commands.empty() && namedFiles.empty())
      throw InputError("'exclude' leaves out every file of the compile database; narrow its globs",
                       {canonicalPath(name)});
  }
  isWhole = !builds.empty() && namedFiles.empty();
  if (!directories.empty()) {
    planDirectories(options);
  } else if (builds.empty() && !namedFiles.empty()) {
    planNamedFiles(options);
  }
  if (options.onlyRelated && directories.empty() && !namedFiles.empty() && repositoryAround(home)) {
    findVms(findAndroidModules(rootDirectory()));
    findClasses(rootDirectory(), {});
  }
  if (builds.empty())
    builds.emplace_back();
  if (!namedJvmSources.empty() && !options.onlyRelated && directories.empty() && namedFiles.empty())
    addSpec(specs.nearestTo(namedJvmSources.front()));
  if (options.paths.empty() && builds.front().commands.empty())
    namedSpecs.push_back(specs.homeSpec);
  else if (options.paths.empty())
    addForeignSpec(specs.homeSpec);
  isWhole = isWhole && llvm::none_of(unseen, [&](const std::string &file) {
              return specs.excludes(file) && specs.isRelated(file);
            });
}

void SourcePlan::sortPaths(const SourceOptions &options) {
  std::set<std::string> seen;
  std::vector<std::string> excluded;
  for (const std::string &typed : options.paths) {
    const std::string path = canonicalPath(typed);
    if (!seen.insert(path).second)
      continue;
    // Git lists files that a sparse checkout lacks.
    if (options.onlyRelated && !fs::exists(path))
      continue;
    // A library's own headers may include this one.
    if (isHeader(path))
      addForeignSpec(specs.nearestTo(path));
    if (fs::is_directory(path))
      directories.push_back(path);
    else if (specs.loader.isSpec(path))
      namedSpecs.emplace_back(path);
    else if (!fs::is_regular_file(path))
      throw InputError("there is no such file", {path});
    else if (isJvmSource(path))
      namedJvmSources.push_back(path);
    else if (!options.onlyRelated || (isSourceOrHeader(path) && specs.isRelated(path)))
      (specs.excludes(path) ? excluded : namedFiles).push_back(path);
  }
  if (!excluded.empty())
    printNotice("'exclude' leaves out " + shownList(excluded));
}

void SourcePlan::addBuild(const std::string &name, std::unique_ptr<CompileCommands> database) {
  if (builds.empty() || builds.back().name != name)
    builds.push_back({name, {}});
  Build &build = builds.back();
  for (const CompileCommand &command : database->all()) {
    if (specs.excludes(command.file))
      unseen.push_back(command.file);
    else
      build.commands.push_back(command);
  }
  databases.push_back(std::move(database));
}

/// The databases are those that `check .` finds, but only the named files are compiled.
void SourcePlan::planNamedFiles(const SourceOptions &options) {
  if (!options.flags) {
    auto isSubject = [&](StringRef file) {
      return llvm::any_of(namedFiles,
                          [&](StringRef named) { return named == file || isHeader(named); });
    };
    addAndroidBuilds(findAndroidModules(rootDirectory()), isSubject);
    if (builds.empty())
      findDatabase(namedFiles, parent_path(namedFiles.front()));
    unseen.clear();
    for (Build &build : builds)
      std::erase_if(build.commands, [&](const CompileCommand &command) {
        return !llvm::is_contained(namedFiles, command.file);
      });
  }
  if (!databases.empty())
    return;
  databases.push_back(std::make_unique<CompileCommands>(std::nullopt, flags,
                                                        !options.flags || options.onlyRelated));
  // A hook runs in a repository, and should need no more set-up than `check .` does.
  if (options.onlyRelated && repositoryAround(home))
    useHeaderSearch(listProjectFiles(projectRoot));
}

const std::vector<std::string> &SourcePlan::getIgnoredFiles() {
  if (!ignoredFiles)
    ignoredFiles = listIgnoredSources(projectRoot);
  return *ignoredFiles;
}

void SourcePlan::useHeaderSearch(std::vector<std::string> projectFiles) {
  auto removeExcluded = [this](std::vector<std::string> files) {
    std::erase_if(files, [&](StringRef file) { return specs.excludes(file); });
    return files;
  };
  headerSearch.emplace(removeExcluded(std::move(projectFiles)),
                       [this, removeExcluded] { return removeExcluded(getIgnoredFiles()); });
}

std::string SourcePlan::findHeaderDirectory(StringRef name, StringRef includer) {
  // Outside a repository the working directory may be anything, and too large to list.
  if (!checksDirectories() && !repositoryAround(home))
    return "";
  if (!allFiles) {
    std::vector<std::string> files = listProjectFiles(projectRoot);
    llvm::append_range(files, getIgnoredFiles());
    allFiles.emplace(files);
  }
  return allFiles->findDirectory(name, includer).str();
}

bool SourcePlan::isInDirectories(StringRef file) const {
  return llvm::any_of(directories, [&](StringRef directory) { return isWithin(file, directory); });
}

void SourcePlan::addAndroidBuilds(ArrayRef<AndroidModule> modules,
                                  llvm::function_ref<bool(StringRef)> isSubject) {
  std::multimap<std::string, std::string> byAbi;
  for (const AndroidModule &module : modules)
    byAbi.insert(module.databases.begin(), module.databases.end());
  std::vector<std::string> found;
  for (const auto &[abi, file] : byAbi) {
    auto database = std::make_unique<CompileCommands>(file, flags);
    if (llvm::any_of(database->all(), [&](const CompileCommand &c) { return isSubject(c.file); })) {
      addBuild(abi, std::move(database));
      found.push_back(file);
    }
  }
  if (!found.empty() && checksDirectories())
    printNotice("found " + shownList(found));
}

void SourcePlan::findVms(ArrayRef<AndroidModule> modules) {
  if (specs.homeSpec || !specs.loader.options.vms.empty())
    return;
  specs.foundVms = getVms(modules);
  if (!specs.foundVms.empty())
    printNotice("found an Android module; checking for " + formatQuotedList(specs.foundVms));
}

/// A database that lists none of the project's files belongs to a library, or to another checkout.
void SourcePlan::findDatabase(ArrayRef<std::string> sources, StringRef startDirectory) {
  std::vector<std::string> candidates;
  if (const std::optional<std::string> nearest = CompileCommands::discover(startDirectory))
    candidates.push_back(joinPath(*nearest, "compile_commands.json"));
  const size_t nearestCount = candidates.size();
  if (checksDirectories() || repositoryAround(home))
    for (const StringRef pattern : {"*/compile_commands.json", "*/*/compile_commands.json"})
      for (const std::string &file : expandGlob(pattern, checksDirectories() ? home : projectRoot))
        if (!llvm::is_contained(candidates, file))
          candidates.push_back(file);
  std::set<StringRef> subjects;
  for (const std::string &file : sources)
    if (specs.isRelated(file))
      subjects.insert(file);
  if (subjects.empty())
    subjects.insert(sources.begin(), sources.end());
  // A named header or new source takes the flags of a similar file, if no database lists it.
  std::optional<std::pair<std::string, std::unique_ptr<CompileCommands>>> fallback;
  for (const auto &[index, file] : llvm::enumerate(candidates)) {
    auto database = std::make_unique<CompileCommands>(file, flags);
    auto lists = [&](auto predicate) {
      return llvm::any_of(database->all(),
                          [&](const CompileCommand &c) { return predicate(c.file); });
    };
    if (lists([&](StringRef listed) { return subjects.contains(listed); })) {
      if (checksDirectories())
        printNotice(concat("found ", shownList(file), ", with ",
                           formatCount(database->all().size(), "command")));
      addBuild(file, std::move(database));
      return;
    }
    if (checksDirectories())
      printNotice(
          concat("passing over ", shownList(file), ", which lists none of the files to check"));
    else if (!fallback && (index < nearestCount || lists([&](const std::string &listed) {
                             return isWithin(listed, projectRoot) && specs.isRelated(listed);
                           })))
      fallback.emplace(file, std::move(database));
  }
  if (fallback)
    addBuild(fallback->first, std::move(fallback->second));
}

void SourcePlan::findClasses(const std::string &top, ArrayRef<std::string> projectFiles,
                             ArrayRef<AndroidModule> modules) {
  if (specs.homeSpec || !specs.loader.options.classpath.empty())
    return;
  specs.foundClassPath = findClassDirectories(home).built;
  // The classes of another module would only mislead.
  for (const AndroidModule &module : modules) {
    if (module.awaitsBuild() && (specs.foundClassPath.empty() || modules.size() == 1))
      throw InputError(
          "found no compiled classes; build the module, as with 'gradlew assembleRelease'",
          {module.directory});
    if (module.awaitsBuild())
      printNotice(
          concat("found no compiled classes in ", shownList(module.directory), "; build it too"));
    if (specs.foundClassPath.empty())
      specs.foundClassPath = module.classDirectories;
  }
  if (specs.foundClassPath.empty() && top != home)
    specs.foundClassPath = findClassDirectories(top).built;
  if (!specs.foundClassPath.empty()) {
    printNotice("found classes in " + shownList(specs.foundClassPath));
    return;
  }
  if (llvm::any_of(projectFiles, [&](StringRef file) { return specs.loader.isSpec(file); }))
    return;
  if (llvm::any_of(projectFiles, isJvmSource))
    throw InputError(
        "found no compiled classes; build the Java code, or name its jar with --classpath");
  printNotice("found no classes, so only the JDK's are known; name yours with --classpath");
}

void SourcePlan::addSpec(const std::optional<std::string> &spec) {
  if (!llvm::is_contained(namedSpecs, spec))
    namedSpecs.push_back(spec);
}

void SourcePlan::addForeignSpec(const std::optional<std::string> &spec) {
  if (spec && specs.hasForeign(spec))
    addSpec(spec);
}

/// Returns those to check, and lists the rest as unchecked.
std::vector<std::string> SourcePlan::addIgnoredSources(ArrayRef<std::string> trackedSources) {
  std::set<StringRef> known(trackedSources.begin(), trackedSources.end());
  for (const Build &build : builds)
    for (const CompileCommand &command : build.commands)
      known.insert(command.file);
  std::vector<std::string> candidates;
  for (const std::string &file : getIgnoredFiles())
    if (isInDirectories(file) && !known.contains(file) && !llvm::is_contained(namedFiles, file))
      candidates.push_back(file);
  IgnoredSources ignored(candidates, std::vector<std::string>(known.begin(), known.end()), specs);
  llvm::append_range(unchecked, ignored.unchecked);
  isWhole &= !ignored.mayImplementNatives;
  if (!ignored.generated.empty() && builds.empty())
    printNotice("found natives in " + shownList(ignored.generated) + ", which git ignores");
  return std::move(ignored.generated);
}

void SourcePlan::failWithoutSources(bool hasSome) {
  if (!specs.homeSpec && specs.loader.options.classpath.empty())
    specs.foundClassPath = findClassDirectories(projectRoot).built;
  if (specs.homeSpec || !specs.foundClassPath.empty() || !specs.loader.options.classpath.empty())
    for (const DiagnosticNote &use : listUncheckedForeignUses(*specs.load(specs.homeSpec)))
      throw InputError(use.message, {home});
  throw InputError(hasSome
                       ? "no C or C++ source is left to check here; narrow the globs of 'exclude'"
                       : "there is no C or C++ file here that git does not ignore; name the "
                         "directory of the native code",
                   {home});
}

void SourcePlan::planDirectories(const SourceOptions &options) {
  std::vector<std::string> files = listProjectFiles(projectRoot);
  for (const std::string &directory : directories)
    if (directory != projectRoot)
      llvm::append_range(files, listProjectFiles(directory));
  std::set<std::string> own;
  bool coversProject = true;
  for (const std::string &file : files) {
    if (isSourceOrHeader(file) && isInDirectories(file))
      own.insert(canonicalPath(file));
    else if (isSourceOrHeader(file) && !isHeader(file))
      coversProject = false;
    else if (specs.loader.isSpec(file) && isInDirectories(file) && !specs.excludes(file) &&
             specs.hasOwnChecks(canonicalPath(file)))
      addSpec(canonicalPath(file));
  }
  std::vector<std::string> sources;
  for (const std::string &file : own) {
    if (specs.excludes(file)) {
      if (!isHeader(file))
        unseen.push_back(file);
    } else if (!isHeader(file)) {
      sources.push_back(file);
    } else if (specs.isRelated(file) && !isJniHeader(file)) {
      headers.push_back(file);
    }
  }
  const bool lacksSources = sources.empty() && headers.empty() &&
                            llvm::none_of(getIgnoredFiles(), [&](const std::string &file) {
                              return !isHeader(file) && isInDirectories(file) &&
                                     !specs.excludes(file) && specs.isRelated(file);
                            });
  if ((lacksSources || coversProject) && specs.homeSpec && specs.hasOwnChecks(specs.homeSpec))
    addSpec(specs.homeSpec);
  const bool hasForeign =
      llvm::any_of(namedSpecs, [&](const auto &spec) { return specs.hasForeign(spec); });
  if (lacksSources && (namedSpecs.empty() || (!unseen.empty() && !hasForeign)))
    failWithoutSources(!own.empty());
  if (specs.homeSpec)
    printNotice("found the spec " + shownList(*specs.homeSpec));
  if (lacksSources)
    return;
  const std::vector<AndroidModule> modules = findAndroidModules(home);
  findVms(modules);
  if (options.databases.empty())
    addAndroidBuilds(modules, [&](StringRef file) { return isInDirectories(file); });
  if (options.databases.empty() && builds.empty())
    findDatabase(sources.empty() ? getIgnoredFiles() : sources, home);
  findClasses(projectRoot, files, modules);

  const bool hasFocus = !namedFiles.empty() || !coversProject;
  isWhole = !hasFocus;
  llvm::append_range(sources, addIgnoredSources(sources));
  if (hasFocus) {
    llvm::append_range(focus, sources);
    llvm::append_range(focus, headers);
  }
  if (builds.empty())
    guessCommands(sources, files);
  else
    listWhatBuildsLack(sources);
}

void SourcePlan::guessCommands(ArrayRef<std::string> sources, ArrayRef<std::string> projectFiles) {
  printNotice(concat("found ", formatCount(sources.size(), "C or C++ source"),
                     " and no compile database; using the project's header directories"));
  isGuessed = true;
  useHeaderSearch(projectFiles);
  builds.emplace_back();
  for (const std::string &file : sources)
    llvm::append_range(builds.front().commands, commandsFor(file));
  for (const std::string &file : projectFiles) {
    if (!isOneOf(llvm::sys::path::extension(file), {".m", ".mm", ".cu"}) || !isInDirectories(file))
      continue;
    unseen.push_back(file);
    if (!specs.excludes(file) && specs.isRelated(file)) {
      unchecked.push_back(
          {{file}, "Objective-C and CUDA need their flags; give them with -p BUILD"});
      isWhole = false;
    }
  }
}

void SourcePlan::listWhatBuildsLack(ArrayRef<std::string> sources) {
  headers.clear();
  std::set<StringRef> listed;
  for (const Build &build : builds)
    for (const CompileCommand &command : build.commands)
      listed.insert(command.file);
  if (llvm::none_of(listed, [&](StringRef file) { return isInDirectories(file); }))
    throw InputError("the compile database lists no file of this directory; leave out -p, or "
                     "configure the build again",
                     {home});
  for (const std::string &file : sources) {
    if (listed.contains(file))
      continue;
    unseen.push_back(file);
    if (specs.isRelated(file))
      unchecked.push_back(
          {{file}, "the compile database lacks it; add a -p whose build has it, or name the file"});
  }
}

std::vector<CompileCommand> SourcePlan::commandsFor(const std::string &file) {
  if (databases.empty())
    databases.push_back(std::make_unique<CompileCommands>(std::nullopt, flags));
  // Each Android module has databases of its own, so the one with the nearest file is taken.
  auto getProximity = [&](const std::unique_ptr<CompileCommands> &database) {
    ptrdiff_t longestPrefix = 0;
    for (const CompileCommand &command : database->all())
      longestPrefix =
          std::max(longestPrefix, std::ranges::mismatch(file, command.file).in1 - file.begin());
    return longestPrefix;
  };
  std::vector<CompileCommand> commands =
      (*std::ranges::max_element(databases, {}, getProximity))->forFile(file);
  if (headerSearch)
    for (CompileCommand &command : commands)
      headerSearch->addDirectories(command);
  return commands;
}

} // namespace jvmlayout
