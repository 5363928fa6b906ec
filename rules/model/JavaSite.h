#pragma once

#include <optional>
#include <string>

namespace jvmlayout {

/// A location in Java code. Class files give a line for code, but only a name for a declaration.
struct JavaSite {
  std::string className;
  std::string member;
  unsigned line = 0;
  /// For a method, how many of the same name come before it.
  std::optional<unsigned> overload;

  auto operator<=>(const JavaSite &) const = default;
};

} // namespace jvmlayout
