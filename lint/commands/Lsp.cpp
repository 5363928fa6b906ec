#include "Command.h"
#include "lsp/Server.h"

namespace jvmlayout {
namespace {

namespace cl = llvm::cl;

ExitStatus runLsp();

Command lsp("lsp",
            "Serve an editor, with the Language Server Protocol on standard input and output",
            "jvm-layout lsp -p build", runLsp);

cl::opt<std::string>
    database("p",
             cl::desc("The build directory, or its compile_commands.json (default: the nearest)"),
             cl::value_desc("build"), cl::sub(lsp), cl::cat(optionCategory()));
cl::opt<bool> stdio("stdio", cl::desc("Does nothing; some editors always pass it"), cl::sub(lsp),
                    cl::cat(optionCategory()));
cl::opt<std::string> client("clientProcessId",
                            cl::desc("Does nothing; the server ends when its input does"),
                            cl::value_desc("id"), cl::sub(lsp), cl::cat(optionCategory()));

ExitStatus runLsp() {
  const bool wasShutDown =
      serve({projectLoader(),
             database.getNumOccurrences() > 0 ? std::optional(database.getValue()) : std::nullopt,
             compilerFlags()});
  // The protocol asks for status 1 after an exit without a shutdown.
  return wasShutDown ? Clean : FindingsReported;
}

} // namespace
} // namespace jvmlayout
