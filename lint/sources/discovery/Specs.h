#pragma once

#include "sources/ProjectLoader.h"

#include <map>

namespace jvmlayout {

/// The specs of one run, each read once. They tell which files matter before any class is needed.
class Specs {
public:
  /// The spec of the directory `home` governs the files that have none above them.
  Specs(ProjectLoader loader, StringRef home)
      : loader(std::move(loader)), homeSpec(this->loader.specFor(home)), home(home) {}

  /// Files are canonical.
  const std::optional<std::string> &nearestTo(StringRef file);
  const std::optional<std::string> &governing(StringRef file);
  bool excludes(StringRef file);
  /// Whether the file's own text mentions JNI, a directive, or a struct that its spec binds.
  bool isRelated(const std::string &file);

  bool hasForeign(const std::optional<std::string> &spec) {
    return !read(spec).spec.foreign.empty();
  }
  /// Whether it gives the checks something to do with no source: classes or libraries.
  bool hasOwnChecks(const std::optional<std::string> &spec) {
    return hasForeign(spec) || !read(spec).spec.classes.empty();
  }

  std::unique_ptr<Project> load(const std::optional<std::string> &spec);

  const ProjectLoader loader;
  const std::optional<std::string> homeSpec;
  /// For the files that no spec governs.
  std::vector<std::string> foundClassPath;
  std::vector<std::string> foundVms;

private:
  struct Known {
    Spec spec;
    std::vector<std::string> tellingWords;
  };

  const Known &read(const std::optional<std::string> &spec);

  std::string home;
  std::map<std::optional<std::string>, Known> known;
  llvm::StringMap<std::optional<std::string>> byDirectory;
  llvm::StringMap<bool> related;
};

} // namespace jvmlayout
