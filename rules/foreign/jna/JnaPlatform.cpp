#include "foreign/jna/JnaPlatform.h"

#include "llvm/ADT/StringSwitch.h"

namespace jvmlayout::foreign {
namespace {

using bytecode::Value;
using Number = std::optional<int64_t>;

/// The values of `Platform.MAC` and its kin.
Number getOsType(const Target &target) {
  if (target.triple.isAndroid())
    return 8;
  return llvm::StringSwitch<Number>(target.osName())
      .Case("Mac OS X", 0)
      .Case("Linux", 1)
      .StartsWith("Windows", 2)
      .Case("SunOS", 3)
      .Case("FreeBSD", 4)
      .Case("OpenBSD", 5)
      .Case("AIX", 7)
      .Case("NetBSD", 11)
      .Default(std::nullopt);
}

std::optional<Value> asValue(Number number) {
  return number ? std::optional(Value::of(*number)) : std::nullopt;
}

} // namespace

std::optional<Value> askJnaPlatform(StringRef method, const Target &target) {
  const llvm::Triple &triple = target.triple;
  return asValue(llvm::StringSwitch<Number>(method)
                     .Case("getOSType", getOsType(target))
                     .Case("is64Bit", target.pointerSize == 8)
                     .Case("isAIX", triple.isOSAIX())
                     .Case("isAndroid", triple.isAndroid())
                     .Case("isDragonFlyBSD", triple.isOSDragonFly())
                     .Case("isFreeBSD", triple.isOSFreeBSD())
                     .Case("iskFreeBSD", triple.isOSKFreeBSD())
                     .Case("isGNU", triple.isOSHurd())
                     .Case("isLinux", triple.isOSLinux() && !triple.isAndroid())
                     .Case("isMac", triple.isOSDarwin())
                     .Case("isNetBSD", triple.isOSNetBSD())
                     .Case("isOpenBSD", triple.isOSOpenBSD())
                     .Case("isSolaris", triple.isOSSolaris())
                     .Case("isWindows", target.isWindows())
                     .Case("isWindowsCE", false)
                     .Case("isX11", !target.isWindows() && !triple.isOSDarwin())
                     .Case("isARM", triple.isARM() || triple.isThumb() || triple.isAArch64())
                     .Case("isIntel", triple.isX86())
                     .Case("isLoongArch", triple.isLoongArch())
                     .Case("isMIPS", triple.isMIPS())
                     .Case("isPPC", triple.isPPC())
                     .Case("isSPARC", triple.isSPARC())
                     .Default(std::nullopt));
}

std::optional<Value> jnaSizeConstant(StringRef field, const Target &target) {
  return asValue(llvm::StringSwitch<Number>(field)
                     .Case("POINTER_SIZE", target.pointerSize)
                     .Case("SIZE_T_SIZE", target.pointerSize)
                     .Case("LONG_SIZE", target.longSize)
                     .Case("WCHAR_SIZE", target.wcharSize)
                     .Case("BOOL_SIZE", 1)
                     .Default(std::nullopt));
}

StringRef jnaArchitecture(const Target &target) {
  if (target.triple.isX86())
    return target.pointerSize == 8 ? "x86-64" : "x86";
  return target.triple.getEnvironment() == llvm::Triple::GNUEABI ? "armel" : target.osArch();
}

} // namespace jvmlayout::foreign
