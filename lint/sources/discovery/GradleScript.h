#pragma once

#include "support/Text.h"

namespace jvmlayout {

/// A module's build script, in Groovy or Kotlin. A script is a program, so this reads only settings
/// whose value is a number, or a name to which a file of the build gives one.
class GradleScript {
public:
  explicit GradleScript(std::string moduleDirectory);

  /// The text without its comments.
  const std::string &getText() const { return text; }
  /// Every value of a setting such as `minSdk`, in the default configuration and in each flavor.
  std::vector<unsigned> findValues(StringRef setting) const;
  /// The module's directory, then each above it up to the one with the settings script.
  std::vector<std::string> getProjectDirectories() const;

private:
  unsigned evaluateExpression(StringRef expression, unsigned depth) const;
  unsigned findCatalogVersion(StringRef alias) const;
  unsigned findDefinition(StringRef name, unsigned depth) const;

  std::string directory;
  std::string text;
};

} // namespace jvmlayout
