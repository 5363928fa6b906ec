// Jars, jmods, WARs, AARs, APKs and app bundles, all of which are zip files.

#include "java/classes/ClassSource.h"
#include "java/classes/Manifest.h"
#include "java/dex/DexFile.h"
#include "support/Errors.h"
#include "support/Files.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

#include <zip.h>

namespace jvmlayout {
namespace {

constexpr StringRef VersionsDirectory = "META-INF/versions/";
constexpr uint64_t JmodMagicSize = 4;
constexpr uint64_t LongestLaunchScript = 1U << 20;
/// The jars and DEX files within one archive are held in memory.
constexpr uint64_t MaxInnerBytes = 1U << 30;

using Zip = std::unique_ptr<zip_t, decltype(&zip_discard)>;

/// Null on failure. The first `cause` is kept.
Zip openZip(llvm::function_ref<zip_source_t *(zip_error_t *)> makeSource, std::string &cause) {
  zip_error_t error;
  zip_error_init(&error);
  zip_source_t *source = makeSource(&error);
  Zip zip(source ? zip_open_from_source(source, ZIP_RDONLY, &error) : nullptr, zip_discard);
  if (!zip) {
    zip_source_free(source);
    cause = cause.empty() ? zip_error_strerror(&error) : cause;
  }
  zip_error_fini(&error);
  return zip;
}

/// A jar's offsets may or may not count a script that stands ahead of it.
uint64_t lengthOfLaunchScript(const std::string &path) {
  const auto file = llvm::MemoryBuffer::getFile(path, false, false);
  const size_t start =
      file ? (*file)->getBuffer().take_front(LongestLaunchScript).find("PK\3\4") : 0;
  return start == StringRef::npos ? 0 : start;
}

/// `classes.dex`, `classes2.dex` and so on: at the top of an APK, or in a module of an app bundle.
bool isLoadedDex(StringRef entry) {
  if (StringRef inModule = entry.split('/').second; inModule.consume_front("dex/"))
    entry = inModule;
  return entry.consume_front("classes") && entry.consume_back(".dex") &&
         llvm::all_of(entry, llvm::isDigit);
}

class Archive : public ClassSource {
public:
  Archive(const std::string &path, bool isJmod, unsigned release) : path(path), release(release) {
    std::string cause;
    auto openAt = [&](uint64_t start) {
      return openZip(
          [&](zip_error_t *error) {
            return zip_source_file_create(path.c_str(), start, -1, error);
          },
          cause);
    };
    archive = openAt(isJmod ? JmodMagicSize : 0);
    if (!archive && !isJmod)
      archive = openAt(lengthOfLaunchScript(path));
    if (!archive)
      throw InputError(concat("cannot read the ", isJmod ? "jmod" : "jar", ": ", cause), {path});
    if (isJmod) {
      roots.emplace_back("classes/");
      return;
    }
    findPackagedParts();
    readManifest();
  }

  /// One that lies within another. As for the JVM's launchers, jars within it do not count.
  Archive(Archive &outer, const std::string &entry)
      : path(outer.path), release(outer.release), entryPrefix(entry + "!/"),
        content(outer.readEntry(entry, 0, MaxInnerBytes).value_or("")) {
    std::string cause;
    archive = openZip(
        [&](zip_error_t *error) {
          return zip_source_buffer_create(content.data(), content.size(), 0, error);
        },
        cause);
    if (!archive)
      throw InputError(concat("cannot read the jar ", quote(entry), " within it: ", cause), {path});
    readManifest();
  }

  std::optional<ClassBytes> read(StringRef className) override {
    for (const std::string &root : roots) {
      const std::string entry = root + entryOfClassName(className);
      if (std::optional<std::string> bytes = readEntry(entry, 0))
        return ClassBytes{std::move(*bytes), path, entryPrefix + entry};
    }
    for (size_t index = 0; index < innerNames.size(); ++index)
      if (std::optional<ClassBytes> found = inner(index).read(className))
        return found;
    return std::nullopt;
  }

  std::vector<std::string> list() override {
    std::vector<std::string> names;
    for (StringRef entry : entries())
      if (llvm::any_of(roots, [&](const std::string &root) { return entry.consume_front(root); }))
        if (auto name = classNameOfEntry(entry))
          names.push_back(std::move(*name));
    for (size_t index = 0; index < innerNames.size(); ++index)
      llvm::append_range(names, inner(index).list());
    return names;
  }

  /// The JVM passes over those that do not exist.
  std::vector<std::string> linkedPaths() override {
    std::vector<std::string> paths;
    const std::string real = canonicalPath(path);
    for (const std::string &name : linked)
      if (std::string found = canonicalPath(name, llvm::sys::path::parent_path(real));
          name.ends_with("/") ? llvm::sys::fs::is_directory(found)
                              : llvm::sys::fs::is_regular_file(found))
        paths.push_back(std::move(found));
    return paths;
  }

  std::vector<std::pair<std::string, std::string>> keepRules() {
    std::vector<std::pair<std::string, std::string>> rules;
    for (const StringRef entry : entries())
      if (entry == "proguard.txt" ||
          (entry.starts_with("META-INF/proguard/") && !entry.ends_with("/")))
        rules.emplace_back(entry.str(), readEntry(entry.str(), 0).value_or(""));
    return rules;
  }

private:
  std::vector<StringRef> entries() const {
    std::vector<StringRef> names(zip_get_num_entries(archive.get(), 0));
    for (size_t index = 0; index < names.size(); ++index)
      names[index] = zip_get_name(archive.get(), index, ZIP_FL_ENC_GUESS);
    return names;
  }

  /// Where Spring Boot, servlet containers and Android keep an application and its libraries.
  void findPackagedParts() {
    const bool isAar = zip_name_locate(archive.get(), "classes.jar", 0) >= 0;
    if (isAar)
      innerNames.emplace_back("classes.jar");
    for (const StringRef entry : entries()) {
      for (const StringRef root : {"BOOT-INF/classes/", "WEB-INF/classes/"})
        if (entry.starts_with(root) && !llvm::is_contained(roots, root))
          roots.push_back(root.str());
      const StringRef directory = entry.ends_with(".jar") ? entry.rsplit('/').first : "";
      if (isOneOf(directory, {"BOOT-INF/lib", "WEB-INF/lib", "WEB-INF/lib-provided"}) ||
          (isAar && directory == "libs") || isLoadedDex(entry))
        innerNames.push_back(entry.str());
    }
    // ART takes classes.dex first, and classes10.dex after classes9.dex, whatever the archive's
    // order.
    if (llvm::all_of(innerNames, isLoadedDex))
      std::ranges::sort(innerNames, {}, [](StringRef name) {
        return std::tuple(name.contains('/') && !name.starts_with("base/"), name.size(), name);
      });
    uint64_t total = 0;
    for (const std::string &name : innerNames)
      if (zip_stat_t status; zip_stat(archive.get(), name.c_str(), 0, &status) == 0)
        total += std::min<uint64_t>(status.size, MaxInnerBytes + 1);
    if (total > MaxInnerBytes)
      throw InputError(concat("the ", isLoadedDex(innerNames.front()) ? "DEX files" : "jars",
                              " within it inflate to more than the limit of ", MaxInnerBytes >> 20,
                              " MiB; unpack it, and name those that matter"),
                       {path});
    innerSources.resize(innerNames.size());
  }

  void readManifest() {
    Manifest manifest(readEntry("META-INF/MANIFEST.MF", ZIP_FL_NOCASE).value_or(""));
    linked = std::move(manifest.classPath);
    roots.emplace_back();
    if (!manifest.isMultiRelease)
      return;
    for (const std::string &root : std::exchange(roots, {})) {
      for (unsigned version = release; version >= 9; --version)
        roots.push_back(concat(root, VersionsDirectory, version, "/"));
      roots.push_back(root);
    }
  }

  ClassSource &inner(size_t index) {
    std::unique_ptr<ClassSource> &source = innerSources[index];
    const std::string &name = innerNames[index];
    if (!source && isLoadedDex(name))
      source = std::make_unique<dex::DexFile>(readEntry(name, 0, dex::LargestDexFile).value_or(""),
                                              path, name);
    else if (!source)
      source = std::make_unique<Archive>(*this, name);
    return *source;
  }

  std::optional<std::string> readEntry(const std::string &entry, zip_flags_t flags,
                                       uint64_t limit = LargestClassFile) {
    const zip_int64_t index = zip_name_locate(archive.get(), entry.c_str(), flags);
    if (index < 0)
      return std::nullopt;
    auto damaged = [&](const std::string &cause) {
      return InputError(concat("cannot read entry ", quote(entryPrefix + entry), ": ", cause),
                        {path});
    };
    zip_stat_t status;
    const std::unique_ptr<zip_file_t, decltype(&zip_fclose)> file(
        zip_fopen_index(archive.get(), index, 0), zip_fclose);
    if (!file || zip_stat_index(archive.get(), index, 0, &status) != 0)
      throw damaged(zip_strerror(archive.get()));
    if (status.size > limit)
      throw damaged(concat("it inflates to more than the limit of ", limit >> 20, " MiB"));

    // libzip verifies the checksum only when a read meets the end of the data.
    std::string bytes(status.size, '\0');
    char beyond = 0;
    const zip_int64_t length = zip_fread(file.get(), bytes.data(), bytes.size());
    const zip_int64_t extra = length < 0 ? -1 : zip_fread(file.get(), &beyond, 1);
    if (extra < 0)
      throw damaged(zip_file_strerror(file.get()));
    if (extra > 0 || static_cast<uint64_t>(length) != status.size)
      throw damaged("its size differs from that in the archive's directory");
    return bytes;
  }

  std::string path;
  unsigned release;
  /// For a jar within another: its name there, and its bytes.
  std::string entryPrefix;
  std::string content;
  Zip archive{nullptr, zip_discard};
  /// The directories that hold classes, in the order in which they are searched.
  std::vector<std::string> roots;
  std::vector<std::string> innerNames;
  std::vector<std::unique_ptr<ClassSource>> innerSources;
  std::vector<std::string> linked;
};

} // namespace

std::unique_ptr<ClassSource> openArchive(const std::string &path, bool isJmod, unsigned release) {
  return std::make_unique<Archive>(path, isJmod, release);
}

std::vector<std::pair<std::string, std::string>> keepRulesInArchive(const std::string &path) {
  return Archive(path, false, 0).keepRules();
}

} // namespace jvmlayout
