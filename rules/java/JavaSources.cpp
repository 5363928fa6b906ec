#include "java/JavaSources.h"

#include "java/classes/ClassSource.h"
#include "model/Descriptor.h"
#include "support/Files.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace jvmlayout {
namespace {

namespace fs = llvm::sys::fs;
using llvm::sys::path::parent_path;

/// Enough to reach the module from Android's class directories, which lie deepest.
constexpr unsigned MaxLevelsToModule = 7;

std::vector<std::string> sourceDirectoriesNear(StringRef directoryPath) {
  std::vector<std::string> found;
  for (unsigned level = 0; level < MaxLevelsToModule && !directoryPath.empty(); ++level) {
    for (const StringRef pattern : {"src/main/java", "src/main/kotlin", "src/*/java",
                                    "src/*/kotlin", "src/java", "src", "java", "."})
      for (const std::string &directory : expandGlob(pattern, directoryPath))
        if (fs::is_directory(directory) && !llvm::is_contained(found, canonicalPath(directory)))
          found.push_back(canonicalPath(directory));
    directoryPath = fs::exists(joinPath(directoryPath, ".git")) ? "" : parent_path(directoryPath);
  }
  return found;
}

std::optional<std::string> getSource(const JavaClass &javaClass,
                                     ArrayRef<std::string> directories) {
  const StringRef package = getPackage(javaClass.name);
  const std::string name =
      javaClass.sourceFile.empty()
          ? concat(StringRef(javaClass.name).drop_front(package.size()).ltrim('.').split('$').first,
                   ".java")
          : llvm::sys::path::filename(javaClass.sourceFile).str();
  for (const std::string &directory : directories) {
    if (std::string file = joinPath(joinPath(directory, withSlashes(package)), name);
        fs::exists(file))
      return file;
    // A source need not lie in its package's directory.
    if (std::string file = joinPath(directory, name);
        StringRef(readIfPresent(file)).contains(concat("package ", package)))
      return file;
  }
  return std::nullopt;
}

} // namespace

JavaSources::JavaSources(const Spec &spec) {
  for (const SpecText &entry : spec.sources) {
    const size_t before = named.size();
    for (const std::string &directory : expandGlob(entry.text, spec.directory))
      if (fs::is_directory(directory))
        named.push_back(canonicalPath(directory));
    if (named.size() == before)
      throw InputError(
          concat("the entry ", quote(entry.text), " of 'sources' matches no directory"),
          entry.location);
  }
}

std::optional<std::string> JavaSources::find(const JavaClass &javaClass, StringRef classFile) {
  if (!named.empty())
    return getSource(javaClass, named);
  StringRef root = classFile;
  if (!root.consume_back("/" + entryOfClassName(javaClass.name)))
    root = parent_path(root);
  const auto [directories, isNew] = nearby.try_emplace(root);
  if (isNew)
    directories->second = sourceDirectoriesNear(canonicalPath(root));
  return getSource(javaClass, directories->second);
}

} // namespace jvmlayout
