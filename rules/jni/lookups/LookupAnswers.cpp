#include "jni/lookups/LookupAnswers.h"
#include "jni/probes/TypeTests.h"
#include "model/art/ApiLevel.h"

namespace jvmlayout {
namespace {

using Judged = LookupAnswers::Judged;

void record(Judged::OnVm &on, const Resolution &resolution) {
  if (resolution.isFault()) {
    on.verdict.fail(resolution.text);
    on.fault = resolution;
  } else if (resolution.outcome == Resolution::Open) {
    on.verdict.markInconclusive(resolution.text);
    if (!on.fault.isFault() && !on.mayBeHidden())
      on.fault = resolution;
  } else if (resolution.outcome == Resolution::Found) {
    on.verdict.pass();
    on.needsSubtype |= resolution.isInSubtype;
  }
}

/// The classes that a descriptor mentions, or that a nested class lies in.
std::vector<StringRef> classesNamedIn(StringRef text) {
  std::vector<StringRef> names;
  for (size_t at = text.find('$'); at != StringRef::npos; at = text.find('$', at + 1))
    names.push_back(text.take_front(at));
  for (StringRef rest = text; rest.contains(';');) {
    const auto [part, after] = rest.split(';');
    names.push_back(part.split('L').second);
    rest = after;
  }
  return names;
}

} // namespace

LookupAnswers::LookupAnswers(Context &context)
    : context(context), jni(context.shared<JniAnalysis>()) {
  for (const Site *site :
       jni.select([](const JniFunction &function) { return function.isLookup(); }))
    lookups.push_back(judge(*site));
  for (const Judged &lookup : lookups) {
    bySite[lookup.site] = &lookup;
    const bool findsClass = lookup.site->function().kind == JniFunction::FindClass;
    for (const Value &name : lookup.names)
      byName[{findsClass ? Point() : lookup.site->call(), name.text}].push_back(&lookup);
  }
}

void LookupAnswers::judgeMember(const Judged &judged, Jvm &jvm, Judged::OnVm &on) {
  const Site &site = *judged.site;
  const JniFunction &function = site.function();
  Values owners = jni.interpreter.argument(site.leaf(), 0).withoutNulls();
  if (llvm::any_of(owners, [](const Value &owner) { return !owner.isExact; }))
    owners = context.shared<TypeTests>().getNarrowedValues(site, 0, jvm.classes());
  for (const Value &given : owners) {
    if (!given.namesClass() && !canBeInstanceOf(jvm.classes(), given, "java/lang/Class")) {
      record(on, {Resolution::Malformed,
                  concat(function.name, " needs a class, but gets ",
                         withArticle(displayClass(given.text)), "; pass its GetObjectClass")});
      continue;
    }
    for (const Value &name : judged.names)
      for (const Value &descriptor : judged.correctable)
        if (descriptor.kind == Value::String)
          record(on, jni.resolver.resolveMember(
                         jvm, Lookup::of(function, given, name, descriptor.text)));
  }
}

Judged LookupAnswers::judge(const Site &site) {
  const bool findsClass = site.function().kind == JniFunction::FindClass;
  Judged judged{&site,
                jni.interpreter.text(site.leaf(), findsClass ? 0 : 1),
                jni.interpreter.text(site.leaf(), findsClass ? 0 : 2),
                {}};
  for (Jvm *jvm : jni.jvmsFor(site)) {
    Judged::OnVm &on = judged.vms[jvm];
    if (const auto why = whyNotKnown(judged.correctable, Value::String,
                                     findsClass ? "its name" : "its descriptor"))
      on.verdict.markInconclusive(*why);
    if (!findsClass)
      judgeMember(judged, *jvm, on);
    else
      for (const Value &name : judged.names)
        if (name.kind == Value::String)
          record(on, jni.resolver.resolveClass(*jvm, name.text));
  }
  return judged;
}

bool LookupAnswers::isInfeasible(const Site &site, const Jvm *jvm, ReachabilityQuery::Answer open,
                                 unsigned apiLevel) {
  return context.shared<ReachabilityQuery>().isInfeasible(
      site,
      [&](const Site &probe) {
        const Judged *judged = find(probe);
        if (!judged || !judged->vms.contains(jvm))
          return ReachabilityQuery::Answer::Free;
        const Judged::OnVm &on = judged->vms.at(jvm);
        if (on.isMissing() && on.fault.since != 0 && on.fault.since <= apiLevel)
          return ReachabilityQuery::Answer::Succeeds;
        if (on.isMissing() || on.verdict.isRight())
          return on.isMissing() ? ReachabilityQuery::Answer::Fails
                                : ReachabilityQuery::Answer::Succeeds;
        return on.verdict.whyOpen().empty() ? ReachabilityQuery::Answer::Free : open;
      },
      apiLevel);
}

std::optional<unsigned> LookupAnswers::firstFailingLevel(const Site &site, const Jvm *jvm,
                                                         const Resolution &fault) {
  if (!jvm->vm().isArt())
    return isInfeasible(site, jvm) ? std::nullopt : std::optional(0U);
  // An app runs on every level from its oldest on, listed or not.
  const unsigned end = fault.since == 0 ? UINT_MAX : fault.since;
  for (unsigned level = std::max(jvm->vm().apiLevel, fault.firstLevel);
       level < end && level <= android::HighestLevel; ++level)
    if (!isInfeasible(site, jvm, ReachabilityQuery::Answer::Free, level))
      return level;
  return std::nullopt;
}

std::optional<std::string> LookupAnswers::excuseByProbe(const Site &site, const Values &named,
                                                        const Jvm *jvm, const Resolution &fault) {
  // What names an optional class is as optional, however the code keeps the probe's answer.
  const std::optional<Value> text = named.only();
  for (const StringRef name : classesNamedIn(text ? text->text : ""))
    if (const auto probes = byName.find({{}, name}); probes != byName.end())
      for (const Judged *probe : probes->second)
        if (probe->vms.contains(jvm) && probe->vms.at(jvm).isMissing() &&
            context.shared<OptionalLookupAnalysis>().of(*probe->site) !=
                OptionalLookupAnalysis::Required)
          return "";
  const std::optional<unsigned> level = firstFailingLevel(site, jvm, fault);
  if (!level)
    return "";
  if (fault.isAboutJdk && *level > jvm->vm().apiLevel &&
      *level > context.project.androidPlatform()->newestLevel())
    return concat("it is made only from API level ", *level, ", which is newer than the platform");
  if (isInfeasible(site, jvm, ReachabilityQuery::Answer::Fails, *level))
    return "it runs only if a probe succeeds, which cannot be decided";
  if (isInfeasible(site, jvm, ReachabilityQuery::Answer::Succeeds, *level))
    return "it runs only if a probe fails, which cannot be decided";
  return std::nullopt;
}

std::vector<const Site *> LookupAnswers::getSites(const Value &id) {
  std::vector<const Site *> sites;
  const auto found =
      id.kind == Value::Id ? byName.find({id.origin, id.lookup->name}) : byName.end();
  if (found != byName.end())
    for (const Judged *lookup : found->second)
      if (const Frame &call = lookup->site->leaf();
          llvm::any_of(jni.interpreter.evaluate(*call.callContext, call.id, call.row),
                       [&](const Value &each) {
                         return each.lookup && each.lookup->descriptor == id.lookup->descriptor &&
                                each.lookup->owner.text == id.lookup->owner.text;
                       }))
        sites.push_back(lookup->site);
  return sites;
}

Values LookupAnswers::withoutIdleFallbacks(const Values &ids, const Jvm &jvm) {
  return ids.map([&](const Value &id) {
    const std::vector<const Site *> sites = getSites(id);
    const bool isIdle = !sites.empty() && llvm::all_of(sites, [&](const Site *site) {
      return isInfeasible(*site, &jvm);
    });
    return isIdle ? Values() : id;
  });
}

bool LookupAnswers::isFallback(const Value &id, const Value &probe) {
  const std::vector<const Site *> probes = getSites(probe);
  return id != probe &&
         llvm::any_of(getSites(id), [&](const Site *site) { return isFallback(*site, probes); });
}

bool LookupAnswers::isFallback(const Site &lookup, ArrayRef<const Site *> probes) {
  return context.shared<ReachabilityQuery>().isInfeasible(lookup, [&](const Site &other) {
    const Judged *judged = find(other);
    const bool findsClass =
        judged && other.function().kind == JniFunction::FindClass &&
        llvm::all_of(judged->vms, [](const auto &on) { return on.second.verdict.isRight(); }) &&
        llvm::any_of(probes, [&](const Site *probe) {
          return probe->frames.front() == other.frames.front();
        });
    return findsClass || llvm::is_contained(probes, &other) ? ReachabilityQuery::Answer::Succeeds
                                                            : ReachabilityQuery::Answer::Free;
  });
}

} // namespace jvmlayout
