#include "sources/discovery/HeaderSearch.h"

#include "support/Files.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include <algorithm>
#include <set>

namespace jvmlayout {
namespace {

namespace path = llvm::sys::path;

/// The first part of the names of the headers of ISO C, POSIX and Linux.
constexpr auto PlatformNames = std::to_array<StringRef>(
    {"alloca",  "arpa",    "asm",    "assert", "byteswap", "complex", "ctype",     "dirent",
     "dlfcn",   "elf",     "endian", "err",    "errno",    "fcntl",   "features",  "fenv",
     "fnmatch", "getopt",  "glob",   "grp",    "iconv",    "ifaddrs", "langinfo",  "libgen",
     "linux",   "locale",  "malloc", "math",   "memory",   "net",     "netdb",     "netinet",
     "poll",    "pthread", "pwd",    "regex",  "sched",    "search",  "semaphore", "setjmp",
     "signal",  "spawn",   "stdio",  "stdlib", "string",   "strings", "sys",       "syslog",
     "termios", "threads", "time",   "uchar",  "unistd",   "utime",   "wchar",     "wctype"});

/// The canonical path of `name` in the first directory that has it; empty if none has.
std::string findIn(ArrayRef<std::string> directories, StringRef name) {
  for (const std::string &directory : directories)
    if (const std::string file = joinPath(directory, name); llvm::sys::fs::is_regular_file(file))
      return canonicalPath(file);
  return "";
}

bool isInstalled(StringRef name) {
  static const std::vector<std::string> directories = [] {
    std::vector<std::string> found{"/usr/include", JVM_LAYOUT_RESOURCE_DIR "/include"};
    for (const StringRef pattern : {"/usr/include/*-linux-*", "/usr/include/c++/*"})
      llvm::append_range(found, expandGlob(pattern));
    return found;
  }();
  return !findIn(directories, name).empty();
}

/// A project's header of such a name is mostly a stand-in for other platforms. Its copy of any
/// other library is the one that it means, even where another version is installed.
bool isPlatformHeader(StringRef name) {
  return llvm::sys::fs::is_regular_file(joinPath(JVM_LAYOUT_RESOURCE_DIR "/include", name)) ||
         ((!name.contains('.') ||
           llvm::is_contained(PlatformNames, name.take_front(name.find_first_of("/.")))) &&
          isInstalled(name));
}

size_t countSharedDirectories(StringRef first, StringRef second) {
  return std::count(first.begin(), std::ranges::mismatch(first, second).in1, '/');
}

} // namespace

bool isJniHeader(StringRef name) { return isOneOf(path::filename(name), {"jni.h", "jni_md.h"}); }

FileIndex::FileIndex(ArrayRef<std::string> files) {
  for (const std::string &file : files)
    byFileName[path::filename(file)].push_back(file);
}

StringRef FileIndex::findDirectory(StringRef name, StringRef includer) const {
  const auto candidates = byFileName.find(path::filename(name));
  if (candidates == byFileName.end())
    return "";
  auto getProximity = [&](StringRef file) {
    return std::pair(countSharedDirectories(file, includer),
                     -static_cast<ptrdiff_t>(file.count('/')));
  };
  StringRef best;
  for (const StringRef file : candidates->second)
    if (file.ends_with(concat("/", name)) &&
        (best.empty() || getProximity(file) > getProximity(best)))
      best = file;
  return best.empty() ? "" : best.drop_back(name.size() + 1);
}

const std::vector<HeaderSearch::Include> &HeaderSearch::getIncludes(const std::string &file) {
  const auto [entry, isNew] = includes.try_emplace(file);
  const std::string text = isNew ? decodeText(readIfPresent(file)) : "";
  for (StringRef line : llvm::split(text, '\n')) {
    auto consume = [&](StringRef word) {
      line = line.ltrim();
      return line.consume_front(word);
    };
    if (!consume("#") || !consume("include"))
      continue;
    const bool isQuoted = consume("\"");
    if (!isQuoted && !line.consume_front("<"))
      continue;
    const StringRef name = line.split(isQuoted ? '"' : '>').first;
    const std::string sibling = isQuoted ? findIn(path::parent_path(file).str(), name) : "";
    if (!sibling.empty() || (!isJniHeader(name) && (isQuoted || !isPlatformHeader(name))))
      entry->second.push_back({name.str(), isQuoted, sibling});
  }
  return entry->second;
}

StringRef HeaderSearch::findIgnoredDirectory(StringRef name, StringRef includer) {
  if (isInstalled(name))
    return "";
  if (!ignoredIndex)
    ignoredIndex.emplace(listIgnoredFiles());
  const StringRef directory = ignoredIndex->findDirectory(name, includer);
  if (directory.empty())
    return "";
  // The header that is supplied for a class is never out of date, as the last build's may be.
  const std::string text = readIfPresent(joinPath(directory, name));
  return StringRef(text).contains("/* Header for class ") &&
                 StringRef(text).contains(concat(path::stem(name), " */"))
             ? ""
             : directory;
}

void HeaderSearch::addDirectories(CompileCommand &command) {
  struct Directory {
    bool isIgnored = false;
    bool hasQuotedInclude = false;
    bool hasAngledInclude = false;
    std::set<StringRef> headerNames;
  };
  const IncludeDirectories given = getIncludeDirectories(command);
  llvm::MapVector<StringRef, Directory> directories;
  std::vector<StringRef> systemHeaderNames;
  llvm::SetVector<std::string, std::vector<std::string>, std::set<std::string>> files;
  files.insert(command.file);
  for (size_t index = 0; index < files.size(); ++index) {
    const std::string includer = files[index];
    for (const Include &include : getIncludes(includer)) {
      std::string file = include.siblingFile;
      if (file.empty() && include.isQuoted)
        file = findIn(given.quoted, include.name);
      if (file.empty())
        file = findIn(given.user, include.name);
      if (!file.empty()) {
        files.insert(file);
        continue;
      }
      if (!findIn(given.system, include.name).empty()) {
        systemHeaderNames.emplace_back(include.name);
        continue;
      }
      StringRef found = projectIndex.findDirectory(include.name, includer);
      const bool isIgnored = found.empty();
      if (isIgnored)
        found = findIgnoredDirectory(include.name, includer);
      if (found.empty())
        continue;
      files.insert(joinPath(found, include.name));
      Directory &directory = directories.insert({found, {isIgnored}}).first->second;
      (include.isQuoted ? directory.hasQuotedInclude : directory.hasAngledInclude) = true;
      directory.headerNames.insert(include.name);
    }
  }
  for (const auto &[path, directory] : directories) {
    const bool shadowsSystemHeader = llvm::any_of(
        systemHeaderNames, [&](StringRef name) { return !findIn(path.str(), name).empty(); });
    if (!directory.isIgnored && !shadowsSystemHeader) {
      if (directory.hasQuotedInclude)
        command.arguments.push_back(concat("-iquote", path));
      if (directory.hasAngledInclude)
        command.arguments.push_back(concat("-I", path));
      continue;
    }
    // Only a system directory can come later in the search, but its headers are still checked.
    command.arguments.push_back(concat(directory.isIgnored ? "-idirafter" : "-isystem", path));
    for (const StringRef name : directory.headerNames)
      command.arguments.push_back(concat("--no-system-header-prefix=", name));
  }
}

} // namespace jvmlayout
