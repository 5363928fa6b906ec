#include "sources/JobMaker.h"
#include "engine/Engine.h"
#include "support/Files.h"

#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/VersionTuple.h"

namespace jvmlayout {
namespace {

using llvm::sys::path::filename;
using llvm::sys::path::parent_path;

/// That of the NDK which the environment names, else of the SDK's newest; empty if there is none.
std::string findSysroot(StringRef sdk) {
  std::vector<std::string> ndks =
      sdk.empty() ? std::vector<std::string>() : expandGlob("ndk/*", sdk);
  std::ranges::sort(ndks, {}, [](StringRef ndk) {
    llvm::VersionTuple version;
    std::ignore = version.tryParse(filename(ndk));
    return version;
  });
  if (const std::optional<std::string> named = llvm::sys::Process::GetEnv("ANDROID_NDK_HOME"))
    ndks.push_back(*named);
  for (const std::string &ndk : llvm::reverse(ndks))
    if (const std::vector<std::string> found =
            expandGlob("toolchains/llvm/prebuilt/*/sysroot", ndk);
        !found.empty())
      return found.front();
  return "";
}

/// A JDK's jni.h, made to accept what Android's does: a `JNIEnv **` to attach, and constant names
/// in a table of natives.
std::string withAndroidTypes(std::string header) {
  auto insertAfter = [&](StringRef anchor, StringRef text) {
    if (const size_t at = header.find(anchor); at != std::string::npos)
      header.insert(at + anchor.size(), text);
  };
  insertAfter("struct JavaVM_ {", R"(
#ifdef __cplusplus
  jint AttachCurrentThread(JNIEnv **env, void *args);
  jint AttachCurrentThreadAsDaemon(JNIEnv **env, void *args);
#endif
)");
  if (const size_t row = header.find("char *name;"); row != std::string::npos)
    for (const StringRef member : {"char *signature;", "char *name;"})
      if (const size_t at = header.find(member, row); at != std::string::npos)
        header.insert(at, "const ");
  return header;
}

} // namespace

JobMaker::JobMaker(Project &project) : model{{}, recordsNamedBy(project.spec())} {
  if (const std::optional<JavaHome> home = project.javaHomes().withHeaders()) {
    for (const StringRef header : {"include/jni.h", "include/*/jni_md.h"})
      for (const std::string &found : expandGlob(header, home->directory))
        model.jniDirectories.push_back(parent_path(found).str());
    if (project.hasArt())
      model.supplied.push_back(
          {"jni.h", withAndroidTypes(readIfPresent(joinPath(home->directory, "include/jni.h")))});
  }
  unsigned oldest = UINT_MAX;
  for (const Jvm &jvm : project.jvms())
    oldest = std::min(oldest, jvm.vm().apiLevel);
  if (oldest == 0)
    return;
  if (const std::string sysroot = findSysroot(project.androidSdk()); !sysroot.empty())
    androidFlags = {concat("--target=aarch64-none-linux-android", oldest), "--sysroot=" + sysroot};
  else
    androidFlags = {"-D__ANDROID__=1", concat("-D__ANDROID_API__=", oldest)};
  androidFlags.emplace_back("-DANDROID");
}

ParseJob JobMaker::jobFor(CompileCommand command) const {
  ParseJob job = model;
  job.command = std::move(command);
  std::vector<std::string> &arguments = job.command.arguments;
  if (job.command.isGuessed && llvm::none_of(arguments, [](StringRef flag) {
        return flag.starts_with("--target") || flag == "-target" || flag.starts_with("--sysroot");
      }))
    arguments.insert(arguments.begin() + 1, androidFlags.begin(), androidFlags.end());
  return job;
}

} // namespace jvmlayout
