#pragma once

#include "sources/database/Arguments.h"

#include "llvm/ADT/StringMap.h"

#include <functional>

namespace jvmlayout {

/// A project's copies of `jni.h` and `jni_md.h` are one for each platform. The JDK's suit the
/// target.
bool isJniHeader(StringRef name);

/// Files by their name.
class FileIndex {
public:
  explicit FileIndex(ArrayRef<std::string> files);

  /// The directory nearest to `includer` through which `#include` finds `name`; empty if none.
  StringRef findDirectory(StringRef name, StringRef includer) const;

private:
  llvm::StringMap<std::vector<std::string>> byFileName;
};

/// Stands in for a build's include paths. A source gets only the directories that its own
/// `#include` lines call for, as others may hold headers of the same names for other platforms or
/// modules.
class HeaderSearch {
public:
  /// `listIgnoredFiles` is called when a header is found nowhere else.
  HeaderSearch(ArrayRef<std::string> projectFiles,
               std::function<std::vector<std::string>()> listIgnoredFiles)
      : projectIndex(projectFiles), listIgnoredFiles(std::move(listIgnoredFiles)) {}

  /// Adds the directories that the command's own flags leave out.
  void addDirectories(CompileCommand &command);

private:
  struct Include {
    std::string name;
    bool isQuoted = false;
    /// The file, if it lies beside its includer.
    std::string siblingFile;
  };

  const std::vector<Include> &getIncludes(const std::string &file);
  StringRef findIgnoredDirectory(StringRef name, StringRef includer);

  FileIndex projectIndex;
  std::function<std::vector<std::string>()> listIgnoredFiles;
  std::optional<FileIndex> ignoredIndex;
  llvm::StringMap<std::vector<Include>> includes;
};

} // namespace jvmlayout
