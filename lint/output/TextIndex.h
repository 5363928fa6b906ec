#pragma once

#include "support/FileLocation.h"
#include "support/Text.h"

namespace jvmlayout {

/// A position as editors and SARIF count it: from 0 here, and in UTF-16 units.
struct Position {
  unsigned line = 0;
  unsigned character = 0;

  auto operator<=>(const Position &) const = default;
};

struct Span {
  Position start;
  Position end;

  bool touches(const Span &other) const { return start <= other.end && other.start <= end; }
};

/// A file's bytes, with the way from offsets and places to positions.
class TextIndex {
public:
  TextIndex() : TextIndex("") {}
  explicit TextIndex(std::string bytes);
  /// A file that cannot be read is empty.
  static TextIndex ofFile(const std::string &path);

  const std::string &text() const { return bytes; }
  size_t lineCount() const { return lineStarts.size(); }
  /// Counted from 0, without its line end.
  StringRef line(size_t index) const;

  Position getPosition(size_t offset) const;
  /// The name, number or string that starts at the place.
  Span tokenAt(const FileLocation &location) const;

private:
  std::string bytes;
  std::vector<size_t> lineStarts;
};

/// With all but `/` and the unreserved characters of RFC 3986 percent-encoded.
std::string uriPath(StringRef path);

} // namespace jvmlayout
