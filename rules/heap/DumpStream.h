#pragma once

#include "support/Text.h"

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

struct gzFile_s; // NOLINT(readability-identifier-naming): zlib's name

namespace jvmlayout {

/// The bytes of a plain or gzipped file, in order, through a window of fixed size. Every fault is
/// an InputError that names the file and the offset.
class DumpStream {
public:
  static constexpr size_t WindowSize = 1U << 18;

  explicit DumpStream(std::string path);

  /// At most WindowSize bytes, which stay valid until the next call.
  const char *take(size_t count) {
    if (count > available() && !fill(count))
      failAtEnd();
    cursor += count;
    return cursor - count;
  }

  void skip(uint64_t count) {
    if (count > available())
      skipPastWindow(count);
    else
      cursor += count;
  }

  /// The next bytes, or fewer at the end of the file.
  StringRef peek(size_t count);

  uint64_t offset() const { return bytesRead - available(); }
  [[noreturn]] void fail(uint64_t offset, StringRef fault) const;

private:
  size_t available() const { return end - cursor; }
  bool fill(size_t count);
  void skipPastWindow(uint64_t count);
  [[noreturn]] void failAtEnd() const;

  std::string path;
  std::unique_ptr<gzFile_s, int (*)(gzFile_s *)> file;
  std::vector<char> window;
  const char *cursor;
  const char *end;
  uint64_t bytesRead = 0;
};

} // namespace jvmlayout
