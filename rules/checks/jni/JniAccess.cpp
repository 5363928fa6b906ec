#include "checks/Checks.h"
#include "jni/fixes/AccessorFixes.h"
#include "jni/fixes/UseTracer.h"
#include "jni/lookups/LookupAnswers.h"
#include "jni/probes/TypeTests.h"
#include "jni/uses/MemberUse.h"
#include "jni/uses/VmSupport.h"

namespace jvmlayout {
namespace {

struct Judged {
  const Site *site = nullptr;
  Values ids;
  std::map<const Jvm *, std::string> faults;
  std::vector<std::string> reasons;
  std::set<std::optional<std::string>> renamings;
  bool namesLayout = false;
  /// For objects: whether there is anything to count.
  bool isCounted = false;
};

class AccessChecker {
public:
  AccessChecker(Context &context, Site::Aspect aspect)
      : context(context), jni(context.shared<JniAnalysis>()), aspect(aspect) {}

  void run() {
    auto predicate = [](const JniFunction &function) {
      return function.usesId() || function.hasTypedOperand();
    };
    for (const Site *site : jni.select(predicate, aspect))
      if (site->function().usesId() || aspect == Site::Objects)
        byRoot[site->frames.front().callContext].push_back(&uses.emplace_back(judge(*site)));
    for (const Judged &use : uses)
      conclude(use);
  }

private:
  /// A look-up that fails gives no ID, and has its own finding. The use may still be meant for it
  /// alone, unless a fallback takes its place.
  bool isMeantForFailed(const MemberUse &use, const Value &id, const Values &ids) {
    return use.accessorProblem().empty() && llvm::none_of(ids, [&](const Value &other) {
             return other != id && context.shared<LookupAnswers>().isFallback(other, id);
           });
  }

  Verdict judgeIds(Judged &judged, const Values &ids, Jvm &jvm) {
    Verdict verdict;
    judged.renamings.clear();
    if (const auto why = whyNotKnown(ids, Value::Id, "its ID"))
      verdict.markInconclusive(*why);
    for (const Value &id : ids) {
      if (id.kind != Value::Id)
        continue;
      const MemberUse use(context, *judged.site, jvm, *id.lookup);
      if (use.resolution.outcome != Resolution::Found && use.resolution.since == 0 &&
          use.resolution.outcome != Resolution::Open) {
        if (isMeantForFailed(use, id, judged.ids))
          verdict.pass();
        continue;
      }
      const MemberUse::Problem problem = use.accessorProblem();
      judged.namesLayout |= problem.namesLayout;
      judged.renamings.insert(aspect == Site::Main ? use.findReplacementAccessor() : std::nullopt);
      if (aspect == Site::Main || !problem.empty()) {
        verdict.judge(aspect == Site::Main ? problem.text : "");
        continue;
      }
      const Verdict packed = use.packedArguments();
      const std::string wrong = use.objectProblem();
      if (wrong.empty() && !packed.whyOpen().empty())
        verdict.markInconclusive(packed.whyOpen());
      else
        verdict.judge(wrong.empty() && packed.isFault() ? packed.fault() : wrong);
      judged.isCounted |= packed.isRight() || packed.isFault() || !packed.whyOpen().empty();
    }
    // One look-up that is kept, and made for whichever class comes first.
    judged.isCounted |=
        verdict.isMixed() &&
        llvm::all_equal(llvm::map_range(ids, [](const Value &id) { return id.origin; })) &&
        llvm::all_equal(
            llvm::map_range(ids, [](const Value &id) { return id.lookup ? id.lookup->name : ""; }));
    return verdict;
  }

  Judged judge(const Site &site) {
    const JniFunction &function = site.function();
    Judged judged{.site = &site, .isCounted = aspect == Site::Main || !function.usesId()};
    if (function.usesId())
      judged.ids = jni.interpreter.argument(site.leaf(), function.idPosition()).withoutNulls();
    for (Jvm *jvm : jni.jvmsFor(site)) {
      Verdict verdict = function.usesId() ? judgeIds(judged, judged.ids, *jvm)
                                          : Operands(context, site, jvm->classes()).judge();
      if ((verdict.isMixed() || verdict.isFault()) && judged.ids.size() > 1 &&
          !judged.ids.has(Value::Unknown))
        verdict = judgeIds(
            judged, context.shared<LookupAnswers>().withoutIdleFallbacks(judged.ids, *jvm), *jvm);
      judged.reasons.push_back(verdict.whyOpen());
      if (verdict.isFault())
        judged.faults[jvm] = verdict.fault();
    }
    return judged;
  }

  /// Code that picks an accessor takes only the branch that fits: a wrapper goes by the type that
  /// it is given, and the user of a probe by which of the look-ups succeeded.
  bool isBranchNotTaken(const Judged &use, Jvm &jvm) {
    const Site &site = *use.site;
    const bool suitsIdleLookup =
        aspect == Site::Main && llvm::any_of(use.ids, [&](const Value &id) {
          return id.kind == Value::Id &&
                 MemberUse(context, site, jvm, *id.lookup).accessorProblem().empty();
        });
    return (suitsIdleLookup || site.isShared()) &&
           llvm::any_of(byRoot[site.frames.front().callContext], [&](const Judged *other) {
             if (other->faults.contains(&jvm) || (aspect == Site::Main && other->ids != use.ids) ||
                 other->site->function().kind != site.function().kind)
               return false;
             const std::optional<size_t> level =
                 context.shared<ProbeRuns>().findDivergenceDepth(site, *other->site);
             return level && (suitsIdleLookup || *level > 0 || site.leaf().row);
           });
  }

  void conclude(const Judged &use) {
    const Site &site = *use.site;
    PerVm faults;
    for (Jvm *jvm : jni.jvmsFor(site))
      if (use.faults.contains(jvm) && !isBranchNotTaken(use, *jvm))
        faults.add(*jvm, use.faults.at(jvm));
    const std::optional<Value> id = use.ids.only();
    const StringRef member = id && id->lookup ? id->lookup->name : "";
    const CheckCounts::Kind countKind =
        aspect == Site::Main ? CheckCounts::Accesses : CheckCounts::Operands;
    if (!faults.empty() && aspect == Site::Objects && site.isShared() &&
        context.shared<TypeTests>().dependsOnUnknownTest(site)) {
      account(context, countKind, site,
              "a test of a type may keep this from running: " + faults.text(use.reasons.size()),
              member);
      return;
    }
    if (use.isCounted)
      account(context, countKind, site, use.reasons, member);
    if (faults.empty())
      return;

    Finding &finding =
        reportAt(context, site, faults.text(use.namesLayout ? 0 : use.reasons.size()), faults);
    if (use.renamings.size() != 1 || !*use.renamings.begin())
      return;
    const std::string renaming = use.renamings.begin()->value_or("");
    if (site.isShared() || !site.call().range()) {
      finding.rejectFix("the call is in a macro, template or wrapper that serves others too");
      return;
    }
    std::string unsafeReason = findUnsafeRenameReason(site, jniFunctionNamed(renaming));
    // Under other preprocessor conditions, the call may get the ID of another member.
    for (const Value &each : use.ids)
      if (unsafeReason.empty())
        unsafeReason = context.shared<UseTracer>().traceId(each.origin);
    finding.setFix({.title = "call " + renaming,
                    .edits = {{site.call().range(), renaming}},
                    .unsafeReason = std::move(unsafeReason)});
  }

  Context &context;
  JniAnalysis &jni;
  const Site::Aspect aspect;
  std::deque<Judged> uses;
  std::map<const CallContext *, std::vector<const Judged *>> byRoot;
};

void checkTexts(Context &context) {
  JniAnalysis &jni = context.shared<JniAnalysis>();
  for (const Site *site : jni.select([](const JniFunction &function) {
         return llvm::is_contained(function.roles, JniFunction::Role::Text);
       })) {
    const JniFunction &function = site->function();
    const size_t position =
        llvm::find(function.roles, JniFunction::Role::Text) - function.roles.begin();
    PerVm all;
    const Values texts = jni.interpreter.text(site->leaf(), position);
    for (const Jvm *jvm : jni.jvmsFor(*site))
      if (llvm::any_of(texts, [&](const Value &text) {
            return text.kind == Value::String &&
                   !isModifiedUtf8(text.text, jvm->vm().jni().takesFourByteText);
          }))
        all.add(*jvm, "");
    if (!all.empty())
      reportAt(context, *site, concat("the text for ", function.name, NotModifiedUtf8), all);
  }
}

} // namespace

void checkJniAccess(Context &context) {
  for (const Site::Aspect aspect : {Site::Main, Site::Objects})
    AccessChecker(context, aspect).run();
  checkTexts(context);
  checkUnsupportedCalls(context);
  listIndirectCalls(context, &JniFunction::usesId);
}

} // namespace jvmlayout
