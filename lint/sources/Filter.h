#pragma once

#include "sources/Clues.h"
#include "sources/Parser.h"
#include "sources/Snapshot.h"

#include <unordered_map>

namespace jvmlayout {

/// Tells which units can give facts, by running only the preprocessor lines of their files. Each
/// file is read once for all the units, which must see one snapshot. Safe for several threads.
class Filter {
public:
  explicit Filter(ArrayRef<std::string> specNames);
  Filter(const Filter &) = delete;
  Filter &operator=(const Filter &) = delete;
  ~Filter();

  /// What stands in for a unit that cannot matter. Nothing if it can, or if there is any doubt.
  std::optional<ParsedUnit> skip(const ParseJob &job, ObservedDisk &disk);

private:
  struct Summary;
  class Scan;

  const Summary &getSummary(StringRef textInSnapshot);

  BoundNames names;
  std::mutex mutex;
  std::unordered_map<const char *, std::unique_ptr<Summary>> summaries;
};

} // namespace jvmlayout
