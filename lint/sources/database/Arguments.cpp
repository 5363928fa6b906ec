#include "sources/database/Arguments.h"

#include "sources/database/Wrappers.h"
#include "support/Files.h"

#include "clang/Basic/LangStandard.h"
#include "clang/Driver/ToolChain.h"
#include "clang/Driver/Types.h"
#include "clang/Tooling/ArgumentsAdjusters.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Option/ArgList.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"
#if LLVM_VERSION_MAJOR < 22
#include "clang/Driver/Options.h"
#else
#include "clang/Options/Options.h"
#endif

namespace jvmlayout {
namespace {

namespace tooling = clang::tooling;
using Arguments = std::vector<std::string>;
using clang::driver::ToolChain;
using llvm::sys::path::filename;

/// These bear on no declaration, and either take values that Clang refuses or make it read or write
/// other files.
constexpr auto IdlePrefixes = std::to_array<StringRef>({"-mtune=",
                                                        "-mfpmath=",
                                                        "-fprofile-",
                                                        "-fauto-profile",
                                                        "-fdiagnostics-",
                                                        "-fplugin",
                                                        "-flto",
                                                        "-fexec-charset=",
                                                        "-fwide-exec-charset=",
                                                        "-finput-charset=",
                                                        "-fdeps-",
                                                        "-fmodule-mapper=",
                                                        "-Wa,",
                                                        "-specs=",
                                                        "--specs=",
                                                        "-falign-",
                                                        "-ftime-report",
                                                        "-fcf-protection=check",
                                                        "-mfunction-return=",
                                                        "-mindirect-branch",
                                                        "-mharden-sls=",
                                                        "-mrecord-mcount",
                                                        "-mnop-mcount",
                                                        "-fzero-call-used-regs=",
                                                        "-fopenmp-",
                                                        "-fopenacc"});

bool hasFlag(ArrayRef<std::string> arguments, StringRef prefix) {
  return llvm::any_of(arguments, [&](StringRef flag) { return flag.starts_with(prefix); });
}

/// Two flags of GCC's that Clang would take differently.
void translateGccFlags(Arguments &arguments) {
  // The directories ahead of `-I-` serve only `#include "..."`.
  if (const auto divider = llvm::find(arguments, "-I-"); divider != arguments.end()) {
    for (std::string &flag : llvm::make_range(arguments.begin(), divider))
      if (flag.starts_with("-I"))
        flag.replace(0, 2, "-iquote");
    arguments.erase(divider);
  }
  // With its pragmas ignored, a parallel region is plain code, which the checks can follow.
  for (size_t index = 1; index < arguments.size(); ++index) {
    if (StringRef(arguments[index]).split('=').first != "-fopenmp")
      continue;
    arguments[index] = "-D_OPENMP=201511";
    if (isOneOf(arguments[index - 1], {"-Xclang", "-Xpreprocessor"}))
      arguments[index - 1] = "-w";
  }
}

void dropIdleFlags(Arguments &arguments) {
  Arguments kept;
  for (size_t index = 0; index < arguments.size(); ++index) {
    const StringRef flag = arguments[index];
    const bool isPassedOn = !kept.empty() && kept.back() == "-Xclang";
    if (flag.ltrim('-') == "serialize-diagnostics" ||
        isOneOf(flag, {"-MJ", "-aux-info", "-dumpbase"}))
      ++index;
    else if (isPassedOn || (flag != "-v" && llvm::none_of(IdlePrefixes, [&](StringRef prefix) {
                              return flag.starts_with(prefix);
                            })))
      kept.push_back(flag.str());
  }
  arguments = std::move(kept);
}

/// A cross compiler's name gives its target and language. Clang's own helper for this trusts only
/// targets whose code generators are linked in.
void addFlagsForCompiler(Arguments &arguments) {
  const auto name = ToolChain::getTargetAndModeFromProgramName(arguments.front());
  if (name.DriverMode && !hasFlag(arguments, "--driver-mode"))
    arguments.insert(arguments.begin() + 1, name.DriverMode);
  if (llvm::Triple(name.TargetPrefix).getArch() == llvm::Triple::UnknownArch ||
      hasFlag(arguments, "-target") || hasFlag(arguments, "--target"))
    return;
  arguments.insert(arguments.begin() + 1, "--target=" + name.TargetPrefix);
  // Clang seeks the target's headers beside the compiler.
  if (const llvm::ErrorOr<std::string> path = llvm::sys::findProgramByName(arguments.front()))
    arguments.front() = *path;
}

constexpr auto PathOptions = std::to_array<StringRef>(
    {"-I", "-isystem", "-iquote", "-idirafter", "-include", "-imacros", "-isysroot", "--sysroot="});

/// Visits the value of each of those options, whether it is joined to the option or follows it.
void forEachPathOption(
    llvm::MutableArrayRef<std::string> flags,
    llvm::function_ref<void(StringRef option, std::string &flag, size_t valueOffset)> visit) {
  for (size_t index = 0; index < flags.size(); ++index) {
    const auto *option =
        llvm::find_if(PathOptions, [&](StringRef name) { return flags[index].starts_with(name); });
    if (option == PathOptions.end())
      continue;
    if (flags[index] != *option)
      visit(*option, flags[index], option->size());
    else if (++index < flags.size())
      visit(*option, flags[index], 0);
  }
}

bool isCxxCommand(const CompileCommand &command, ArrayRef<std::string> extraFlags) {
  namespace types = clang::driver::types;
  StringRef language;
  for (const ArrayRef<std::string> flags : {ArrayRef(command.arguments), extraFlags})
    for (const auto &[index, flag] : llvm::enumerate(flags))
      if (flag.starts_with("-x"))
        language = flag == "-x" && index + 1 < flags.size() ? StringRef(flags[index + 1])
                                                            : StringRef(flag).drop_front(2);
  if (!language.empty() && language != "none")
    return types::isCXX(types::lookupTypeForTypeSpecifier(language.str().c_str()));
  return filename(command.arguments.front()).contains("++") ||
         types::isCXX(
             types::lookupTypeForExtension(llvm::sys::path::extension(command.file).substr(1)));
}

} // namespace

void makePathsAbsolute(std::vector<std::string> &flags, StringRef baseDirectory) {
  forEachPathOption(flags, [&](StringRef /*option*/, std::string &flag, size_t valueOffset) {
    flag = concat(StringRef(flag).take_front(valueOffset),
                  joinPath(baseDirectory, StringRef(flag).substr(valueOffset)));
  });
}

IncludeDirectories getIncludeDirectories(CompileCommand command) {
  IncludeDirectories directories;
  forEachPathOption(command.arguments, [&](StringRef option, std::string &flag,
                                           size_t valueOffset) {
    const std::string directory = joinPath(command.directory, StringRef(flag).substr(valueOffset));
    if (option == "-I" || option == "-iquote")
      (option == "-I" ? directories.user : directories.quoted).push_back(directory);
    else if (option == "-isystem")
      directories.system.push_back(directory);
  });
  return directories;
}

void dropOtherLanguageStandards(std::vector<std::string> &flags, bool isCxx) {
  std::erase_if(flags, [&](StringRef flag) {
    if (!flag.consume_front("-std=") && !flag.consume_front("--std="))
      return false;
    const clang::LangStandard *standard = clang::LangStandard::getLangStandardForName(flag);
    return standard && standard->isCPlusPlus() != isCxx;
  });
}

void dropOtherInputs(CompileCommand &command) {
  // LLVM 22 moved the table of options from one to the other.
  using namespace clang;
  using namespace clang::driver;
  std::vector<const char *> words;
  for (const std::string &argument : llvm::drop_begin(command.arguments))
    words.push_back(argument.c_str());
  unsigned missingIndex = 0;
  unsigned missingCount = 0;
  const llvm::opt::InputArgList parsed = getDriverOptTable().ParseArgs(
      words, missingIndex, missingCount,
      llvm::opt::Visibility(isMsvcStyle(command) ? options::CLOption : options::ClangOption));
  Arguments kept = command.arguments;
  bool namesFile = false;
  for (const llvm::opt::Arg *input : parsed.filtered_reverse(options::OPT_INPUT)) {
    // A response file that could not be read is reported later.
    if (StringRef(input->getValue()).starts_with("@"))
      continue;
    if (namesFile || canonicalPath(input->getValue(), command.directory) != command.file)
      kept.erase(kept.begin() + 1 + input->getIndex());
    else
      namesFile = true;
  }
  if (namesFile)
    command.arguments = std::move(kept);
}

std::vector<CompileCommand> splitByArchitecture(CompileCommand command) {
  Arguments &words = command.arguments;
  Arguments names;
  for (auto flag = llvm::find(words, "-arch"); words.end() - flag > 1;
       flag = llvm::find(words, "-arch")) {
    names.push_back(flag[1]);
    words.erase(flag, flag + 2);
  }
  std::vector<CompileCommand> commands(std::max<size_t>(names.size(), 1), command);
  for (auto [each, name] : llvm::zip(commands, names))
    each.arguments.insert(each.arguments.begin() + 1, {"-arch", name});
  return commands;
}

void adaptToClang(CompileCommand &command, ArrayRef<std::string> extraFlags) {
  Arguments &arguments = command.arguments;
  // The builtin headers are this Clang's own, whichever compiler the build uses. Headers in Clang
  // modules would be hidden from the fact collector, so they are read as text.
  Arguments added{"-resource-dir=" JVM_LAYOUT_RESOURCE_DIR, "-w", "-fno-modules"};
  // Clang refuses some old code that GCC only warns about, such as implicit declarations.
  if (!filename(arguments.front()).contains("clang"))
    added.emplace_back("-Wno-everything");
  llvm::append_range(added, extraFlags);
  expandResponseFiles(added, {}, false);
  if (!command.languageIsOpen)
    dropOtherLanguageStandards(added, isCxxCommand(command, added));
  // Later flags win, but `-x` must come ahead of the file.
  const auto input = std::find_if(arguments.begin() + 1, arguments.end(), [&](StringRef argument) {
    return argument == "--" || (!argument.starts_with("-") &&
                                canonicalPath(argument, command.directory) == command.file);
  });
  arguments.insert(input, added.begin(), added.end());
  addFlagsForCompiler(arguments);
  translateGccFlags(arguments);
  dropIdleFlags(arguments);
  for (const auto &adjust :
       {tooling::getClangStripOutputAdjuster(), tooling::getClangStripDependencyFileAdjuster(),
        tooling::getClangSyntaxOnlyAdjuster()})
    arguments = adjust(arguments, command.file);
}

} // namespace jvmlayout
