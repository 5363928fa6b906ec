#pragma once

#include <string>
#include <vector>

#include "sources/discovery/AndroidModule.h"

namespace jvmlayout {

struct ClassDirectories {
  std::vector<std::string> built;
  std::vector<std::string> unbuilt;
  std::vector<AndroidModule> android;
};

/// Those of the Maven and Gradle modules at or below `directory`. If none is built, any that hold
/// class files.
ClassDirectories findClassDirectories(const std::string &directory);
/// Those at or below `directory`, or else the one that it lies in.
std::vector<AndroidModule> findAndroidModules(const std::string &directory);

} // namespace jvmlayout
