#pragma once

// Which structs a generated header has, and what they and their members are called.

#include "java/Project.h"

namespace jvmlayout {

struct PlannedMember {
  std::string name;
  uint32_t offset = 0;
  uint32_t size = 0;
  /// Empty for an array of bytes.
  StringRef type;
  /// What a `field` directive must say, or empty when the member's name is enough.
  std::string directive;
  std::string remark;
};

/// One layout of one class.
struct PlannedMirror {
  std::string name;
  const Layout *layout = nullptr;
  /// Those that have this layout.
  std::vector<const Vm *> vms;
  /// ` vm=a,b`, or empty when it holds on all of the project's VMs.
  std::string narrowing;
  /// They cover the whole object.
  std::vector<PlannedMember> members;

  std::string sizeMacro() const;
  std::string matchesFunction() const;
  std::string mismatchFunction() const;
};

/// Throws InputError for an array, an unknown class, or a class or VM that no directive can name.
std::vector<PlannedMirror> planMirrors(Project &project, ArrayRef<std::string> classNames);

} // namespace jvmlayout
