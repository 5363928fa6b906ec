#include "checks/Checks.h"
#include "jni/fixes/DescriptorFixes.h"
#include "jni/fixes/LiteralFixes.h"
#include "jni/lookups/JavaTypes.h"
#include "jni/lookups/LookupAnswers.h"
#include "jni/probes/ClassBranches.h"

#include "llvm/ADT/STLExtras.h"

namespace jvmlayout {
namespace {

using Judged = LookupAnswers::Judged;

class LookupChecker {
public:
  explicit LookupChecker(Context &context)
      : context(context), jni(context.shared<JniAnalysis>()),
        answers(context.shared<LookupAnswers>()) {}

  void run() {
    for (const Judged &lookup : answers.all()) {
      byCall[lookup.site->call()].push_back(&lookup);
      namesakes[getKey(lookup)].push_back(&lookup);
    }
    for (const Judged &lookup : answers.all())
      conclude(lookup);
    for (const Judged &lookup : answers.all())
      if (faults.contains(&lookup))
        report(lookup);
    // A literal is left alone if any of its look-ups cannot take the change.
    for (const std::vector<Finding *> &findings : llvm::make_second_range(sharers)) {
      const bool isRejected = llvm::any_of(findings, [](const Finding *f) { return !f->fix; });
      const auto unsafe =
          llvm::find_if(findings, [](const Finding *f) { return f->fix && !f->fix->isSafe(); });
      for (Finding *finding : findings) {
        if (isRejected && finding->fix)
          finding->rejectFix("other look-ups need the literal as it is");
        else if (!isRejected && unsafe != findings.end())
          finding->markFixUnsafe((*unsafe)->fix->unsafeReason);
      }
    }
  }

private:
  using Key = std::pair<const CallContext *, StringRef>;

  static Key getKey(const Judged &lookup) {
    return {lookup.site->frames.front().callContext,
            lookup.names.empty() ? "" : lookup.names.begin()->text};
  }

  /// Whether a look-up of the same name, in another branch, satisfies `expected`.
  bool hasAlternative(const Judged &lookup,
                      llvm::function_ref<bool(const Judged &, size_t level)> expected) {
    return llvm::any_of(namesakes.at(getKey(lookup)), [&](const Judged *other) {
      const std::optional<size_t> level =
          context.shared<ProbeRuns>().findDivergenceDepth(*lookup.site, *other->site);
      return level && expected(*other, *level);
    });
  }

  /// Whether the code has another look-up for this case, and makes that one instead.
  bool isBypassed(const Judged &lookup, const Jvm *jvm) {
    return hasAlternative(lookup, [&](const Judged &other, size_t level) {
      return other.vms.contains(jvm) && other.vms.at(jvm).verdict.isRight() &&
             (lookup.vms.at(jvm).fault.isAboutJdk || level > 0 || lookup.site->leaf().row);
    });
  }

  /// An object's class may have more than its Java type, once it is tested to be something else.
  std::optional<std::string> excuseByClassTest(const Judged &lookup, Jvm &jvm) {
    const Site &site = *lookup.site;
    const JniFunction &function = site.function();
    if (function.kind != JniFunction::GetId ||
        llvm::all_of(jni.interpreter.argument(site.leaf(), 0).withoutNulls(),
                     [](const Value &type) { return type.isExact; }))
      return std::nullopt;
    std::optional<std::string> inconclusiveReason;
    for (const Value &tested : context.shared<TypeTests>().getTestedClasses(site)) {
      const Resolution &found =
          jni.resolver.resolveMember(jvm, Lookup::of(function, tested, *lookup.names.begin(),
                                                     lookup.correctable.begin()->text));
      if (found.outcome == Resolution::Found || found.outcome == Resolution::NoClass)
        return "";
      if (found.outcome == Resolution::Open)
        inconclusiveReason = "a test before it may show the object to be of a subtype";
    }
    return inconclusiveReason;
  }

  /// Why a look-up that fails may do no harm: empty if it surely does none, else the doubt.
  std::optional<std::string> findSuppressionReason(const Judged &lookup, Jvm *jvm) {
    const Site &site = *lookup.site;
    const OptionalLookupAnalysis::LookupKind intent =
        context.shared<OptionalLookupAnalysis>().of(site);
    if (intent == OptionalLookupAnalysis::Probe || isBypassed(lookup, jvm))
      return "";
    const std::optional<std::string> byProbe =
        answers.excuseByProbe(site, lookup.correctable, jvm, lookup.vms.at(jvm).fault);
    const std::optional<std::string> byTest = excuseByClassTest(lookup, *jvm);
    if (byProbe == "" || byTest == "")
      return "";
    if (context.shared<ClassBranches>().maySkipLookup(site, jvm->classes()))
      return "a test of classes before it may pass it over";
    if (intent == OptionalLookupAnalysis::Imprecise)
      return "whether it is a probe hangs on code or data that is not in view";
    if (lookup.vms.at(jvm).fault.isAboutJdk &&
        context.shared<ReachabilityQuery>().isGuardedByVersionTest(site, jvm->vm()))
      return "it seems to depend on a test of the Java version";
    if (context.shared<ReachabilityQuery>().isGuardedByRowTest(site) &&
        !hasAlternative(lookup, [](const Judged &, size_t) { return true; }))
      return "the loop may pass over its row";
    return byProbe ? byProbe : byTest;
  }

  std::string adviceOnLevel(const Site &site, const Jvm *jvm, const Resolution &fault) {
    if (fault.since == 0)
      return "";
    const unsigned level = answers.firstFailingLevel(site, jvm, fault).value_or(0);
    return level > jvm->vm().apiLevel
               ? concat("; the look-up is made from level ", level)
               : "; test the device's level first, or clear the exception and go on without it";
  }

  void conclude(const Judged &lookup) {
    const Site &site = *lookup.site;
    std::vector<std::string> reasons;
    for (Jvm *jvm : jni.jvmsFor(site)) {
      const Judged::OnVm &on = lookup.vms.at(jvm);
      const std::optional<std::string> excuse =
          on.isMissing() || on.mayBeHidden() ? findSuppressionReason(lookup, jvm) : std::nullopt;
      if (on.mayBeHidden() && !excuse)
        faults[&lookup].add(*jvm, on.fault.text);
      reasons.push_back(
          excuse && !excuse->empty()
              ? concat(*excuse, ": ", on.mayBeHidden() ? on.fault.text : on.verdict.fault())
              : on.verdict.whyOpen());
      if (excuse || !on.verdict.isFault()) {
        fixes.requireUnchanged(lookup.correctable);
      } else {
        faults[&lookup].add(*jvm, on.verdict.fault() + adviceOnLevel(site, jvm, on.fault));
        fixes.requireReplacement(lookup.correctable, on.fault.correction);
      }
    }
    // A warning that it may be hidden is all that can be said of it.
    if (faults.contains(&lookup) &&
        llvm::any_of(lookup.vms, [](const auto &on) { return on.second.mayBeHidden(); }))
      reasons.clear();
    // The null row that ends a table is no look-up.
    const std::optional<Value> name = lookup.names.only();
    if (!lookup.names.empty())
      account(context, CheckCounts::Lookups, site, reasons,
              name && name->kind == Value::String ? name->text : "");
    remarkOnIdleProbe(lookup);
  }

  /// Whether one of the next few look-ups takes its place, and succeeds on every VM.
  bool hasWorkingFallback(const Judged &probe) {
    constexpr size_t MaxTried = 6;
    const ArrayRef<Judged> later(&probe + 1, answers.all().end());
    return llvm::any_of(later.take_front(MaxTried), [&](const Judged &other) {
      return llvm::all_of(other.vms, [](const auto &on) { return on.second.verdict.isRight(); }) &&
             answers.isFallback(*other.site, probe.site);
    });
  }

  /// It does no harm, but is often a typing slip. Code that has another way to go means it to fail,
  /// unless a name is near.
  void remarkOnIdleProbe(const Judged &lookup) {
    PerVm misses;
    for (Jvm *jvm : jni.jvmsFor(*lookup.site))
      if (const Judged::OnVm &on = lookup.vms.at(jvm); on.isMissing() && on.fault.since == 0)
        misses.add(*jvm, on.verdict.fault());
    if (misses.vms().size() == context.project.jvms().size() &&
        context.shared<OptionalLookupAnalysis>().of(*lookup.site) ==
            OptionalLookupAnalysis::Probe &&
        (lookup.vms.begin()->second.fault.hasNearName || !hasWorkingFallback(lookup)) &&
        llvm::none_of(lookup.vms, [&](const auto &on) {
          return isBypassed(lookup, on.first) ||
                 answers.excuseByProbe(*lookup.site, lookup.correctable, on.first, on.second.fault);
        }))
      reportAt(context, *lookup.site,
               "this probe fails on every VM: " + misses.text(lookup.vms.size()), misses)
          .level = Level::Remark;
  }

  /// A wrapper whose own literals fail for every caller has one fault, and it is in the wrapper.
  bool isWrappersFault(const Judged &lookup) const {
    auto isOwn = [&](const Value &string) {
      return string.origin.procedure == lookup.site->call().procedure;
    };
    return llvm::all_of(lookup.names, isOwn) && llvm::all_of(lookup.correctable, isOwn) &&
           llvm::all_of(byCall.at(lookup.site->call()),
                        [&](const Judged *other) { return faults.contains(other); });
  }

  void report(const Judged &lookup) {
    const Site &site = *lookup.site;
    const PerVm &vms = faults.at(&lookup);
    const std::string message = vms.text(lookup.vms.size());
    const std::optional<Value> name = lookup.names.only();
    const Point row = name && site.hasRow() ? name->origin : Point();
    // A loop may have one call for static rows and one for the rest, and both miss the same name.
    if (row && !reportedRows.emplace(row, message).second)
      return;
    Finding &finding = reportAt(
        context, isWrappersFault(lookup) ? Site{site.aspect, {site.leaf()}} : site, message, vms);
    if (row)
      finding.notes.push_back({row.location(), "for this row of the table"});
    if (llvm::all_of(lookup.vms, [&](const auto &on) {
          return on.second.fault.isTolerated || on.second.mayBeHidden() ||
                 !llvm::is_contained(vms.vms(), on.first->name());
        }))
      finding.level = Level::Warning;
    fixes.attachFix(finding, lookup.correctable);
    context.shared<DescriptorFixes>().complete(finding, lookup);
    if (const std::optional<Value> literal = lookup.correctable.only(); literal && literal->origin)
      sharers[literal->origin.location()].push_back(&finding);
  }

  Context &context;
  JniAnalysis &jni;
  LookupAnswers &answers;
  std::map<const Judged *, PerVm> faults;
  std::map<Point, std::vector<const Judged *>> byCall;
  std::map<Key, std::vector<const Judged *>> namesakes;
  std::set<std::pair<Point, std::string>> reportedRows;
  std::map<FileLocation, std::vector<Finding *>> sharers;
  LiteralFixes fixes{context, UseTracer::LiteralUse::Lookup};
};

/// ThrowNew looks up the constructor that takes its message, or the plain one if there is no
/// message.
void checkThrownConstructors(Context &context) {
  JniAnalysis &jni = context.shared<JniAnalysis>();
  for (const Site *site : jni.select(JniFunction::ThrowNew, Site::Objects)) {
    const bool isNull = site->call().operand(2)->op == ir::Op::Integer ||
                        jni.interpreter.argument(site->leaf(), 1).number() == 0;
    const StringRef descriptor = isNull ? "()V" : "(Ljava/lang/String;)V";
    const std::vector<Jvm *> jvms = jni.jvmsFor(*site);
    PerVm faults;
    for (Jvm *jvm : jvms) {
      Verdict verdict;
      for (const Value &type : jni.interpreter.argument(site->leaf(), 0).withoutNulls()) {
        const Resolution &found = jni.resolver.resolveMember(
            *jvm, Lookup::ofMethod(type, {Value::String, "<init>"}, descriptor));
        const bool isWrong =
            found.isFault() && type.isExact &&
            canBeInstanceOf(jvm->classes(), Value::object(type.text, true), "java/lang/Throwable");
        verdict.judge(isWrong ? concat(site->function().name,
                                       " throws NoSuchMethodError instead, as ", found.text)
                              : "");
      }
      if (verdict.isFault())
        faults.add(*jvm, verdict.fault());
      else if (verdict.isMixed())
        account(context, CheckCounts::Operands, *site, verdict.whyOpen());
    }
    if (!faults.empty())
      reportAt(context, *site, faults.text(jvms.size()), faults);
  }
}

} // namespace

void checkJniLookup(Context &context) {
  LookupChecker(context).run();
  checkThrownConstructors(context);
  listUnreadCode(context);
  listIndirectCalls(context, &JniFunction::isLookup);
}

} // namespace jvmlayout
