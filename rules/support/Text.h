#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/raw_ostream.h"

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace jvmlayout {

using llvm::ArrayRef;
using llvm::StringRef;

template <typename... Parts>
std::string concat(const Parts &...parts) {
  std::string text;
  llvm::raw_string_ostream stream(text);
  (stream << ... << parts);
  return text;
}

inline bool isOneOf(StringRef name, std::initializer_list<StringRef> names) {
  return llvm::is_contained(names, name);
}

std::string quote(StringRef name);

/// "1 byte", "2 bytes".
std::string formatCount(uint64_t count, StringRef singular, StringRef plural = {});

/// "a", "a and b", "a, b and c".
std::string formatList(ArrayRef<std::string> items, StringRef conjunction = "and");
std::string formatQuotedList(ArrayRef<std::string> items, StringRef conjunction = "and");

/// The trimmed, non-empty parts of `text`.
std::vector<std::string> splitList(StringRef text, char separator);

/// The candidates that are a plausible typing slip away from `name`, nearest first.
std::vector<std::string> nearestNames(StringRef name, ArrayRef<std::string> candidates,
                                      size_t most = 1);

/// "; did you mean 'x'?", or nothing when there are no names.
std::string didYouMean(ArrayRef<std::string> names);
std::string didYouMean(StringRef name, ArrayRef<std::string> candidates);

/// Line `number` of `text`, counted from 1, without its line end.
StringRef getLine(StringRef text, unsigned number);

} // namespace jvmlayout
