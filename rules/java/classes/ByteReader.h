#pragma once

#include "support/Errors.h"
#include "support/Text.h"

#include "llvm/Support/Endian.h"

#include <cstdint>

namespace jvmlayout {

/// Reads binary data in order, and throws InputError rather than pass its end.
class ByteReader {
public:
  explicit ByteReader(StringRef bytes, llvm::endianness order = llvm::endianness::big)
      : bytes(bytes), order(order) {}

  StringRef take(uint64_t count) {
    if (count > bytes.size() - position)
      failAtEnd(bytes.size());
    position += count;
    return {bytes.data() + position - count, count};
  }

  uint8_t u1() { return read<uint8_t>(); }
  uint16_t u2() { return read<uint16_t>(); }
  uint32_t u4() { return read<uint32_t>(); }
  uint64_t u8() { return read<uint64_t>(); }

  /// A big-endian number of `length` bytes, whatever the reader's order.
  uint64_t bigEndian(unsigned length) {
    uint64_t value = 0;
    for (const uint8_t byte : take(length).bytes())
      value = value << 8 | byte;
    return value;
  }

  size_t offset() const { return position; }
  StringRef rest() const { return bytes.drop_front(position); }
  bool atEnd() const { return position == bytes.size(); }

private:
  // Out of line, so that every read is small enough to be inlined.
  [[noreturn, gnu::noinline]] static void failAtEnd(size_t size) {
    throw InputError(concat("the data is cut short at byte ", size));
  }

  template <typename T>
  T read() {
    return llvm::support::endian::read<T>(take(sizeof(T)).begin(), order);
  }

  StringRef bytes;
  llvm::endianness order;
  size_t position = 0;
};

} // namespace jvmlayout
