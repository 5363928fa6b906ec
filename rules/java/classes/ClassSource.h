#pragma once

#include "support/Errors.h"
#include "support/Text.h"

#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace jvmlayout {

namespace dex {
class DexClass;
} // namespace dex

/// A hundred times the largest class in any JDK.
constexpr uint64_t LargestClassFile = 64U << 20;

struct ClassBytes {
  std::string bytes;
  std::string file;
  /// Empty unless the file is an archive.
  std::string entry;
  /// Takes the place of `bytes` for a class in a DEX file. It points into its source.
  std::shared_ptr<const dex::DexClass> dex;

  InputError errorRecovery(StringRef what) const {
    return InputError(
        concat("damaged class file", entry.empty() ? "" : " " + quote(entry), ": ", what), {file});
  }
};

/// A place that holds class files, by binary name. Damage is an InputError that names the file.
class ClassSource {
public:
  virtual ~ClassSource() = default;

  virtual std::optional<ClassBytes> read(StringRef className) = 0;
  virtual std::vector<std::string> list() = 0;
  /// The directories and jars that are searched right after this one.
  virtual std::vector<std::string> linkedPaths() { return {}; }
};

/// Opens a directory, class file, DEX file, archive or JDK image as JDK `release` sees it.
std::unique_ptr<ClassSource> openClassSource(const std::string &path, unsigned release);

std::unique_ptr<ClassSource> openArchive(const std::string &path, bool isJmod, unsigned release);

/// The keep rules that an AAR or a jar brings to the apps that use it, by their entries' names.
std::vector<std::pair<std::string, std::string>> keepRulesInArchive(const std::string &path);

/// `a.b.C` for `a/b/C.class`; nothing for a path that no class loader would read a class from.
std::optional<std::string> classNameOfEntry(StringRef path);
std::string entryOfClassName(StringRef className);

} // namespace jvmlayout
