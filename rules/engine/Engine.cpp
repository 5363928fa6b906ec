#include "engine/Engine.h"

#include "engine/Context.h"
#include "support/Errors.h"
#include "support/Globs.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/BuryPointer.h"

namespace jvmlayout {
namespace {

/// A list that starts by excluding starts from all checks; any other starts from none.
GlobList selectChecks(ArrayRef<Check> checks, const SpecText &list) {
  std::vector<std::string> names;
  for (const Check &check : checks)
    names.push_back(check.name.str());
  const GlobList globs(StringRef(list.text).ltrim().starts_with("-") ? "*," + list.text
                                                                     : list.text);
  for (const std::string &written : globs.entries()) {
    const StringRef glob = StringRef(written).ltrim("- ");
    const bool meantForUs = glob.starts_with("jvm") || !didYouMean(glob, names).empty();
    if (meantForUs && llvm::none_of(names, [&](StringRef name) { return matchesGlob(glob, name); }))
      throw InputError(concat(quote(glob), " matches no check", didYouMean(glob, names)),
                       list.location);
  }
  return globs;
}

} // namespace

Results runChecks(ArrayRef<Check> checks, Project &project, ArrayRef<UnitFacts> units,
                  const RunOptions &options) {
  const GlobList inOptions = selectChecks(checks, {options.checks, {}});
  const GlobList inSpec = selectChecks(checks, project.spec().checks);
  std::vector<Check> chosen;
  llvm::copy_if(checks, std::back_inserter(chosen), [&](const Check &check) {
    return inOptions.contains(check.name) && inSpec.contains(check.name);
  });
  auto context = std::make_unique<Context>(project, units, options, chosen);
  context->runAll();
  Results results = context->takeResults();
  if (options.isLast)
    llvm::BuryPointer(std::move(context));
  results.allChecksOff = chosen.empty();
  return results;
}

std::vector<std::string> recordsNamedBy(const Spec &spec) {
  std::vector<std::string> names;
  for (const SpecClass &entry : spec.classes)
    for (const SpecBinding &binding : entry.bindings)
      names.push_back(binding.record.text);
  llvm::sort(names);
  names.erase(llvm::unique(names), names.end());
  return names;
}

} // namespace jvmlayout
