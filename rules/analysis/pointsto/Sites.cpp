#include "analysis/pointsto/Sites.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"

namespace jvmlayout {

using namespace ir;

namespace {

/// A call that depends on its function's parameters. `path` is its call chain, outermost first.
struct CallerDependentCall {
  std::vector<Point> path;
  Site::Aspect aspect = Site::Main;
};

class SiteFinder {
public:
  explicit SiteFinder(Interpreter &interpreter) : interpreter(interpreter) {}

  /// Extends `call.path` through each caller until the relevant operands are known.
  void visit(const CallerDependentCall &call) {
    const Procedure &procedure = *call.path.front().procedure;
    const bool isEntry = interpreter.isEntry(procedure);
    const bool hasAnalyzedCallers =
        !isEntry || (!procedure.callers.empty() && !interpreter.isNative(procedure));
    std::vector<Site> found;
    if (hasAnalyzedCallers)
      follow(interpreter.symbolic(procedure), call.path, {call.aspect, {}}, found);
    const bool isLatent = call.path.size() < limits::Wrappers &&
                          llvm::any_of(
                              found, [&](const Site &site) { return dependsOnParameters(site); }) &&
                          ++latentReports[&procedure] <= limits::OpenCalls;
    if (isEntry)
      follow(interpreter.entry(procedure), call.path, {call.aspect, {}}, sites);
    else if (!isLatent)
      llvm::move(found, std::back_inserter(sites));
    bool isRecursive = false;
    for (const Point &caller : isLatent ? ArrayRef(procedure.allCallers) : ArrayRef<Point>()) {
      CallerDependentCall outer = call;
      outer.path.insert(outer.path.begin(), caller);
      if (llvm::any_of(call.path,
                       [&](const Point &step) { return step.procedure == caller.procedure; }))
        isRecursive = true;
      else if (caller.procedure->isAnalyzed)
        visit(outer);
    }
    // The arguments of recursive calls are not tracked, so the site must count as unchecked.
    if (isRecursive)
      follow(interpreter.recursion(procedure, false), call.path, {call.aspect, {}}, sites);
  }

  /// Merges `sites` into one if the relevant operand is unknown for every caller.
  void mergeUnresolvableSites() {
    if (sites.size() < 2 || !llvm::all_of(sites, [&](const Site &site) {
          return site.frames.size() > 1 && isUnresolvable(site);
        }))
      return;
    sites.resize(1);
    sites.front().representsAllCallers = true;
  }

  std::vector<Site> sites;

private:
  bool isUnresolvable(const Site &site) {
    const JniFunction &function = site.function();
    if (function.kind == JniFunction::RegisterNatives ||
        (!function.isLookup() && !function.usesId() && site.aspect == Site::Main))
      return false;
    const Values subject =
        function.isLookup()
            ? interpreter.text(site.leaf(), function.kind == JniFunction::GetId ? 2 : 0)
            : interpreter.argument(site.leaf(), function.usesId()
                                                    ? function.idPosition()
                                                    : function.kind == JniFunction::NewArray);
    return subject.has(Value::Unknown) &&
           llvm::all_of(subject.withoutNulls(),
                        [](const Value &each) { return each.kind == Value::Unknown; });
  }
  void follow(CallContext &callContext, ArrayRef<Point> path, const Site &prefix,
              std::vector<Site> &found) {
    for (const Frame &frame : interpreter.getFrames(callContext, path.front().id)) {
      Site site = prefix;
      site.frames.push_back(frame);
      if (path.size() == 1)
        found.push_back(std::move(site));
      else if (CallContext *callee = interpreter.callee(frame, *path[1].procedure))
        follow(*callee, path.drop_front(), site, found);
    }
  }

  bool dependsOnParameters(const Site &site) const {
    auto isOpen = [](const Values &values) {
      return llvm::any_of(values, [](const Value &value) {
        return value.dependsOnCaller() && value.kind != Value::Object;
      });
    };
    const Frame &leaf = site.leaf();
    const JniFunction &function = site.function();
    if (leaf.point()->op != Op::Intrinsic)
      return isOpen(interpreter.operand(leaf, 0));
    if (function.kind == JniFunction::CastHandle)
      return false;
    if (function.kind == JniFunction::RegisterNatives && interpreter.rowsDependOnCaller(leaf))
      return true;
    if (!function.usesId())
      return llvm::any_of(
          llvm::seq<size_t>(leaf.point()->operands.size() - 1), [&](size_t position) {
            const JniFunction::Role role = function.getRole(position);
            if (role == JniFunction::Role::Name || role == JniFunction::Role::Text)
              return site.aspect == Site::Main && isOpen(interpreter.text(leaf, position));
            const bool matters =
                site.aspect == Site::Objects ? isReferenceRole(role) : !function.hasTypedOperand();
            return matters && isOpen(interpreter.argument(leaf, position));
          });
    const Values ids = interpreter.argument(leaf, function.idPosition());
    if (isOpen(ids) || site.aspect == Site::Main)
      return isOpen(ids);
    const Values passed = interpreter.argument(leaf, function.idPosition() + 1);
    return isOpen(interpreter.argument(leaf, 0)) ||
           (llvm::any_of(
                ids,
                [](const Value &id) { return id.kind == Value::Id && loadsClass(*id.lookup); }) &&
            isOpen(interpreter.evaluate(*leaf.callContext, leaf.id, leaf.row))) ||
           (function.is(JniFunction::ByList) && isOpen(interpreter.resolveVaList(passed))) ||
           (function.is(JniFunction::ByArray) && isOpen(passed)) ||
           llvm::any_of(ids, [](const Value &id) {
             return id.kind == Value::Id && id.lookup->owner.dependsOnCaller();
           });
  }

  Interpreter &interpreter;
  llvm::DenseMap<const Procedure *, size_t> latentReports;
};

std::vector<Site::Aspect> getAspects(const Point &point, bool readsHandles) {
  std::vector<Site::Aspect> aspects;
  const JniFunction &function = jniFunctionAt(point);
  if (function.isLookup() || function.usesId() || function.getFirstRelease() != 0 ||
      (readsHandles && point->is(Instruction::Indirect)) ||
      llvm::is_contained(function.roles, JniFunction::Role::Text) ||
      llvm::is_contained({JniFunction::RegisterNatives, JniFunction::ReadHandle,
                          JniFunction::CastHandle, JniFunction::DeclareType},
                         function.kind))
    aspects.push_back(Site::Main);
  if (function.usesId() || function.hasTypedOperand())
    aspects.push_back(Site::Objects);
  return aspects;
}

bool isInHandler(const Frame &frame) {
  const Function &function = frame.procedure().function;
  return frame.row && function.loops[function.blocks[frame.point()->block].loop].body == 0;
}

} // namespace

std::string Site::detail() const {
  // One macro may expand to several calls at one location, and a virtual call has several targets.
  std::string text;
  for (const Frame &frame : frames)
    text += concat(frame.procedure().function.location.line, ".", frame.row.with(frame.id), " ");
  return text;
}

std::vector<Site> findSites(const CallGraph &graph, Interpreter &interpreter) {
  SiteFinder finder(interpreter);
  llvm::DenseMap<const Procedure *, size_t> locations;
  // Every handler of a type iterates over all objects thrown as that type. Keep one site per
  // object.
  std::set<std::tuple<const CallContext *, uint64_t, Site::Aspect>> handled;
  std::vector<Site> sites;
  for (const Procedure &procedure : graph.procedures()) {
    locations.try_emplace(&procedure, locations.size());
    for (ValueId id = 0; procedure.isAnalyzed && id < procedure.function.instructions.size(); ++id)
      for (const Site::Aspect aspect : getAspects({&procedure, id}, interpreter.readsHandles())) {
        finder.visit({{{&procedure, id}}, aspect});
        finder.mergeUnresolvableSites();
        for (Site &site : std::exchange(finder.sites, {}))
          if (!isInHandler(site.frames.front()) ||
              handled
                  .emplace(site.leaf().callContext, site.leaf().row.with(site.leaf().id),
                           site.aspect)
                  .second)
            sites.push_back(std::move(site));
      }
  }
  auto getOrder = [&](const Site &site) {
    return std::pair(locations.lookup(&site.frames.front().procedure()), site.frames.front().id);
  };
  llvm::stable_sort(sites, [&](const Site &a, const Site &b) { return getOrder(a) < getOrder(b); });
  return sites;
}

} // namespace jvmlayout
