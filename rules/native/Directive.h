#pragma once

#include "support/FileLocation.h"
#include "support/Text.h"

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace jvmlayout {

/// A `// jvm-layout:` comment.
struct Directive {
  enum Kind : uint8_t { Mirror, Copy, Field, Offset, Size, Header, ArrayBase, ArrayScale, Type };

  Kind kind = Mirror;
  /// The class, field or array type. Empty for `header`.
  std::string subject;
  /// Empty when it holds on every VM.
  std::vector<std::string> vms;
  FileLocation location;

  bool bindsRecord() const { return kind == Mirror || kind == Copy; }
  bool bindsConstant() const { return kind > Field && kind < Type; }
  bool operator==(const Directive &) const = default;
};

StringRef getName(Directive::Kind kind);

struct ParsedDirective {
  Directive directive;
  /// Why it is malformed; empty when it is not.
  std::string problem;
};

/// Reads one line of a comment, with or without the comment's punctuation. Nothing for prose.
std::optional<ParsedDirective> parseDirective(StringRef line);

/// A quick test that never misses: false means that no line of `text` is a directive.
bool mayHoldDirective(StringRef text);

} // namespace jvmlayout
