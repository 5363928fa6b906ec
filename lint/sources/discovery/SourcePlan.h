#pragma once

#include "native/Facts.h"
#include "sources/database/CompileCommands.h"
#include "sources/discovery/AndroidModule.h"
#include "sources/discovery/HeaderSearch.h"
#include "sources/discovery/Specs.h"

namespace jvmlayout {

/// What `check` was asked for.
struct SourceOptions {
  ProjectLoader projects;
  /// Sources, specs and directories, as they were typed.
  std::vector<std::string> paths;
  /// From `-p`. All their files then contribute facts.
  std::vector<std::string> databases;
  /// From `--`.
  std::optional<std::vector<std::string>> flags;
  bool onlyRelated = false;
};

/// Which files to compile, and how. Paths are canonical.
class SourcePlan {
public:
  /// Says on standard error what it finds. Throws InputError where a slip leaves nothing to check.
  explicit SourcePlan(const SourceOptions &options);

  /// For a file that no build lists.
  std::vector<CompileCommand> commandsFor(const std::string &file);

  /// The directory of a header that the include paths lack but the project has; empty if none.
  std::string findHeaderDirectory(StringRef name, StringRef includer);

  bool checksDirectories() const { return !directories.empty(); }

  /// The files that are linked together.
  struct Build {
    std::string name;
    std::vector<CompileCommand> commands;
  };

  /// The directory that the run is about.
  const std::string home;
  Specs specs;
  /// Never empty.
  std::vector<Build> builds;
  /// These are parsed whatever they hold, and must compile.
  std::vector<std::string> namedFiles;
  /// Their classes must be up to date.
  std::vector<std::string> namedJvmSources;
  /// These are checked even if they govern no source.
  std::vector<std::optional<std::string>> namedSpecs;
  /// To be checked by themselves if nothing includes them.
  std::vector<std::string> headers;
  /// Empty when all findings are wanted.
  std::vector<std::string> focus;
  /// The project's sources that are left out, though they may use what is checked.
  std::vector<std::string> unseen;
  std::vector<DiagnosticNote> unchecked;
  /// All of the program that bears on JNI is in each build.
  bool isWhole = false;
  /// There is no database, so a file may not be meant to compile by itself.
  bool isGuessed = false;

private:
  void sortPaths(const SourceOptions &options);
  void addBuild(const std::string &name, std::unique_ptr<CompileCommands> database);
  void planDirectories(const SourceOptions &options);
  void planNamedFiles(const SourceOptions &options);
  void addSpec(const std::optional<std::string> &spec);
  void addForeignSpec(const std::optional<std::string> &spec);
  std::vector<std::string> addIgnoredSources(ArrayRef<std::string> trackedSources);
  [[noreturn]] void failWithoutSources(bool hasSome);
  /// One build for each ABI, with all the modules that have a database for it.
  void addAndroidBuilds(ArrayRef<AndroidModule> modules,
                        llvm::function_ref<bool(StringRef)> isSubject);
  void findVms(ArrayRef<AndroidModule> modules);
  void findDatabase(ArrayRef<std::string> sources, StringRef startDirectory);
  void useHeaderSearch(std::vector<std::string> projectFiles);
  const std::vector<std::string> &getIgnoredFiles();
  void findClasses(const std::string &top, ArrayRef<std::string> projectFiles,
                   ArrayRef<AndroidModule> modules = {});
  void guessCommands(ArrayRef<std::string> sources, ArrayRef<std::string> projectFiles);
  void listWhatBuildsLack(ArrayRef<std::string> sources);
  bool isInDirectories(StringRef file) const;

  std::vector<std::string> flags;
  std::vector<std::string> directories;
  /// The repository's root, or else the directory that stands for it.
  std::string projectRoot;
  std::vector<std::unique_ptr<CompileCommands>> databases;
  std::optional<std::vector<std::string>> ignoredFiles;
  std::optional<FileIndex> allFiles;
  std::optional<HeaderSearch> headerSearch;
};

} // namespace jvmlayout
