#pragma once

#include "support/Text.h"

#include <mutex>

namespace jvmlayout {

/// A count such as "parsed 12 of 340 files" on standard error, when that is a terminal. It keeps
/// to one line, and erases that at the end.
class Progress {
public:
  Progress(StringRef activity, size_t total, StringRef unit);
  Progress(const Progress &) = delete;
  Progress &operator=(const Progress &) = delete;
  ~Progress();

  /// Safe to call from several threads at once.
  void advance();

private:
  void show() const;

  const std::string activity;
  const std::string unit;
  const size_t total;
  const bool isShown;
  size_t done = 0;
  std::mutex mutex;
};

} // namespace jvmlayout
