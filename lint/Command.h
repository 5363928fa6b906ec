#pragma once

#include "sources/ProjectLoader.h"

#include "llvm/Support/CommandLine.h"

#include <memory>

namespace jvmlayout {

enum ExitStatus : uint8_t { Clean = 0, FindingsReported = 1, Failed = 2 };

/// A subcommand. Defining one at namespace scope is all that it takes to add it, and its options
/// name it with `llvm::cl::sub`. It may throw InputError or Undecided, for exit status 2.
class Command : public llvm::cl::SubCommand {
public:
  Command(StringRef name, StringRef summary, StringRef example, ExitStatus (*run)());

  static ArrayRef<Command *> all();

  StringRef example;
  ExitStatus (*run)();
};

/// The category of all our options. `--help` hides any others, which come from LLVM.
llvm::cl::OptionCategory &optionCategory();

/// What follows `--` on the command line, if that is there.
std::optional<std::vector<std::string>> &compilerFlags();

/// From `--spec`, `--classpath`, `--java-home` and `--vm`.
ProjectLoader projectLoader();

/// That of the working directory.
std::unique_ptr<Project> loadProject();

} // namespace jvmlayout
