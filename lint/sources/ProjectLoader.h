#pragma once

#include "java/Project.h"

#include <memory>

namespace jvmlayout {

/// Finds and loads projects as the options that all commands share ask for.
struct ProjectLoader {
  /// From `--spec`, and canonical.
  std::optional<std::string> namedSpec;
  ProjectOptions options;

  /// The named spec, else the nearest at or above `directory`.
  std::optional<std::string> specFor(StringRef directory) const {
    return namedSpec ? namedSpec : findSpec(directory);
  }
  /// `file` is canonical.
  bool isSpec(StringRef file) const {
    return file.rsplit('/').second == SpecFileName || namedSpec == file;
  }

  std::unique_ptr<Project> load(const std::optional<std::string> &spec) const {
    return std::make_unique<Project>(spec ? readSpec(*spec) : Spec(), options);
  }
};

} // namespace jvmlayout
