#pragma once

#include "engine/Engine.h"
#include "sources/ForeignHeaders.h"
#include "sources/Parser.h"
#include "sources/discovery/SourcePlan.h"

#include "llvm/ADT/StringSet.h"

namespace jvmlayout {

/// The parsed sources of a run, each with the project of its own spec.
class Program {
public:
  /// Throws InputError for a bad spec. A file that does not compile is no exception. `threads` is 0
  /// for as many as there are cores.
  Program(SourcePlan &plan, unsigned threads);

  /// `options` gets its focus and `wholeProgram` from the sources.
  Results check(RunOptions options);

  /// With the units of each build that one spec governs.
  void forEachGroup(llvm::function_ref<void(Project &, ArrayRef<UnitFacts>)> visit);
  /// Those of the files that were asked about, and that matter.
  std::vector<DiagnosticNote> compileErrors() const;
  /// Those in the headers that a spec's `foreign` names.
  std::vector<DiagnosticNote> headerErrors() const;

  /// Parses again the units that read a file whose text differs from last time. If that breaks any,
  /// nothing changes, and they are the result.
  std::vector<ParsedUnit> tryOverlay(const Overlay &overlay);

  /// The hash of a file as it was parsed.
  std::optional<uint64_t> computeHash(StringRef file) const;

  std::vector<Project *> projects() const;

private:
  struct Unit {
    ParseJob job;
    /// Its facts are in the group's list.
    ParsedUnit parsed;
    /// It does not compile, and that fails the run.
    bool blocks = false;
  };

  /// The units of one build that one spec governs.
  struct Group {
    Project *project = nullptr;
    std::vector<Unit> units;
    std::vector<UnitFacts> facts;
    llvm::StringSet<> filesRead;
    /// Only the first build has them, as they depend on none.
    ParsedHeaders foreign;
  };

  Group &groupFor(size_t build, const std::optional<std::string> &spec);
  void add(size_t build, ArrayRef<CompileCommand> commands);
  void parse(Group &group, std::vector<size_t> indices, ArrayRef<std::string> mustParse);
  /// Sees that a unit that reads the file is parsed. False if there is none.
  bool getParseReader(const std::string &file);
  void weighFailures(Group &group);
  void addUsersOfGateways(Group &group);
  std::string findRejectionReason(const Fix &fix, const Group &group) const;
  std::string findUnsafeReason(const Fix &fix) const;

  SourcePlan &plan;
  const unsigned threads;
  llvm::StringSet<> focus;
  std::map<std::optional<std::string>, std::unique_ptr<Project>> loaded;
  std::map<std::pair<size_t, std::optional<std::string>>, Group> groups;
  Overlay current;
};

} // namespace jvmlayout
