#include "java/ClassPathAudit.h"

#include "java/JavaSources.h"
#include "java/bytecode/Linking.h"
#include "java/classes/DirectorySurvey.h"
#include "model/Descriptor.h"
#include "support/Files.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

#include <set>

namespace jvmlayout {
namespace {

namespace fs = llvm::sys::fs;

bool givesClass(const ClassPathEntry &entry, Project &project) {
  // The newest VM sees most of a multi-release jar.
  unsigned release = 0;
  for (const Jvm &jvm : project.jvms())
    release = std::max(release, jvm.vm().release);
  return ClassPath(entry.paths, release).givesSomeClass();
}

std::string describeUseless(const ClassPathEntry &entry) {
  const std::string &path = entry.paths.front();
  std::string advice = "name a jar, WAR or AAR that holds class files, or an APK";
  if (fs::is_directory(path)) {
    const std::optional<std::string> root = DirectorySurvey(path).rootAbove;
    advice = root ? "it is a package, so name the root of the packages, " + quote(*root)
                  : "build the Java code, or name the directory that it is built into";
  }
  return concat("the class path entry ", quote(entry.written.text), " gives no class; ", advice);
}

/// In whole seconds, so that files which were unpacked or checked out together are alike.
std::time_t getTime(const std::string &file) {
  fs::file_status status;
  return fs::status(file, status) ? 0 : llvm::sys::toTimeT(status.getLastModificationTime());
}

} // namespace

void requireClasses(Project &project) {
  const std::vector<ClassPathEntry> &entries = project.classPathEntries();
  if (!entries.empty() &&
      llvm::none_of(entries, [&](const ClassPathEntry &e) { return givesClass(e, project); }))
    throw InputError(describeUseless(entries.front()) +
                         (entries.size() > 1 ? " (no other entry gives one either)" : ""),
                     entries.front().written.location);
}

std::vector<std::string> describeUselessEntries(Project &project) {
  std::vector<std::string> messages;
  for (const ClassPathEntry &entry : project.classPathEntries()) {
    try {
      if (project.classPathEntries().size() > 1 && !givesClass(entry, project))
        messages.push_back(describeUseless(entry));
    } catch (const InputError &error) {
      messages.push_back(concat("the class path entry ", quote(entry.written.text),
                                " is damaged: ", error.what()));
    }
  }
  return messages;
}

std::vector<StaleClass> findStaleClasses(Project &project) {
  std::vector<StaleClass> stale;
  std::set<std::string> seen;
  JavaSources sources(project.spec());
  for (Jvm &jvm : project.jvms()) {
    for (const JavaClass *javaClass : jvm.classes().loadedFromClassPath()) {
      if (!seen.insert(javaClass->name).second)
        continue;
      const std::string file = jvm.classes().getFile(javaClass->name);
      const std::optional<std::string> source = sources.find(*javaClass, file);
      if (source && getTime(*source) > getTime(file) && seen.insert(*source).second)
        stale.push_back({canonicalPath(file), *source});
    }
  }
  return stale;
}

std::optional<StaleClass> findStaleClass(Project &project, const std::string &source) {
  Classes &classes = project.jvms().front().classes();
  const std::string text = decodeText(readIfPresent(source));
  llvm::SmallVector<StringRef> groups;
  const StringRef package =
      llvm::Regex("^[ \t]*package[ \t]+([^; \t\r]+)", llvm::Regex::Newline).match(text, &groups)
          ? groups.back()
          : "";
  const StringRef stem = llvm::sys::path::stem(source);
  JavaSources sources(project.spec());
  // A Kotlin file's classes need not have its name.
  std::vector<std::string> names{concat(package, package.empty() ? "" : ".", stem)};
  if (!source.ends_with(".java") || !bytecode::findIfInView(classes, names.front()))
    names = classes.ownNames();
  for (const std::string &name : names) {
    const JavaClass *javaClass =
        getPackage(name) == package ? bytecode::findIfInView(classes, name) : nullptr;
    if (!javaClass || javaClass->origin != ClassOrigin::ClassPath ||
        (javaClass->sourceFile.empty()
             ? getSimpleName(name) != stem
             : javaClass->sourceFile != llvm::sys::path::filename(source)))
      continue;
    // Another module or source set may have a class of the same name.
    const std::string file = classes.getFile(name);
    if (sources.find(*javaClass, file).value_or(source) == source &&
        getTime(source) > getTime(file))
      return StaleClass{canonicalPath(file), source};
  }
  return std::nullopt;
}

} // namespace jvmlayout
