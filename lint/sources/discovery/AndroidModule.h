#pragma once

#include "support/Text.h"

#include <map>

namespace jvmlayout {

/// What the Android Gradle plugin has left in a module, for one of its variants.
struct AndroidModule {
  /// Nothing unless the directory is a Gradle module that the plugin builds.
  static std::optional<AndroidModule> at(const std::string &directory);

  /// Whether it has native code, and Java or Kotlin sources but no classes.
  bool awaitsBuild() const;

  std::string directory;
  std::string buildDirectory;
  /// Those of javac and of Kotlin, and then those of the tests.
  std::vector<std::string> classDirectories;
  /// By ABI.
  std::map<std::string, std::string> databases;
  bool hasNativeCode = false;
  /// 0 where the build does not say.
  unsigned minSdk = 0;
  unsigned newestSdk = 0;
};

/// The oldest and the newest level of the modules that have native code; none if no module has.
std::vector<std::string> getVms(ArrayRef<AndroidModule> modules);

} // namespace jvmlayout
