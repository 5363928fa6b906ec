#pragma once

#include "sources/Parser.h"
#include <mutex>

namespace jvmlayout {

/// Keeps one copy of each header's function that its unit does not use, as a thousand units may
/// include the header. The copy is that of the first unit, whichever thread comes first.
class InlineDeduplicator {
public:
  explicit InlineDeduplicator(std::vector<ParsedUnit> &units) : units(units) {}

  /// Puts a unit in its place. Safe for several threads.
  void add(size_t index, ParsedUnit unit);

private:
  /// Its place, and a hash of its code.
  using Identity = std::pair<FileLocation, size_t>;

  void dropRepeats(size_t index);

  std::vector<ParsedUnit> &units;
  std::mutex mutex;
  std::map<Identity, size_t> keepers;
};

} // namespace jvmlayout
