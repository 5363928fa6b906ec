#pragma once

#include "sources/database/CompileCommands.h"

namespace jvmlayout {

/// Leaves out the other sources and the objects that the command names.
void dropOtherInputs(CompileCommand &command);

/// Resolves the paths of `-I` and similar options against `baseDirectory`.
void makePathsAbsolute(std::vector<std::string> &flags, StringRef baseDirectory);

struct IncludeDirectories {
  /// From `-iquote`, `-I` and `-isystem`.
  std::vector<std::string> quoted, user, system;
};
IncludeDirectories getIncludeDirectories(CompileCommand command);

/// Removes each `-std=` that is for the other of C and C++.
void dropOtherLanguageStandards(std::vector<std::string> &flags, bool isCxx);

/// One command for each `-arch`.
std::vector<CompileCommand> splitByArchitecture(CompileCommand command);

/// Turns a command for any GCC or Clang into one that makes this Clang read the file the same way,
/// and write nothing.
void adaptToClang(CompileCommand &command, ArrayRef<std::string> extraFlags);

} // namespace jvmlayout
