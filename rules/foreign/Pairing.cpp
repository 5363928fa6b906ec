#include "foreign/Pairing.h"

#include "foreign/java/Reader.h"
#include "model/Descriptor.h"

namespace jvmlayout::foreign {
namespace {

std::vector<std::string> getGlobs(const SpecLibrary &entry) {
  std::vector<std::string> globs;
  globs.reserve(entry.classes.size());
  for (const SpecText &glob : entry.classes)
    globs.push_back(glob.text);
  return globs;
}

/// A fault can hide a tie on one target that the members bear out on another.
void shareTies(std::deque<Pairing> &pairings, const SpecLibrary &entry) {
  auto own =
      llvm::make_filter_range(pairings, [&](const Pairing &p) { return &p.entry == &entry; });
  std::map<std::string, std::string> names;
  for (const Pairing &pairing : own)
    for (const StructDeclaration &java : llvm::make_second_range(pairing.declarations.structs))
      if (const Ties::Tie *tie = pairing.ties.of(java); tie && !java.names.empty())
        names.try_emplace(java.id, CLibrary::getName(*tie->record));
  for (Pairing &pairing : own)
    pairing.ties.adopt(names);
}

} // namespace

Pairing::Pairing(const SpecLibrary &entry, const ForeignHeaders &headers, const ForeignCode &code)
    : entry(entry), target(entry.targets[headers.target].text),
      declarations(readDeclarations(code, target, getGlobs(entry))), library(headers.facts),
      structs(declarations, library), ties(declarations, library, structs, boundNames()) {}

const Declaration *Pairing::findDeclaration(StringRef name) const {
  const std::string expected = dottedName(name);
  for (const StructDeclaration &each : llvm::make_second_range(declarations.structs))
    if (dottedName(each.id) == expected)
      return &each;
  for (const FunctionDeclaration &each : llvm::make_second_range(declarations.signatures))
    if (dottedName(each.id) == expected)
      return &each;
  for (const std::string &alias : llvm::make_first_range(declarations.aliases))
    if (dottedName(alias) == expected)
      return declarations.findStruct(alias);
  return nullptr;
}

std::map<std::string, std::string> Pairing::boundNames() const {
  std::map<std::string, std::string> names;
  for (const SpecLibrary::Binding &binding : entry.bindings)
    if (const Declaration *java = findDeclaration(binding.java.text))
      names[java->id] = withoutKeyword(binding.c.text);
  return names;
}

Classes &getForeignClasses(Project &project) {
  return std::ranges::max_element(project.jvms(), {},
                                  [](const Jvm &jvm) { return jvm.vm().release; })
      ->classes();
}

std::deque<Pairing> pairDeclarations(Project &project, ArrayRef<ForeignHeaders> headers) {
  std::deque<Pairing> pairings;
  if (headers.empty())
    return pairings;
  const ForeignCode code(getForeignClasses(project));
  for (const ForeignHeaders &each : headers)
    if (each.compiles)
      pairings.emplace_back(project.spec().foreign[each.library], each, code);
  for (const SpecLibrary &entry : project.spec().foreign)
    shareTies(pairings, entry);
  return pairings;
}

} // namespace jvmlayout::foreign
