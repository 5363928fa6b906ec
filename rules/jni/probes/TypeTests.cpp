#include "jni/probes/TypeTests.h"
#include "jni/lookups/JavaTypes.h"

namespace jvmlayout {

llvm::DenseSet<const Procedure *>
findTestDependentProcedures(const ir::CallGraph &graph,
                            llvm::function_ref<bool(const JniFunction &)> isTest,
                            llvm::function_ref<bool(const Point &)> propagatesResult) {
  llvm::DenseSet<const Procedure *> found;
  std::vector<const Procedure *> pending;
  for (const Procedure &procedure : graph.procedures())
    for (ValueId id = 0; id < procedure.function.instructions.size(); ++id)
      if (isTest(jniFunctionAt({&procedure, id})) && found.insert(&procedure).second)
        pending.push_back(&procedure);
  for (size_t index = 0; index < pending.size(); ++index)
    for (const Point &call : pending[index]->callers)
      if (propagatesResult(call) && found.insert(call.procedure).second)
        pending.push_back(call.procedure);
  return found;
}

namespace {

bool returnsNumber(const Point &call) {
  return call->type != ir::Type::Void && call->type != ir::Type::Pointer;
}

} // namespace

TypeTests::TypeTests(Context &context)
    : runs(context, ProbeRuns::OnlyTypes),
      testers(findTestDependentProcedures(
          runs.jni.graph, [](const JniFunction &test) { return test.testsType(); }, returnsNumber)),
      instanceTesters(findTestDependentProcedures(
          runs.jni.graph,
          [](const JniFunction &test) { return test.kind == JniFunction::InstanceOf; },
          returnsNumber)) {}

TypeTests::Scope TypeTests::findTests(const Site &site, ArrayRef<Frame> frames) {
  Scope scope{parts.emplace_back(Site{site.aspect, {frames.begin(), frames.end()}})};
  const Bdd paths = frames.empty() ? false : runs.pathsTo(scope.site);
  const llvm::SmallVector<AtomId> atoms = paths.atoms();
  if (atoms.empty())
    return scope;
  try {
    Terms &terms = runs.runUpTo(frames.front().point())->state.terms;
    for (const AtomId id : atoms) {
      const Atom &atom = terms.atoms[id];
      scope.dependsOnCaller |= atom.kind == Atom::InRange && terms[atom.term].isInput;
      if (atom.kind != Atom::FailureVariable ||
          !runs.jni.traces.getFunction(atom.trace).testsType())
        continue;
      const Bdd says = terms.bdds.atom(id);
      const bool canPass = paths.overlaps(says);
      scope.tests.push_back(
          {atom.trace, canPass && paths.overlaps(!says) ? std::nullopt : std::optional(canPass)});
    }
  } catch (const BudgetExceeded &) {
    scope.tests.clear();
  }
  return scope;
}

const TypeTests::Scope &TypeTests::getScope(const Site &site, bool isForInstances) {
  const std::pair key(&site, isForInstances);
  if (const auto known = scopes.find(key); known != scopes.end())
    return known->second;
  const auto &expected = isForInstances ? instanceTesters : testers;
  const Scope inner = findTests(site, ArrayRef(site.frames).drop_until([&](const Frame &frame) {
    return expected.contains(&frame.procedure());
  }));
  // Callers without tests matter only if their arguments may decide a test.
  const bool needsCallers =
      inner.dependsOnCaller && llvm::any_of(inner.tests, [&](const Test &test) {
        return !test.outcome && (!isForInstances || isInstanceTest(test));
      });
  return scopes.emplace(key, needsCallers ? findTests(site, site.frames) : inner).first->second;
}

bool TypeTests::isInstanceTest(const Test &test) const {
  return runs.jni.traces.getFunction(test.trace).kind == JniFunction::InstanceOf;
}

GuardedValueSet TypeTests::getGuardedArgument(TraceId call, size_t position) {
  const Traces &traces = runs.jni.traces;
  const Point point = traces.getOutermostCall(call);
  if (traces.inner(call) == 0) {
    ProbeRuns::Run *run = runs.runUpTo(point);
    return run ? run->executor->getFirstValue(point->operand(position + 1)) : GuardedValueSet();
  }
  SummaryInstantiation *instantiation =
      runs.findInstantiation(point, *traces.getOutermostCall(traces.inner(call)).procedure);
  const GuardedValueSet inner =
      instantiation ? getGuardedArgument(traces.inner(call), position) : GuardedValueSet();
  return inner.empty() ? inner : instantiation->translate(inner);
}

std::optional<TermId> TypeTests::getTerm(TraceId call, size_t position) {
  try {
    GuardedValueSet value = getGuardedArgument(call, position);
    const ProbeRuns::Run *run = runs.runUpTo(runs.jni.traces.getOutermostCall(call));
    llvm::erase_if(value, [&](const GuardedValue &guardedValue) {
      return run->state.terms[guardedValue.term].kind <= Term::Null;
    });
    return value.size() == 1 ? std::optional(value.front().term) : std::nullopt;
  } catch (const BudgetExceeded &) {
    return std::nullopt;
  }
}

Values TypeTests::getValues(const Site &site, TraceId call, size_t position) {
  const Traces &traces = runs.jni.traces;
  Frame frame = site.frames.front();
  for (size_t level = 1;; ++level, call = traces.inner(call)) {
    const bool isShared =
        level <= site.frames.size() && site.frames[level - 1].callContext == frame.callContext;
    frame = {frame.callContext, traces.getOutermostCall(call).id,
             isShared ? site.frames[level - 1].row : IterationVector()};
    if (traces.inner(call) == 0)
      return runs.jni.interpreter.argument(frame, position).withoutNulls();
    frame.callContext =
        runs.jni.interpreter.callee(frame, *traces.getOutermostCall(traces.inner(call)).procedure);
    if (!frame.callContext)
      return Opaque;
  }
}

/// No caller can have tested an object that the site's own function creates.
bool TypeTests::mayBeTested(const Site &site, size_t position) {
  auto tests = [&](const Frame &frame) { return instanceTesters.contains(&frame.procedure()); };
  if (tests(site.leaf()) || llvm::none_of(site.frames, tests))
    return tests(site.leaf());
  const std::optional<TermId> own =
      getTerm(runs.jni.traces.getOrCreateTrace(site.call()), position);
  if (!own)
    return true;
  const Term term = runs.runUpTo(site.call())->state.terms[*own];
  const JniFunction &maker = runs.jni.traces.getFunction(term.trace);
  return term.kind != Term::Fresh || !maker.isReal() || maker.kind == JniFunction::ClassOf;
}

Values TypeTests::getNarrowedValues(const Site &whole, size_t position, Classes &classes) {
  Values values = runs.jni.interpreter.argument(whole.leaf(), position).withoutNulls();
  if (!mayBeTested(whole, position))
    return values;
  const Scope &scope = getScope(whole, true);
  const Site &site = scope.site;
  const std::vector<Test> &tests = scope.tests;
  std::optional<TermId> subject =
      tests.empty() ? std::nullopt : getTerm(runs.jni.index.getTrace(site.frames), position);
  if (!subject)
    return values;
  const TraceId maker = runs.runUpTo(site.frames.front().point())->state.terms[*subject].trace;
  const bool isClass = runs.jni.traces.getFunction(maker).kind == JniFunction::ClassOf;
  if (isClass)
    subject = getTerm(maker, 0);

  for (const Test &test : tests) {
    const bool hasBound = llvm::any_of(values, [](const Value &value) {
      return value.kind != Value::Unknown && value.text != "java/lang/Object";
    });
    // A failed test cannot narrow an object that has no known type bound.
    if (!test.outcome || !isInstanceTest(test) || (!*test.outcome && !hasBound) || !subject ||
        getTerm(test.trace, 0) != subject)
      continue;
    const Values tested = getValues(site, test.trace, 1);
    const std::optional<Value> type = tested.only();
    values = values.map([&](const Value &value) -> Values {
      const bool isKnown = value.kind == (isClass ? Value::Class : Value::Object);
      if (!type || !type->namesClass())
        return value;
      const bool isAlready = isKnown && isSurelyA(classes, value.text, type->text);
      if (!*test.outcome)
        return isAlready && type->isExact ? Values() : value;
      if (isAlready || (!isKnown && value.kind == Value::Class))
        return value;
      if (isKnown &&
          !canBeInstanceOf(classes, Value::object(value.text, value.isExact), type->text))
        return {};
      // A Value cannot represent the intersection of two unrelated types.
      if (isKnown && !isSurelyA(classes, type->text, value.text))
        return value;
      return isClass ? Value::type(type->text, false) : Value::object(type->text);
    });
  }
  return values;
}

bool TypeTests::dependsOnUnknownTest(const Site &site) {
  return llvm::any_of(getScope(site, false).tests,
                      [&](const Test &test) {
                        return test.outcome != true || !isInstanceTest(test) ||
                               !getTerm(test.trace, 0);
                      }) &&
         !getTestedClasses(site).empty();
}

Values TypeTests::getTestedClasses(const Site &whole) {
  Values classes;
  const Site &site = getScope(whole, false).site;
  for (const Test &test : getScope(whole, false).tests) {
    const Values second = getValues(site, test.trace, 1);
    // IsSameObject also compares non-class objects, and tests weak references for null.
    const bool isSymmetric = runs.jni.traces.getFunction(test.trace).kind == JniFunction::Same;
    const Values first = getValues(site, test.trace, 0);
    if (!isSymmetric || (first.has(Value::Class) && !second.empty()))
      classes.add(second);
    if (isSymmetric && second.has(Value::Class))
      classes.add(first);
  }
  return classes;
}

} // namespace jvmlayout
