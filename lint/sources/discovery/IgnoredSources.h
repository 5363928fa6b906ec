#pragma once

#include "native/Facts.h"
#include "sources/discovery/Specs.h"

namespace jvmlayout {

/// The JNI sources that git ignores. Some are generated for this project, as SWIG's are. Others are
/// a build's copies of tracked sources, or belong to a dependency that it downloaded.
struct IgnoredSources {
  IgnoredSources(ArrayRef<std::string> ignoredFiles, ArrayRef<std::string> trackedSources,
                 Specs &specs);

  /// They define natives of the project's classes, and no other source does.
  std::vector<std::string> generated;
  /// All the others.
  std::vector<DiagnosticNote> unchecked;
  /// One of the others may implement a native that no checked source does.
  bool mayImplementNatives = false;
};

} // namespace jvmlayout
