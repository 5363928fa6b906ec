#pragma once

#include "sources/Program.h"

#include "clang/Tooling/Core/Replacement.h"

namespace jvmlayout {

constexpr uint64_t MaxSourceSize = 1U << 30;

struct FileChange {
  std::string original;
  std::string fixed;
  /// What turns the one into the other.
  clang::tooling::Replacements edits;
};

using FileChanges = std::map<std::string, FileChange>;

/// Applies fixes in memory and checks again, until none is left. A fix after which the code no
/// longer compiles is undone, and one outside the directory `boundary` is not made. `check` is
/// called for each round, and `results` ends up as what remains. Nothing is written.
FileChanges fixInMemory(Program &program, Results &results, llvm::function_ref<Results()> check,
                        StringRef boundary, FixSelection selection);

/// The findings of `after`, at the places that they have in the files as they are on disk.
std::vector<Finding> inOriginalText(std::vector<Finding> after, const FileChanges &changes);

/// Replaces all the files or none, keeping their modes. Throws InputError if one cannot be written.
/// A signal that would end the process is delivered only when no temporary file is left.
void writeChanges(const FileChanges &changes);

/// As `git apply` and `patch -p1` read it.
void printUnifiedDiff(llvm::raw_ostream &out, const FileChanges &changes);

} // namespace jvmlayout
