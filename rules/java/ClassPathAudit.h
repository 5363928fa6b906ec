#pragma once

// Slips in a class path, which would leave code unchecked or checked against the past.

#include "java/Project.h"

namespace jvmlayout {

/// Throws InputError if there is a class path, and it gives no class.
void requireClasses(Project &project);

/// A message for each entry that gives no class.
std::vector<std::string> describeUselessEntries(Project &project);

struct StaleClass {
  std::string file;
  std::string source;
};

/// Those of the classes used so far whose source, in one of the usual places, is newer.
std::vector<StaleClass> findStaleClasses(Project &project);

/// A class that was compiled from this Java or Kotlin file, and is older than it.
std::optional<StaleClass> findStaleClass(Project &project, const std::string &source);

} // namespace jvmlayout
