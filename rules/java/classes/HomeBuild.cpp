#include "java/classes/HomeBuild.h"

#include "support/Files.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/BinaryFormat/COFF.h"
#include "llvm/BinaryFormat/ELF.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

#include <array>

namespace jvmlayout {
namespace {

namespace coff = llvm::COFF;
namespace elf = llvm::ELF;
namespace endian = llvm::support::endian;
namespace fs = llvm::sys::fs;

/// The library that every JVM has beside its own directory. Empty if it is not there.
std::string getCoreLibrary(StringRef home) {
  // Up to 8, the libraries are in a directory that is named after the processor.
  for (const StringRef pattern :
       {"lib/libjava.so", "lib/libjava.dylib", "bin/java.dll", "jre/lib/libjava.dylib",
        "jre/bin/java.dll", "jre/lib/*/libjava.so", "lib/*/libjava.so"})
    if (const std::vector<std::string> found = expandGlob(pattern, home); !found.empty())
      return found.back();
  return "";
}

StringRef processorOfElf(StringRef bytes) {
  const bool isWide = bytes[elf::EI_CLASS] == elf::ELFCLASS64;
  const bool isLittle = bytes[elf::EI_DATA] == elf::ELFDATA2LSB;
  switch (endian::read16(bytes.substr(offsetof(elf::Elf32_Ehdr, e_machine)).begin(),
                         isLittle ? llvm::endianness::little : llvm::endianness::big)) {
  case elf::EM_X86_64:
    return isWide ? "x86_64" : "x32";
  case elf::EM_386:
    return "x86";
  case elf::EM_AARCH64:
    return "aarch64";
  case elf::EM_ARM:
    return "arm";
  case elf::EM_PPC64:
    return isLittle ? "ppc64le" : "ppc64";
  case elf::EM_PPC:
    return "ppc";
  case elf::EM_S390:
    return isWide ? "s390x" : "s390";
  case elf::EM_RISCV:
    return isWide ? "riscv64" : "riscv32";
  case elf::EM_MIPS:
    return isWide ? "mips64" : "mips";
  case elf::EM_LOONGARCH:
    return "loongarch64";
  default:
    return "unknown";
  }
}

/// Empty where the library does not tell, as on macOS, which has only 64-bit JVMs.
StringRef processorOfLibrary(const std::string &library) {
  constexpr size_t PeOffsetAt = 0x3C;
  if (!fs::is_regular_file(library))
    return "";
  const auto file = llvm::MemoryBuffer::getFile(library, false, false);
  const StringRef bytes = file ? (*file)->getBuffer() : "";
  if (bytes.size() < PeOffsetAt + 4)
    return "";
  if (bytes.starts_with(elf::ElfMagic))
    return processorOfElf(bytes);
  StringRef header = bytes.substr(endian::read32le(bytes.substr(PeOffsetAt).begin()));
  const bool isWindows = bytes.starts_with("MZ") &&
                         header.consume_front({coff::PEMagic, sizeof coff::PEMagic}) &&
                         header.size() >= 2;
  return isWindows && endian::read16le(header.begin()) == coff::IMAGE_FILE_MACHINE_I386 ? "x86"
                                                                                        : "";
}

/// The name of the VM that the launcher starts when no flag picks one: the first in `jvm.cfg` that
/// is installed.
std::string defaultVmIn(StringRef libraries) {
  std::vector<std::string> names;
  if (const std::string list = joinPath(libraries, "jvm.cfg"); fs::is_regular_file(list))
    for (const std::string &line : splitList(decodeText(readFile(list, 1U << 20)), '\n'))
      if (StringRef name = line; name.consume_front("-") && name.consume_back("KNOWN"))
        names.push_back(name.rtrim().str());
  llvm::append_range(names, std::array{"server", "client", "zero", "minimal"});
  for (const std::string &name : names)
    for (const StringRef file : {"libjvm.so", "libjvm.dylib", "jvm.dll"})
      if (fs::exists(joinPath(joinPath(libraries, name), file)))
        return name;
  return "";
}

/// The JVM's name, unless it is HotSpot.
std::string getOtherJvm(const ReleaseFile &release, StringRef libraries) {
  auto mentions = [&](StringRef word) {
    return llvm::any_of(
        std::array{"JVM_VARIANT", "SOURCE", "IMPLEMENTOR", "IMPLEMENTOR_VERSION"},
        [&](StringRef key) { return StringRef(release.lookup(key)).contains_insensitive(word); });
  };
  // OpenJ9 has a `server` directory too, whose library only leads to its own.
  if (mentions("OpenJ9") || fs::is_directory(joinPath(libraries, "j9vm")))
    return "OpenJ9";
  if (mentions("Zing"))
    return "Zing";
  // Some builders write the name of their distribution of HotSpot here.
  const std::string variant = release.lookup("JVM_VARIANT");
  const bool isHotSpot =
      StringRef(variant).contains_insensitive("hotspot") ||
      isOneOf(StringRef(variant).lower(),
              {"", "server", "client", "zero", "minimal", "core", "custom", "temurin", "corretto",
               "sapmachine", "dragonwell", "bisheng", "fast_startup"});
  return isHotSpot ? "" : "the JVM " + quote(variant);
}

} // namespace

VmBuild buildOfHome(StringRef home, const ReleaseFile &release) {
  const std::string library = getCoreLibrary(home);
  const std::string libraries =
      library.empty() ? joinPath(home, "lib") : llvm::sys::path::parent_path(library).str();
  VmBuild build;
  build.home = home.str();
  build.unmodelled = getOtherJvm(release, libraries);
  build.isHotSpot = build.unmodelled.empty();

  const std::string declared = release.lookup("OS_ARCH");
  build.processor = processorNamed(declared);
  if (!build.processor) {
    const StringRef found = processorOfLibrary(library);
    build.processor = processorNamed(found);
    if (!build.processor && build.isHotSpot && !(declared.empty() && found.empty()))
      build.unmodelled = declared.empty() ? "a JVM for an unknown processor"
                                          : "a JVM for the processor " + quote(declared);
  }

  std::string variant = StringRef(release.lookup("JVM_VARIANT")).lower();
  if (!isOneOf(variant, {"zero", "minimal"}))
    variant = defaultVmIn(libraries);
  if (variant == "zero")
    build.variant = VmVariant::Zero;
  else if (variant == "minimal")
    build.variant = VmVariant::Minimal;
  return build;
}

} // namespace jvmlayout
