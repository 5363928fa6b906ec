#include "java/classes/ClassSource.h"

#include "java/classes/ClassFile.h"
#include "java/classes/Jimage.h"
#include "java/dex/DexFile.h"
#include "model/Descriptor.h"
#include "support/Errors.h"
#include "support/Files.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"

#include <set>

namespace jvmlayout {
namespace {

namespace fs = llvm::sys::fs;

std::string withFinalSlash(StringRef directory) { return directory.rtrim('/').str() + "/"; }

class ClassDirectory : public ClassSource {
public:
  explicit ClassDirectory(StringRef root) : root(withFinalSlash(root)) {}

  std::optional<ClassBytes> read(StringRef className) override {
    const std::string path = root + entryOfClassName(className);
    if (!fs::is_regular_file(path))
      return std::nullopt;
    return ClassBytes{readFile(path, LargestClassFile), path, ""};
  }

  std::vector<std::string> list() override {
    std::vector<std::string> names;
    std::set<std::string> followed;
    std::error_code error;
    for (fs::recursive_directory_iterator entry(root, error), end; !error && entry != end;
         entry.increment(error)) {
      if (auto name = classNameOfEntry(StringRef(entry->path()).drop_front(root.size())))
        names.push_back(std::move(*name));
      else if (entry->type() != fs::file_type::regular_file && fs::is_symlink_file(entry->path()) &&
               !leadsSomewhereNew(entry->path(), followed))
        entry.no_push();
    }
    if (error)
      throw InputError("cannot list the directory: " + error.message(), {root});
    return names;
  }

private:
  /// A link may lead round in a circle, or give a second name to a directory that is listed anyway.
  bool leadsSomewhereNew(StringRef link, std::set<std::string> &followed) const {
    const std::string target = withFinalSlash(canonicalPath(link));
    const std::string own = withFinalSlash(canonicalPath(root));
    return !target.starts_with(own) && !own.starts_with(target) && followed.insert(target).second;
  }

  std::string root;
};

class SingleClass : public ClassSource {
public:
  SingleClass(const std::string &path, unsigned release)
      : content{readFile(path, LargestClassFile), path, ""} {
    try {
      name = parseClassFile(content.bytes, release).name;
    } catch (const InputError &error) {
      throw content.errorRecovery(error.what());
    }
  }

  std::optional<ClassBytes> read(StringRef className) override {
    return className == name ? std::optional(content) : std::nullopt;
  }

  std::vector<std::string> list() override { return {name}; }

private:
  ClassBytes content;
  std::string name;
};

} // namespace

std::unique_ptr<ClassSource> openClassSource(const std::string &path, unsigned release) {
  if (fs::is_directory(path))
    return std::make_unique<ClassDirectory>(path);
  if (!fs::is_regular_file(path))
    throw InputError("a class path entry must be a directory or a regular file", {path});
  if (path.ends_with(".class"))
    return std::make_unique<SingleClass>(path, release);
  if (path.ends_with(".dex"))
    return std::make_unique<dex::DexFile>(readFile(path, dex::LargestDexFile), path, "");
  if (path.ends_with("/modules"))
    return Jimage::open(path);
  return openArchive(path, path.ends_with(".jmod"), release);
}

std::optional<std::string> classNameOfEntry(StringRef path) {
  if (!path.consume_back(".class") || path.starts_with("META-INF/") ||
      path.ends_with("module-info") || !isInternalName(path))
    return std::nullopt;
  return withDots(path);
}

std::string entryOfClassName(StringRef className) { return withSlashes(className) + ".class"; }

} // namespace jvmlayout
