#include "java/classes/DirectorySurvey.h"

#include "java/classes/ClassFile.h"
#include "java/classes/ClassSource.h"
#include "model/hotspot/Releases.h"
#include "support/Errors.h"
#include "support/Files.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include <algorithm>

namespace jvmlayout {
namespace {

namespace fs = llvm::sys::fs;

std::optional<std::string> rootOfClassFile(StringRef file) {
  try {
    const JavaClass found = parseClassFile(readFile(file.str(), LargestClassFile), NewestRelease);
    if (file.consume_back("/" + entryOfClassName(found.name)))
      return file.str();
  } catch (const InputError &) {
    // Damage is reported when the class is needed.
    return std::nullopt;
  }
  return std::nullopt;
}

} // namespace

DirectorySurvey::DirectorySurvey(const std::string &directory) {
  const std::string real = canonicalPath(directory);
  if (std::optional<std::string> root = visit(real)) {
    roots.clear();
    archives.clear();
    if (root == real)
      roots.push_back(directory);
    else
      rootAbove = std::move(root);
  }
  // Gradle's source set `main` comes ahead of those that are built on it.
  std::ranges::stable_partition(roots, [](StringRef root) { return root.ends_with("/main"); });
}

/// Gives the root of the directory's classes as soon as one shows it to be the directory or above
/// it.
std::optional<std::string> DirectorySurvey::visit(const std::string &directory) {
  const std::vector<std::string> entries = listDirectory(directory);
  for (const std::string &entry : entries)
    if (entry.ends_with(".class") && !entry.ends_with("/module-info.class") &&
        fs::is_regular_file(entry))
      if (std::optional<std::string> root = rootOfClassFile(entry))
        return root;
  for (const std::string &entry : entries) {
    const StringRef name = llvm::sys::path::filename(entry);
    if (name.starts_with(".") || isOneOf(name, {"META-INF", "node_modules"}))
      continue;
    if (fs::get_file_type(entry, false) != fs::file_type::directory_file) {
      if ((name.ends_with_insensitive(".jar") || name.ends_with(".aar")) &&
          fs::is_regular_file(entry))
        archives.push_back(entry);
      continue;
    }
    std::optional<std::string> root = visit(entry);
    if (root && root != entry)
      return root;
    if (root)
      roots.push_back(entry);
  }
  return std::nullopt;
}

} // namespace jvmlayout
