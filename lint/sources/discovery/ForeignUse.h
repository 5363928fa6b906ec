#pragma once

#include "java/Project.h"
#include "native/Facts.h"

namespace jvmlayout {

struct ForeignUse {
  /// "JNA", "FFM" or "JNA and FFM"; empty for neither.
  std::string apiNames;
  /// The class file or archive of a class that uses JNR, and that class.
  std::vector<std::pair<std::string, std::string>> jnrClasses;
};

/// What the project's own classes on this path use.
ForeignUse findForeignUse(std::vector<std::string> classpath, Project &project);

/// The uses that no check covers: JNA and FFM if the spec has no `foreign`, and JNR.
std::vector<DiagnosticNote> listUncheckedForeignUses(Project &project);

} // namespace jvmlayout
