#include "jni/report/PathDiagnosticBuilder.h"
#include "jni/protocol/Protocol.h"
#include "llvm/ADT/StringExtras.h"

namespace jvmlayout {
namespace {

struct MessageTemplate {
  Level level;
  TraceId BugReport::*location;
  StringRef message, cause, event;
};

constexpr auto MessageTemplates = std::to_array<MessageTemplate>({
#define BUG_KIND(kind, level, location, message, cause, event)                                     \
  {Level::level, &BugReport::location, message, cause, event},
#include "jni/api/BugKinds.def"
#undef BUG_KIND
});

class PathDiagnosticBuilder {
public:
  PathDiagnosticBuilder(const Traces &traces, BugReport given)
      : traces(traces), bugReport(std::move(given)),
        messageTemplate(MessageTemplates[bugReport.kind]) {
    // Attribute the report to the innermost function that contains its cause and its effect.
    while (traces.getOutermostCall(bugReport.cause) == traces.getOutermostCall(bugReport.effect) &&
           bugReport.cause != bugReport.effect && traces.inner(bugReport.cause) != 0 &&
           traces.inner(bugReport.effect) != 0) {
      if (traces.getOutermostCall(bugReport.event) == traces.getOutermostCall(bugReport.cause) &&
          traces.inner(bugReport.event) != 0)
        bugReport.event = traces.inner(bugReport.event);
      bugReport.cause = traces.inner(bugReport.cause);
      bugReport.effect = traces.inner(bugReport.effect);
    }
  }

  bool isInconclusive() const {
    return bugReport.isInconclusive || messageTemplate.level == Level::Remark;
  }
  FileLocation location() const { return traces.getOutermostCall(anchor()).location(); }
  const Procedure &procedure() const { return *traces.getOutermostCall(anchor()).procedure; }
  std::string message() const {
    const Point call = traces.leaf(bugReport.cause);
    const bool hasDefinition =
        bugReport.kind == BugReport::ExceptionUnknown && call.operand(0)->op == ir::Op::Function &&
        llvm::any_of(call.procedure->getCallees(call.id),
                     [](const Procedure *callee) { return callee->hasBody(); });
    return fill(hasDefinition
                    ? "{0} has too many paths to follow, so an exception may be pending after it"
                    : messageTemplate.message);
  }
  /// Returns a key that is equal for reports that a single change fixes.
  std::tuple<FileLocation, FileLocation, bool> root() const {
    if (bugReport.accumulates() && !bugReport.exit.file.empty())
      return {bugReport.exit, {}, true};
    const bool isAtEvent = llvm::is_contained(
        {BugReport::UsedAfterDelete, BugReport::UsedAfterPop, BugReport::UsedAfterRelease,
         BugReport::UsedAfterDetach, BugReport::LocalOutlives, BugReport::ForeignEnvironment,
         BugReport::NullArgument},
        bugReport.kind);
    const bool isAtEffect =
        bugReport.kind == BugReport::WrongDelete || missesAppClass() ||
        (traces.getOutermostCall(bugReport.cause).id == 0 && bugReport.effect != 0);
    const TraceId trace = isAtEvent && bugReport.event != 0 ? bugReport.event
                          : isAtEffect                      ? bugReport.effect
                                                            : bugReport.cause;
    return {traces.getOutermostCall(trace).location(), traces.leaf(trace).location(),
            bugReport.effect == 0};
  }
  /// Returns a key for the report's location and the underlying JNI call.
  std::tuple<FileLocation, FileLocation, bool> getLocationKey() const {
    // The thread's creation and its function may both report the same foreign JNIEnv.
    return {bugReport.kind == BugReport::ForeignEnvironment ? FileLocation() : location(),
            traces.leaf(anchor()).location(), bugReport.effect == 0};
  }
  /// Returns the destructor that makes the invalid call with an exception pending, or null.
  const Procedure *destructor() const {
    const Point call = traces.getOutermostCall(traces.inner(bugReport.effect));
    return (bugReport.kind == BugReport::Pending || bugReport.kind == BugReport::MayBePending) &&
                   call && call.procedure->function.name.starts_with('~')
               ? call.procedure
               : nullptr;
  }
  bool accumulates() const { return bugReport.accumulates(); }
  bool missesAppClass() const {
    return bugReport.kind == BugReport::AppClassInvisible ||
           bugReport.kind == BugReport::AppClassMayBeInvisible;
  }

  /// Whether the report applies under `rules`. The analysis runs once, for the strictest VM.
  bool holdsOn(const JniRules &rules) const {
    const JniFunction &effect = traces.getFunction(bugReport.effect);
    if (bugReport.ignoresCriticalReleaseMode.value_or(rules.ignoresCriticalReleaseMode) !=
        rules.ignoresCriticalReleaseMode)
      return false;
    switch (bugReport.kind) {
    case BugReport::PendingAfterDescribe:
      return !rules.clearsDescribedException;
    case BugReport::CriticalOnlyCommitted:
      return !rules.ignoresCriticalReleaseMode;
    case BugReport::Pending:
    case BugReport::MayBePending:
    case BugReport::ExceptionUnknown:
      return rules.isStrict || !effect.is(JniFunction::WhilePending);
    case BugReport::NullArgument:
    case BugReport::UntestedResult:
      return rules.isStrict || effect.getRole(bugReport.argument) != JniFunction::Role::Pinned ||
             (effect.getRole(2) == JniFunction::Role::Mode &&
              !effect.is(JniFunction::WhileCritical));
    case BugReport::EndsAttached:
      return rules.isStrict || !traces.getFunction(bugReport.cause).is(JniFunction::Daemon);
    case BugReport::MonitorKept:
      return rules.isStrict;
    case BugReport::ToleratedInCritical:
      return !rules.allowsReadsWhileCritical;
    case BugReport::LocalsOverflow:
      return rules.maxLocals != INT64_MAX;
    default:
      return !missesAppClass() || !rules.showsAppToAttachedThreads;
    }
  }
  Level level() const { return messageTemplate.level; }

  std::vector<DiagnosticNote> notes() const {
    std::vector<DiagnosticNote> all;
    if (traces.leaf(bugReport.cause).id != 0 && bugReport.cause != bugReport.effect)
      addTraceNotes(bugReport.cause, messageTemplate.cause, all);
    const bool isEventOffPath = bugReport.effect == 0;
    if (!isEventOffPath)
      addTraceNotes(bugReport.event, messageTemplate.event, all);
    for (const BugReport::BranchEvent &event : bugReport.branchEvents)
      all.push_back({event.location, concat("this test is ", event.isTrue ? "true" : "false")});
    if (!bugReport.exit.file.empty())
      all.push_back({bugReport.exit, bugReport.accumulates() ? "the loop goes round here"
                                                             : "the function is left here"});
    if (isEventOffPath)
      addTraceNotes(bugReport.event, messageTemplate.event, all);
    addTraceNotes(bugReport.effect,
                  traces.getFunction(bugReport.effect).isReal() ? "{2} is called here"
                                                                : "it is used here",
                  all);
    std::set<DiagnosticNote> seen;
    std::erase_if(all, [&](const DiagnosticNote &note) { return !seen.insert(note).second; });
    return all;
  }

private:
  TraceId anchor() const {
    for (const TraceId trace : {bugReport.*messageTemplate.location, bugReport.effect})
      if (trace != 0)
        return trace;
    return bugReport.cause;
  }

  std::string getName(TraceId trace) const {
    const Point leaf = traces.leaf(trace);
    if (jniFunctionAt(leaf).isReal())
      return jniFunctionAt(leaf).name.str();
    if (leaf && leaf.id == 0)
      return quote(leaf.procedure->function.name);
    return leaf && leaf->isCall() && !leaf.operand(0).text().empty() ? quote(leaf.operand(0).text())
                                                                     : "a call";
  }

  StringRef getExpectedReleaseName() const {
    const JniFunction &maker = traces.getFunction(bugReport.cause);
    if (maker.kind == JniFunction::Acquire)
      return maker.counterpart().name;
    return jniFunctionOfKind(maker.result == JniFunction::Result::Global ? JniFunction::DeleteGlobal
                             : maker.result == JniFunction::Result::Weak ? JniFunction::DeleteWeak
                                                                         : JniFunction::DeleteLocal)
        .name;
  }

  std::string fill(StringRef pattern) const {
    const std::array<std::string, 5> parts{
        getName(bugReport.cause), getName(bugReport.event), getName(bugReport.effect),
        getExpectedReleaseName().str(), std::to_string(bugReport.argument + 1)};
    std::string text;
    for (; pattern.contains('{'); pattern = pattern.split('}').second)
      text += concat(pattern.split('{').first, parts[pattern.split('{').second.front() - '0']);
    return concat(text, pattern);
  }

  /// Adds a note for each call in `trace`, and one for its leaf unless the finding is there.
  void addTraceNotes(TraceId trace, StringRef pattern, std::vector<DiagnosticNote> &notes) const {
    if (trace == 0 || pattern.empty())
      return;
    for (TraceId rest = trace; traces.inner(rest) != 0; rest = traces.inner(rest))
      if (rest != anchor())
        notes.push_back(
            {traces.getOutermostCall(rest).location(),
             concat(quote(traces.getOutermostCall(traces.inner(rest)).procedure->function.name),
                    " is called here")});
    if (traces.leaf(trace).location() != location() ||
        (trace != anchor() && bugReport.kind != BugReport::LocalOutlives))
      notes.push_back({traces.leaf(trace).location(), fill(pattern)});
  }

  const Traces &traces;
  BugReport bugReport;
  const MessageTemplate &messageTemplate;
};

/// Returns the destructors that many call sites run with an exception pending, each with its number
/// of call sites. The fix belongs in the destructor, not at each call site.
std::map<const Procedure *, size_t>
findSharedDestructors(ArrayRef<PathDiagnosticBuilder> diagnostics) {
  constexpr size_t MaxCallSites = 8;
  std::map<const Procedure *, std::set<FileLocation>> locations;
  for (const PathDiagnosticBuilder &diagnostic : diagnostics)
    if (diagnostic.destructor() && !diagnostic.isInconclusive())
      locations[diagnostic.destructor()].insert(diagnostic.location());
  std::map<const Procedure *, size_t> shared;
  for (const auto &[destructor, all] : locations)
    if (all.size() > MaxCallSites)
      shared[destructor] = all.size();
  return shared;
}

} // namespace

void emitBugReports(Context &context, BugReport::Kind first, BugReport::Kind last) {
  JniAnalysis &jni = context.shared<JniAnalysis>();
  const Protocol &protocol = context.shared<Protocol>();
  if (first != BugReport::StaleRawPointer)
    for (const Procedure *procedure : protocol.analyzedFunctions)
      context.count(CheckCounts::Functions, procedure->function.location);

  std::vector<PathDiagnosticBuilder> diagnostics;
  for (const BugReport &bugReport : protocol.bugReports)
    if ((bugReport.kind >= first && bugReport.kind <= last) || bugReport.isCoverageGap())
      diagnostics.emplace_back(jni.traces, bugReport);
  auto order = llvm::to_vector(llvm::make_pointer_range(diagnostics));
  // Per root cause, prefer a conclusive report, then an error, then the earliest location.
  auto getRank = [](const PathDiagnosticBuilder &diagnostic) {
    return std::tuple(diagnostic.isInconclusive(), diagnostic.level() != Level::Error,
                      diagnostic.location());
  };
  llvm::stable_sort(order, [&](const PathDiagnosticBuilder *a, const PathDiagnosticBuilder *b) {
    return getRank(*a) < getRank(*b);
  });
  std::map<std::tuple<FileLocation, FileLocation, bool>, Finding *> roots;
  std::set<std::tuple<FileLocation, FileLocation, bool>> locationKeys;
  const std::map<const Procedure *, size_t> shared = findSharedDestructors(diagnostics);
  llvm::DenseSet<const Procedure *> reportedDestructors;
  for (const PathDiagnosticBuilder *diagnostic : order) {
    PerVm all;
    for (const Jvm *jvm : jni.jvmsFor(diagnostic->procedure()))
      if (diagnostic->holdsOn(jvm->vm().jni()))
        all.add(*jvm, "");
    if (all.empty())
      continue;
    const auto [root, isNew] = roots.try_emplace(diagnostic->root());
    if (!locationKeys.insert(diagnostic->getLocationKey()).second)
      continue;
    if (!isNew && root->second && diagnostic->accumulates() && !diagnostic->isInconclusive())
      root->second->notes.push_back({diagnostic->location(), "this call leaves one too"});
    const auto destructor = shared.find(diagnostic->destructor());
    if (!isNew ||
        (destructor != shared.end() && !reportedDestructors.insert(destructor->first).second))
      continue;
    if (diagnostic->isInconclusive()) {
      context.unchecked(diagnostic->location(),
                        diagnostic->level() == Level::Remark
                            ? diagnostic->message()
                            : "inconclusive, as it depends on an imprecise value: " +
                                  diagnostic->message());
      continue;
    }
    Finding &finding = context.report(diagnostic->location(), diagnostic->message(), all);
    finding.level = diagnostic->level();
    finding.notes = diagnostic->notes();
    finding.notesArePath = true;
    if (destructor != shared.end())
      finding.notes.push_back({destructor->first->function.location,
                               concat(destructor->second, " places run this destructor so, and "
                                                          "only the first is reported")});
    if (all.vms().size() < jni.jvmsFor(diagnostic->procedure()).size())
      finding.notes.push_back({finding.location, "this holds on " + formatQuotedList(all.vms())});
    root->second = &finding;
  }
}

} // namespace jvmlayout
