#include "java/spec/Spec.h"

#include "java/spec/SpecClassReader.h"
#include "java/spec/SpecForeignReader.h"
#include "support/Errors.h"
#include "support/Files.h"
#include "support/Globs.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/MathExtras.h"
#include "llvm/Support/Path.h"

#include <array>

namespace jvmlayout {
namespace {

constexpr auto Keys = std::to_array<StringRef>(
    {"version", "vms", "classpath", "java-homes", "checks", "cache-line", "implemented-elsewhere",
     "jni-failures", "exclude", "classes", "sources", "foreign", "android"});
constexpr auto AndroidKeys =
    std::to_array<StringRef>({"platform", "shrunk", "mapping", "keep-rules"});
constexpr size_t MaxVms = 256;
constexpr size_t MaxFields = 500'000;

/// YAML needs no byte-order mark on UTF-16, as its first character is ASCII.
std::string decodeYaml(StringRef bytes) {
  const size_t zero = bytes.take_front(2).find('\0');
  if (zero == StringRef::npos)
    return decodeText(bytes);
  return decodeText(concat(zero == 0 ? "\xFE\xFF" : "\xFF\xFE", bytes));
}

Vm readVm(YamlDocument &yaml, const YamlNode &node) {
  const std::string &text = yaml.scalar(node, "a VM");
  try {
    return parseVm(text);
  } catch (const InputError &error) {
    yaml.fail(node, error.what());
  }
}

std::vector<Vm> readVms(YamlDocument &yaml, const YamlNode &node) {
  std::vector<Vm> vms;
  if (node.kind == YamlNode::Mapping) {
    for (const YamlEntry &entry : yaml.entries(node, "'vms'"))
      vms.emplace_back(readVm(yaml, entry.value)).name = entry.key.text;
  } else {
    llvm::StringSet<> names;
    for (const YamlNode *item : yaml.items(node))
      if (!names.insert(vms.emplace_back(readVm(yaml, *item)).name).second)
        yaml.fail(*item, "repeated VM " + quote(vms.back().name));
  }
  if (vms.empty() || vms.size() > MaxVms)
    yaml.fail(node, concat("'vms' needs from 1 to ", MaxVms, " VMs, such as 'server: 17'"));
  return vms;
}

std::vector<SpecText> readTexts(YamlDocument &yaml, const YamlEntry &entry) {
  std::vector<SpecText> texts;
  for (const YamlNode *item : yaml.items(entry.value))
    texts.push_back(readSpecText(yaml, *item, "an entry of " + quote(entry.key.text)));
  return texts;
}

std::vector<std::string> readGlobs(YamlDocument &yaml, const YamlEntry &entry) {
  std::vector<std::string> globs;
  for (const SpecText &glob : readTexts(yaml, entry))
    globs.push_back(glob.text);
  return globs;
}

SpecAndroid readAndroid(YamlDocument &yaml, const YamlNode &node) {
  SpecAndroid android;
  for (const YamlEntry &entry : yaml.entries(node, "'android'", AndroidKeys)) {
    const std::string &key = entry.key.text;
    if (key == "shrunk" || key == "keep-rules")
      (key == "shrunk" ? android.shrunk : android.keepRules) = readTexts(yaml, entry);
    else
      (key == "platform" ? android.platform : android.mapping) =
          readSpecText(yaml, entry.value, quote(key));
  }
  if (android.mapping && android.shrunk.empty() && android.keepRules.empty())
    throw InputError("'mapping' only explains what the shrunk code lacks; name that under 'shrunk'",
                     android.mapping->location);
  return android;
}

void readOptionalKey(YamlDocument &yaml, const YamlEntry &entry, Spec &spec) {
  const std::string &key = entry.key.text;
  if (key == "classpath") {
    spec.classpath = readTexts(yaml, entry);
  } else if (key == "java-homes") {
    spec.javaHomes = readTexts(yaml, entry);
  } else if (key == "sources") {
    spec.sources = readTexts(yaml, entry);
  } else if (key == "foreign") {
    spec.foreign = readSpecLibraries(yaml, entry.value);
  } else if (key == "android") {
    spec.android = readAndroid(yaml, entry.value);
  } else if (key == "checks") {
    spec.checks = {llvm::join(readGlobs(yaml, entry), ","), yaml.getFileLocation(entry.key)};
  } else if (key == "implemented-elsewhere") {
    spec.implementedElsewhere = readGlobs(yaml, entry);
  } else if (key == "jni-failures") {
    const SpecText value = readSpecText(yaml, entry.value, "'jni-failures'");
    if (!isOneOf(value.text, {"likely", "all"}))
      throw InputError(concat("'jni-failures' must be 'likely' or 'all', not ", quote(value.text)),
                       value.location);
    spec.countsAllJniFailures = value.text == "all";
  } else if (key == "exclude") {
    for (const SpecText &glob : readTexts(yaml, entry)) {
      if (const std::string problem = pathGlobProblem(glob.text); !problem.empty())
        throw InputError(concat(quote(glob.text), " is not a glob of files: ", problem),
                         glob.location);
      spec.exclude.push_back(glob.text);
    }
  } else if (key == "cache-line") {
    spec.cacheLine = yaml.number(entry.value, "'cache-line'");
    if (!llvm::isPowerOf2_32(spec.cacheLine) || spec.cacheLine < 8 || spec.cacheLine > 4096)
      yaml.fail(entry.value, "'cache-line' must be a power of two from 8 to 4096");
  } else if (key == "classes") {
    size_t fields = 0;
    for (const YamlEntry &item : yaml.entries(entry.value, "'classes'")) {
      fields += spec.classes.emplace_back(readSpecClass(yaml, item, spec.vms)).fields.size();
      if (fields > MaxFields)
        yaml.fail(item.key, concat("the spec has more than the limit of ", MaxFields, " fields"));
    }
  }
}

} // namespace

bool Spec::excludes(StringRef source) const {
  return llvm::any_of(exclude,
                      [&](StringRef glob) { return matchesPathGlob(glob, source, directory); });
}

Spec parseSpec(StringRef bytes, const std::string &file) {
  if (bytes.size() > LargestSpec)
    throw InputError(concat("the spec is larger than the limit of ", LargestSpec >> 20, " MiB"),
                     {file});
  YamlDocument yaml(decodeYaml(bytes), file);
  // The version comes first, as a later one may have keys that this release does not know.
  for (const YamlEntry &entry : yaml.entries(yaml.root(), "the spec"))
    if (entry.key.text == "version" && yaml.scalar(entry.value, "'version'") != "1" &&
        entry.value.text != "1.0")
      yaml.fail(entry.value, concat("unknown version ", quote(entry.value.text),
                                    "; this release reads version 1"));

  const std::vector<YamlEntry> entries = yaml.entries(yaml.root(), "the spec", Keys);
  auto required = [&](StringRef key, StringRef example) -> const YamlNode & {
    const auto found = llvm::find_if(entries, [&](const auto &e) { return e.key.text == key; });
    if (found == entries.end())
      yaml.fail(yaml.root(), concat("the spec has no ", quote(key), "; add ", quote(example)));
    return found->value;
  };
  required("version", "version: 1");

  Spec spec;
  spec.file = file;
  spec.directory = llvm::sys::path::parent_path(file).str();
  auto has = [&](StringRef key) {
    return llvm::any_of(entries, [&](const YamlEntry &entry) { return entry.key.text == key; });
  };
  // JNA's and FFM's layouts are the same on every VM.
  if (has("vms") || has("classes") || !has("foreign"))
    spec.vms = readVms(yaml, required("vms", "vms: {server: 17}"));
  for (const YamlEntry &entry : entries)
    readOptionalKey(yaml, entry, spec);
  spec.suppressions = findSuppressions(yaml.source());
  return spec;
}

Spec readSpec(const std::string &file) { return parseSpec(readFile(file, LargestSpec), file); }

ArrayRef<StringRef> specKeys() { return Keys; }

} // namespace jvmlayout
