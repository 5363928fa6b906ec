#include "support/Globs.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/GlobPattern.h"

#include <filesystem>

namespace jvmlayout {

GlobList::GlobList(StringRef list) {
  for (const std::string &line : splitList(list, '\n'))
    llvm::append_range(globs, splitList(line, ','));
}

bool GlobList::contains(StringRef name) const {
  for (StringRef glob : llvm::reverse(globs)) {
    const bool excludes = glob.consume_front("-");
    if (matchesGlob(glob.ltrim(), name))
      return !excludes;
  }
  return false;
}

bool matchesGlob(StringRef glob, StringRef name) {
  std::string escaped;
  for (const char character : glob) {
    if (StringRef("?[{\\").contains(character))
      escaped += '\\';
    escaped += character;
  }
  return llvm::cantFail(llvm::GlobPattern::create(escaped)).match(name);
}

bool matchesPathGlob(StringRef glob, StringRef file, StringRef directory) {
  const std::string path =
      glob.starts_with("/") && file.starts_with(glob.take_front(glob.find('/', 1)).str() + "/")
          ? file.str()
          : std::filesystem::path(file.str()).lexically_relative(directory.str()).string();
  const std::vector<std::string> names = splitList(path, '/');
  std::vector<std::string> parts = splitList(glob, '/');
  std::erase(parts, ".");
  if (!glob.rtrim('/').contains('/'))
    parts.insert(parts.begin(), "**");

  // For each count of leading names, whether the parts so far can match just those.
  std::vector<bool> reached(names.size() + 1);
  reached.front() = true;
  for (const std::string &part : parts) {
    const llvm::GlobPattern pattern = llvm::cantFail(llvm::GlobPattern::create(part));
    std::vector<bool> next = part == "**" ? reached : std::vector<bool>(reached.size());
    for (size_t index = 0; index < names.size(); ++index)
      if ((part == "**" ? next[index] : reached[index]) &&
          (names[index] == ".." ? part == ".." : pattern.match(names[index])))
        next[index + 1] = true;
    reached = std::move(next);
  }
  return llvm::is_contained(reached, true);
}

std::string pathGlobProblem(StringRef glob) {
  if (glob.contains('\\'))
    return "write '/' between directories";
  if (glob.starts_with("!"))
    return "a glob cannot be negated";
  if (glob.contains('{') || glob.contains(','))
    return "write each choice as an item of a list";
  for (const std::string &part : splitList(glob, '/'))
    if (llvm::Expected<llvm::GlobPattern> pattern = llvm::GlobPattern::create(part); !pattern)
      return llvm::toString(pattern.takeError());
  return "";
}

} // namespace jvmlayout
