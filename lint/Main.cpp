#include "Command.h"
#include "model/hotspot/Releases.h"
#include "output/Terminal.h"
#include "support/Errors.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/PrettyStackTrace.h"

namespace jvmlayout {
namespace {

namespace cl = llvm::cl;

constexpr const char *Overview = "checks native code against the Java classes that it touches\n";

void printVersion(llvm::raw_ostream &out) {
  std::vector<std::string> measured;
  for (const unsigned release : measuredReleases())
    measured.push_back(concat(release));
  out << "jvm-layout " JVM_LAYOUT_VERSION "\nLLVM " LLVM_VERSION_STRING "\nJDK " << OldestRelease
      << " to " << NewestRelease << " (measured: " << formatList(measured) << ")\n";
}

Command *commandNamed(StringRef name) {
  const auto *found =
      llvm::find_if(Command::all(), [&](const Command *c) { return c->getName() == name; });
  if (found != Command::all().end())
    return *found;
  if (name.starts_with("-"))
    return nullptr;
  std::vector<std::string> names;
  for (const Command *command : Command::all())
    names.push_back(command->getName().str());
  const std::string hint = didYouMean(name, names);
  throw InputError(concat("unknown command ", quote(name),
                          hint.empty() ? "; 'jvm-layout --help' lists them" : hint));
}

ExitStatus run(ArrayRef<const char *> arguments) {
  const auto *separator = llvm::find(arguments, StringRef("--"));
  if (separator != arguments.end())
    compilerFlags().emplace(separator + 1, arguments.end());
  arguments = {arguments.begin(), separator};

  std::vector<const char *> asHelp;
  if (arguments.size() > 1 && StringRef(arguments[1]) == "help") {
    asHelp = arguments;
    asHelp.erase(asHelp.begin() + 1);
    asHelp.push_back("--help");
    arguments = asHelp;
  }
  Command *command = arguments.size() > 1 ? commandNamed(arguments[1]) : nullptr;
  if (!command)
    for (const Command *later : Command::all())
      if (llvm::is_contained(arguments.drop_front(), later->getName()))
        throw InputError(
            concat("the command comes first, as in 'jvm-layout ", later->getName(), " [options]'"));
  const std::string example = command ? concat("\nEXAMPLE:\n\n  ", command->example, "\n") : "";
  const cl::extrahelp help(example);
  cl::SetVersionPrinter(printVersion);
  cl::HideUnrelatedOptions(optionCategory(), command ? *command : cl::SubCommand::getTopLevel());
  if (!cl::ParseCommandLineOptions(static_cast<int>(arguments.size()), arguments.data(), Overview,
                                   &llvm::errs()))
    return Failed;
  if (!command)
    throw InputError("name a command first; 'jvm-layout --help' lists them");
  return command->run();
}

} // namespace
} // namespace jvmlayout

int main(int argc, const char **argv) {
  using namespace jvmlayout;
  const llvm::InitLLVM init(argc, argv);
  llvm::setBugReportMsg("jvm-layout has crashed; please report it with the text below.\n");
  ExitStatus status = Failed;
  try {
    status = run({argv, static_cast<size_t>(argc)});
  } catch (const InputError &error) {
    printError(error.what(), error.location());
  } catch (const std::exception &error) {
    printError(error.what());
  }
  llvm::outs().flush();
  if (const std::error_code error = llvm::outs().error()) {
    llvm::outs().clear_error();
    printError("cannot write the results: " + error.message());
    return Failed;
  }
  return status;
}
