#include "sources/SystemHeaders.h"

#include "support/Files.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Process.h"

namespace jvmlayout {
namespace {

using llvm::Triple;
using llvm::sys::fs::exists;

/// A processor's names in GNU's triples and in Debian's packages.
struct Port {
  Triple::ArchType arch;
  StringRef triple;
  StringRef debian;
};

constexpr auto Ports = std::to_array<Port>({
    {Triple::x86_64, "x86_64-linux-gnu", "amd64"},
    {Triple::x86, "i686-linux-gnu", "i386"},
    {Triple::aarch64, "aarch64-linux-gnu", "arm64"},
    {Triple::arm, "arm-linux-gnueabihf", "armhf"},
    {Triple::ppc64le, "powerpc64le-linux-gnu", "ppc64el"},
    {Triple::ppc64, "powerpc64-linux-gnu", "ppc64"},
    {Triple::systemz, "s390x-linux-gnu", "s390x"},
    {Triple::riscv64, "riscv64-linux-gnu", "riscv64"},
    {Triple::mips64el, "mips64el-linux-gnuabi64", "mips64el"},
});

std::optional<Port> getPort(const Triple &triple) {
  if (!triple.isOSLinux() || triple.isAndroid() || triple.isMusl())
    return std::nullopt;
  if (triple.getEnvironment() == Triple::GNUEABI && triple.getArch() == Triple::arm)
    return Port{Triple::arm, "arm-linux-gnueabi", "armel"};
  for (const Port &port : Ports)
    if (port.arch == triple.getArch())
      return port;
  return std::nullopt;
}

bool namesSystemHeaders(StringRef flag) {
  return flag.starts_with("--sysroot") || flag.starts_with("-isysroot") ||
         flag.starts_with("-nostd") || flag.starts_with("--gcc-") || flag.contains("winsysroot");
}

} // namespace

SystemHeaders::SystemHeaders(const foreign::Target &target, ArrayRef<std::string> userFlags) {
  const Triple &triple = target.triple;
  const Triple host = foreign::Target::ofThisMachine().triple;
  if (llvm::any_of(userFlags, namesSystemHeaders) ||
      (triple.isOSDarwin() && llvm::sys::Process::GetEnv("SDKROOT")) ||
      (triple.isWindowsMSVCEnvironment() && llvm::sys::Process::GetEnv("INCLUDE")) ||
      (triple.getArch() == host.getArch() && triple.getOS() == host.getOS() &&
       triple.isMusl() == host.isMusl() && !triple.isAndroid()))
    return;

  const StringRef arch = triple.getArch() == Triple::x86 ? "i686" : triple.getArchName();
  const std::optional<Port> port = getPort(triple);
  std::vector<std::string> directories;
  if (port) {
    package = concat("libc6-dev-", port->debian, "-cross");
    directories = {concat("/usr/", port->triple, "/include")};
  } else if (triple.isWindowsGNUEnvironment()) {
    package = "mingw-w64-common";
    directories = {concat("/usr/", arch, "-w64-mingw32/include"),
                   concat("/usr/", arch, "-w64-mingw32/sys-root/mingw/include"),
                   "/usr/share/mingw-w64/include"};
  } else if (triple.isMusl()) {
    package = triple.getArch() == host.getArch() ? "musl-dev" : "";
    directories = {concat("/usr/include/", arch, "-linux-musl")};
  }
  flags = {"-nostdlibinc"};
  const auto found = llvm::find_if(
      directories, [](StringRef directory) { return exists(joinPath(directory, "stdlib.h")); });
  if (found != directories.end()) {
    flags.insert(flags.end(), {"-idirafter", *found});
    // As for Debian's cross compilers: most libraries' headers serve every processor.
    if (port)
      flags.insert(flags.end(), {"-idirafter", "/usr/include"});
  } else if (port && (exists(concat("/usr/include/", port->triple, "/bits/types.h")) ||
                      (port->arch == Triple::x86 && exists("/usr/include/gnu/stubs-32.h")) ||
                      (port->arch == Triple::x86 && exists("/usr/include/i386-linux-gnu/bits")))) {
    flags.clear();
  } else {
    areInstalled = false;
  }
}

std::string SystemHeaders::adviceFor(StringRef header, ArrayRef<SpecText> named) const {
  if (llvm::any_of(named, [&](const SpecText &each) { return each.text == header; }))
    return "a header's path starts at the spec's directory, and a system header is written as " +
           quote(concat("<", header, ">"));
  if (areInstalled)
    return "install the package that has it, or add its directory to 'flags' with -I";
  if (!package.empty())
    return concat("this target's system headers are not installed: install the Debian package ",
                  package, ", or add --sysroot=DIR to 'flags'");
  return "this target's system headers are not installed: add --sysroot=DIR for its SDK to 'flags' "
         "(for Windows, a target such as x86_64-w64-mingw32 needs only the Debian package "
         "mingw-w64-common)";
}

} // namespace jvmlayout
