#include "java/android/Platform.h"
#include "java/classes/ClassPath.h"
#include "support/Files.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"

namespace jvmlayout::android {
namespace {

namespace fs = llvm::sys::fs;
using llvm::sys::path::parent_path;

constexpr uint64_t LargestApiVersions = 64U << 20;
/// That of a release that is still in development.
constexpr uint64_t PreviewLevel = 10000;

/// `platforms/android-35/android.jar` gives 35, and a preview's code name 0.
unsigned levelInPath(StringRef jar) {
  StringRef name = llvm::sys::path::filename(parent_path(jar));
  unsigned level = 0;
  return name.consume_front("android-") && !name.consumeInteger(10, level) ? level : 0;
}

std::string newestJarIn(StringRef sdk) {
  const std::vector<std::string> jars = expandGlob("platforms/*/android.jar", sdk);
  const auto newest = std::ranges::max_element(
      jars, {}, [](StringRef jar) { return std::pair(levelInPath(jar), parent_path(jar)); });
  return newest == jars.end() ? "" : *newest;
}

std::string sdkInProperties(const std::string &file) {
  for (const std::string &line : splitList(decodeText(readIfPresent(file)), '\n')) {
    StringRef rest = line;
    if (!rest.consume_front("sdk.dir") || rest.empty() ||
        !StringRef("=: \t").contains(rest.front()))
      continue;
    std::string path;
    // A backslash makes the next character stand for itself.
    for (rest = rest.ltrim("=: \t"); !rest.empty(); rest = rest.drop_front()) {
      if (rest.size() > 1)
        rest.consume_front("\\");
      path += rest.front();
    }
    return joinPath(parent_path(file), path);
  }
  return "";
}

} // namespace

std::string findSdk(StringRef directory) {
  std::vector<std::string> candidates;
  for (const char *variable : {"ANDROID_HOME", "ANDROID_SDK_ROOT"})
    candidates.push_back(llvm::sys::Process::GetEnv(variable).value_or(""));
  if (const std::optional<std::string> file =
          findUpward(canonicalPath(directory), "local.properties"))
    candidates.push_back(sdkInProperties(*file));
  const auto found = llvm::find_if(
      candidates, [](StringRef sdk) { return !sdk.empty() && !newestJarIn(sdk).empty(); });
  return found == candidates.end() ? "" : canonicalPath(*found);
}

Platform::Platform(const Spec &spec, const std::string &jarOnClassPath, StringRef sdk) {
  const std::optional<SpecText> &named = spec.android.platform;
  if (!named) {
    jarFile = !jarOnClassPath.empty() || sdk.empty() ? jarOnClassPath : newestJarIn(sdk);
    return;
  }
  llvm::SmallString<128> pattern;
  fs::expand_tilde(named->text, pattern);
  for (const std::string &path : expandGlob(pattern, spec.directory))
    for (const std::string &jar : {path, joinPath(path, "android.jar"), newestJarIn(path)})
      if (fs::is_regular_file(jar) && (jarFile.empty() || levelInPath(jar) > levelInPath(jarFile)))
        jarFile = jar;
  if (jarFile.empty())
    throw InputError(
        concat(quote(named->text), " is not an Android platform: it has no android.jar"),
        named->location);
}

unsigned Platform::level() {
  if (jarLevel || jarFile.empty())
    return jarLevel.value_or(0);
  jarLevel = levelInPath(jarFile);
  if (const std::optional<JavaClass> codes =
          *jarLevel == 0 ? ClassPath({jarFile}, 0).load("android.os.Build$VERSION_CODES")
                         : std::nullopt)
    for (const Field &code : codes->fields)
      if (code.constant.value_or(PreviewLevel) < PreviewLevel)
        jarLevel = std::max<unsigned>(*jarLevel, *code.constant);
  return *jarLevel;
}

const ApiVersions &Platform::versions() {
  if (listed)
    return *listed;
  // Old SDKs keep one list for all their platforms.
  for (const StringRef location :
       {"data/api-versions.xml", "api-versions.xml", "../../platform-tools/api/api-versions.xml"})
    if (const std::string file = joinPath(parent_path(jarFile), location);
        !jarFile.empty() && fs::is_regular_file(file))
      return listed.emplace(readFile(file, LargestApiVersions), file);
  return listed.emplace();
}

bool isPlatformName(StringRef className) {
  auto startsWithAny = [&](std::initializer_list<StringRef> prefixes) {
    return llvm::any_of(prefixes, [&](StringRef prefix) { return className.starts_with(prefix); });
  };
  // Android's own libraries for apps once had names like the platform's.
  return startsWithAny({"android.", "java.", "dalvik.", "libcore.", "sun.", "jdk.internal.",
                        "com.android.internal.", "com.android.org."}) &&
         !startsWithAny({"android.support.", "android.arch.", "android.databinding."});
}

} // namespace jvmlayout::android
