#include "sources/discovery/ProjectFiles.h"

#include "output/Terminal.h"
#include "support/Files.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"

#include <mutex>

namespace jvmlayout {
namespace {

namespace fs = llvm::sys::fs;

void reportGitFailure(StringRef cause) {
  static std::once_flag reported;
  std::call_once(reported, [&] {
    printNotice(concat(cause, "; ignored files are taken for the project's own"));
  });
}

/// The output of `git ls-files -z`. Absent outside a repository, or if git fails.
std::optional<std::string> runGitListFiles(StringRef directory, ArrayRef<StringRef> options) {
  if (!repositoryAround(directory))
    return std::nullopt;
  const llvm::ErrorOr<std::string> git = llvm::sys::findProgramByName("git");
  if (!git) {
    reportGitFailure("git is not on PATH");
    return std::nullopt;
  }
  llvm::SmallString<128> outputFile;
  llvm::SmallString<128> errorFile;
  std::error_code error = fs::createTemporaryFile("jvm-layout", "", outputFile);
  const llvm::FileRemover outputRemover(outputFile);
  error = error ? error : fs::createTemporaryFile("jvm-layout", "", errorFile);
  const llvm::FileRemover errorRemover(errorFile);
  if (error) {
    reportGitFailure("cannot create a temporary file for git's output: " + error.message());
    return std::nullopt;
  }
  // A repository's configuration may name a program as its monitor.
  std::vector<StringRef> arguments{
      "git", "-C",       directory,           "-c", "core.fsmonitor=false", "ls-files",
      "-z",  "--others", "--exclude-standard"};
  llvm::append_range(arguments, options);
  if (llvm::sys::ExecuteAndWait(*git, arguments, std::nullopt,
                                {StringRef(), outputFile.str(), errorFile.str()}) == 0)
    return readIfPresent(outputFile.str().str());
  reportGitFailure(
      concat("git refuses the checkout (", getLine(readIfPresent(errorFile.str().str()), 1), ")"));
  return std::nullopt;
}

void addIgnoredSources(const std::string &path, fs::file_type type,
                       std::vector<std::string> &files) {
  const StringRef name = llvm::sys::path::filename(path);
  if (type == fs::file_type::type_unknown)
    type = fs::get_file_type(path, false);
  if (type != fs::file_type::directory_file) {
    if (isSourceOrHeader(name) && fs::is_regular_file(path))
      files.push_back(path);
    return;
  }
  if (name.starts_with(".") || name == "node_modules")
    return;
  std::error_code error;
  for (fs::directory_iterator entry(path, error, false), end; !error && entry != end;
       entry.increment(error))
    addIgnoredSources(entry->path(), entry->type(), files);
}

void addFiles(const std::string &directory, bool asksGit, std::vector<std::string> &files) {
  // Git lists nothing if it ignores the directory itself.
  const std::string listed = asksGit ? runGitListFiles(directory, {"--cached"}).value_or("") : "";
  std::vector<std::string> entries =
      listed.empty() ? listDirectory(directory) : std::vector<std::string>();
  for (const StringRef name : llvm::split(listed, '\0'))
    if (!name.empty() && name != "./")
      entries.push_back(joinPath(directory, name.rtrim('/')));
  for (std::string &entry : entries) {
    // Git lists a submodule as one entry, and files that a sparse checkout lacks.
    if (fs::get_file_type(entry, false) != fs::file_type::directory_file) {
      if (fs::is_regular_file(entry))
        files.push_back(std::move(entry));
    } else if (!llvm::sys::path::filename(entry).starts_with(".")) {
      addFiles(entry, fs::exists(joinPath(entry, ".git")), files);
    }
  }
}

} // namespace

bool isSourceOrHeader(StringRef file) {
  return isHeader(file) ||
         isOneOf(llvm::sys::path::extension(file).lower(), {".c", ".cc", ".cpp", ".cxx", ".c++"});
}

bool isJvmSource(StringRef file) {
  return isOneOf(llvm::sys::path::extension(file).lower(), {".java", ".kt"});
}

std::vector<std::string> listIgnoredSources(const std::string &directory) {
  const std::string listed = runGitListFiles(directory, {"--ignored", "--directory"}).value_or("");
  std::vector<std::string> files;
  for (const StringRef name : llvm::split(listed, '\0'))
    if (!name.empty() && name != "./")
      addIgnoredSources(joinPath(directory, name.rtrim('/')), fs::file_type::type_unknown, files);
  llvm::sort(files);
  files.erase(llvm::unique(files), files.end());
  return files;
}

std::vector<std::string> listProjectFiles(const std::string &directory) {
  std::vector<std::string> files;
  addFiles(directory, true, files);
  llvm::sort(files);
  files.erase(llvm::unique(files), files.end());
  return files;
}

} // namespace jvmlayout
