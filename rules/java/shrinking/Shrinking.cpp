#include "java/shrinking/Shrinking.h"
#include "support/Files.h"

#include "llvm/Support/FileSystem.h"

namespace jvmlayout {
namespace {

constexpr uint64_t LargestMapping = 1U << 30;

/// What every Android build gets: the Gradle plugin's default rules, and AndroidX's for @Keep.
constexpr StringRef RulesOfAndroid = R"(
-keepclasseswithmembernames,includedescriptorclasses class * { native <methods>; }
-keepclassmembers enum * { public static **[] values(); public static ** valueOf(java.lang.String); }
-keepclassmembers public class * extends android.view.View { *** get*(); void set*(***); }
-keepclassmembers class * extends android.app.Activity { public void *(android.view.View); }
-keepclassmembers class * implements android.os.Parcelable { public static final ** CREATOR; }
-keepclassmembers class * { @android.webkit.JavascriptInterface <methods>; }
-keep public class com.android.vending.licensing.ILicensingService,
  com.google.vending.licensing.ILicensingService,
  com.google.android.vending.licensing.ILicensingService
-keep @androidx.annotation.Keep,android.support.annotation.Keep class * { *; }
-keepclasseswithmembers class * { @androidx.annotation.Keep,android.support.annotation.Keep *; }
)";

std::vector<std::string> getMatches(const Spec &spec, const SpecText &path) {
  llvm::SmallString<128> pattern;
  llvm::sys::fs::expand_tilde(path.text, pattern);
  return expandGlob(pattern, spec.directory);
}

std::vector<std::string> requireMatches(const Spec &spec, const SpecText &path, StringRef advice) {
  std::vector<std::string> matches = getMatches(spec, path);
  if (matches.empty())
    throw InputError(concat(quote(path.text), " matches nothing", advice), path.location);
  return matches;
}

bool isLibrary(StringRef path) { return path.ends_with(".aar") || path.ends_with(".jar"); }

} // namespace

Shrinking::Shrinking(Project &project) : project(project) {
  const Spec &spec = project.spec();
  constexpr StringRef Advice = "; build the release first, or turn jvm-jni-shrinker off";
  for (const SpecText &entry : spec.android.shrunk) {
    const std::vector<std::string> matches = requireMatches(spec, entry, Advice);
    if (!ClassPath(matches, 0).givesSomeClass())
      throw InputError(
          concat(quote(entry.text), " gives no class; name the shrunk APK, DEX or jar"),
          entry.location);
    llvm::append_range(shrunk, matches);
  }
  if (shrunk.empty()) {
    readRules();
  } else if (spec.android.mapping) {
    const std::string file = requireMatches(spec, *spec.android.mapping, Advice).front();
    mapping.emplace(decodeText(readFile(file, LargestMapping)), canonicalPath(file));
  }
}

void Shrinking::readRules() {
  rules.isForR8 = project.hasArt();
  auto readLibrary = [&](const std::string &path) {
    for (const auto &[entry, text] : keepRulesInArchive(path))
      rules.parse(decodeText(text), concat(path, "!/", entry));
  };
  for (const SpecText &entry : project.spec().android.keepRules) {
    for (const std::string &file : requireMatches(project.spec(), entry, "")) {
      if (isLibrary(file))
        readLibrary(file);
      else
        rules.read(file);
    }
  }
  if (!project.hasArt())
    return;
  rules.parse(RulesOfAndroid, "");
  for (const std::string &path : project.classpath())
    if (isLibrary(path) && llvm::sys::fs::is_regular_file(path))
      readLibrary(path);
}

Jvm &Shrinking::after(Jvm &jvm) {
  if (!jvms.contains(&jvm))
    jvms.emplace(&jvm, project.makeJvm(jvm.vm(), noClasses, shrunk));
  return jvms.at(&jvm);
}

std::vector<std::string> getShrinkerFiles(const Spec &spec) {
  std::vector<SpecText> paths = spec.android.shrunk;
  llvm::append_range(paths, spec.android.keepRules);
  if (spec.android.mapping)
    paths.push_back(*spec.android.mapping);
  std::vector<std::string> files;
  for (const SpecText &path : paths)
    llvm::append_range(files, getMatches(spec, path));
  return files;
}

} // namespace jvmlayout
