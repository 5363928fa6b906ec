#include "java/classes/JavaHome.h"

#include "java/classes/ClassPath.h"
#include "java/classes/ConstantPool.h"
#include "java/classes/HomeBuild.h"
#include "support/Errors.h"
#include "support/Files.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Program.h"

namespace jvmlayout {
namespace {

namespace fs = llvm::sys::fs;

std::vector<std::string> classFilesIn(StringRef directory) {
  if (std::string image = joinPath(directory, "lib/modules"); fs::is_regular_file(image))
    return {image};
  for (const StringRef lib : {"jre/lib", "lib"}) {
    const std::string root = joinPath(directory, lib);
    if (std::vector<std::string> jars{joinPath(root, "rt.jar")}; fs::exists(jars.front())) {
      for (const StringRef pattern : {"*.jar", "ext/*.jar"})
        for (const std::string &jar : expandGlob(pattern, root))
          if (!jar.ends_with("/rt.jar") && fs::exists(jar))
            jars.push_back(jar);
      return jars;
    }
  }
  return expandGlob("jmods/*.jmod", directory);
}

/// Some packaged builds have no `release` file.
std::optional<JavaVersion> versionInClasses(const std::vector<std::string> &classFiles) {
  ClassPath classes(classFiles, 8);
  const std::optional<JavaClass> object = classes.load(ObjectClass);
  if (!object)
    return std::nullopt;
  const unsigned release = object->majorVersion - 44;
  if (const std::optional<ClassBytes> properties = classes.read("java.lang.VersionProps")) {
    ByteReader reader(StringRef(properties->bytes).substr(8));
    for (const StringRef text : ConstantPool(reader).allTexts())
      if (text.starts_with(concat(release, ".0.")))
        if (const std::optional<JavaVersion> version = parseJavaVersion(text))
          return version;
  }
  return JavaVersion{release, std::nullopt};
}

std::vector<std::pair<std::string, HomeSource>> installedDirectories() {
  std::vector<std::pair<std::string, HomeSource>> directories;
  if (const std::optional<std::string> home = llvm::sys::Process::GetEnv("JAVA_HOME"))
    directories.emplace_back(*home, HomeSource::Environment);
  if (const llvm::ErrorOr<std::string> java = llvm::sys::findProgramByName("java"))
    directories.emplace_back(
        canonicalPath(joinPath(llvm::sys::path::parent_path(canonicalPath(*java)), "..")),
        HomeSource::Path);
  llvm::SmallString<128> user;
  llvm::sys::path::home_directory(user);
  for (const StringRef parent :
       {"/usr/lib/jvm", "/usr/lib64/jvm", "/usr/java", "/opt/java",
        "/Library/Java/JavaVirtualMachines", ".sdkman/candidates/java", ".jdks", ".gradle/jdks",
        ".asdf/installs/java", ".local/share/mise/installs/java"})
    for (const std::string &directory : listDirectory(joinPath(user, parent)))
      directories.emplace_back(directory, HomeSource::InstallDirectory);
  return directories;
}

} // namespace

std::optional<JavaHome> JavaHome::at(StringRef directory) {
  // Conda environments and macOS bundles keep the home further down.
  for (const StringRef inner : {".", "lib/jvm", "Contents/Home"}) {
    JavaHome home;
    home.directory = canonicalPath(inner, directory);
    home.classFiles = classFilesIn(home.directory);
    if (home.classFiles.empty() || directory.empty())
      continue;
    const ReleaseFile release = readReleaseFile(home.directory);
    home.build = buildOfHome(home.directory, release);
    std::optional<JavaVersion> version = parseJavaVersion(release.lookup("JAVA_VERSION"));
    if (!version)
      version = versionInClasses(home.classFiles);
    if (version) {
      home.version = {version->release, version->update.value_or(0)};
      // Before 9, the classes do not tell the update.
      home.build.update = version->release >= 9 ? home.version.update : version->update;
      return home;
    }
  }
  return std::nullopt;
}

std::optional<JavaHome> JavaHomes::first(llvm::function_ref<bool(const JavaHome &)> suits,
                                         HomeSource last) {
  for (const JavaHome &home : homes)
    if (home.source <= last && suits(home))
      return home;
  if (!std::exchange(listedInstalled, true))
    installed = installedDirectories();
  while (opened < installed.size() && installed[opened].second <= last) {
    const auto &[directory, source] = installed[opened++];
    std::optional<JavaHome> home;
    try {
      home = JavaHome::at(directory);
    } catch (const InputError &) {
      // A broken installation that nobody named is no reason to stop.
      continue;
    }
    if (!home)
      continue;
    home->source = source;
    if (suits(homes.emplace_back(*home)))
      return home;
  }
  return std::nullopt;
}

std::optional<JavaHome> JavaHomes::forVm(const Vm &vm) {
  if (vm.isArt())
    return std::nullopt;
  auto sameRelease = [&](const JavaHome &home) { return home.version.release == vm.release; };
  auto sameUpdate = [&](const JavaHome &home) {
    return sameRelease(home) && home.version.update == vm.update;
  };
  auto isUsual = [&](const JavaHome &home) {
    return home.build.unmodelled.empty() && home.build.variant == VmVariant::Standard &&
           home.build.wordSize() == vm.statedWordSize.value_or(8);
  };
  auto best = [&](llvm::function_ref<bool(const JavaHome &)> suits) {
    std::optional<JavaHome> found = first(suits);
    if (found && !isUsual(*found))
      if (std::optional<JavaHome> usual = first(
              [&](const JavaHome &home) { return suits(home) && isUsual(home); }, found->source))
        return usual;
    return found;
  };
  std::optional<JavaHome> home = vm.update ? best(sameUpdate) : std::nullopt;
  return home ? home : best(sameRelease);
}

std::optional<JavaHome> JavaHomes::defaultHome() {
  return first([](const JavaHome &) { return true; });
}

std::optional<JavaHome> JavaHomes::withHeaders() {
  return first(
      [](const JavaHome &home) { return fs::exists(joinPath(home.directory, "include/jni.h")); });
}

} // namespace jvmlayout
