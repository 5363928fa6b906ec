#include "output/Terminal.h"

#include "support/Files.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/WithColor.h"

#include <filesystem>

namespace jvmlayout {

const std::string &rootDirectory() {
  static const std::string root = [] {
    const std::string working = canonicalPath(".");
    return repositoryAround(working).value_or(working);
  }();
  return root;
}

std::string displayPath(StringRef path) {
  const std::filesystem::path file(path.str());
  const std::filesystem::path root(rootDirectory());
  const bool sharesDirectory = file.is_absolute() && root.has_relative_path() &&
                               file.has_relative_path() &&
                               *file.relative_path().begin() == *root.relative_path().begin();
  return sharesDirectory ? file.lexically_relative(root).string() : path.str();
}

std::string formatLocationForDisplay(const FileLocation &location) {
  const std::string file = printable(displayPath(location.file));
  return location.line == 0 ? file : concat(file, ":", location.line, ":", location.column);
}

std::string printable(StringRef text) {
  std::string result;
  result.reserve(text.size());
  for (const char character : text) {
    if (llvm::isPrint(character) || !llvm::isASCII(character))
      result += character;
    else
      result += "\\x" + llvm::utohexstr(character, false, 2);
  }
  return result;
}

void printError(StringRef message, const FileLocation &location) {
  llvm::outs().flush();
  llvm::WithColor::error(llvm::errs(),
                         location.file.empty() ? "jvm-layout" : formatLocationForDisplay(location))
      << printable(message) << "\n";
}

void printNotice(StringRef message) {
  llvm::outs().flush();
  llvm::errs() << "jvm-layout: " + printable(message) + "\n";
}

} // namespace jvmlayout
