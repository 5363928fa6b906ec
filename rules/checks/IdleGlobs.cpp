#include "checks/IdleGlobs.h"

#include "checks/Registry.h"
#include "support/Errors.h"
#include "support/Globs.h"

#include "llvm/ADT/STLExtras.h"

namespace jvmlayout {
namespace {

bool matchesSomeCheck(StringRef glob) {
  return llvm::any_of(allChecks(), [&](const Check &c) { return matchesGlob(glob, c.name); });
}

} // namespace

void rejectIdleGlobs(const RunOptions &options, const Spec &spec) {
  if (GlobList(options.checks).entries().empty())
    throw InputError("the list of checks is empty; name some, such as 'jvm-jni-*'");
  for (const SpecText &list : {SpecText{options.checks, {}}, spec.checks}) {
    const GlobList globs(list.text);
    for (const std::string &glob : globs.entries())
      if (!glob.starts_with("-") && !matchesSomeCheck(glob))
        throw InputError(concat(quote(glob), " matches no check",
                                matchesSomeCheck("jvm-" + glob)
                                    ? didYouMean({"jvm-" + glob})
                                    : "; their names start with 'jvm-', as in 'jvm-jni-*'"),
                         list.location);
  }
}

} // namespace jvmlayout
