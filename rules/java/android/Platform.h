#pragma once

#include "java/android/ApiVersions.h"
#include "java/spec/Spec.h"

namespace jvmlayout::android {

/// The SDK that `ANDROID_HOME` names, else that of the nearest `local.properties`; or empty.
std::string findSdk(StringRef directory);

/// The public API of Android, as one of the SDK's platforms has it.
class Platform {
public:
  /// The spec's, else `jarOnClassPath`, else the newest of `sdk`. Throws InputError if the spec
  /// names one that is not there.
  Platform(const Spec &spec, const std::string &jarOnClassPath, StringRef sdk);

  /// Empty where none was found.
  const std::string &jar() const { return jarFile; }
  /// That of the jar; 0 if it does not say.
  unsigned level();
  const ApiVersions &versions();
  /// The highest level of which anything is known.
  unsigned newestLevel() { return std::max(level(), versions().newestLevel); }

private:
  std::string jarFile;
  std::optional<unsigned> jarLevel;
  std::optional<ApiVersions> listed;
};

/// Whether a class of that name, if no app brings it, can only be Android's own.
bool isPlatformName(StringRef className);

} // namespace jvmlayout::android
