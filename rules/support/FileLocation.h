#pragma once

#include <compare>
#include <string>

namespace jvmlayout {

/// A position in a user's file. Lines and columns start at 1, and columns count UTF-8 bytes.
/// Line 0 means the file as a whole.
struct FileLocation {
  std::string file;
  unsigned line = 0;
  unsigned column = 0;

  auto operator<=>(const FileLocation &) const = default;
};

} // namespace jvmlayout
