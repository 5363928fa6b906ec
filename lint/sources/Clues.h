#pragma once

#include "support/Text.h"

#include "llvm/ADT/StringSet.h"

namespace jvmlayout {

/// A quick test that never misses: false means that `text` has no directive and nothing of JNI.
bool mayMatter(StringRef text);

/// `C`, for a struct that the spec calls `struct a::C<b::D>`.
StringRef identifierIn(StringRef specName);

/// The identifiers by which a unit can declare the structs that the spec binds. A macro may paste
/// one together, so every token that is part of one counts.
class BoundNames {
public:
  explicit BoundNames(ArrayRef<std::string> specNames);

  bool empty() const { return identifiers.empty(); }
  bool hasPart(StringRef token) const { return parts.contains(token); }
  /// Whether some identifier is a chain of these tokens.
  bool canBeSpelt(const llvm::StringSet<> &tokens) const;

private:
  std::vector<std::string> identifiers;
  llvm::StringSet<> parts;
};

} // namespace jvmlayout
