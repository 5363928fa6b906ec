#include "model/hotspot/VmBuild.h"

#include "llvm/ADT/STLExtras.h"

#include <array>

namespace jvmlayout {
namespace {

struct ProcessorRow {
  Processor processor;
  StringRef otherNames;
};

constexpr auto Processors = std::to_array<ProcessorRow>({
    {{"x86_64", 8, true}, "amd64 x64 x86-64"},
    {{"x86", 4, true}, "i386 i486 i586 i686"},
    {{"aarch64", 8, true}, "arm64"},
    {{"arm", 4, true}, "aarch32 arm32 armel armhf armv6l armv7l"},
    {{"ppc64le", 8, true}, "ppc64el"},
    // The padding follows its cache line.
    {{"s390x", 8, true, 256}},
    {{"alpha", 8}},
    {{"ia64", 8}},
    {{"loongarch64", 8}, "loong64"},
    {{"mips64", 8}, "mips64el"},
    {{"ppc64", 8}},
    {{"riscv64", 8}},
    {{"sparcv9", 8}, "sparc64"},
    {{"hppa", 4}, "parisc"},
    {{"m68k", 4}},
    {{"mips", 4}, "mipsel"},
    {{"ppc", 4}, "ppc32 powerpc"},
    {{"riscv32", 4}},
    {{"s390", 4}},
    {{"sh", 4}, "sh4"},
    {{"sparc", 4}},
    {{"x32", 4}},
});

} // namespace

const Processor *processorNamed(StringRef name) {
  const std::string expected = name.lower();
  for (const auto &[processor, otherNames] : Processors)
    if (processor.name == expected || llvm::is_contained(splitList(otherNames, ' '), expected))
      return &processor;
  return nullptr;
}

} // namespace jvmlayout
