#include "foreign/jna/JnaModel.h"

#include "foreign/java/ForeignCode.h"
#include "foreign/jna/JnaPlatform.h"
#include "java/evaluator/JdkModel.h"
#include "model/Descriptor.h"
#include "model/foreign/JnaLayout.h"

namespace jvmlayout::foreign {
namespace {

using namespace bytecode;
using Answer = std::optional<Value>;

constexpr StringRef DefaultMapper = "com.sun.jna.DefaultTypeMapper";
constexpr StringRef Win32Mapper = "com.sun.jna.win32.W32APITypeMapper";
constexpr StringRef Win32Names = "com.sun.jna.win32.W32APIFunctionMapper";
constexpr StringRef Win32Options = "com.sun.jna.win32.W32APIOptions";
constexpr StringRef StdCallLibrary = "com.sun.jna.win32.StdCallLibrary";
constexpr StringRef MapType = "Ljava/util/Map;";

/// The first argument of a type, whichever overload is called.
Answer getArgument(const Invocation &call, StringRef descriptor) {
  const MethodType type = parseMethodDescriptor(call.method.descriptor).value_or(MethodType());
  for (const auto &[index, parameter] : llvm::enumerate(type.parameters))
    if (parameter == descriptor)
      return call[call.size() - type.parameters.size() + index];
  return std::nullopt;
}

Value getDefaultOrder(Evaluator &evaluator, StringRef className) {
  std::vector<Value> names;
  if (evaluator.isSubtype(className, jna::Union)) {
    for (const Linked field : getPublicFields(evaluator, className))
      names.push_back(evaluator.heap.text(field.member->name));
    return JdkModel::formatList(evaluator.heap, std::move(names));
  }
  for (const std::string &type : llvm::reverse(evaluator.getSupertypes(className)))
    if (const JavaClass *owner = evaluator.find(type); owner && !owner->isInterface())
      for (const std::string &name :
           evaluator.classes.getCode(*owner)->annotationTexts("Lcom/sun/jna/Structure$FieldOrder;"))
        names.push_back(evaluator.heap.text(name));
  return JdkModel::formatList(evaluator.heap, std::move(names));
}

Value joinOrders(Heap &heap, const Invocation &call) {
  std::vector<Value> names;
  for (const Value &part : call.arguments) {
    const std::optional<std::vector<Value>> more =
        part.kind == Value::Text ? std::vector{part} : heap.getElements(part);
    if (!more)
      return Heap::getInconclusiveReason(part);
    llvm::append_range(names, *more);
  }
  return JdkModel::formatList(heap, std::move(names));
}

Answer callOnStructure(Evaluator &evaluator, const Invocation &call) {
  Heap &heap = evaluator.heap;
  if (call.is("createFieldsOrder"))
    return joinOrders(heap, call);
  const Object *structure = call[0].object;
  if (!structure)
    return std::nullopt;
  if (call.isAnyOf({"<init>", "setAlignType", "setTypeMapper"})) {
    if (const Answer alignment = getArgument(call, "I"))
      heap.change(structure).fields[jna::Alignment] = *alignment;
    if (const Answer mapper = getArgument(call, "Lcom/sun/jna/TypeMapper;"))
      heap.change(structure).fields[jna::Mapper] = *mapper;
    return Value();
  }
  if (call.is("getFieldOrder"))
    return getDefaultOrder(evaluator, structure->className);
  if (call.isAnyOf({"size", "calculateSize"}))
    return heap.unknown(jna::OwnSize);
  if (call.is("toArray") && getArgument(call, "I"))
    return heap.make({structure->className + "[]", {}, {call[0]}, call[1]});
  return call.is("toArray") ? Answer(call[1]) : std::nullopt;
}

Value getConverter(Evaluator &evaluator, const Object &mapper, StringRef type) {
  if (mapper.inconclusiveReason)
    return *mapper.inconclusiveReason;
  if (type == "java.lang.String" && mapper.field(jna::Suffix).text == "W")
    return evaluator.heap.make(
        {"com.sun.jna.TypeConverter", {{jna::Content, evaluator.heap.classNamed(jna::WString)}}});
  auto unboxed = [](StringRef name) {
    if (isOneOf(name, {"java.lang.Integer", "java.lang.Character"}))
      return std::string(name.ends_with("Integer") ? "int" : "char");
    return name.consume_front("java.lang.") ? name.lower() : name.str();
  };
  for (size_t index = 0; index + 1 < mapper.elements.size(); index += 2) {
    const Value &key = mapper.elements[index];
    if (!key.isKnown())
      return key;
    if (unboxed(key.text) == unboxed(type) || evaluator.isSubtype(type, key.text))
      return mapper.elements[index + 1];
  }
  return Value::null();
}

Answer callOnMapper(Evaluator &evaluator, const Invocation &call) {
  Heap &heap = evaluator.heap;
  const Object *mapper = call[0].object;
  if (call.is("<init>") && call.size() == 2)
    heap.change(mapper).fields[jna::Suffix] =
        call[1].isKnown() ? heap.text(call[1].number ? "W" : "A") : call[1];
  if (call.isAnyOf({"addTypeConverter", "addToNativeConverter", "addFromNativeConverter"}))
    llvm::append_range(heap.change(mapper).elements, std::array{call[1], call[2]});
  if (call.isAnyOf({"getToNativeConverter", "getFromNativeConverter"}))
    return call[1].isKnown() ? getConverter(evaluator, *mapper, call[1].text) : call[1];
  return std::nullopt;
}

/// Without a class, `register` takes its caller's, or the nearest around it that has natives.
Value registeringClass(Evaluator &evaluator) {
  for (StringRef name = evaluator.runningClass();; name = name.rsplit('$').first) {
    const JavaClass *owner = evaluator.find(name);
    if (!name.contains('$') ||
        (owner && llvm::any_of(owner->methods, std::mem_fn(&Member::isNative))))
      return evaluator.heap.classNamed(name);
  }
}

} // namespace

std::vector<Linked> getPublicFields(Evaluator &evaluator, StringRef className) {
  std::vector<Linked> fields;
  for (const std::string &type : llvm::reverse(evaluator.getSupertypes(className)))
    if (const JavaClass *owner = evaluator.find(type))
      for (const Field &field : owner->fields)
        if (!field.isStatic() && (field.flags & access::Public))
          fields.push_back({owner, &field});
  return fields;
}

Answer JnaModel::callNative(Evaluator &evaluator, const Invocation &call) {
  Heap &heap = evaluator.heap;
  if (call.is("getNativeSize") && call[0].kind == Value::Class) {
    if (const std::optional<Type> primitive = jnaPrimitive(call[0].text, target))
      return Value::of(primitive->size);
    if (isOneOf(call[0].text, {jna::Pointer, jna::NativeLong}))
      return Value::of(call[0].text == jna::Pointer ? target.pointerSize : target.longSize);
  }
  if (!call.isAnyOf({"load", "loadLibrary", "register"}))
    return std::nullopt;
  Answer options = getArgument(call, MapType);
  if (const Answer library = getArgument(call, "Lcom/sun/jna/NativeLibrary;"))
    options = library->object ? library->object->field(jna::Content) : library->asUnknown();
  const Answer named = getArgument(call, "Ljava/lang/Class;");
  loads.push_back({named ? *named : registeringClass(evaluator),
                   options ? *options : JdkModel::getMap(heap, {}),
                   evaluator.position().className});
  return std::nullopt;
}

Answer JnaModel::call(Evaluator &evaluator, const Invocation &call) {
  Heap &heap = evaluator.heap;
  const StringRef owner = call.owner;
  const Object *receiver = call[0].object;
  if (owner == "java.lang.reflect.Method" && receiver && call.is("getName"))
    return receiver->field(jna::Content);
  if (!isPartOfJna(owner))
    return std::nullopt;

  Answer answer;
  if (owner == "com.sun.jna.Platform") {
    answer = askJnaPlatform(call.method.name, target);
  } else if (owner == jna::Native) {
    answer = callNative(evaluator, call);
  } else if (owner == "com.sun.jna.NativeLibrary" && call.isAnyOf({"getInstance", "getProcess"})) {
    const Value options = getArgument(call, MapType).value_or(JdkModel::getMap(heap, {}));
    answer = heap.make({owner.str(), {{jna::Content, options}}});
  } else if (isOneOf(owner, {jna::Structure, jna::Union})) {
    answer = callOnStructure(evaluator, call);
  } else if (receiver && isOneOf(owner, {DefaultMapper, Win32Mapper, Win32Names})) {
    answer = callOnMapper(evaluator, call);
  } else if (receiver && call.is("nativeType") && owner == "com.sun.jna.TypeConverter") {
    answer = receiver->field(jna::Content);
  } else if (receiver && call.is("<init>") &&
             isOneOf(owner, {jna::IntegerType, jna::ByReference, jna::NativeLong})) {
    Object &object = heap.change(receiver);
    object.fields[jna::Size] = owner == jna::NativeLong ? Value::of(target.longSize) : call[1];
    object.fields[jna::Content] = getArgument(call, "J").value_or(Value::of(0));
  }
  // JNA changes none of the arrays, lists and maps that declarations are made of.
  return answer ? *answer
                : heap.unknown(concat("it depends on ", call.method.owner, ".", call.method.name,
                                      "(), which is not followed"));
}

Answer JnaModel::staticField(Evaluator &evaluator, StringRef owner, StringRef name) {
  Heap &heap = evaluator.heap;
  if (owner == jna::Native)
    return jnaSizeConstant(name, target);
  if (name == "SIZE" && isOneOf(owner, {jna::NativeLong, jna::Pointer}))
    return Value::of(owner == jna::Pointer ? target.pointerSize : target.longSize);
  if (owner == "com.sun.jna.Platform" && name == "ARCH" && !jnaArchitecture(target).empty())
    return heap.text(jnaArchitecture(target));

  const StringRef kind = name.split('_').first;
  const bool isStdCallNames = owner == StdCallLibrary && name == "FUNCTION_MAPPER";
  if (!isStdCallNames && (!isOneOf(owner, {Win32Mapper, Win32Names, Win32Options}) ||
                          !isOneOf(kind, {"DEFAULT", "UNICODE", "ASCII"})))
    return std::nullopt;
  const StringRef suffix = kind == "ASCII" ? "A" : "W";
  const std::string key = concat(owner, suffix);
  if (const auto known = constants.find(key); known != constants.end())
    return known->second;
  Value value;
  if (isStdCallNames)
    value = heap.make({"com.sun.jna.win32.StdCallFunctionMapper"});
  else if (owner == Win32Options)
    value = JdkModel::getMap(
        heap, {heap.text("type-mapper"), *staticField(evaluator, Win32Mapper, kind),
               heap.text("function-mapper"), *staticField(evaluator, Win32Names, kind)});
  else
    value = heap.make({owner.str(), {{jna::Suffix, heap.text(suffix)}}});
  return constants[key] = value;
}

bool JnaModel::replaces(StringRef className) const { return isPartOfJna(className); }

std::vector<StringRef> JnaModel::getSupertypes(StringRef className) const {
  if (!isPartOfJna(className))
    return {};
  if (className == jna::Union)
    return {jna::Structure};
  if (className == jna::NativeLong)
    return {jna::IntegerType};
  if (isOneOf(className, {jna::IntegerType, jna::PointerType}))
    return {ObjectClass, jna::NativeMapped};
  if (className.starts_with("com.sun.jna.ptr."))
    return {className == jna::ByReference ? jna::PointerType : jna::ByReference};
  if (isOneOf(className, {"com.sun.jna.Memory", "com.sun.jna.Function", "com.sun.jna.StringArray"}))
    return {jna::Pointer};
  if (className == Win32Mapper)
    return {DefaultMapper};
  if (className == Win32Options)
    return {ObjectClass, StdCallLibrary};
  if (className == StdCallLibrary)
    return {ObjectClass, jna::Library, jna::StdCall};
  if (className == "com.sun.jna.win32.StdCall")
    return {ObjectClass, jna::StdCall};
  if (className == "com.sun.jna.win32.StdCallLibrary$StdCallCallback")
    return {ObjectClass, jna::Callback, jna::StdCall};
  if (isOneOf(className, {"com.sun.jna.win32.DLLCallback", "com.sun.jna.CallbackProxy"}))
    return {ObjectClass, jna::Callback};
  return {};
}

} // namespace jvmlayout::foreign
