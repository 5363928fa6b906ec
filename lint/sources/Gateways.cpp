#include "sources/Gateways.h"
#include "jni/Analysis.h"
#include "support/Files.h"
#include "llvm/ADT/StringExtras.h"

namespace jvmlayout {

Gateways::Gateways(ArrayRef<UnitFacts> units) {
  if (llvm::all_of(units, [](const UnitFacts &unit) { return !unit.code.empty(); }))
    return;
  const ir::CallGraph graph = buildCallGraph(units);
  for (const ir::Export *exportedSymbol : graph.getJniReachingExports())
    words.insert(exportedSymbol->identifier);
}

bool Gateways::areSpeltIn(const std::string &file) {
  const auto [entry, isNew] = files.try_emplace(file);
  if (!isNew)
    return entry->second;
  const std::string text = readIfPresent(file);
  auto isLetter = [](char c) { return llvm::isAlnum(c) || c == '_'; };
  for (StringRef rest = text; !rest.empty() && !entry->second;
       rest = rest.drop_while(isLetter).drop_until(isLetter))
    entry->second = words.contains(rest.take_while(isLetter));
  return entry->second;
}

bool Gateways::areUsedBy(const UnitFacts &unit) {
  return !words.empty() && unit.code.empty() &&
         (areSpeltIn(unit.mainFile) ||
          llvm::any_of(unit.files, [&](const FileFact &file) { return areSpeltIn(file.path); }));
}

} // namespace jvmlayout
