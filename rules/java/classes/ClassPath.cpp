#include "java/classes/ClassPath.h"

#include "java/classes/ClassFile.h"
#include "java/dex/DexClass.h"
#include "model/Descriptor.h"
#include "support/Errors.h"

#include "llvm/ADT/STLExtras.h"

namespace jvmlayout {

ClassSource &ClassPath::source(size_t index) {
  if (sources[index])
    return *sources[index];
  sources[index] = openClassSource(paths[index], release);
  size_t next = index + 1;
  for (std::string &path : sources[index]->linkedPaths()) {
    // Manifests may name each other.
    if (!linked.insert(path).second)
      continue;
    paths.insert(paths.begin() + next, std::move(path));
    sources.emplace(sources.begin() + next++);
  }
  return *sources[index];
}

std::optional<ClassBytes> ClassPath::read(StringRef className) {
  if (!isInternalName(withSlashes(className)) || className.contains('\0'))
    return std::nullopt;
  for (size_t index = 0; index < paths.size(); ++index)
    if (std::optional<ClassBytes> found = source(index).read(className))
      return found;
  return std::nullopt;
}

std::optional<JavaClass> ClassPath::load(StringRef className, ClassParts parts) {
  const std::optional<ClassBytes> found = read(className);
  if (!found)
    return std::nullopt;
  if (found->dex)
    return found->dex->javaClass;
  JavaClass javaClass;
  try {
    javaClass = parseClassFile(found->bytes, release, parts);
  } catch (const InputError &error) {
    throw found->errorRecovery(error.what());
  }
  if (javaClass.name != className)
    throw Undecided(concat("the class file at the place of ", className, " holds ", javaClass.name,
                           "; a class path entry must be the root of its packages"));
  return javaClass;
}

const std::vector<std::string> &ClassPath::names() {
  if (!listed) {
    std::vector<std::string> all;
    for (size_t index = 0; index < paths.size(); ++index)
      llvm::move(source(index).list(), std::back_inserter(all));
    llvm::sort(all);
    all.erase(llvm::unique(all), all.end());
    listed = std::move(all);
  }
  return *listed;
}

bool ClassPath::givesSomeClass() {
  for (size_t index = 0; index < paths.size(); ++index) {
    for (const std::string &name : source(index).list()) {
      try {
        if (load(name))
          return true;
      } catch (const Undecided &) {
        // The file is not where its package would have it.
        continue;
      }
    }
  }
  return false;
}

bool ClassPath::hasPackage(StringRef package) {
  if (packages.empty())
    for (const std::string &name : names())
      packages.insert(getPackage(name));
  return packages.contains(package);
}

} // namespace jvmlayout
