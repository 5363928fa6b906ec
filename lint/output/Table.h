#pragma once

#include "support/Text.h"

#include <string>
#include <vector>

namespace jvmlayout {

/// Columns of figures and then columns of words, for a terminal or a page.
struct Table {
  /// A heading above several columns.
  struct Group {
    std::string heading;
    size_t columns = 1;
  };

  std::vector<Group> groups;
  std::vector<std::string> headings;
  std::vector<std::vector<std::string>> rows;
  /// How many of the last columns are words, and so set to the left.
  size_t wordColumns = 1;

  void writeText(llvm::raw_ostream &out) const;
  void writeHtml(llvm::raw_ostream &out) const;
};

} // namespace jvmlayout
