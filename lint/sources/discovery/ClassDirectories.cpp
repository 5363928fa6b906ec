#include "sources/discovery/ClassDirectories.h"

#include "java/classes/DirectorySurvey.h"
#include "support/Files.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace jvmlayout {
namespace {

namespace fs = llvm::sys::fs;

struct BuildTool {
  std::vector<StringRef> buildFiles;
  /// Where it compiles `src/main/java` to.
  StringRef mainClasses;
  /// Patterns, with the tests last. Kotlin Multiplatform has a directory for each target.
  std::vector<StringRef> otherClasses;
};

const std::array<BuildTool, 2> BuildTools{{
    {{"pom.xml"}, "target/classes", {"target/test-classes"}},
    {{"build.gradle", "build.gradle.kts"},
     "build/classes/java/main",
     {"build/classes/*/main", "build/classes/*/*/main", "build/classes/java/*Main",
      "build/classes/*/test", "build/classes/*/*/test", "build/classes/java/*Test",
      "build/classes/*/testFixtures"}},
}};
constexpr unsigned DeepestModule = 3;

/// `build/classes/java/main/test` is a package, and Kotlin's other targets have no class files.
bool isClassRoot(const std::string &directory, const ClassDirectories &found) {
  return fs::is_directory(directory) &&
         llvm::none_of(found.built, [&](StringRef root) { return isWithin(directory, root); }) &&
         llvm::is_contained(DirectorySurvey(directory).roots, directory);
}

void findInModules(const std::string &module, unsigned depth, ClassDirectories &found) {
  const std::optional<AndroidModule> android = AndroidModule::at(module);
  if (android) {
    found.android.push_back(*android);
    llvm::append_range(found.built, android->classDirectories);
    if (android->awaitsBuild())
      found.unbuilt.push_back(joinPath(android->buildDirectory, "intermediates/javac/release"));
  }
  for (const BuildTool &tool : BuildTools) {
    if ((android && !android->classDirectories.empty()) ||
        llvm::none_of(tool.buildFiles,
                      [&](StringRef name) { return fs::exists(joinPath(module, name)); }))
      continue;
    if (std::string classes = joinPath(module, tool.mainClasses); fs::is_directory(classes))
      found.built.push_back(std::move(classes));
    else if (!android && fs::is_directory(joinPath(module, "src/main/java")))
      found.unbuilt.push_back(std::move(classes));
    for (const StringRef pattern : tool.otherClasses)
      for (std::string &directory : expandGlob(pattern, module))
        if (isClassRoot(directory, found))
          found.built.push_back(std::move(directory));
  }
  if (depth == DeepestModule)
    return;
  for (const std::string &entry : listDirectory(module)) {
    const StringRef name = llvm::sys::path::filename(entry);
    if (!name.starts_with(".") && !fs::is_symlink_file(entry) &&
        !isOneOf(name, {"src", "build", "target", "node_modules"}))
      findInModules(entry, depth + 1, found);
  }
}

} // namespace

ClassDirectories findClassDirectories(const std::string &directory) {
  ClassDirectories found;
  findInModules(directory, 0, found);
  if (found.built.empty())
    found.built = DirectorySurvey(directory).roots;
  return found;
}

std::vector<AndroidModule> findAndroidModules(const std::string &directory) {
  ClassDirectories found;
  findInModules(directory, 0, found);
  for (StringRef above = directory;
       found.android.empty() && !above.empty() && !fs::exists(joinPath(above, ".git"));) {
    above = llvm::sys::path::parent_path(above);
    if (std::optional<AndroidModule> module =
            above.empty() ? std::nullopt : AndroidModule::at(above.str()))
      found.android.push_back(std::move(*module));
  }
  return found.android;
}

} // namespace jvmlayout
