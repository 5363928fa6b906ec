#pragma once

#include "java/Subjects.h"

namespace jvmlayout {

/// Consecutive bytes of an object that serve one purpose.
struct ByteRun {
  enum class Kind : uint8_t { Header, Field, Elements, Gap };

  uint64_t offset = 0;
  uint64_t size = 0;
  Kind kind = Kind::Header;
  /// In a few words, such as `class pointer` or `hierarchy gap`.
  std::string label;
  const PlacedField *field = nullptr;
  GapKind gap = GapKind::Alignment;

  /// A field with its type and owner.
  std::string description() const;
};

/// By offset. They cover the whole object.
std::vector<ByteRun> getRuns(const Subject &subject);

/// "3 bytes (3 inside, 0 at the end)".
std::string getLoss(ArrayRef<ByteRun> runs);

constexpr StringRef NeverMeasured = "this VM follows published rules, and was never measured";

} // namespace jvmlayout
