#pragma once

#include "lsp/Settings.h"
#include "sources/Parser.h"

namespace jvmlayout {

/// The specs, classes and compile databases that open files need, kept until they change on disk.
class Projects {
public:
  explicit Projects(ServerSettings settings) : settings(std::move(settings)) {}

  const ProjectLoader &loader() const { return settings.projects; }

  /// An open spec is read from its buffer. Both throw InputError.
  Project &getProject(const std::optional<std::string> &spec, const Overlay &buffers);
  const CompileCommands &commandsFor(const std::string &file);
  std::optional<std::string> databaseFor(StringRef file) const;

  void forget(const std::optional<std::string> &spec) { projects.erase(spec); }
  /// Forgets what has changed on disk, and says whether anything had.
  bool forgetChanged();

private:
  struct LoadedProject {
    std::unique_ptr<Project> project;
    size_t stamp = 0;
  };
  struct LoadedDatabase {
    std::unique_ptr<CompileCommands> commands;
    size_t stamp = 0;
  };

  ServerSettings settings;
  std::map<std::optional<std::string>, LoadedProject> projects;
  std::map<std::optional<std::string>, LoadedDatabase> databases;
};

} // namespace jvmlayout
