#include "sources/discovery/IgnoredSources.h"

#include "java/bytecode/Linking.h"
#include "jni/natives/NativeNames.h"
#include "support/Files.h"

#include "llvm/ADT/StringSet.h"

namespace jvmlayout {

IgnoredSources::IgnoredSources(ArrayRef<std::string> ignoredFiles,
                               ArrayRef<std::string> trackedSources, Specs &specs) {
  llvm::StringSet<> definedNames;
  std::map<std::optional<std::string>, std::unique_ptr<Project>> projects;
  for (const std::string &file : ignoredFiles) {
    if (isHeader(file) || specs.excludes(file) || !specs.isRelated(file))
      continue;
    if (projects.empty())
      for (const std::string &source : trackedSources)
        for (const std::string text = readIfPresent(source);
             const StringRef name : findNativeNames(text))
          definedNames.insert(name);
    std::unique_ptr<Project> &project = projects[specs.governing(file)];
    if (!project)
      project = specs.load(specs.governing(file));

    const std::string text = readIfPresent(file);
    std::vector<StringRef> names = findNativeNames(text);
    std::erase_if(names, [&](StringRef name) {
      const std::optional<NativeName> native = decodeNativeName(name);
      return !native ||
             !bytecode::findIfInView(project->jvms().front().classes(), native->className);
    });
    const size_t duplicateCount =
        llvm::count_if(names, [&](StringRef name) { return definedNames.contains(name); });
    if (!names.empty() && duplicateCount == 0) {
      generated.push_back(file);
      definedNames.insert(names.begin(), names.end());
      continue;
    }
    unchecked.push_back(
        {{file},
         concat("git ignores it, and it defines ",
                names.empty() ? "no native of the project's classes by name"
                              : "natives that another source defines too",
                "; name it to check it, or list it under 'exclude' to leave it out")});
    mayImplementNatives |=
        duplicateCount < names.size() || StringRef(text).contains("RegisterNatives");
  }
}

} // namespace jvmlayout
