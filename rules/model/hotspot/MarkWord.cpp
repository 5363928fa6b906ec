#include "model/hotspot/MarkWord.h"

#include "model/hotspot/Releases.h"
#include "support/Errors.h"

#include "llvm/Support/ErrorHandling.h"
#include "llvm/Support/MathExtras.h"

namespace jvmlayout {
namespace {

constexpr unsigned LastReleaseWithBias = 17;
/// From here, bit 2 is the collector's, and four reserved bits push a 64-bit VM's hash up.
constexpr unsigned FirstReleaseWithCompactHeaders = 24;

enum Tag : uint8_t { LockedTag = 0, UnlockedTag = 1, MonitorTag = 2, MarkedTag = 3 };

/// A word from which parts are taken out, so that what is left over shows.
struct Bits {
  uint64_t rest;

  uint64_t takeInPlace(unsigned first, unsigned count) {
    const uint64_t part = rest & (llvm::maskTrailingOnes<uint64_t>(count) << first);
    rest ^= part;
    return part;
  }
  uint32_t take(unsigned first, unsigned count) { return takeInPlace(first, count) >> first; }
};

void readBias(const Vm &vm, Bits &bits, MarkWord &mark) {
  const unsigned epochStart = vm.wordSize == 8 ? 8 : 7;
  mark.epoch = bits.take(epochStart, 2);
  // Threads are aligned so that their addresses fit above the epoch unshifted.
  const uint64_t thread = bits.takeInPlace(epochStart + 2, 64 - (epochStart + 2));
  mark.state = thread ? MarkState::Biased : MarkState::Biasable;
  if (thread)
    mark.biasedThread = thread;
}

void readHash(const Vm &vm, Bits &bits, MarkWord &mark) {
  const bool isModern = vm.release >= FirstReleaseWithCompactHeaders;
  mark.isSelfForwarded = isModern && bits.take(2, 1);
  mark.hash = vm.wordSize == 8 ? bits.take(isModern ? 11 : 8, 31) : bits.take(7, 25);
  if (vm.compactHeaders)
    mark.classBits = bits.take(42, 22);
}

} // namespace

StringRef getName(MarkState state) {
  switch (state) {
  case MarkState::Unlocked:
    return "unlocked";
  case MarkState::Biasable:
    return "biasable";
  case MarkState::Biased:
    return "biased";
  case MarkState::Locked:
    return "locked";
  case MarkState::Inflating:
    return "inflating";
  case MarkState::Monitor:
    return "monitor";
  case MarkState::Marked:
    return "marked";
  }
  llvm_unreachable("unknown mark state");
}

MarkWord decodeMarkWord(const Vm &vm, uint64_t word) {
  requireModelled(vm);
  if (vm.isArt())
    throw InputError(concat("only HotSpot has a mark word, and ", quote(vm.name), " is ART"));
  if (!llvm::isUIntN(vm.wordSize * 8, word))
    throw InputError(concat("a mark word on ", quote(vm.name), " has only 32 bits"));
  MarkWord mark;
  Bits bits{word};
  const uint32_t tag = bits.take(0, 2);
  if (tag == MarkedTag) {
    mark.state = MarkState::Marked;
    return mark;
  }
  if (tag == MonitorTag) {
    mark.state = MarkState::Monitor;
    if (!vm.monitorTable) {
      mark.monitor = bits.rest;
      return mark;
    }
  } else if (tag == LockedTag) {
    if (vm.locking == Locking::MonitorsOnly)
      throw InputError(concat(quote(vm.name), " locks with monitors only, so no mark word ends in "
                                              "the bits 00"));
    mark.state = MarkState::Locked;
    if (vm.locking == Locking::Stack) {
      if (word == 0)
        mark.state = MarkState::Inflating;
      else
        mark.lockRecord = word;
      return mark;
    }
  }

  mark.age = bits.take(3, 4);
  if (vm.release <= LastReleaseWithBias && bits.take(2, 1))
    readBias(vm, bits, mark);
  else
    readHash(vm, bits, mark);
  mark.strayBits = bits.rest;
  return mark;
}

} // namespace jvmlayout
