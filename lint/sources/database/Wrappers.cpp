#include "sources/database/Wrappers.h"

#include "support/Files.h"

#include "clang/Driver/ToolChain.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/StringSaver.h"

namespace jvmlayout {
namespace {

using Arguments = std::vector<std::string>;
using llvm::sys::path::filename;
using llvm::sys::path::stem;

constexpr auto Launchers = std::to_array<StringRef>(
    {"ccache", "sccache", "buildcache", "distcc", "icecc", "gomacc", "time", "nice", "exec"});

/// Of several commands in a row, keeps the one that names the file, and follows `cd` up to it.
void pickCompilation(CompileCommand &command) {
  std::vector<Arguments> steps(1);
  for (StringRef word : command.arguments) {
    const bool isOperator = isOneOf(word, {"&&", "||", ";", "|"});
    const bool endsStep = isOperator || (!word.starts_with("-") && word.consume_back(";"));
    if (!isOperator)
      steps.back().push_back(word.str());
    if (endsStep)
      steps.emplace_back();
  }
  std::erase_if(steps, [](const Arguments &step) { return step.empty(); });
  for (const Arguments &step : steps) {
    const bool namesFile = llvm::any_of(
        step, [&](StringRef word) { return filename(word) == filename(command.file); });
    if (&step == &steps.back() || (namesFile && !isOneOf(step[0], {"echo", "printf", "test"}))) {
      command.arguments = step;
      return;
    }
    if (step.size() == 2 && step[0] == "cd")
      command.directory = canonicalPath(step[1], command.directory);
  }
}

/// How many words `env` and its options take. It may also change the directory.
size_t readEnv(CompileCommand &command) {
  const Arguments &words = command.arguments;
  size_t count = 1;
  for (; count + 1 < words.size() && words[count].starts_with("-"); ++count) {
    StringRef option = words[count];
    if (isOneOf(option, {"-u", "--unset"}))
      ++count;
    else if (isOneOf(option, {"-C", "--chdir"}))
      command.directory = canonicalPath(words[++count], command.directory);
    else if (option.consume_front("--chdir="))
      command.directory = canonicalPath(option, command.directory);
  }
  return count;
}

/// How many of the first words only start the rest.
size_t readLauncher(CompileCommand &command) {
  const Arguments &words = command.arguments;
  const StringRef program = stem(words[0]);
  if (program == "env")
    return readEnv(command);
  if (program.ends_with("libtool"))
    return std::find_if(words.begin() + 1, words.end(),
                        [](StringRef word) {
                          return !word.starts_with("-") &&
                                 !isOneOf(word, {"compile", "link", "CC", "CXX"});
                        }) -
           words.begin();
  return !words[1].starts_with("-") &&
         (llvm::is_contained(Launchers, program) || isOneOf(program, {"sh", "bash", "dash"}) ||
          StringRef(words[0]).split('/').first.contains('='));
}

/// `zig cc` is Clang, with targets and processors of its own spelling.
void translateZig(Arguments &words) {
  Arguments kept{words[1] == "cc" ? "clang" : "clang++"};
  for (size_t index = 2; index < words.size(); ++index) {
    StringRef word = words[index];
    if (word == "-target" && index + 1 < words.size()) {
      word = words[++index];
    } else if (!word.consume_front("--target=")) {
      if (!word.starts_with("-mcpu="))
        kept.push_back(word.str());
      continue;
    }
    // A version follows the C library's name, as in x86_64-linux-gnu.2.17.
    const auto [processor, system] = word.split('.').first.split('-');
    if (processor != "native")
      kept.push_back(concat("--target=", processor == "x86" ? "i686" : processor, "-", system));
  }
  words = std::move(kept);
}

/// JNI code runs on the host, so the file is read as the host's compiler gets it.
void translateNvcc(CompileCommand &command) {
  const Arguments &words = command.arguments;
  Arguments kept{"c++", "-D__CUDACC__", "-D__NVCC__"};
  for (const StringRef mark : {"global", "device", "host", "shared", "constant"})
    kept.push_back(concat("-D__", mark, "__="));
  for (size_t index = 1; index < words.size(); ++index) {
    auto [option, value] = StringRef(words[index]).split('=');
    const bool isForHost = isOneOf(option, {"-Xcompiler", "--compiler-options"});
    const bool isFile = isOneOf(option, {"-optf", "--options-file"});
    if (!isForHost && !isFile &&
        !isOneOf(option, {"-I", "-D", "-U", "-isystem", "-include", "-std", "--std"})) {
      if (isOneOf(option.take_front(2), {"-I", "-D", "-U"}) || isOneOf(option, {"-m32", "-m64"}))
        kept.push_back(words[index]);
      continue;
    }
    if (value.empty() && index + 1 < words.size())
      value = words[++index];
    if (isForHost)
      llvm::append_range(kept, splitList(value, ','));
    else if (isFile)
      kept.push_back(concat("@", value));
    else if (option.ends_with("std"))
      kept.push_back(concat("-std=", value));
    else
      kept.insert(kept.end(), {option.str(), value.str()});
  }
  if (const StringRef bin = llvm::sys::path::parent_path(words[0]); !bin.empty())
    kept.insert(kept.end(), {"-isystem", joinPath(bin, "../include")});
  kept.insert(kept.end(), {command.file.ends_with(".c") ? "-xc" : "-xc++", command.file});
  command.arguments = std::move(kept);
}

} // namespace

void expandResponseFiles(Arguments &arguments, StringRef directory, bool isMsvc) {
  if (llvm::none_of(arguments, [](StringRef word) { return word.starts_with("@"); }))
    return;
  llvm::SmallVector<const char *, 64> words;
  for (const std::string &argument : arguments)
    words.push_back(argument.c_str());
  llvm::BumpPtrAllocator allocator;
  llvm::cl::ExpansionContext context(allocator, isMsvc ? llvm::cl::TokenizeWindowsCommandLine
                                                       : llvm::cl::TokenizeGNUCommandLine);
  llvm::consumeError(context.setCurrentDir(directory).expandResponseFiles(words));
  arguments = Arguments(words.begin(), words.end());
  // CMake writes a file's module map only as it builds, and for most files it is empty.
  std::erase_if(arguments,
                [](StringRef word) { return word.starts_with("@") && word.ends_with(".modmap"); });
}

bool isMsvcStyle(const CompileCommand &command) {
  const char *mode =
      clang::driver::ToolChain::getTargetAndModeFromProgramName(command.arguments[0]).DriverMode;
  return StringRef(mode).ends_with("=cl") ||
         llvm::is_contained(command.arguments, "--driver-mode=cl");
}

void unwrap(CompileCommand &command) {
  Arguments &words = command.arguments;
  if (words.size() == 3 && stem(words[0]).ends_with("sh") && words[1] == "-c") {
    llvm::BumpPtrAllocator allocator;
    llvm::StringSaver saver(allocator);
    llvm::SmallVector<const char *, 64> script;
    llvm::cl::TokenizeGNUCommandLine(words[2], saver, script);
    words.assign(script.begin(), script.end());
  }
  pickCompilation(command);
  for (size_t count = 0;
       words.size() > 1 && (count = readLauncher(command)) && count < words.size();)
    words.erase(words.begin(), words.begin() + count);
  if (words.empty())
    return;
  if (stem(words[0]) == "zig" && words.size() > 1 && isOneOf(words[1], {"cc", "c++"}))
    translateZig(words);
  else if (stem(words[0]) == "nvcc")
    translateNvcc(command);
  expandResponseFiles(words, command.directory, isMsvcStyle(command));
}

} // namespace jvmlayout
