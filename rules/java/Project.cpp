#include "java/Project.h"

#include "java/classes/DirectorySurvey.h"
#include "java/shrinking/Shrinking.h"
#include "model/art/ApiLevel.h"
#include "support/Errors.h"
#include "support/Files.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"

#include <map>

namespace jvmlayout {
namespace {

/// Calls `visit` with each path from the options and then from the spec, and its base directory.
void forEachPath(ArrayRef<std::string> fromOptions, ArrayRef<SpecText> fromSpec, const Spec &spec,
                 llvm::function_ref<void(const SpecText &, StringRef)> visit) {
  for (const std::string &path : fromOptions)
    visit({path, {}}, "");
  for (const SpecText &path : fromSpec) {
    llvm::SmallString<128> expanded;
    llvm::sys::fs::expand_tilde(path.text, expanded);
    visit({expanded.str().str(), path.location}, spec.directory);
  }
}

/// A directory that is not the root of its packages stands for the roots and jars below it.
std::vector<std::string> sourcesIn(const std::string &path, bool takesJars) {
  if (!llvm::sys::fs::is_directory(path))
    return {path};
  DirectorySurvey survey(path);
  if (takesJars)
    llvm::append_range(survey.roots, survey.archives);
  return survey.roots.empty() ? std::vector{path} : survey.roots;
}

std::vector<ClassPathEntry> expandClassPath(const Spec &spec, const ProjectOptions &options) {
  std::vector<ClassPathEntry> entries;
  forEachPath(options.classpath, spec.classpath, spec, [&](const SpecText &entry, StringRef base) {
    std::vector<std::string> matches = expandGlob(entry.text, base);
    // As for `java`, a bare `*` passes over files that are not archives.
    if (entry.text.ends_with("*"))
      llvm::erase_if(matches, [](StringRef path) {
        return !path.ends_with_insensitive(".jar") && !path.ends_with(".jmod") &&
               !path.ends_with(".aar") && !path.ends_with(".class") && !path.ends_with(".apk") &&
               !path.ends_with(".dex") && !llvm::sys::fs::is_directory(path);
      });
    if (matches.empty())
      throw InputError(concat("the class path entry ", quote(entry.text),
                              " matches nothing; has the Java code been built?"),
                       entry.location);
    entries.push_back({entry, {}});
    for (const std::string &match : matches)
      llvm::append_range(entries.back().paths, sourcesIn(match, !entry.text.ends_with("*")));
  });
  return entries;
}

std::vector<JavaHome> namedHomes(const Spec &spec, const ProjectOptions &options) {
  std::vector<JavaHome> homes;
  forEachPath(options.javaHomes, spec.javaHomes, spec, [&](const SpecText &entry, StringRef base) {
    const size_t before = homes.size();
    for (const std::string &directory : expandGlob(entry.text, base))
      if (std::optional<JavaHome> home = JavaHome::at(directory))
        homes.emplace_back(std::move(*home)).source =
            entry.location.line == 0 ? HomeSource::Option : HomeSource::Spec;
    if (homes.size() == before)
      throw InputError(concat(quote(entry.text), " is not a Java home: it has neither lib/modules "
                                                 "nor rt.jar"),
                       entry.location);
  });
  return homes;
}

/// The VM as this home would start it.
Vm startedFrom(const JavaHome &home, const Vm &written) {
  Vm vm = parseVm(written.text, home.build);
  vm.name = written.name;
  return vm;
}

} // namespace

Project::Project(Spec spec, const ProjectOptions &options)
    : content(std::move(spec)), index(content), entries(expandClassPath(content, options)),
      homes(namedHomes(content, options)) {
  for (const ClassPathEntry &entry : entries)
    llvm::append_range(paths, entry.paths);
  const std::vector<Vm> vms = selectVms(options);
  if (llvm::any_of(vms, [](const Vm &vm) { return vm.isArt(); }))
    findPlatform(options);
  std::map<std::tuple<unsigned, unsigned, std::string>, std::shared_ptr<Classes>> byJdk;
  for (const Vm &vm : vms) {
    const std::optional<JavaHome> home = homes.forVm(vm);
    std::shared_ptr<Classes> &classes =
        byJdk[{vm.release, vm.apiLevel, home ? home->directory : ""}];
    if (!classes)
      classes = makeClasses(vm, index, paths);
    selected.emplace_back(home ? startedFrom(*home, vm) : vm, classes, layoutBytes);
  }
  for (const SpecClass &entry : content.classes) {
    // A JDK class may exist in some of the releases only.
    std::exception_ptr failure;
    const bool holdsSomewhere = llvm::any_of(selected, [&](Jvm &jvm) {
      try {
        validate(entry, jvm.classes());
      } catch (const Undecided &) {
        return true;
      } catch (const InputError &) {
        failure = std::current_exception();
        return false;
      }
      return true;
    });
    if (!holdsSomewhere)
      std::rethrow_exception(failure);
  }
}

void Project::findPlatform(const ProjectOptions &options) {
  for (const std::string &path : paths) {
    try {
      if (platformOnClassPath.empty() && path.ends_with(".jar") &&
          ClassPath({path}, 0).read(ObjectClass))
        platformOnClassPath = path;
    } catch (const InputError &) {
      // Damage is reported when a class is needed.
      continue;
    }
  }
  sdk = android::findSdk(content.directory.empty() ? options.directory : content.directory);
  platform.emplace(content, platformOnClassPath, sdk);
}

std::shared_ptr<Classes> Project::makeClasses(const Vm &vm, const SpecClasses &specClasses,
                                              std::vector<std::string> classpath) {
  if (!vm.isArt())
    return std::make_shared<Classes>(specClasses, std::move(classpath), vm.release,
                                     homes.forVm(vm));
  std::erase(classpath, platformOnClassPath);
  return std::make_shared<Classes>(specClasses, std::move(classpath), *platform);
}

Jvm Project::makeJvm(const Vm &vm, const SpecClasses &specClasses,
                     const std::vector<std::string> &classpath) {
  return {vm, makeClasses(vm, specClasses, classpath), layoutBytes};
}

Shrinking *Project::shrinking() {
  if (!shrinker && !(content.android.shrunk.empty() && content.android.keepRules.empty()))
    shrinker = std::make_shared<Shrinking>(*this);
  return shrinker.get();
}

std::vector<Vm> Project::selectVms(const ProjectOptions &options) {
  std::vector<Vm> vms;
  for (const std::string &text : options.vms) {
    const auto named = llvm::find_if(content.vms, [&](const Vm &vm) { return vm.name == text; });
    if (named != content.vms.end()) {
      vms.push_back(*named);
    } else if (!content.vms.empty() && !text.empty() && llvm::isAlpha(text.front()) &&
               !android::namesArt(text)) {
      throw InputError(concat("the spec has no VM named ", quote(text), "; it has ",
                              formatQuotedList(vmNames())));
    } else {
      vms.push_back(parseVm(text));
    }
  }
  if (vms.empty())
    vms = content.vms;
  if (vms.empty()) {
    const std::optional<JavaHome> home = homes.defaultHome();
    if (!home && !content.foreign.empty())
      return {parseVm("25")};
    if (!home)
      throw InputError(concat("there is no ", SpecFileName,
                              " and no Java was found; name a VM, such as --vm 17"));
    vms.push_back(parseVm(concat(home->version.release)));
  }
  return vms;
}

void Project::validate(const SpecClass &entry, Classes &classes) const {
  const JavaClass *javaClass = classes.resolve(entry.name);
  if (!javaClass)
    throw InputError(concat(entry.name, " has no 'fields' and is not on the class path",
                            classes.suggestFor(entry.name)),
                     entry.location);
  if (!entry.extends)
    return;
  const SpecText &extends = *entry.extends;
  const JavaClass *super = classes.resolve(extends.text);
  if (!super)
    throw InputError(
        concat("unknown superclass ", quote(extends.text), classes.suggestFor(extends.text)),
        extends.location);
  if (super->isInterface())
    throw InputError(concat(super->name, " is an interface, not a superclass"), extends.location);

  std::vector<StringRef> chain{javaClass->name};
  for (; super && super->origin == ClassOrigin::Spec && chain.size() <= DeepestHierarchy;
       super = super->superName.empty() ? nullptr : classes.resolve(super->superName)) {
    chain.emplace_back(super->name);
    if (super == javaClass)
      throw InputError("inheritance cycle: " + llvm::join(chain, " extends "), extends.location);
  }
  // A class that merely leads into a cycle is not at fault; the cycle's own entry reports it.
  if (chain.size() > DeepestHierarchy && llvm::count(chain, chain.back()) == 1)
    throw InputError(concat("the hierarchy is deeper than the limit of ", DeepestHierarchy),
                     extends.location);
}

std::vector<std::string> Project::vmNames() const {
  std::vector<std::string> names;
  names.reserve(content.vms.size());
  for (const Vm &vm : content.vms)
    names.push_back(vm.name);
  for (const Jvm &jvm : selected)
    if (!llvm::is_contained(names, jvm.name()))
      names.push_back(jvm.name());
  return names;
}

std::optional<std::string> findSpec(StringRef directory) {
  const std::optional<std::string> found = findUpward(canonicalPath(directory), SpecFileName);
  return found ? std::optional(canonicalPath(*found)) : std::nullopt;
}

} // namespace jvmlayout
