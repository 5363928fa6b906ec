#include "jni/protocol/FailurePolicies.h"
#include "jni/lookups/LookupAnswers.h"

namespace jvmlayout {

using Failure = JniFunction::Failure;

FailurePolicies::FailurePolicies(Context &context)
    : ValueOracle(context.shared<JniAnalysis>(), false), context(context),
      jni(context.shared<JniAnalysis>()) {}

FailurePolicy FailurePolicies::getCallPolicy(const Site &site) {
  // A constructor that cannot throw fails only if memory is exhausted.
  FailurePolicy policy = site.function().kind == JniFunction::NewObject ? FailurePolicy::None
                                                                        : FailurePolicy::IfTested;
  for (const Value &id :
       jni.interpreter.argument(site.leaf(), site.function().idPosition()).withoutNulls()) {
    if (id.kind != Value::Id)
      return FailurePolicy::Likely;
    for (Jvm *jvm : jni.jvmsFor(site)) {
      const Resolution &found = jni.resolver.resolveMember(*jvm, *id.lookup);
      if ((found.isFault() && !found.member) || found.outcome == Resolution::NoClass ||
          id.lookup->isField)
        policy = FailurePolicy::IfTested;
      else if (!found.member || throwing.canThrow(jvm->classes(), *found.owner, *found.member))
        return FailurePolicy::Likely;
    }
  }
  return policy;
}

FailurePolicy FailurePolicies::getPolicyAt(const Site &site) {
  if (const auto known = bySite.find(&site); known != bySite.end())
    return known->second;
  if (site.function().usesId())
    return bySite[&site] = getCallPolicy(site);
  const LookupAnswers::Judged *lookup = context.shared<LookupAnswers>().find(site);
  const bool isProved = lookup && llvm::all_of(lookup->vms, [](const auto &on) {
                          return on.second.verdict.isRight() && !on.second.needsSubtype;
                        });
  return bySite[&site] = isProved || (lookup && lookup->names.empty()) ? FailurePolicy::None
                                                                       : FailurePolicy::IfTested;
}

/// False if the code handles the failure, such as by falling back to the app's class loader.
bool FailurePolicies::needsAppClass(const Site &site) {
  for (Jvm *jvm : jni.jvmsFor(site))
    for (const Value &name : jni.interpreter.text(site.leaf(), 0))
      if (const JavaClass *found = jvm->vm().isArt() && name.kind == Value::String
                                       ? jni.resolver.resolveClass(*jvm, name.text).owner
                                       : nullptr;
          found && found->origin != ClassOrigin::Jdk)
        return context.shared<OptionalLookupAnalysis>().of(site) ==
               OptionalLookupAnalysis::Required;
  return false;
}

Oracle::Certainty FailurePolicies::needsAppClass(TraceId call) {
  const SiteIndex::Match match = jni.index.sitesAt(call);
  const size_t count =
      llvm::count_if(match.sites, [&](const Site *site) { return needsAppClass(*site); });
  if (count == 0)
    return Certainty::No;
  return match.isDeferred && count < match.sites.size() ? Certainty::ForSomeCallers
                                                        : Certainty::Yes;
}

FailurePolicy FailurePolicies::getFailurePolicy(TraceId call, EntryKind role) {
  const JniFunction &function = jni.traces.getFunction(call);
  if (function.testsType())
    return FailurePolicy::None;
  if (context.project.spec().countsAllJniFailures)
    return FailurePolicy::Likely;
  if (function.failure == Failure::Silent || function.failure == Failure::Memory)
    return FailurePolicy::None;
  if (function.failure != Failure::Lookup && function.failure != Failure::Java)
    return FailurePolicy::IfTested;

  if (!byTrace.contains(call)) {
    const SiteIndex::Match match = jni.index.sitesAt(call);
    std::set<FailurePolicy> policies;
    for (const Site *site : match.sites)
      policies.insert(getPolicyAt(*site));
    const bool isMixed = policies.size() > 1;
    byTrace[call] = {policies.empty()                 ? FailurePolicy::IfTested
                     : isMixed && function.isLookup() ? FailurePolicy::ForSomeRows
                                                      : *policies.rbegin(),
                     match.isDeferred && isMixed};
  }
  const auto [policy, isOpen] = byTrace[call];
  return isOpen && role == EntryKind::Helper ? FailurePolicy::Open : policy;
}

} // namespace jvmlayout
