#include "sources/discovery/AndroidModule.h"
#include "model/art/ApiLevel.h"
#include "output/Terminal.h"
#include "sources/discovery/GradleScript.h"
#include "support/Files.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

#include <set>

namespace jvmlayout {
namespace {

namespace fs = llvm::sys::fs;
using llvm::sys::path::filename;
using llvm::sys::path::parent_path;

/// Where each compiler's variants lie, and where the classes lie in one. Newer plugins come first.
struct Output {
  StringRef variants;
  std::array<StringRef, 2> classes;
};
constexpr std::array<Output, 3> Outputs{
    {{"intermediates/javac", {"*/classes", "classes"}},
     {"intermediates/built_in_kotlinc", {"*/classes", "classes"}},
     {"tmp/kotlin-classes", {".", "."}}}};
constexpr StringRef Databases = ".cxx/tools";

std::vector<std::string> getClassDirectories(StringRef buildDirectory, StringRef variant) {
  std::vector<std::string> directories;
  for (const Output &output : Outputs) {
    const std::string root = joinPath(joinPath(buildDirectory, output.variants), variant);
    for (const StringRef pattern : output.classes) {
      if (const std::vector<std::string> found =
              fs::is_directory(root) ? expandGlob(pattern, root) : std::vector<std::string>();
          !found.empty()) {
        directories.push_back(canonicalPath(found.front()));
        break;
      }
    }
  }
  return directories;
}

/// What ships comes first. Tests are variants too.
std::string bestVariantIn(StringRef module, ArrayRef<StringRef> parents) {
  std::vector<std::string> variants;
  for (const StringRef parent : parents)
    for (const std::string &directory : listDirectory(joinPath(module, parent)))
      if (!directory.ends_with("Test") && !directory.ends_with("TestFixtures") &&
          fs::is_directory(directory))
        variants.push_back(filename(directory).str());
  const auto best = std::ranges::min_element(variants, {}, [](StringRef variant) {
    return std::pair(!variant.ends_with_insensitive("release"), variant);
  });
  return best == variants.end() ? "" : *best;
}

std::string firstMatch(const std::string &pattern, StringRef text) {
  llvm::SmallVector<StringRef> groups;
  return llvm::Regex(pattern, llvm::Regex::Newline).match(text, &groups) ? groups.back().str() : "";
}

unsigned numberIn(StringRef text) {
  unsigned number = 0;
  return text.consumeInteger(10, number) ? 0 : number;
}

/// Flutter's template moves each module's output to `build/MODULE` beside `pubspec.yaml`.
std::string findBuildDirectory(const std::string &module, const GradleScript &script) {
  const std::string flutterRoot = parent_path(script.getProjectDirectories().back()).str();
  const std::string relocated = joinPath(joinPath(flutterRoot, "build"), filename(module));
  return !flutterRoot.empty() && fs::exists(joinPath(flutterRoot, "pubspec.yaml")) &&
                 (fs::is_directory(relocated) || !fs::is_directory(joinPath(module, "build")))
             ? relocated
             : joinPath(module, "build");
}

/// The manifest that the build has merged is sure, where there is one.
void readLevels(AndroidModule &module, const GradleScript &script, StringRef variant) {
  std::string manifest;
  for (const StringRef depth : {"", "*/"})
    for (const std::string &file :
         expandGlob(concat("intermediates/merged_manifest*/", variant.empty() ? "*" : variant, "/",
                           depth, "AndroidManifest.xml"),
                    module.buildDirectory))
      manifest += readIfPresent(file);
  auto findLevels = [&](StringRef setting) {
    const unsigned merged =
        numberIn(firstMatch(concat("android:", setting, "Version=\"([0-9]+)"), manifest));
    return merged != 0 ? std::vector{merged} : script.findValues(setting);
  };
  if (const std::vector<unsigned> levels = findLevels("minSdk"); !levels.empty())
    module.minSdk = std::ranges::min(levels);
  for (const StringRef setting : {"compileSdk", "targetSdk"})
    for (const unsigned level : findLevels(setting))
      module.newestSdk = std::max(module.newestSdk, level);
  if (module.minSdk != 0)
    return;
  // An ABI's level is minSdk, or the first that had the ABI.
  for (const std::string &database : llvm::make_second_range(module.databases))
    if (const unsigned level = numberIn(firstMatch(
            "-linux-android(eabi)?([0-9]+)", StringRef(readIfPresent(database)).take_front(4096))))
      module.minSdk = module.minSdk == 0 ? level : std::min(module.minSdk, level);
}

} // namespace

std::optional<AndroidModule> AndroidModule::at(const std::string &directory) {
  auto has = [&](StringRef path) { return fs::exists(joinPath(directory, path)); };
  if (!has("build.gradle") && !has("build.gradle.kts"))
    return std::nullopt;
  const GradleScript script(directory);
  AndroidModule module{directory, findBuildDirectory(directory, script)};
  if (!has("src/main/AndroidManifest.xml") && !has(Databases) &&
      !fs::exists(joinPath(module.buildDirectory, Outputs.front().variants)) &&
      firstMatch("^android[ \t]*\\{", script.getText()).empty())
    return std::nullopt;

  const std::string variant = bestVariantIn(
      module.buildDirectory, {Outputs[0].variants, Outputs[1].variants, Outputs[2].variants});
  if (!variant.empty())
    module.classDirectories = getClassDirectories(module.buildDirectory, variant);
  if (!module.classDirectories.empty())
    for (const StringRef suffix : {"UnitTest", "AndroidTest"})
      for (const std::string &testedVariant : std::set<std::string>{variant, "debug"})
        llvm::append_range(
            module.classDirectories,
            getClassDirectories(module.buildDirectory, concat(testedVariant, suffix)));
  const std::string native = !variant.empty() && has(joinPath(Databases, variant))
                                 ? variant
                                 : bestVariantIn(directory, Databases);
  for (const std::string &file :
       expandGlob(concat(Databases, "/", native, "/*/compile_commands.json"), directory))
    module.databases[filename(parent_path(file)).str()] = file;
  module.hasNativeCode = has(".cxx") || has("src/main/cpp") || has("src/main/jni") ||
                         StringRef(script.getText()).contains("externalNativeBuild");
  readLevels(module, script, variant);
  return module;
}

bool AndroidModule::awaitsBuild() const {
  return hasNativeCode && classDirectories.empty() &&
         (fs::exists(joinPath(directory, "src/main/java")) ||
          fs::exists(joinPath(directory, "src/main/kotlin")));
}

std::vector<std::string> getVms(ArrayRef<AndroidModule> modules) {
  std::set<unsigned> levels;
  for (const AndroidModule &module : modules) {
    if (!module.hasNativeCode)
      continue;
    if (module.minSdk == 0)
      printNotice(concat("found no minSdk for ", quote(displayPath(module.directory)),
                         "; taking it as ", android::OldestLevel));
    for (const unsigned level : {module.minSdk, std::max(module.minSdk, module.newestSdk)})
      levels.insert(std::clamp(level, android::OldestLevel, android::HighestLevel));
  }
  std::vector<std::string> vms;
  for (const unsigned level : levels)
    if (level == *levels.begin() || level == *levels.rbegin())
      vms.push_back(concat("android ", level));
  return vms;
}

} // namespace jvmlayout
