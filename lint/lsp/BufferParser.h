#pragma once

#include "sources/Parser.h"

namespace jvmlayout {

/// Parses one open file again and again, with its leading includes precompiled.
class BufferParser {
public:
  explicit BufferParser(ParseJob job);
  BufferParser(const BufferParser &) = delete;
  BufferParser &operator=(const BufferParser &) = delete;
  ~BufferParser();

  bool isFor(const ParseJob &other) const;

  /// `buffers` must hold the file itself. A crash of Clang comes back as an error.
  ParsedUnit parse(const Overlay &buffers);

  /// Whether a file that it read or looked for, and that is not among `buffers`, has changed.
  bool diskHasChanged(const Overlay &buffers) const;

private:
  class InLanguage;

  ParseJob job;
  /// A header may be C or C++. The one that worked last comes first.
  std::vector<std::unique_ptr<InLanguage>> languages;
};

} // namespace jvmlayout
