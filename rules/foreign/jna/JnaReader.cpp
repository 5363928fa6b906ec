#include "foreign/jna/JnaReader.h"

#include "foreign/jna/JnaTypes.h"
#include "model/Descriptor.h"

#include "llvm/ADT/StringExtras.h"

namespace jvmlayout::foreign {
namespace {

using namespace bytecode;

bool isForC(const Member &method) {
  return (method.flags & access::Abstract) &&
         !isOneOf(method.name, {"equals", "hashCode", "toString"});
}

class JnaReader {
public:
  JnaReader(const ForeignCode &code, Evaluator &evaluator, JnaModel &model,
            llvm::function_ref<bool(StringRef)> isSubject, Declarations &declarations)
      : evaluator(evaluator), libraries(code, evaluator, model),
        types(evaluator, libraries, model.target), isSubject(isSubject),
        declarations(declarations) {}

  void read() {
    std::vector<const JavaClass *> subjects;
    for (const std::string &name : evaluator.classes.ownNames())
      if (const JavaClass *javaClass = isSubject(name) ? evaluator.find(name) : nullptr)
        subjects.push_back(javaClass);
    for (const JavaClass *javaClass : subjects) {
      extended.insert(javaClass->superName);
      if (libraries.isLoaded(javaClass->name))
        for (const std::string &type : llvm::drop_begin(evaluator.getSupertypes(javaClass->name)))
          loadedAsPart.insert(type);
    }
    for (const JavaClass *javaClass : subjects) {
      addType(*javaClass);
      addLibrary(*javaClass);
    }
    while (!types.used.empty())
      for (const std::string &name : std::exchange(types.used, {}))
        if (const JavaClass *javaClass = evaluator.find(name))
          addType(*javaClass);
  }

private:
  void addType(const JavaClass &javaClass) {
    if (!seen.insert(&javaClass).second)
      return;
    if (evaluator.isSubtype(javaClass.name, jna::Structure) && !javaClass.isAbstract())
      addStruct(javaClass);
    else if (javaClass.isInterface() && evaluator.isSubtype(javaClass.name, jna::Callback))
      addCallback(javaClass);
  }

  void addStruct(const JavaClass &javaClass) {
    const std::string &name = javaClass.name;
    const std::vector<Linked> fields = getPublicFields(evaluator, name);
    if (fields.empty())
      return;
    StructDeclaration declaration{
        {Api::Jna, name, {name}, {getSimpleName(name).str()}, "", isSubject(name)}};
    try {
      declaration.type = types.structure(name);
      if (!declaration.type->defect.empty() && extended.contains(name))
        throw Undecided("its field order is left to its subclasses");
    } catch (const Undecided &reason) {
      declaration.type = nullptr;
      declaration.inconclusiveReason = reason.what();
    }

    const JavaClass *super = evaluator.find(javaClass.superName);
    if (super && fields.back().owner != &javaClass) {
      addType(*super);
      const StructDeclaration *base = declarations.findStruct(super->name);
      if (base && (base->type && declaration.type
                       ? placesAlike(*base->type, *declaration.type)
                       : base->inconclusiveReason == declaration.inconclusiveReason)) {
        declarations.structs.at(base->id).names.push_back(declaration.names.front());
        declarations.aliases[name] = base->id;
        return;
      }
      if (isOneOf(getSimpleName(name), {"ByReference", "ByValue"}))
        declaration.names = {getSimpleName(super->name).str()};
    }
    declarations.structs.emplace(name, std::move(declaration));
  }

  FunctionDeclaration getSignature(const JavaClass &owner, const Member &method,
                                   StringRef library) {
    const unsigned overload =
        llvm::count_if(ArrayRef(owner.methods.data(), &method),
                       [&](const Member &m) { return m.name == method.name; });
    FunctionDeclaration function{{Api::Jna, "", {owner.name, method.name, 0, overload}}};
    const Value mapper = libraries.optionFor(library, "type-mapper");
    auto getType = [&](StringRef descriptor) -> TypeRef {
      try {
        return types.passed(descriptor == "V" ? "void" : getJavaType(descriptor), mapper);
      } catch (const Undecided &reason) {
        function.inconclusiveReason = reason.what();
        return nullptr;
      }
    };
    const std::optional<MethodType> type = parseMethodDescriptor(method.descriptor);
    std::vector<std::string> spellings;
    for (const std::string &parameter : type ? type->parameters : std::vector<std::string>()) {
      spellings.push_back(getSimpleName(getJavaType(parameter)).str());
      if (parameter == "[Ljava/lang/Object;" && spellings.size() == type->parameters.size())
        function.firstVariadic = function.parameters.size();
      else
        function.parameters.push_back(getType(parameter));
    }
    function.id = concat(owner.name, ".", method.name, "(", llvm::join(spellings, ", "), ")");
    function.result = getType(type ? type->result : "V");
    function.isStdcall = evaluator.isSubtype(library, jna::StdCall);
    return function;
  }

  void addCallback(const JavaClass &javaClass) {
    std::vector<Linked> methods;
    for (const std::string &type : evaluator.getSupertypes(javaClass.name))
      if (const JavaClass *owner = methods.empty() ? evaluator.find(type) : nullptr)
        for (const Member &method : owner->methods)
          if (isForC(method))
            methods.push_back({owner, &method});
    if (methods.size() > 1)
      std::erase_if(methods, [](Linked method) { return method.member->name != "callback"; });
    if (methods.size() != 1)
      return;
    FunctionDeclaration callback =
        getSignature(*methods[0].owner, *methods[0].member, javaClass.name);
    callback.id = javaClass.name;
    callback.names = {getSimpleName(javaClass.name).str()};
    callback.isCallback = true;
    callback.isSubject = isSubject(javaClass.name);
    declarations.signatures.emplace(javaClass.name, std::move(callback));
  }

  /// The call of `register` may be out of view, but JNI code has no use for JNA's types.
  bool isMappedDirectly(const JavaClass &javaClass) {
    if (libraries.isLoaded(javaClass.name))
      return true;
    return llvm::any_of(evaluator.getSupertypes(javaClass.name), [&](StringRef type) {
      const JavaClass *owner = evaluator.find(type);
      return owner && llvm::any_of(owner->methods, [](const Member &method) {
               return method.isNative() && StringRef(method.descriptor).contains("Lcom/sun/jna/");
             });
    });
  }

  void addLibrary(const JavaClass &library) {
    if (!library.isInterface()) {
      if (llvm::any_of(library.methods, std::mem_fn(&Member::isNative)) &&
          isMappedDirectly(library))
        for (const Member &method : library.methods)
          if (method.isNative())
            addFunction(library, method, library.name);
      return;
    }
    if (!evaluator.isSubtype(library.name, jna::Library))
      return;
    declarations.libraries.push_back(library.name);
    if (!libraries.isLoaded(library.name) && loadedAsPart.contains(library.name))
      return;
    for (const std::string &type : evaluator.getSupertypes(library.name))
      if (const JavaClass *owner = evaluator.find(type))
        for (const Member &method : owner->methods)
          if (isForC(method))
            addFunction(*owner, method, library.name);
  }

  /// Throws Undecided where the options may send the call elsewhere.
  std::vector<std::string> getSymbols(const Member &method, StringRef library) {
    Heap &heap = evaluator.heap;
    auto ask = [&](const Value &mapper, StringRef question, StringRef result) {
      const Value reflected =
          heap.make({"java.lang.reflect.Method", {{jna::Content, heap.text(method.name)}}});
      return evaluator.callVirtual(
          question, concat("(Lcom/sun/jna/NativeLibrary;Ljava/lang/reflect/Method;)", result),
          {mapper, Value(), reflected});
    };
    if (const Value mapper = libraries.optionFor(library, "invocation-mapper");
        mapper.kind != Value::Null &&
        ask(mapper, "getInvocationHandler", "Ljava/lang/reflect/InvocationHandler;").kind !=
            Value::Null)
      throw Undecided(mapper.isKnown() ? "an invocation mapper may handle it" : mapper.text.str());

    const Value mapper = libraries.optionFor(library, "function-mapper");
    if (mapper.kind == Value::Null)
      return {method.name};
    if (mapper.object && !mapper.object->target && isPartOfJna(mapper.object->className)) {
      const Value suffix = mapper.object->field(jna::Suffix);
      if (suffix.kind != Value::Text || method.name.ends_with("W") || method.name.ends_with("A"))
        return {method.name};
      return {concat(method.name, suffix.text), method.name};
    }
    const Value name =
        mapper.object ? ask(mapper, "getFunctionName", "Ljava/lang/String;") : mapper;
    if (name.kind != Value::Text)
      throw Undecided(concat("for its symbol, ", name.asUnknown().text));
    return {name.text.str()};
  }

  void addFunction(const JavaClass &owner, const Member &method, StringRef library) {
    FunctionDeclaration function = getSignature(owner, method, library);
    function.isRequired = method.isNative();
    try {
      function.names = getSymbols(method, library);
    } catch (const Undecided &reason) {
      function.inconclusiveReason = reason.what();
    }
    declarations.functions.push_back(std::move(function));
  }

  Evaluator &evaluator;
  JnaLibraries libraries;
  JnaTypes types;
  llvm::function_ref<bool(StringRef)> isSubject;
  Declarations &declarations;
  std::set<const JavaClass *> seen;
  llvm::StringSet<> extended;
  /// Interfaces whose methods get the options of one that extends them.
  llvm::StringSet<> loadedAsPart;
};

} // namespace

void readJna(const ForeignCode &code, Evaluator &evaluator, JnaModel &model,
             llvm::function_ref<bool(StringRef)> isSubject, Declarations &declarations) {
  JnaReader(code, evaluator, model, isSubject, declarations).read();
}

} // namespace jvmlayout::foreign
