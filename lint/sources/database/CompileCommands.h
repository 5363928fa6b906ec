#pragma once

#include "support/Text.h"

#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace clang::tooling {
class CompilationDatabase;
} // namespace clang::tooling

namespace jvmlayout {

class PrecompiledHeaders;

/// How to compile one file, with the arguments that write output taken out.
struct CompileCommand {
  /// Canonical.
  std::string file;
  std::string directory;
  std::vector<std::string> arguments;
  /// A header that nothing declares to be C or C++.
  bool languageIsOpen = false;
  /// No database had a say in it.
  bool isGuessed = false;

  auto operator<=>(const CompileCommand &) const = default;
};

/// A compile database, or none, and the flags that are added to every command.
class CompileCommands {
public:
  /// `database` is a compile_commands.json or its directory. Throws InputError if it cannot be
  /// read. Without one, `readsFlagsFiles` gives a file the flags of the nearest
  /// `compile_flags.txt`.
  CompileCommands(const std::optional<std::string> &database, std::vector<std::string> extraFlags,
                  bool readsFlagsFiles = true);
  CompileCommands(const CompileCommands &) = delete;
  CompileCommands &operator=(const CompileCommands &) = delete;
  ~CompileCommands();

  /// The nearest database at or above `directory`, or in a `build` directory there.
  static std::optional<std::string> discover(StringRef directory);

  /// The database's C and C++ entries, by file.
  const std::vector<CompileCommand> &all() const { return entries; }
  /// The file's entries. A file with none gets the flags of the most similar file, or plain ones.
  std::vector<CompileCommand> forFile(const std::string &file) const;

private:
  CompileCommand adopt(CompileCommand command) const;

  std::vector<std::string> extraFlags;
  bool readsFlagsFiles;
  std::unique_ptr<PrecompiledHeaders> precompiled;
  std::string databaseDirectory;
  std::unique_ptr<clang::tooling::CompilationDatabase> database;
  std::vector<CompileCommand> entries;
};

} // namespace jvmlayout
