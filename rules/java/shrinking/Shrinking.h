#pragma once

#include "java/Project.h"
#include "java/shrinking/KeepRules.h"
#include "java/shrinking/Mapping.h"

#include <map>

namespace jvmlayout {

/// What the spec says of a shrinker: its output or else its rules.
class Shrinking {
public:
  /// Throws InputError for a file that is missing or malformed.
  explicit Shrinking(Project &project);

  /// The same VM, with the shrunk code for its class path.
  Jvm &after(Jvm &jvm);

  /// Empty where there are only rules.
  std::vector<std::string> shrunk;
  std::optional<Mapping> mapping;
  KeepRules rules;

private:
  void readRules();

  Project &project;
  const Spec noSpec;
  const SpecClasses noClasses{noSpec};
  std::map<const Jvm *, Jvm> jvms;
};

/// The files that the spec names for it, as far as they exist.
std::vector<std::string> getShrinkerFiles(const Spec &spec);

} // namespace jvmlayout
