#include "checks/Checks.h"
#include "java/shrinking/Shrinking.h"
#include "jni/probes/OptionalLookupAnalysis.h"
#include "jni/shrinking/Losses.h"

namespace jvmlayout {
namespace {

class ShrinkerChecker {
public:
  ShrinkerChecker(Context &context, bool isProved)
      : context(context), dependencies(context.shared<Dependencies>()), isProved(isProved),
        losses(isProved ? lossesInShrunkCode(context) : lossesByKeepRules(context)) {
    for (const Dependency &dependency : dependencies.named)
      allRules.add(dependency);
  }

  void run() {
    for (const bool takesClasses : {true, false})
      for (const Dependency &dependency : dependencies.named)
        if ((dependency.kind == Dependency::Class) == takesClasses &&
            !followsFromLostClass(dependency))
          check(dependency);
    checkLayouts();
    // The check of look-ups lists these too, and says more.
    if (!context.runs(checkJniLookup))
      for (const DiagnosticNote &inconclusiveReason : dependencies.inconclusiveReasons)
        context.unchecked(inconclusiveReason.location, inconclusiveReason.message);
  }

private:
  /// The rule that cures the class keeps its members too.
  bool followsFromLostClass(const Dependency &dependency) const {
    return dependency.kind != Dependency::Class && lostClasses.contains(dependency.type) &&
           (dependency.kind == Dependency::ThrownConstructor ||
            (isProved && dependency.site && dependency.isExact));
  }

  Finding &report(const FileLocation &location, std::string message, ArrayRef<std::string> cure,
                  const PerVm &vms) {
    Finding &finding = vms.empty() ? context.report(location, std::move(message))
                                   : context.report(location, std::move(message), vms);
    finding.level = isProved ? Level::Error : Level::Warning;
    for (const std::string &rule : cure)
      finding.notes.push_back({location, "add the keep rule: " + rule});
    return finding;
  }

  void check(const Dependency &dependency) {
    const Loss loss = losses->of(dependency);
    if (!loss.inconclusiveReason.empty())
      context.unchecked(dependency.location,
                        dependency.member ? concat(loss.inconclusiveReason, " (for ",
                                                   quote(dependency.member.member->name), ")")
                                          : loss.inconclusiveReason);
    else if (!context.runs(checkJniLookup))
      context.count(CheckCounts::Lookups, dependency.location,
                    dependency.site ? dependency.site->detail() : "");
    if (loss.message.empty())
      return;

    NeededRules cure;
    if (loss.isOwn && dependency.member)
      cure.addMember(dependency);
    for (const JavaClass *type : loss.classes)
      cure.addClass(*type);
    if (!dependency.member)
      lostClasses.insert(dependency.type);
    Finding &finding = report(
        dependency.location, loss.message,
        dependency.member ? cure.lines() : std::vector{allRules.lineFor(dependency.type->name)},
        {});
    // Code that goes on without it does not crash, but no longer does what it did.
    if (dependency.site && dependency.site->function().isLookup() &&
        context.shared<OptionalLookupAnalysis>().of(*dependency.site) !=
            OptionalLookupAnalysis::Required)
      finding.level = Level::Warning;
  }

  void checkLayouts() {
    std::map<FileLocation, std::pair<PerVm, NeededRules>> faults;
    for (const LayoutDependency &dependency : dependencies.layouts) {
      const Loss loss = losses->of(dependency);
      if (!loss.inconclusiveReason.empty())
        context.unchecked(dependency.location, loss.inconclusiveReason);
      if (loss.message.empty())
        continue;
      auto &[vms, cure] = faults[dependency.location];
      vms.add(*dependency.jvm, loss.message);
      cure.add(dependency);
    }
    for (const auto &[location, fault] : faults)
      report(location, fault.first.text(context.project.jvms().size()), fault.second.lines(),
             fault.first);
  }

  Context &context;
  const Dependencies &dependencies;
  const bool isProved;
  const std::unique_ptr<Losses> losses;
  NeededRules allRules;
  std::set<const JavaClass *> lostClasses;
};

} // namespace

void checkJniShrinker(Context &context) {
  if (const Shrinking *shrinking = context.project.shrinking())
    ShrinkerChecker(context, !shrinking->shrunk.empty()).run();
}

} // namespace jvmlayout
