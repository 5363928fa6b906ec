#include "sources/discovery/ForeignUse.h"

#include "foreign/java/ForeignCode.h"
#include "support/Files.h"

#include "llvm/Support/FileSystem.h"

namespace jvmlayout {

ForeignUse findForeignUse(std::vector<std::string> classpath, Project &project) {
  // Jars beside class directories are other people's libraries.
  auto isJar = [](StringRef path) { return !llvm::sys::fs::is_directory(path); };
  if (!llvm::all_of(classpath, isJar))
    std::erase_if(classpath, isJar);
  Classes classes(project.specClasses(), std::move(classpath), project.jvms().front().vm().release,
                  std::nullopt);
  try {
    const foreign::ForeignCode code(classes);
    ForeignUse use{code.usesFfm() ? "FFM" : ""};
    if (code.usesJna())
      use.apiNames = code.usesFfm() ? "JNA and FFM" : "JNA";
    for (const std::string &name : code.jnrClasses)
      use.jnrClasses.emplace_back(canonicalPath(classes.getFile(name)), name);
    return use;
  } catch (const InputError &) {
    // Damage must not end a run that does not need the file.
    return {};
  }
}

std::vector<DiagnosticNote> listUncheckedForeignUses(Project &project) {
  const ForeignUse use = findForeignUse(project.classpath(), project);
  const Spec &spec = project.spec();
  std::vector<DiagnosticNote> unchecked;
  if (spec.foreign.empty() && !use.apiNames.empty())
    unchecked.push_back(
        {{spec.file.empty() ? canonicalPath(project.classpath().front()) : spec.file},
         concat("the classes use ", use.apiNames,
                "; to check that against the library's headers, add "
                "'foreign: [{headers: [include/library.h]}]' to ",
                SpecFileName, spec.file.empty() ? ", which 'jvm-layout init' writes" : "")});
  if (!use.jnrClasses.empty())
    unchecked.push_back(
        {{use.jnrClasses.front().first},
         concat("JNR is not supported, so ", use.jnrClasses.front().second,
                use.jnrClasses.size() == 1
                    ? " is"
                    : concat(" and ",
                             formatCount(use.jnrClasses.size() - 1, "other class", "other classes"),
                             " are"),
                " not checked")});
  return unchecked;
}

} // namespace jvmlayout
