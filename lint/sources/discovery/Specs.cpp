#include "sources/discovery/Specs.h"

#include "engine/Engine.h"
#include "sources/Clues.h"
#include "support/Files.h"

#include "llvm/Support/Path.h"

namespace jvmlayout {

const Specs::Known &Specs::read(const std::optional<std::string> &spec) {
  if (!known.contains(spec)) {
    Known entry{spec ? readSpec(*spec) : Spec(),
                {"jni.h", "JavaVM", "jobject", "jclass", "FindClass"}};
    for (const std::string &name : recordsNamedBy(entry.spec))
      entry.tellingWords.push_back(identifierIn(name).str());
    known.emplace(spec, std::move(entry));
  }
  return known.at(spec);
}

const std::optional<std::string> &Specs::nearestTo(StringRef file) {
  const auto [entry, isNew] = byDirectory.try_emplace(llvm::sys::path::parent_path(file));
  if (isNew)
    entry->second = loader.specFor(entry->first());
  return entry->second;
}

// Generated sources may lie outside the tree that the spec governs.
const std::optional<std::string> &Specs::governing(StringRef file) {
  return nearestTo(file) ? nearestTo(file) : homeSpec;
}

bool Specs::excludes(StringRef file) {
  // Code from elsewhere may bring a spec of its own.
  return (homeSpec && isWithin(file, llvm::sys::path::parent_path(*homeSpec)) &&
          read(homeSpec).spec.excludes(file)) ||
         read(governing(file)).spec.excludes(file);
}

bool Specs::isRelated(const std::string &file) {
  const auto [entry, isNew] = related.try_emplace(file);
  if (isNew) {
    const std::string text = decodeText(readIfPresent(file));
    entry->second = mayMatter(text) ||
                    llvm::any_of(read(governing(file)).tellingWords,
                                 [&](StringRef word) { return StringRef(text).contains(word); });
  }
  return entry->second;
}

std::unique_ptr<Project> Specs::load(const std::optional<std::string> &spec) {
  ProjectOptions options = loader.options;
  options.directory = home;
  if (!spec && options.vms.empty())
    options.vms = foundVms;
  if (!spec)
    llvm::append_range(options.classpath, foundClassPath);
  return std::make_unique<Project>(read(spec).spec, options);
}

} // namespace jvmlayout
