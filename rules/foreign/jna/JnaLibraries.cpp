#include "foreign/jna/JnaLibraries.h"

#include "java/evaluator/JdkModel.h"

namespace jvmlayout::foreign {

using namespace bytecode;

JnaLibraries::JnaLibraries(const ForeignCode &code, Evaluator &evaluator, JnaModel &model)
    : evaluator(evaluator) {
  const std::vector<Linked> loaders =
      code.methodsUsing("com/sun/jna/Native", [](const Reference &callee) {
        return callee.owner == jna::Native &&
               isOneOf(callee.name, {"load", "loadLibrary", "register"});
      });
  // What a method loads for its callers says more than what it loads by itself.
  std::map<size_t, const Member *> makers;
  code.evaluateWithCallers(loaders, [&](Linked method) {
    evaluator.getStatics(*method.owner);
    size_t index = model.loads.size();
    if (method.member->name != "<clinit>")
      evaluator.evaluate(method);
    bool isHelper = false;
    for (; index < model.loads.size(); ++index)
      if (const JnaModel::Load &load = model.loads[index]; load.caller == method.owner->name) {
        makers[index] = method.member;
        isHelper |=
            llvm::is_contained({load.library.text, load.options.text}, Evaluator::FromCaller);
      }
    return isHelper;
  });
  for (const bool wasCalled : {false, true})
    for (const auto &[index, load] : llvm::enumerate(model.loads)) {
      if ((makers.contains(index) && evaluator.wasCalled(*makers.at(index))) != wasCalled)
        continue;
      if (load.library.kind == Value::Class && (!wasCalled || !isLoaded(load.library.text)))
        options[load.library.text].push_back(load.options);
      else if (!wasCalled)
        strayOptions.push_back(load.options);
    }
}

std::string JnaLibraries::getLibrary(StringRef className, unsigned depth) {
  constexpr unsigned DeepestSearch = 64;
  const JavaClass *javaClass = evaluator.find(className);
  if (!javaClass || depth > DeepestSearch)
    return "";
  if (isLoaded(className) || evaluator.isSubtype(className, jna::Library))
    return className.str();
  if (const auto [known, isNew] = libraries.try_emplace(className); !isNew)
    return known->second;
  std::string library =
      getLibrary(evaluator.classes.getCode(*javaClass)->getDeclaringClass(className), depth + 1);
  if (library.empty())
    library = getLibrary(javaClass->superName, depth + 1);
  return libraries[className] = library;
}

Value JnaLibraries::fromStaticFields(StringRef library, StringRef key) {
  auto read = [&](StringRef name) {
    for (const std::string &type : evaluator.getSupertypes(library))
      if (const JavaClass *owner = evaluator.find(type))
        for (const Field &field : owner->fields)
          if (field.name == name && field.isStatic() && (field.flags & access::Public))
            return evaluator.staticField({type, field.name, field.descriptor});
    return Value::null();
  };
  Value value = read("OPTIONS");
  if (value.kind != Value::Null)
    value = JdkModel::lookUp(evaluator.heap, value, evaluator.heap.text(key));
  if (value.kind == Value::Null && isOneOf(key, {"type-mapper", "structure-alignment"}))
    return read(key == "type-mapper" ? "TYPE_MAPPER" : "STRUCTURE_ALIGNMENT");
  return value;
}

Value JnaLibraries::optionFor(StringRef className, StringRef key) {
  Heap &heap = evaluator.heap;
  const std::string library = getLibrary(className, 0);
  if (library.empty())
    return fromStaticFields(className, key);
  // Once a library is loaded, JNA no longer looks at its static fields.
  const auto loaded = options.find(library);
  std::optional<Value> value;
  if (loaded == options.end())
    value = fromStaticFields(library, key);
  for (const Value &map : value ? strayOptions : loaded->second) {
    const Value given = JdkModel::lookUp(heap, map, heap.text(key));
    if (loaded != options.end() || given.kind != Value::Null)
      value = merge(value.value_or(given), given,
                    heap.unknown("it depends on which options its library is loaded with"));
  }
  return *value;
}

} // namespace jvmlayout::foreign
