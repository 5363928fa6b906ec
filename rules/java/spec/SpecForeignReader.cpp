#include "java/spec/SpecForeignReader.h"

#include "java/spec/SpecClassReader.h"
#include "model/foreign/Target.h"
#include "support/Errors.h"

#include "llvm/Support/Allocator.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/StringSaver.h"

namespace jvmlayout {
namespace {

constexpr auto Keys = std::to_array<StringRef>({"headers", "targets", "flags", "classes", "bind"});
constexpr size_t MaxLibraries = 256;
constexpr size_t MaxTargets = 64;

std::vector<SpecText> readList(YamlDocument &yaml, const YamlEntry &entry) {
  std::vector<SpecText> texts;
  for (const YamlNode *item : yaml.items(entry.value))
    texts.push_back(readSpecText(yaml, *item, "an entry of " + quote(entry.key.text)));
  return texts;
}

void requireHeaderName(const SpecText &header) {
  StringRef name = header.text;
  if (name.consume_front("<") != name.consume_back(">") || name.trim().empty() ||
      name.find_first_of("<>\"\r\n") != StringRef::npos)
    throw InputError(concat(quote(header.text), " is not a header; write a path such as "
                                                "include/codec.h, or \"<sys/resource.h>\""),
                     header.location);
}

void requireTargets(ArrayRef<SpecText> targets) {
  for (const auto &[index, target] : llvm::enumerate(targets)) {
    try {
      const foreign::Target parsed(target.text);
    } catch (const InputError &error) {
      throw InputError(error.what(), target.location);
    }
    if (index == MaxTargets)
      throw InputError(concat("'targets' has more than the limit of ", MaxTargets),
                       target.location);
    if (llvm::is_contained(llvm::map_range(targets.take_front(index),
                                           [](const SpecText &t) { return StringRef(t.text); }),
                           target.text))
      throw InputError("repeated target " + quote(target.text), target.location);
  }
}

/// One entry may hold several flags, as a command line does.
void addFlags(const std::string &text, std::vector<std::string> &flags) {
  if (!StringRef(text).contains(" -") && !text.starts_with("-include ") &&
      !text.starts_with("-isystem ") && StringRef(text).find(' ') != 2) {
    flags.push_back(text);
    return;
  }
  llvm::BumpPtrAllocator allocator;
  llvm::StringSaver saver(allocator);
  llvm::SmallVector<const char *> words;
  llvm::cl::TokenizeGNUCommandLine(text, saver, words);
  flags.insert(flags.end(), words.begin(), words.end());
}

SpecLibrary readLibrary(YamlDocument &yaml, const YamlNode &node) {
  SpecLibrary library{yaml.getFileLocation(node)};
  for (const YamlEntry &entry : yaml.entries(node, "an entry of 'foreign'", Keys)) {
    const std::string &key = entry.key.text;
    if (key == "headers") {
      library.headers = readList(yaml, entry);
    } else if (key == "targets") {
      library.targets = readList(yaml, entry);
    } else if (key == "classes") {
      library.classes = readList(yaml, entry);
    } else if (key == "flags") {
      for (const SpecText &flag : readList(yaml, entry))
        addFlags(flag.text, library.flags);
    } else {
      for (const YamlEntry &pair : yaml.entries(entry.value, "'bind'"))
        library.bindings.push_back({readSpecText(yaml, pair.key, "a class"),
                                    readSpecText(yaml, pair.value, "the name of a C type")});
    }
  }
  if (library.headers.empty())
    yaml.fail(node, "an entry of 'foreign' needs 'headers', such as 'headers: [include/codec.h]'");
  for (const SpecText &header : library.headers)
    requireHeaderName(header);
  requireTargets(library.targets);
  if (library.targets.empty())
    library.targets.push_back({foreign::Target::ofThisMachine().name, library.location});
  return library;
}

} // namespace

std::vector<SpecLibrary> readSpecLibraries(YamlDocument &yaml, const YamlNode &node) {
  std::vector<SpecLibrary> libraries;
  for (const YamlNode *item : yaml.items(node)) {
    if (libraries.size() == MaxLibraries)
      yaml.fail(*item, concat("'foreign' has more than the limit of ", MaxLibraries, " entries"));
    libraries.push_back(readLibrary(yaml, *item));
  }
  return libraries;
}

ArrayRef<StringRef> specLibraryKeys() { return Keys; }

} // namespace jvmlayout
