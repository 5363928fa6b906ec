#include "native/NativeType.h"

#include "support/Text.h"

#include <array>

namespace jvmlayout {

std::string NativeType::describe() const {
  if (kind == Void || isJniReference())
    return quote(spelling);
  constexpr std::array<StringRef, 7> Nouns{"",      "integer", "floating type", "pointer",
                                           "array", "struct",  "type"};
  const bool inBytes = bits % 8 == 0;
  const uint64_t width = inBytes ? bytes() : bits;
  return concat(quote(spelling), width == 8 || width == 11 || width == 18 ? " (an " : " (a ", width,
                inBytes ? "-byte " : "-bit ", Nouns[kind], ")");
}

} // namespace jvmlayout
