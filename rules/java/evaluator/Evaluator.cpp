#include "java/evaluator/Evaluator.h"

#include "java/evaluator/Activation.h"
#include "model/Descriptor.h"

#include "llvm/Support/SaveAndRestore.h"

namespace jvmlayout::bytecode {

using llvm::SaveAndRestore;

const JavaClass *Evaluator::find(StringRef className) {
  if (const auto known = followed.find(className); known != followed.end())
    return known->second;
  const bool isModelled =
      className.starts_with("java.") || className.ends_with("]") ||
      llvm::any_of(models, [&](const Model *model) { return model->replaces(className); });
  const JavaClass *found = isModelled ? nullptr : findIfInView(classes, className);
  return followed[className] = found && found->origin == ClassOrigin::ClassPath ? found : nullptr;
}

const std::vector<std::string> &Evaluator::getSupertypes(StringRef className) {
  if (const auto known = supertypes.find(className); known != supertypes.end())
    return known->second;
  auto getDirect = [&](StringRef name) {
    std::vector<StringRef> direct;
    if (const JavaClass *javaClass = find(name)) {
      direct.emplace_back(javaClass->superName);
      llvm::append_range(direct, javaClass->interfaces);
    }
    for (const Model *model : models)
      llvm::append_range(direct, model->getSupertypes(name));
    return direct;
  };
  std::vector<std::string> types{className.str()};
  llvm::StringSet<> seen{className};
  for (auto direct = getDirect(className);
       !direct.empty() && types.size() < DeepestHierarchy && seen.insert(direct.front()).second;
       direct = getDirect(types.back()))
    types.push_back(direct.front().str());
  for (size_t index = 0; index < types.size(); ++index)
    for (const StringRef super : getDirect(types[index]))
      if (seen.insert(super).second)
        types.push_back(super.str());
  return supertypes[className] = std::move(types);
}

Linked Evaluator::findMethod(StringRef className, StringRef name, StringRef descriptor) {
  for (const std::string &type : getSupertypes(className)) {
    const JavaClass *owner = find(type);
    for (const Member &method : owner ? ArrayRef(owner->methods) : ArrayRef<Member>())
      if (method.name == name && method.descriptor == descriptor &&
          !(method.flags & access::Abstract))
        return {owner, &method};
    if (name.starts_with("<"))
      break;
  }
  return {};
}

Linked Evaluator::findField(const Reference &field) {
  for (const std::string &type : getSupertypes(field.owner))
    if (const JavaClass *owner = find(type))
      for (const Field &candidate : owner->fields)
        if (candidate.name == field.name && candidate.isStatic())
          return {owner, &candidate};
  return {};
}

void Evaluator::spend(uint64_t steps) {
  heap.work += steps;
  if (heap.work > deadline)
    throw Undecided("it takes too many steps to work out");
}

const Joins &Evaluator::getJoins(const Code &code) {
  return joins.try_emplace(&code, code).first->second;
}

Value Evaluator::getValue(const Constant &constant) {
  if (const auto *number = std::get_if<int32_t>(&constant))
    return Value::of(*number);
  if (const auto *number = std::get_if<int64_t>(&constant))
    return Value::of(*number);
  if (const auto *text = std::get_if<std::string>(&constant))
    return heap.text(*text);
  if (const auto *literal = std::get_if<ClassLiteral>(&constant))
    return heap.classNamed(getSourceName(literal->name));
  return {};
}

Value Evaluator::asQuestion(llvm::function_ref<std::optional<Value>()> work) {
  const SaveAndRestore budget(deadline, heap.work + MaxSteps);
  const SaveAndRestore level(outermostDepth, depth + 1);
  const SaveAndRestore location(outermost);
  try {
    if (const std::optional<Value> result = work())
      return *result;
    return heap.unknown("its code throws an exception on this target");
  } catch (const Undecided &reason) {
    return heap.unknown(reason.what());
  }
}

const Object &Evaluator::getStatics(const JavaClass &javaClass) {
  const auto [entry, isNew] = statics.try_emplace(&javaClass);
  if (isNew) {
    entry->second = heap.make({javaClass.name}).object;
    // The work counts against no question, so that no answer depends on which came first.
    const SaveAndRestore work(heap.work);
    heap.forCertain([&, object = entry->second] { initialise(javaClass, *object); });
  }
  return *entry->second;
}

void Evaluator::initialise(const JavaClass &javaClass, const Object &object) {
  if (const Linked initialiser = findMethod(javaClass.name, "<clinit>", "()V")) {
    initialising.push_back(&javaClass);
    const Value outcome = asQuestion([&]() -> std::optional<Value> {
      return run(initialiser, {}) ? std::optional(Value::null()) : std::nullopt;
    });
    initialising.pop_back();
    if (!outcome.isKnown())
      heap.change(&object).inconclusiveReason = outcome;
  }
  invalidateFieldsSetLater(javaClass, object);
}

void Evaluator::invalidateFieldsSetLater(const JavaClass &javaClass, const Object &object) {
  if (llvm::none_of(javaClass.fields,
                    [](const Field &f) { return f.isStatic() && !(f.flags & access::Final); }))
    return;
  const ClassCode &file = *classes.getCode(javaClass);
  for (const Member &method : javaClass.methods) {
    const bool setsUp =
        method.name == "<clinit>" || ((method.flags & access::Private) && called.contains(&method));
    const Code *code = setsUp ? nullptr : file.getCode(method);
    for (const Instruction &step : code ? ArrayRef(code->instructions) : ArrayRef<Instruction>())
      if (step.op == Op::PutStatic)
        if (const Reference field = file.constants().field(step.operand);
            field.owner == javaClass.name)
          heap.change(&object).fields[field.name] = heap.unknown(
              concat("it depends on ", field.owner, ".", field.name, ", which can change"));
  }
}

Value Evaluator::staticField(const Reference &field) {
  const Linked found = findField(field);
  if (!found) {
    for (const std::string &owner : getSupertypes(field.owner))
      for (Model *model : models)
        if (const std::optional<Value> value = model->staticField(*this, owner, field.name))
          return *value;
    return heap.unknown(
        concat("it depends on ", field.owner, ".", field.name, ", which is not known"));
  }
  if (const Constant constant = classes.getCode(*found.owner)->getInitialValue(*found.member);
      constant.index() != 0)
    return getValue(constant);
  const Object &object = getStatics(*found.owner);
  if (!object.fields.contains(field.name) && llvm::is_contained(initialising, found.owner) &&
      initialising.back() != found.owner)
    return heap.unknown("it depends on the order in which classes are initialised");
  return object.field(field.name, field.descriptor);
}

void Evaluator::setStaticField(const Reference &field, const Value &value) {
  const Linked found = findField(field);
  if (!found)
    return;
  // Outside the class's initialiser, nothing says when or whether the store happens.
  const Object &object = getStatics(*found.owner);
  const bool isInitialising = llvm::is_contained(initialising, found.owner);
  heap.change(&object).fields[field.name] =
      isInitialising || value.object
          ? value
          : merge(object.field(field.name, field.descriptor), value,
                  heap.unknown(concat("it depends on ", field.owner, ".", field.name,
                                      ", which can change")));
}

Value Evaluator::evaluate(Linked method) {
  const Value fromCaller = heap.unknown(FromCaller);
  const bool constructs = method.member->name == "<init>";
  std::vector<Value> arguments;
  if (!method.member->isStatic()) {
    Object receiver{method.owner->name};
    if (!constructs)
      receiver.inconclusiveReason = fromCaller;
    arguments.push_back(heap.make(std::move(receiver)));
  }
  const std::optional<MethodType> type = parseMethodDescriptor(method.member->descriptor);
  arguments.resize(arguments.size() + (type ? type->parameters.size() : 0), fromCaller);
  return asQuestion([&] {
    const std::optional<Value> result = run(method, arguments);
    return result && constructs && !arguments.empty() ? arguments.front() : result;
  });
}

Value Evaluator::callVirtual(StringRef name, StringRef descriptor, ArrayRef<Value> arguments) {
  const Reference method{ObjectClass.str(), name.str(), descriptor.str()};
  auto call = [&] { return invoke(Op::InvokeVirtual, method, arguments); };
  return depth == 0 ? asQuestion(call) : call().value_or(Value());
}

std::optional<Value> Evaluator::run(Linked method, ArrayRef<Value> arguments) {
  const SaveAndRestore level(depth, depth + 1);
  if (depth > DeepestCalls)
    throw Undecided(concat("its calls nest deeper than the limit of ", DeepestCalls));
  const ClassCode &file = *classes.getCode(*method.owner);
  const Code *code = file.getCode(*method.member);
  if (!code)
    return heap.unknown(
        concat("it depends on the native method ", method.owner->name, ".", method.member->name));
  const SaveAndRestore owner(running, StringRef(method.owner->name));
  return Activation(*this, method, file, *code).run(arguments);
}

/// A costly call, such as one that sets up logging, spoils only what it was given.
std::optional<Value> Evaluator::invokeWithinBudget(Linked method, ArrayRef<Value> arguments) {
  called.insert(method.member);
  if (depth != outermostDepth)
    return run(method, arguments);
  std::string reason = "it takes too many steps to work out";
  if (!tooCostly.contains(method.member)) {
    try {
      const SaveAndRestore budget(deadline, std::min(deadline, heap.work + MaxStepsInCall));
      return run(method, arguments);
    } catch (const Undecided &failure) {
      reason = failure.what();
    }
    if (heap.work <= deadline && llvm::all_of(arguments, [](const Value &argument) {
          return argument.kind == Value::Text || argument.kind == Value::Class;
        }))
      tooCostly.insert(method.member);
  }
  const Value inconclusiveReason = heap.unknown(reason);
  for (const Value &argument : arguments)
    heap.spoil(argument, inconclusiveReason);
  return inconclusiveReason;
}

std::optional<Value> Evaluator::invokeLambda(const Object &lambda, ArrayRef<Value> arguments) {
  const SaveAndRestore level(depth, depth + 1);
  if (depth > DeepestCalls)
    throw Undecided(concat("its calls nest deeper than the limit of ", DeepestCalls));
  const Reference &target = *lambda.target;
  std::vector<Value> all = lambda.elements;
  llvm::append_range(all, arguments);
  if (target.name != "<init>")
    return invoke(target.isStatic ? Op::InvokeStatic : Op::InvokeVirtual, target, all);
  all.insert(all.begin(), heap.make({target.owner}));
  return invoke(Op::InvokeSpecial, target, all) ? std::optional(all.front()) : std::nullopt;
}

std::optional<Value> Evaluator::invoke(Op op, const Reference &method, ArrayRef<Value> arguments) {
  if (llvm::any_of(models, [&](const Model *model) { return model->intercepts(method.owner); }))
    return askModels({method.owner, method, arguments});
  const bool dispatches =
      (op == Op::InvokeVirtual || op == Op::InvokeInterface) && !arguments.empty();
  const Object *receiver = dispatches ? arguments.front().object : nullptr;
  Linked target = findMethod(method.owner, method.name, method.descriptor);
  if (receiver && receiver->target && !target &&
      (method.name.empty() || receiver->field("method").text == method.name))
    return invokeLambda(*receiver, arguments.drop_front());

  const bool isFixed =
      !dispatches || (target && (target.owner->isFinal() ||
                                 (target.member->flags & (access::Private | access::Final))));
  const StringRef start = receiver && !isFixed ? receiver->className : method.owner;
  if (!isFixed)
    target = receiver ? findMethod(start, method.name, method.descriptor) : Linked();
  if (target)
    return invokeWithinBudget(target, arguments);
  const std::vector<std::string> &types = getSupertypes(start);
  const auto outside = llvm::find_if(types, [&](StringRef type) { return !find(type); });
  return askModels({outside == types.end() ? start : StringRef(*outside), method, arguments});
}

Value Evaluator::askModels(const Invocation &call) {
  for (Model *model : models)
    if (const std::optional<Value> result = model->call(*this, call))
      return *result;
  const auto unknown = llvm::find_if(call.arguments, [](const Value &v) { return !v.isKnown(); });
  const Value inconclusiveReason =
      unknown != call.arguments.end()
          ? *unknown
          : heap.unknown(concat("it depends on ", call.method.owner, ".", call.method.name,
                                "(), which is not followed"));
  // A library changes containers that it is given, but not the fields of the user's own objects.
  for (const Value &argument : call.arguments)
    if (argument.object &&
        (!find(argument.object->className) || !argument.object->elements.empty()))
      heap.spoil(argument, inconclusiveReason);
  return inconclusiveReason;
}

} // namespace jvmlayout::bytecode
