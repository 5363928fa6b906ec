#pragma once

#include "java/classes/ClassSource.h"
#include "java/dex/DexClass.h"

#include "llvm/ADT/StringMap.h"

namespace jvmlayout::dex {

constexpr uint64_t LargestDexFile = 256U << 20;

/// The classes of one DEX file, each read when it is asked for.
class DexFile : public ClassSource {
public:
  /// A fuzzer could never hit on the right checksum.
  enum Checksum : uint8_t { Verified, Ignored };

  /// `entry` is its name in the archive `file`, or empty.
  DexFile(std::string bytes, std::string file, std::string entry, Checksum checksum = Verified);

  std::optional<ClassBytes> read(StringRef className) override;
  std::vector<std::string> list() override;

private:
  /// Gives the offset of the next header in the same container, or else the file's size.
  uint32_t readHeader(uint32_t header, Checksum checksum);
  InputError errorRecovery(StringRef what) const;

  std::string bytes, file, entry;
  /// The offset of its header, and its index among the classes there.
  llvm::StringMap<std::pair<uint32_t, uint32_t>> classes;
};

} // namespace jvmlayout::dex
