#pragma once

#include "model/Layout.h"
#include "support/Errors.h"

#include "llvm/Support/ErrorHandling.h"

namespace jvmlayout {

/// Runs `action` on the input as text. A refusal is a right answer; anything else thrown is not.
inline int fuzzWith(const uint8_t *data, size_t size, void (*action)(StringRef)) {
  try {
    action(StringRef(reinterpret_cast<const char *>(data), size));
  } catch (const InputError &) {
    return 0;
  } catch (const Undecided &) {
    return 0;
  }
  return 0;
}

inline void require(bool holds, const char *what) {
  if (!holds)
    llvm::report_fatal_error(what);
}

inline void requireSound(const Layout &layout) {
  uint32_t end = layout.header;
  for (const PlacedField &placed : layout.fields) {
    require(placed.offset >= end && placed.offset % placed.size == 0, "a field is misplaced");
    end = placed.end();
  }
  require(end <= layout.size, "a field lies outside its object");
  uint32_t unused = 0;
  for (const Gap &gap : getGaps(layout))
    unused += gap.size;
  require(unused == layout.unusedBytes(), "fields and gaps do not add up to the object");
}

} // namespace jvmlayout
