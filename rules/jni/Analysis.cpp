#include "jni/Analysis.h"
#include "ir/Print.h"

namespace jvmlayout {

ir::CallGraph buildCallGraph(ArrayRef<UnitFacts> units) {
  std::vector<const ir::Module *> modules;
  for (const UnitFacts &unit : units)
    llvm::append_range(modules, llvm::make_pointer_range(unit.code));
  return {modules, limits::HelperSize};
}

JniAnalysis::JniAnalysis(Context &context)
    : context(context), resolver(context.project), java(context.project, resolver),
      graph(buildCallGraph(context.units)), interpreter(graph, java),
      sites(findSites(graph, interpreter)), index(traces, sites) {
  for (const UnitFacts &unit : context.units) {
    units.insert(units.end(), unit.code.size(), &unit);
    for (const ir::Module &module :
         context.options.code ? ArrayRef(unit.code) : ArrayRef<ir::Module>())
      ir::print(*context.options.code, module);
  }
}

std::vector<const Site *>
JniAnalysis::select(llvm::function_ref<bool(const JniFunction &)> expected,
                    Site::Aspect aspect) const {
  std::vector<const Site *> selected;
  for (const Site &site : sites)
    if (site.aspect == aspect && expected(site.function()))
      selected.push_back(&site);
  return selected;
}

const Slice &JniAnalysis::slice(bool includesResults) {
  std::optional<Slice> &made = slices[includesResults];
  if (made)
    return *made;
  llvm::DenseSet<const Procedure *> targets;
  for (const auto &[call, seen] : interpreter.callsThroughPointers())
    targets.insert(seen.procedures.begin(), seen.procedures.end());
  return made.emplace(graph, includesResults, [&](const Procedure &each) {
    return each.isAddressTaken && (targets.contains(&each) || !each.allCallers.empty());
  });
}

Finding &reportAt(Context &context, const Site &site, std::string message, const PerVm &vms) {
  Finding &finding = context.report(site.location(), std::move(message), vms);
  if (site.call().location() != site.location())
    finding.notes.push_back(
        {site.call().location(), site.function().isReal()
                                     ? concat(site.function().name, " is called here")
                                     : "the memory is accessed here"});
  return finding;
}

std::optional<std::string> whyNotKnown(const Values &values, Value::Kind kind, StringRef what) {
  for (const Value &value : values)
    if (value.kind != kind)
      return concat(what, " ", value.kind == Value::Unknown ? value.text : "cannot be followed");
  return std::nullopt;
}

} // namespace jvmlayout
