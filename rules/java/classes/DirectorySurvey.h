#pragma once

#include "support/Text.h"

namespace jvmlayout {

/// Where the classes under a directory are, going by the names in the class files.
struct DirectorySurvey {
  explicit DirectorySurvey(const std::string &directory);

  /// The roots of packages: the directory alone if it is one, else those below it.
  std::vector<std::string> roots;
  /// The jars and AARs that lie outside those roots.
  std::vector<std::string> archives;
  /// Set if the directory is a package, and so lies below its root.
  std::optional<std::string> rootAbove;

private:
  std::optional<std::string> visit(const std::string &directory);
};

} // namespace jvmlayout
