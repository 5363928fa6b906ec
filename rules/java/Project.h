#pragma once

#include "java/Jvm.h"

#include <deque>

namespace jvmlayout {

/// What a front end's options add to the spec.
struct ProjectOptions {
  /// Searched before the spec's.
  std::vector<std::string> classpath;
  std::vector<std::string> javaHomes;
  /// Names from the spec, or VM strings. They replace the spec's list.
  std::vector<std::string> vms;
  /// Where the project is, if it has no spec.
  std::string directory = ".";
};

class Shrinking;

struct ClassPathEntry {
  SpecText written;
  /// The class directories and archives that it stands for.
  std::vector<std::string> paths;
};

/// The Java side of a run: a spec, and each VM with its classes. It is not thread-safe.
class Project {
public:
  /// An empty spec stands for none. Throws InputError for a path that matches nothing, a VM that
  /// cannot be, or a spec whose classes do not fit together.
  Project(Spec spec, const ProjectOptions &options);
  Project(const Project &) = delete;
  Project &operator=(const Project &) = delete;
  ~Project() = default;

  const Spec &spec() const { return content; }
  const SpecClasses &specClasses() const { return index; }
  /// With globs, and directories of jars or of class directories, expanded.
  const std::vector<std::string> &classpath() const { return paths; }
  const std::vector<ClassPathEntry> &classPathEntries() const { return entries; }
  JavaHomes &javaHomes() { return homes; }
  std::deque<Jvm> &jvms() { return selected; }
  bool hasArt() const { return platform.has_value(); }
  /// Null unless a VM is ART.
  android::Platform *androidPlatform() { return platform ? &*platform : nullptr; }
  /// Empty unless a VM is ART, and an SDK was found.
  const std::string &androidSdk() const { return sdk; }
  /// Null unless the spec names shrunk code or keep rules. It is read when first asked for.
  Shrinking *shrinking();
  /// One of the VMs, with other classes in place of the project's own.
  Jvm makeJvm(const Vm &vm, const SpecClasses &specClasses,
              const std::vector<std::string> &classpath);

  /// The spec's VMs and those given as options.
  std::vector<std::string> vmNames() const;

private:
  std::vector<Vm> selectVms(const ProjectOptions &options);
  void findPlatform(const ProjectOptions &options);
  std::shared_ptr<Classes> makeClasses(const Vm &vm, const SpecClasses &specClasses,
                                       std::vector<std::string> classpath);
  void validate(const SpecClass &entry, Classes &classes) const;

  Spec content;
  SpecClasses index;
  std::vector<ClassPathEntry> entries;
  std::vector<std::string> paths;
  JavaHomes homes;
  std::string sdk;
  /// An android.jar, which ART takes for its own classes and not the app's.
  std::string platformOnClassPath;
  std::optional<android::Platform> platform;
  std::shared_ptr<Shrinking> shrinker;
  uint64_t layoutBytes = 0;
  std::deque<Jvm> selected;
};

/// The spec that governs `directory`: the nearest one in it or above it.
std::optional<std::string> findSpec(StringRef directory);

} // namespace jvmlayout
