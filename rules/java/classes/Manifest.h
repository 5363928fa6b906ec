#pragma once

#include "support/Text.h"

namespace jvmlayout {

/// What the main section of a jar's manifest says about loading classes.
struct Manifest {
  explicit Manifest(StringRef text);

  bool isMultiRelease = false;
  /// The local paths among the URLs of `Class-Path`. They may be relative to the jar's directory.
  std::vector<std::string> classPath;
};

} // namespace jvmlayout
