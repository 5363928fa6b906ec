#pragma once

#include "model/Vm.h"

#include <cstdint>
#include <optional>

namespace jvmlayout {

enum class MarkState : uint8_t { Unlocked, Biasable, Biased, Locked, Inflating, Monitor, Marked };
StringRef getName(MarkState state);

/// An object's first word. A part is absent where the state has put something else in its bits.
struct MarkWord {
  MarkState state = MarkState::Unlocked;
  std::optional<uint32_t> age;
  /// Zero until the object is given one.
  std::optional<uint32_t> hash;
  std::optional<uint64_t> biasedThread;
  std::optional<uint32_t> epoch;
  /// The address, in the owner's stack, to which a stack lock has moved the word.
  std::optional<uint64_t> lockRecord;
  std::optional<uint64_t> monitor;
  std::optional<uint32_t> classBits;
  bool isSelfForwarded = false;
  /// Set bits that this VM leaves clear, which suggest that the word is from another.
  uint64_t strayBits = 0;

  bool operator==(const MarkWord &) const = default;
};

/// Throws InputError for a word that the VM cannot have.
MarkWord decodeMarkWord(const Vm &vm, uint64_t word);

} // namespace jvmlayout
