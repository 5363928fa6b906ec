#pragma once

#include "support/Text.h"

#include <string>
#include <vector>

namespace jvmlayout {

/// A list of globs as clang-tidy reads it: commas or line ends between them, a leading `-` to
/// exclude, and the last match wins.
class GlobList {
public:
  explicit GlobList(StringRef list);

  bool contains(StringRef name) const;
  const std::vector<std::string> &entries() const { return globs; }

private:
  std::vector<std::string> globs;
};

/// Only `*` is special, as in clang-tidy.
bool matchesGlob(StringRef glob, StringRef name);

/// Whether the glob names the file or a directory above it, as in a .gitignore in `directory`: `*`
/// stays within a name, `**` spans directories, and a glob of one name matches at any depth.
bool matchesPathGlob(StringRef glob, StringRef file, StringRef directory);
/// Empty when the glob is well formed.
std::string pathGlobProblem(StringRef glob);

} // namespace jvmlayout
