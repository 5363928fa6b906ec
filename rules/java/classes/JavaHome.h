#pragma once

#include "model/Vm.h"

#include "llvm/ADT/STLFunctionalExtras.h"

#include <optional>
#include <string>
#include <vector>

namespace jvmlayout {

/// What led to a home, in the order in which they are tried.
enum class HomeSource : uint8_t { Option, Spec, Environment, Path, InstallDirectory };

struct JavaHome {
  std::string directory;
  HomeSource source = HomeSource::Option;
  JavaVersion version;
  VmBuild build;
  /// The image, jmods or jars that hold the JDK's classes, in search order.
  std::vector<std::string> classFiles;

  /// Nothing when the directory is not a Java home.
  static std::optional<JavaHome> at(StringRef directory);
};

/// The Java homes that the user named, and after them those that are installed.
class JavaHomes {
public:
  explicit JavaHomes(std::vector<JavaHome> named) : homes(std::move(named)) {}

  /// A home of the VM's own release, or nothing. Among those from one source, the standard HotSpot
  /// of the VM's word size comes first, so that a JVM that lies beside it changes no layout.
  std::optional<JavaHome> forVm(const Vm &vm);
  /// The first one named, else `JAVA_HOME`, else that of the `java` on `PATH`, else any.
  std::optional<JavaHome> defaultHome();
  /// The first home that has `include/jni.h`.
  std::optional<JavaHome> withHeaders();

private:
  std::optional<JavaHome> first(llvm::function_ref<bool(const JavaHome &)> suits,
                                HomeSource last = HomeSource::InstallDirectory);

  std::vector<JavaHome> homes;
  bool listedInstalled = false;
  /// Directories that may be homes. They are opened one by one, until one suits.
  std::vector<std::pair<std::string, HomeSource>> installed;
  size_t opened = 0;
};

} // namespace jvmlayout
