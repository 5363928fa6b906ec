#include "Command.h"
#include "output/Json.h"
#include "output/Terminal.h"
#include "sources/database/CompileCommands.h"
#include "sources/discovery/ClassDirectories.h"
#include "sources/discovery/ForeignUse.h"
#include "support/Files.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include <filesystem>

namespace jvmlayout {
namespace {

namespace fs = llvm::sys::fs;

ExitStatus runInit();

Command init("init", "Write a starter jvm-layout.yaml from what is in the working directory",
             "jvm-layout init --vm 17 --vm '21 -Xmx64g'", runInit);

/// A JSON string is a YAML string too.
std::string listOfPaths(ArrayRef<std::string> paths, StringRef directory, StringRef prefix = "") {
  std::string text;
  for (const std::string &path : paths) {
    const std::string absolute = canonicalPath(path);
    const std::string relative =
        std::filesystem::path(absolute).lexically_relative(directory.str());
    const bool isInside = !relative.empty() && (!relative.starts_with("..") ||
                                                absolute.starts_with(canonicalPath(".") + "/"));
    text += concat("  ", prefix, "- ", jsonText(isInside ? relative : absolute), "\n");
  }
  return text;
}

std::string starterSpec(Project &project, const ClassDirectories &found, StringRef directory) {
  std::string text = concat("version: 1\n# Every JVM that the code must work on: ",
                            project.hasArt() ? "the oldest and the newest API level"
                                             : "a release, then its flags, as in '21 -Xmx64g'",
                            ".\nvms:\n");
  for (const Jvm &jvm : project.jvms())
    text += concat("  - ", jsonText(jvm.name()), "\n");
  text += "# Directories of class files, and jars.\n";
  text += "classpath:\n" + listOfPaths(found.built, directory);
  if (!found.unbuilt.empty())
    text += "  # Once they are built:\n" + listOfPaths(found.unbuilt, directory, "# ");
  if (const ProjectOptions options = projectLoader().options; !options.javaHomes.empty())
    text += "java-homes:\n" + listOfPaths(options.javaHomes, directory);
  return text + "# To bind a struct, write '// jvm-layout: mirror com.acme.Circle' above it.\n";
}

std::string shrinkerStarter(ArrayRef<AndroidModule> modules, StringRef directory) {
  if (modules.empty())
    return "";
  const auto app = llvm::find_if(modules, [](const AndroidModule &module) {
    return fs::exists(joinPath(module.directory, "build/outputs/mapping"));
  });
  const std::filesystem::path outputs =
      std::filesystem::path(
          joinPath((app == modules.end() ? modules.front() : *app).directory, "build/outputs"))
          .lexically_relative(directory.str());
  return concat("# To check that the release build keeps what the native code uses:\n"
                "# android:\n"
                "#   shrunk: [",
                jsonText((outputs / "apk/release/*.apk").string()),
                "]\n"
                "#   mapping: ",
                jsonText((outputs / "mapping/release/mapping.txt").string()), "\n");
}

std::string foreignStarter(StringRef use) {
  if (use.empty())
    return "";
  return concat("# The classes use ", use, ". To check that against C, fill this in:\n",
                "# foreign:\n"
                "#   - headers: [include/library.h]\n"
                "#     targets: [x86_64-linux-gnu, x86_64-w64-mingw32]\n");
}

void create(const std::string &file, StringRef text) {
  std::error_code error;
  llvm::raw_fd_ostream out(file, error, fs::CD_CreateNew);
  if (!error) {
    (out << text).flush();
    error = out.error();
    out.clear_error();
  }
  if (error == std::errc::file_exists)
    throw InputError("there is a spec already, and it was left as it is", {file});
  if (error)
    throw InputError("cannot write the spec: " + error.message(), {file});
}

ExitStatus runInit() {
  const std::string directory = canonicalPath(".");
  const std::string file = projectLoader().namedSpec.value_or(joinPath(directory, SpecFileName));
  ClassDirectories found = findClassDirectories(directory);
  ProjectLoader loader = projectLoader();
  if (loader.options.vms.empty())
    loader.options.vms = getVms(found.android);
  const std::unique_ptr<Project> project = loader.load(std::nullopt);
  const std::vector<std::string> &named = project->classpath();
  std::erase_if(found.built,
                [&](const std::string &path) { return llvm::is_contained(named, path); });
  found.built.insert(found.built.begin(), named.begin(), named.end());
  const std::string use = findForeignUse(found.built, *project).apiNames;
  create(file, starterSpec(*project, found, llvm::sys::path::parent_path(file)) +
                   shrinkerStarter(found.android, llvm::sys::path::parent_path(file)) +
                   foreignStarter(use));

  printNotice(concat("wrote ", displayPath(file), " for ", formatQuotedList(project->vmNames()),
                     ", with ",
                     formatCount(found.built.size(), "class path entry", "class path entries")));
  if (found.built.empty() || !found.unbuilt.empty())
    printNotice("build the Java code, and list its class directories under 'classpath'");
  if (!use.empty())
    printNotice(
        concat("the classes use ", use, "; name the library's headers under 'foreign' there"));
  if (const std::optional<std::string> database = CompileCommands::discover(directory))
    printNotice(concat("next, run: jvm-layout check -p ",
                       std::filesystem::path(*database).lexically_relative(directory).string()));
  else
    printNotice("next, run: jvm-layout check .");
  return Clean;
}

} // namespace
} // namespace jvmlayout
