#include "sources/database/CompileCommands.h"

#include "output/Json.h"
#include "output/Terminal.h"
#include "sources/database/Arguments.h"
#include "sources/database/PrecompiledHeaders.h"
#include "sources/database/Wrappers.h"
#include "support/Errors.h"
#include "support/Files.h"

#include "clang/Driver/Types.h"
#include "clang/Tooling/JSONCompilationDatabase.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include <algorithm>
#include <map>

namespace jvmlayout {
namespace {

namespace tooling = clang::tooling;
namespace types = clang::driver::types;

constexpr StringRef DatabaseName = "compile_commands.json";
constexpr uint64_t LargestDatabase = 512U << 20;

bool namesLanguage(ArrayRef<std::string> arguments) {
  return llvm::any_of(arguments, [](StringRef argument) { return argument.starts_with("-x"); });
}

/// A header whose extension Clang's driver does not know.
bool isIncludedFragment(StringRef file) {
  return isHeader(file) && types::lookupTypeForExtension(
                               llvm::sys::path::extension(file).substr(1)) == types::TY_INVALID;
}

bool isCxxFragment(StringRef file) {
  return isOneOf(llvm::sys::path::extension(file).lower(), {".ipp", ".tcc", ".h++"});
}

/// The flags of the nearest `compile_flags.txt`, which has one on each line.
std::vector<std::string> readFlagsFile(StringRef sourceFile) {
  for (StringRef directory = llvm::sys::path::parent_path(sourceFile); !directory.empty();
       directory = llvm::sys::path::parent_path(directory)) {
    if (const std::string file = joinPath(directory, "compile_flags.txt");
        llvm::sys::fs::exists(file)) {
      std::vector<std::string> flags = splitList(decodeText(readFile(file, LargestDatabase)), '\n');
      for (const StringRef flag : flags)
        if (const auto [option, rest] = flag.split(' ');
            !rest.empty() && option.starts_with("-") &&
            (rest.starts_with("-") ||
             isOneOf(option, {"-I", "-D", "-x", "-isystem", "-iquote", "-include"})))
          throw InputError(
              concat(quote(flag),
                     " would be one argument; write each argument on a line of its own"),
              {file});
      makePathsAbsolute(flags, directory);
      return flags;
    }
    if (directory == rootDirectory())
      break;
  }
  return {};
}

bool compilesCFamily(const CompileCommand &command) {
  // A tool that watches processes may also see Clang start itself, which repeats the command.
  if (llvm::is_contained(command.arguments, "-cc1"))
    return false;
  const StringRef extension = llvm::sys::path::extension(command.file).substr(1);
  const types::ID type = types::lookupTypeForExtension(extension);
  return type == types::TY_INVALID ? namesLanguage(command.arguments) : types::isDerivedFromC(type);
}

std::unique_ptr<tooling::CompilationDatabase> load(const std::string &file) {
  if (!llvm::sys::fs::exists(file))
    throw InputError("cannot read the file: there is none; have the build write it, as CMake does "
                     "with -DCMAKE_EXPORT_COMPILE_COMMANDS=ON, or run 'jvm-layout check .'",
                     {file});
  const std::string text = decodeText(readFile(file, LargestDatabase));
  // Clang reads the file as YAML, and would take a truncated one for a shorter one.
  if (llvm::Expected<llvm::json::Value> json = parseJson(text); !json)
    throw InputError("malformed compile database: " + llvm::toString(json.takeError()), {file});
  std::string error;
  auto database = tooling::JSONCompilationDatabase::loadFromBuffer(
      text, error, tooling::JSONCommandLineSyntax::AutoDetect);
  if (!database)
    throw InputError("malformed compile database: " + error, {file});
  return database;
}

/// Lets Clang find the most similar file among commands that it can read.
struct UnwrappedDatabase : tooling::CompilationDatabase {
  std::vector<tooling::CompileCommand> getCompileCommands(StringRef file) const override {
    const auto found = commands.find(file.str());
    return found == commands.end() ? std::vector<tooling::CompileCommand>()
                                   : std::vector{found->second};
  }
  std::vector<std::string> getAllFiles() const override {
    const auto files = llvm::make_first_range(commands);
    return {files.begin(), files.end()};
  }

  std::map<std::string, tooling::CompileCommand> commands;
};

CompileCommand unwrapped(tooling::CompileCommand entry, StringRef base) {
  const std::string directory = joinPath(base, entry.Directory);
  CompileCommand command{canonicalPath(entry.Filename, directory), directory,
                         std::move(entry.CommandLine)};
  unwrap(command);
  if (!llvm::sys::fs::exists(command.file))
    command.file = canonicalPath(entry.Filename, command.directory);
  if (!command.arguments.empty())
    dropOtherInputs(command);
  return command;
}

} // namespace

CompileCommands::CompileCommands(const std::optional<std::string> &path,
                                 std::vector<std::string> extraFlags, bool readsFlagsFiles)
    : extraFlags(std::move(extraFlags)), readsFlagsFiles(readsFlagsFiles),
      precompiled(std::make_unique<PrecompiledHeaders>()) {
  if (!path)
    return;
  const std::string file =
      canonicalPath(llvm::sys::fs::is_directory(*path) ? joinPath(*path, DatabaseName) : *path);
  databaseDirectory = llvm::sys::path::parent_path(file);
  auto known = std::make_unique<UnwrappedDatabase>();
  for (tooling::CompileCommand &entry : load(file)->getAllCompileCommands()) {
    CompileCommand whole = unwrapped(std::move(entry), databaseDirectory);
    if (whole.arguments.empty() || !compilesCFamily(whole))
      continue;
    for (CompileCommand &command : splitByArchitecture(std::move(whole))) {
      known->commands.try_emplace(command.file, command.directory, command.file, command.arguments,
                                  "");
      precompiled->learnFrom(entries.emplace_back(std::move(command)));
    }
  }
  database = tooling::inferMissingCompileCommands(std::move(known));
  for (CompileCommand &command : entries)
    command = adopt(std::move(command));
  llvm::sort(entries);
  entries.erase(llvm::unique(entries), entries.end());
}

CompileCommand CompileCommands::adopt(CompileCommand command) const {
  precompiled->replaceIn(command);
  adaptToClang(command, extraFlags);
  return command;
}

CompileCommands::~CompileCommands() = default;

std::optional<std::string> CompileCommands::discover(StringRef directory) {
  for (; !directory.empty(); directory = llvm::sys::path::parent_path(directory)) {
    for (const std::string &location : {directory.str(), joinPath(directory, "build")})
      if (llvm::sys::fs::exists(joinPath(location, DatabaseName)))
        return location;
    if (directory == rootDirectory())
      break;
  }
  return std::nullopt;
}

std::vector<CompileCommand> CompileCommands::forFile(const std::string &file) const {
  const auto listed = std::ranges::equal_range(entries, file, {}, &CompileCommand::file);
  if (!listed.empty())
    return {listed.begin(), listed.end()};
  if (!entries.empty()) {
    for (tooling::CompileCommand &entry : database->getCompileCommands(file)) {
      const bool isFromC = entry.Heuristic.ends_with(".c");
      CompileCommand command = unwrapped(std::move(entry), databaseDirectory);
      // The flags may be those of a C++ file, but its compiler would read C as C++, and its forced
      // headers are no C.
      if (file.ends_with(".c")) {
        command.arguments.insert(command.arguments.begin() + 1, "-xc");
        if (!isFromC)
          dropForcedHeaders(command);
      }
      if (isIncludedFragment(file))
        command.arguments.insert(command.arguments.begin() + 1,
                                 isFromC && !isCxxFragment(file) ? "-xc-header" : "-xc++-header");
      return {adopt(std::move(command))};
    }
  }
  std::vector<std::string> flags =
      readsFlagsFiles ? readFlagsFile(file) : std::vector<std::string>();
  llvm::append_range(flags, extraFlags);
  CompileCommand command{.file = file,
                         .directory = canonicalPath("."),
                         .arguments = {"cc", file, "-I" + joinPath(rootDirectory(), "include")},
                         .isGuessed = true};
  if (!namesLanguage(flags) && isCxxFragment(file))
    flags.emplace_back("-xc++-header");
  command.languageIsOpen =
      !namesLanguage(flags) && (file.ends_with(".h") || isIncludedFragment(file));
  adaptToClang(command, flags);
  return {std::move(command)};
}

} // namespace jvmlayout
