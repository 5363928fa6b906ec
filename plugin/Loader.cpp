// What clang-tidy loads. It uses no LLVM symbol, so it loads into any clang-tidy, and can say when
// that is the wrong one. The checks themselves would fail to link there, or crash, or do nothing.

#include <cstdio>
#include <dlfcn.h>
#include <filesystem>
#include <string>

namespace {

/// 0 for a host from before LLVM 16, which cannot tell.
unsigned hostMajor() {
  using GetVersion = void (*)(unsigned *, unsigned *, unsigned *);
  unsigned major = 0;
  if (const auto getVersion = reinterpret_cast<GetVersion>(dlsym(RTLD_DEFAULT, "LLVMGetVersion")))
    getVersion(&major, nullptr, nullptr);
  return major;
}

[[gnu::constructor]] void loadChecks() {
  constexpr unsigned Built = JVM_LAYOUT_LLVM_MAJOR;
  if (const unsigned host = hostMajor(); host != Built) {
    std::fprintf(
        stderr,
        "jvm-layout: error: this plugin was built for LLVM %u, but this clang-tidy is %s, "
        "so no jvm-* check runs; use clang-tidy-%u\n",
        Built, host == 0 ? "an older version" : ("version " + std::to_string(host)).c_str(), Built);
    return;
  }
  Dl_info self{};
  dladdr(reinterpret_cast<void *>(&hostMajor), &self);
  std::error_code ignored;
  const std::filesystem::path checks =
      std::filesystem::canonical(self.dli_fname, ignored)
          .replace_filename("jvm-layout-checks-" + std::to_string(Built) + ".so");
  if (!dlopen(checks.c_str(), RTLD_NOW))
    std::fprintf(
        stderr, "jvm-layout: error: cannot load the checks, which must lie beside the plugin: %s\n",
        dlerror());
}

} // namespace
