#pragma once

#include "sources/Parser.h"
#include "sources/Snapshot.h"

#include <atomic>

namespace jvmlayout {

/// What parsing gave in earlier runs, one file for each job. Trouble with the cache's directory or
/// its entries costs time and nothing else. Safe to use from several threads and processes at once.
class FactCache {
public:
  /// Throws InputError when JVM_LAYOUT_CACHE_MIB is no number.
  FactCache();

  /// Nothing unless `disk` gives all the answers that the stored parse got.
  std::optional<ParsedUnit> find(const ParseJob &job, bool mustParse, Snapshot &disk) const;
  void store(const ParseJob &job, bool mustParse, const std::vector<Observation> &observations,
             const ParsedUnit &unit);

  /// Brings the directory back under its limit, if this run added to it.
  void prune() const;

private:
  std::string entryFor(const ParseJob &job, bool mustParse) const;

  uint64_t limit;
  /// Empty when the cache is off.
  std::string directory;
  /// This build of the tool, and the environment that Clang reads.
  std::string setting;
  std::atomic<bool> grew = false;
};

} // namespace jvmlayout
