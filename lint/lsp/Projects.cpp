#include "lsp/Projects.h"

#include "java/ClassPathAudit.h"
#include "java/shrinking/Shrinking.h"
#include "lsp/WatchedDisk.h"
#include "support/Files.h"

#include "llvm/Support/Path.h"

#include <set>

namespace jvmlayout {
namespace {

namespace fs = llvm::sys::fs;

/// Covers the spec, every class file and archive on the class path, and the shrinker's files.
size_t projectStamp(const Project &project) {
  const Spec &spec = project.spec();
  std::set<std::string> entries(project.classpath().begin(), project.classpath().end());
  for (const SpecText &pattern : spec.classpath)
    for (std::string &match : expandGlob(pattern.text, spec.directory))
      entries.insert(std::move(match));
  for (std::string &file : getShrinkerFiles(spec))
    entries.insert(std::move(file));
  size_t stamp = getStamp(spec.file);
  for (const std::string &entry : entries) {
    stamp += llvm::hash_combine(entry, getStamp(entry));
    std::error_code error;
    for (fs::recursive_directory_iterator file(entry, error, false), end; !error && file != end;
         file.increment(error))
      if (file->path().ends_with(".class"))
        stamp += llvm::hash_combine(file->path(), getStamp(file->path()));
  }
  return stamp;
}

size_t databaseStamp(const std::optional<std::string> &path) {
  return path ? getStamp(*path) + getStamp(joinPath(*path, "compile_commands.json")) : 0;
}

} // namespace

Project &Projects::getProject(const std::optional<std::string> &spec, const Overlay &buffers) {
  if (!projects.contains(spec)) {
    std::unique_ptr<Project> project =
        spec && buffers.contains(*spec)
            ? std::make_unique<Project>(parseSpec(buffers.at(*spec), *spec), loader().options)
            : loader().load(spec);
    requireClasses(*project);
    const size_t stamp = projectStamp(*project);
    projects[spec] = {std::move(project), stamp};
  }
  return *projects.at(spec).project;
}

std::optional<std::string> Projects::databaseFor(StringRef file) const {
  return settings.database || settings.flags
             ? settings.database
             : CompileCommands::discover(llvm::sys::path::parent_path(file));
}

const CompileCommands &Projects::commandsFor(const std::string &file) {
  const std::optional<std::string> path = databaseFor(file);
  if (!databases.contains(path)) {
    const size_t stamp = databaseStamp(path);
    databases[path] = {
        std::make_unique<CompileCommands>(path, settings.flags.value_or(std::vector<std::string>()),
                                          !settings.flags),
        stamp};
  }
  return *databases.at(path).commands;
}

bool Projects::forgetChanged() {
  const size_t changedProjects = std::erase_if(projects, [](const auto &entry) {
    return projectStamp(*entry.second.project) != entry.second.stamp;
  });
  const size_t changedDatabases = std::erase_if(databases, [](const auto &entry) {
    return databaseStamp(entry.first) != entry.second.stamp;
  });
  return changedProjects + changedDatabases > 0;
}

} // namespace jvmlayout
