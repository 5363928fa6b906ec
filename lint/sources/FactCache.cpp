#include "sources/FactCache.h"

#include "sources/Encoding.h"
#include "support/Errors.h"
#include "support/Files.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CachePruning.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/xxhash.h"
#include "llvm/TargetParser/Host.h"

namespace jvmlayout {
namespace {

namespace fs = llvm::sys::fs;
using llvm::sys::Process;

constexpr StringRef LimitVariable = "JVM_LAYOUT_CACHE_MIB";
constexpr uint32_t DefaultMebibytes = 512;
constexpr size_t DigestLength = 32;

/// Those through which Clang's driver finds headers or defines macros.
constexpr auto ClangVariables = std::to_array<StringRef>(
    {"CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH", "OBJC_INCLUDE_PATH", "OBJCPLUS_INCLUDE_PATH",
     "INCLUDE", "EXTERNAL_INCLUDE", "VCINSTALLDIR", "VCToolsInstallDir", "SDKROOT",
     "MACOSX_DEPLOYMENT_TARGET", "IPHONEOS_DEPLOYMENT_TARGET", "CLANG_NO_DEFAULT_CONFIG",
     "SOURCE_DATE_EPOCH"});

uint64_t sizeLimit() {
  const std::string text = Process::GetEnv(LimitVariable).value_or("");
  uint32_t mebibytes = DefaultMebibytes;
  if (!text.empty() && StringRef(text).getAsInteger(10, mebibytes))
    throw InputError(concat(LimitVariable, " is ", quote(text),
                            "; it takes a number of MiB, or 0 for no cache"));
  return uint64_t{mebibytes} << 20;
}

std::string cacheDirectory() {
  // The XDG specification has an empty or relative value ignored, which LLVM's helper does not do.
  llvm::SmallString<128> directory(Process::GetEnv("XDG_CACHE_HOME").value_or(""));
  if (!llvm::sys::path::is_absolute(directory) && llvm::sys::path::home_directory(directory))
    llvm::sys::path::append(directory, ".cache");
  return llvm::sys::path::is_absolute(directory) ? joinPath(directory, "jvm-layout") : "";
}

std::string getDigest(StringRef bytes) {
  const llvm::XXH128_hash_t hash = llvm::xxh3_128bits(llvm::arrayRefFromStringRef(bytes));
  return llvm::toHex({reinterpret_cast<const char *>(&hash), sizeof hash}, true);
}

/// What only some commands depend on. In every key, it would part a hook's entries from a shell's.
std::string hostSettingFor(const CompileCommand &command) {
  std::string setting;
  for (const StringRef argument : command.arguments) {
    if (argument.starts_with("-m") && argument.ends_with("=native"))
      setting += llvm::sys::getHostCPUName();
    // Clang finds the headers of MinGW and MSVC by seeking their compilers.
    if (argument.contains("-mingw") || argument.contains("-windows") ||
        argument == "--driver-mode=cl")
      setting += Process::GetEnv("PATH").value_or("");
  }
  return setting;
}

} // namespace

FactCache::FactCache() : limit(sizeLimit()) {
  // Clang is linked in, so the executable stands for it too.
  const std::string tool = fs::getMainExecutable("jvm-layout", nullptr);
  fs::file_status status;
  if (limit == 0 || fs::status(tool, status))
    return;
  directory = cacheDirectory();
  setting = Encoder::encode(tool, status.getSize(),
                            status.getLastModificationTime().time_since_epoch().count());
  for (const StringRef name : ClangVariables)
    setting += Encoder::encode(Process::GetEnv(name));
}

std::string FactCache::entryFor(const ParseJob &job, bool mustParse) const {
  const std::string key = Encoder::encode(setting, hostSettingFor(job.command), job, mustParse);
  // LLVM prunes only files that are named so.
  return joinPath(directory, "llvmcache-" + getDigest(key));
}

std::optional<ParsedUnit> FactCache::find(const ParseJob &job, bool mustParse,
                                          Snapshot &disk) const {
  if (directory.empty())
    return std::nullopt;
  const auto entry = llvm::MemoryBuffer::getFile(entryFor(job, mustParse), false, false);
  const StringRef bytes = entry ? (*entry)->getBuffer() : "";
  const StringRef body = bytes.substr(DigestLength);
  if (!bytes.starts_with(getDigest(body)))
    return std::nullopt;
  Decoder decoder(body);
  for (const Observation &seen : decoder.next<std::vector<Observation>>())
    if (disk.ask(seen.question, seen.path).fingerprint != seen.fingerprint)
      return std::nullopt;
  return decoder.next<ParsedUnit>();
}

void FactCache::store(const ParseJob &job, bool mustParse,
                      const std::vector<Observation> &observations, const ParsedUnit &unit) {
  if (directory.empty() || fs::create_directories(directory, true, fs::owner_all))
    return;
  const std::string entry = entryFor(job, mustParse);
  // What a killed run leaves behind is named like an entry, and so is pruned like one.
  std::optional<fs::TempFile> file =
      llvm::expectedToOptional(fs::TempFile::create(entry + ".%%%%%%%%"));
  if (!file)
    return;
  const std::string body = Encoder::encode(observations, unit);
  llvm::raw_fd_ostream stream(file->FD, false, true);
  stream << getDigest(body) << body;
  llvm::consumeError(stream.has_error() ? file->discard() : file->keep(entry));
  stream.clear_error();
  grew = true;
}

void FactCache::prune() const {
  if (!grew)
    return;
  llvm::CachePruningPolicy policy;
  policy.Interval = std::chrono::seconds(0);
  policy.Expiration = std::chrono::days(30);
  policy.MaxSizeBytes = limit;
  llvm::pruneCache(directory, policy);
}

} // namespace jvmlayout
