#include "jni/probes/ClassBranches.h"
#include "jni/lookups/JavaTypes.h"

namespace jvmlayout {
namespace {

std::optional<bool> isAssignable(Classes &classes, const std::optional<Value> &from,
                                 const std::optional<Value> &to) {
  if (!from || !to || from->kind != Value::Class || to->kind != Value::Class || !to->isExact)
    return std::nullopt;
  if (isSurelyA(classes, from->text, to->text))
    return true;
  if (!canBeInstanceOf(classes, Value::object(from->text, from->isExact), to->text))
    return false;
  return std::nullopt;
}

} // namespace

ClassBranches::ClassBranches(Context &context)
    : tests(context.shared<TypeTests>()), runs(tests.runs),
      classTestingProcedures(findTestDependentProcedures(
          runs.jni.graph,
          [](const JniFunction &function) { return function.kind == JniFunction::Assignable; },
          [](const Point &call) {
            return call->type != ir::Type::Void || call->operand(1 + ir::ResultParameter) != 0;
          })) {}

bool ClassBranches::isExcludedByClassTest(const Frame &frame, Bdd paths, const Value &owner,
                                          Classes &classes) {
  const Terms &terms = runs.runUpTo(frame.point())->state.terms;
  const Site here{Site::Main, {frame}};
  llvm::DenseMap<AtomId, std::optional<bool>> answers;
  for (const AtomId id : paths.atoms()) {
    const Atom atom = terms.atoms[id];
    if (atom.kind != Atom::FailureVariable ||
        runs.jni.traces.getFunction(atom.trace).kind != JniFunction::Assignable)
      continue;
    std::optional<Value> tested = tests.getValues(here, atom.trace, 0).only();
    // Assume that an unknown tested class is `owner`, the class of the lookup.
    if (!tested || tested->kind != Value::Class)
      tested = owner;
    answers[id] = isAssignable(classes, tested, tests.getValues(here, atom.trace, 1).only());
  }
  // The remaining paths may depend on the cached result of an earlier test.
  return !paths.implies(paths.cofactor([&](AtomId id) { return answers.lookup(id); }));
}

Bdd ClassBranches::getPathsThroughCall(const Point &call, const Procedure *callee, Bdd inner) {
  if (SummaryInstantiation *instantiation =
          callee ? runs.findInstantiation(call, *callee) : nullptr)
    if (const Bdd outer = instantiation->where() & instantiation->translate(inner);
        !outer.isNever())
      return outer;
  const ProbeRuns::Run *run = runs.runUpTo(call);
  return run ? run->executor->reaches(call->block) : false;
}

bool ClassBranches::maySkipLookup(const Frame &frame, ArrayRef<Frame> outer, Bdd paths,
                                  Query &query, unsigned depth) {
  const Procedure &procedure = frame.procedure();
  if (classTestingProcedures.contains(&procedure) &&
      (paths.isNever() ||
       llvm::any_of(runs.jni.interpreter.argument(query.lookup.leaf(), 0), [&](const Value &owner) {
         return isExcludedByClassTest(frame, paths, owner, query.classes);
       })))
    return true;
  if (!outer.empty())
    return maySkipLookup(outer.back(), outer.drop_back(),
                         getPathsThroughCall(outer.back().point(), &procedure, paths), query,
                         depth);

  Interpreter &interpreter = runs.jni.interpreter;
  if (interpreter.isEntry(procedure) || procedure.callers.empty() || depth >= limits::Wrappers)
    return false;
  if (const auto before = query.known.find(frame.point());
      before != query.known.end() && before->second.first == paths)
    return before->second.second;
  query.known[frame.point()] = {paths, true};
  const bool isPassed = llvm::all_of(procedure.callers, [&](const Point &call) {
    CallContext &caller = interpreter.isEntry(*call.procedure)
                              ? interpreter.entry(*call.procedure)
                              : interpreter.symbolic(*call.procedure);
    return maySkipLookup({&caller, call.id}, {}, getPathsThroughCall(call, &procedure, paths),
                         query, depth + 1);
  });
  query.known[frame.point()] = {paths, isPassed};
  return isPassed;
}

bool ClassBranches::maySkipLookup(const Site &lookup, Classes &classes) {
  if (classTestingProcedures.empty() || lookup.function().kind != JniFunction::GetId)
    return false;
  Query query{lookup, classes};
  try {
    return maySkipLookup(lookup.leaf(), ArrayRef(lookup.frames).drop_back(),
                         getPathsThroughCall(lookup.call(), nullptr, true), query, 0);
  } catch (const BudgetExceeded &) {
    return true;
  }
}

} // namespace jvmlayout
