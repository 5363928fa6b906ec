#include "Command.h"

#include "support/Files.h"

#include "llvm/ADT/STLExtras.h"

namespace jvmlayout {
namespace {

namespace cl = llvm::cl;

std::vector<Command *> &registry() {
  static std::vector<Command *> commands;
  return commands;
}

cl::opt<std::string> specOption("spec", cl::desc("The spec (default: the nearest jvm-layout.yaml)"),
                                cl::value_desc("file"), cl::sub(cl::SubCommand::getAll()),
                                cl::cat(optionCategory()));
cl::list<std::string> classpathOption(
    "classpath", cl::desc("Class directories and jars, ':'-separated, searched before the spec's"),
    cl::value_desc("paths"), cl::sub(cl::SubCommand::getAll()), cl::cat(optionCategory()));
cl::list<std::string> javaHomeOption("java-home",
                                     cl::desc("A JDK to take classes from (repeatable)"),
                                     cl::value_desc("directory"), cl::sub(cl::SubCommand::getAll()),
                                     cl::cat(optionCategory()));
cl::list<std::string>
    vmOption("vm", cl::desc("A VM's name in the spec, or a VM such as '21 -Xmx64g' (repeatable)"),
             cl::value_desc("vm"), cl::sub(cl::SubCommand::getAll()), cl::cat(optionCategory()));

} // namespace

Command::Command(StringRef name, StringRef summary, StringRef example, ExitStatus (*run)())
    : SubCommand(name, summary), example(example), run(run) {
  registry().push_back(this);
}

ArrayRef<Command *> Command::all() { return registry(); }

cl::OptionCategory &optionCategory() {
  static cl::OptionCategory category("jvm-layout options");
  return category;
}

std::optional<std::vector<std::string>> &compilerFlags() {
  static std::optional<std::vector<std::string>> flags;
  return flags;
}

ProjectLoader projectLoader() {
  ProjectLoader loader;
  if (specOption.getNumOccurrences() > 0)
    loader.namedSpec = canonicalPath(specOption);
  for (const std::string &list : classpathOption)
    llvm::append_range(loader.options.classpath, splitList(list, ':'));
  loader.options.javaHomes.assign(javaHomeOption.begin(), javaHomeOption.end());
  loader.options.vms.assign(vmOption.begin(), vmOption.end());
  return loader;
}

std::unique_ptr<Project> loadProject() {
  const ProjectLoader loader = projectLoader();
  return loader.load(loader.specFor("."));
}

} // namespace jvmlayout
