#include "foreign/jna/JnaTypes.h"

#include "model/Descriptor.h"

#include "llvm/Support/MathExtras.h"
#include "llvm/Support/SaveAndRestore.h"

namespace jvmlayout::foreign {
namespace {

using namespace bytecode;

constexpr unsigned DeepestNesting = 64;

Value known(const Value &value) {
  if (!value.isKnown())
    throw Undecided(value.text.str());
  return value;
}

Value getValue(const Object &object) { return {Value::Instance, 0, "", &object}; }

/// The one without parameters, if there is one; else all.
std::vector<Linked> getConstructors(const JavaClass &javaClass) {
  std::vector<Linked> all;
  for (const Member &method : javaClass.methods) {
    if (method.name == "<init>" && method.descriptor == "()V")
      return {{&javaClass, &method}};
    if (method.name == "<init>")
      all.push_back({&javaClass, &method});
  }
  return all;
}

void requireUsualLayout(Evaluator &evaluator, StringRef className) {
  constexpr auto Hooks = std::to_array<std::pair<StringRef, StringRef>>(
      {{"getNativeAlignment", "(Ljava/lang/Class;Ljava/lang/Object;Z)I"},
       {"getNativeSize", "(Ljava/lang/Class;Ljava/lang/Object;)I"},
       {"getStructAlignment", "()I"},
       {"calculateSize", "(Z)I"},
       {"getFields", "(Z)Ljava/util/List;"},
       {"sortFields", "(Ljava/util/List;Ljava/util/List;)V"}});
  for (const auto &[name, descriptor] : Hooks)
    if (evaluator.findMethod(className, name, descriptor))
      throw Undecided(concat("it overrides ", name, "()"));
}

bool holdsOwnSize(const Value &value) {
  return (value.object ? value.object->field(jna::Content) : value).text == jna::OwnSize;
}

/// `int` for `IntBuffer` and `IntByReference`.
std::string primitiveIn(StringRef className, StringRef package, StringRef suffix) {
  return className.consume_front(package) && className.consume_back(suffix) ? className.lower()
                                                                            : "";
}

} // namespace

TypeRef JnaTypes::structure(const std::string &className) {
  const auto [entry, isNew] = structures.try_emplace(className, nullptr, "it contains itself");
  auto &[type, inconclusiveReason] = entry->second;
  if (isNew) {
    used.push_back(className);
    try {
      const JavaClass *javaClass = evaluator.find(className);
      if (!javaClass || javaClass->isAbstract())
        throw Undecided(concat(className, " is abstract"));
      type = share(construct(*javaClass));
    } catch (const Undecided &reason) {
      inconclusiveReason = reason.what();
    }
  }
  if (!type)
    throw Undecided(inconclusiveReason);
  return type;
}

Type JnaTypes::construct(const JavaClass &javaClass) {
  std::optional<Type> layout;
  for (const Linked constructor : getConstructors(javaClass)) {
    const Object *instance = known(evaluator.evaluate(constructor)).object;
    if (!instance)
      continue;
    Type own = layOut(*instance);
    if (layout && !placesAlike(*layout, own) && !own.isOpenEnded && !layout->isOpenEnded)
      throw Undecided("its constructors give it different layouts");
    if (!layout || own.isOpenEnded)
      layout = std::move(own);
  }
  if (!layout)
    throw Undecided("it has no constructor");
  return std::move(*layout);
}

std::vector<Linked> JnaTypes::orderedFields(const Object &instance, std::string &defect) {
  const Value order =
      evaluator.callVirtual("getFieldOrder", "()Ljava/util/List;", getValue(instance));
  const std::optional<std::vector<Value>> names = evaluator.heap.getElements(order);
  if (!names)
    throw Undecided(Heap::getInconclusiveReason(order).text.str());
  const std::vector<Linked> declared = getPublicFields(evaluator, instance.className);
  llvm::StringMap<Linked> left;
  for (const Linked field : declared)
    if (!left.try_emplace(field.member->name, field).second)
      throw Undecided("it has two fields called " + quote(field.member->name));

  std::vector<Linked> fields;
  for (const Value &name : *names) {
    if (const Linked field = left.lookup(known(name).text))
      fields.push_back(field);
    else if (defect.empty())
      defect = concat("its field order names ", quote(name.text),
                      ", which is no public field or comes twice");
    left.erase(name.text);
  }
  // JNA insists that the order and this list agree, so the order tells what the list keeps.
  if (evaluator.findMethod(instance.className, "getFieldList", "()Ljava/util/List;")) {
    if (!defect.empty())
      throw Undecided("it overrides getFieldList()");
    return fields;
  }
  for (const Linked field : declared)
    if (defect.empty() && left.contains(field.member->name))
      defect = "its field order leaves out " + quote(field.member->name);
  return defect.empty() ? fields : declared;
}

JnaAlignment JnaTypes::getAlignment(const Object &instance) {
  int64_t rule = known(instance.field(jna::Alignment, "I")).number;
  if (rule == 0)
    rule = known(libraries.optionFor(instance.className, "structure-alignment")).number;
  if (rule < 0 || rule > int64_t(JnaAlignment::Msvc))
    throw Undecided(concat("its alignment type is ", rule, ", which JNA does not define"));
  return JnaAlignment(rule);
}

Type JnaTypes::layOut(const Object &instance) {
  const llvm::SaveAndRestore level(depth, depth + 1);
  if (depth > DeepestNesting)
    throw Undecided(concat("its members nest deeper than the limit of ", DeepestNesting));
  const std::string &className = instance.className;
  requireUsualLayout(evaluator, className);
  const JnaAlignment rule = getAlignment(instance);
  Value mapper = instance.field(jna::Mapper);
  if (mapper.kind == Value::Null)
    mapper = libraries.optionFor(className, "type-mapper");

  const bool isUnion = evaluator.isSubtype(className, jna::Union);
  std::string defect;
  std::vector<Slot> slots;
  for (const Linked field : orderedFields(instance, defect)) {
    const Member &member = *field.member;
    if (!slots.empty() && slots.back().type->isOpenEnded && !isUnion)
      throw Undecided(concat("the length of ", quote(slots.back().name), " is set at run time"));
    try {
      slots.push_back({member.name,
                       stored(getJavaType(member.descriptor),
                              instance.field(member.name, member.descriptor), mapper),
                       {field.owner->name, member.name}});
    } catch (const Undecided &reason) {
      throw Undecided(concat("for ", quote(member.name), ", ", reason.what()));
    }
  }
  if (slots.empty())
    throw Undecided("it has no public field");
  Type type = layOutJna(isUnion ? Type::Union : Type::Struct, std::move(slots), rule, target);
  type.spelling = getSimpleName(className);
  type.origin = className;
  type.site = {className};
  type.defect = defect;
  type.statesItsSize = holdsOwnSize(instance.field(type.members.front().name));
  type.isOpenEnded = llvm::any_of(type.members, [](const Slot &s) { return s.type->isOpenEnded; });
  return type;
}

TypeRef JnaTypes::storedArray(StringRef elementType, const Value &value) {
  const Object *array = value.object;
  const Value length = array ? array->length.value_or(Value()) : Value();
  const bool isFixed = length.kind == Value::Number && length.number > 0;
  if (elementType.ends_with("[]"))
    throw Undecided("it is an array of arrays");
  Type type = getArray(stored(elementType, array ? array->element(0) : Value(), Value::null()),
                       isFixed ? length.number : 1);
  type.isOpenEnded = !isFixed || type.element->isOpenEnded;
  return share(std::move(type));
}

TypeRef JnaTypes::stored(StringRef javaType, const Value &value, const Value &mapper) {
  if (std::optional<Type> type = converted(javaType, mapper, value))
    return share(std::move(*type));
  if (javaType.ends_with("[]"))
    return storedArray(javaType.drop_back(2), value);
  if (!evaluator.isSubtype(javaType, jna::Structure) ||
      evaluator.isSubtype(javaType, jna::StructureByReference))
    return share(getScalar(javaType));
  if (!value.object || value.object->inconclusiveReason || value.object->className != javaType)
    return structure(javaType.str());
  // Its constructor may have been given the length of an array.
  used.push_back(javaType.str());
  if (!instances.contains(value.object))
    instances.emplace(value.object, share(layOut(*value.object)));
  return instances.at(value.object);
}

TypeRef JnaTypes::passed(StringRef javaType, const Value &mapper) {
  if (std::optional<Type> type = converted(javaType, mapper, Value()))
    return share(std::move(*type));
  if (StringRef element = javaType; element.consume_back("[]")) {
    if (evaluator.isSubtype(element, jna::Structure) &&
        !evaluator.isSubtype(element, jna::StructureByReference)) {
      Type pointer = getScalar(element);
      pointer.spelling += "[]";
      return share(std::move(pointer));
    }
    return share(pointerTo(javaType, Type::Elements, share(getScalar(element))));
  }
  if (evaluator.isSubtype(javaType, jna::StructureByValue))
    return structure(javaType.str());
  return share(getScalar(javaType));
}

std::optional<Type> JnaTypes::converted(StringRef javaType, const Value &mapper,
                                        const Value &value) {
  if (mapper.kind == Value::Null || javaType == "void" ||
      evaluator.isSubtype(javaType, jna::NativeMapped))
    return std::nullopt;
  const Value converter = evaluator.callVirtual(
      "getToNativeConverter", "(Ljava/lang/Class;)Lcom/sun/jna/ToNativeConverter;",
      {known(mapper), evaluator.heap.classNamed(javaType)});
  if (known(converter).kind == Value::Null)
    return std::nullopt;
  // JNA takes a field's type from its first value, once converted, and null for a pointer.
  const bool staysNull =
      value.kind == Value::Null &&
      evaluator
              .callVirtual("toNative",
                           "(Ljava/lang/Object;Lcom/sun/jna/ToNativeContext;)Ljava/lang/Object;",
                           {converter, value, Value()})
              .kind == Value::Null;
  Type type =
      getScalar(known(evaluator.callVirtual("nativeType", "()Ljava/lang/Class;", converter)).text);
  if (staysNull && type.kind != Type::Pointer)
    type = getScalar(jna::Pointer);
  type.spelling = getSimpleName(javaType);
  return type;
}

Type JnaTypes::pointerTo(StringRef javaType, Type::Pointee pointee, TypeRef element) {
  Type pointer = scalar(Type::Pointer, target.pointerSize, getSimpleName(javaType));
  pointer.pointee = pointee;
  pointer.element = std::move(element);
  if (pointee == Type::Structure || pointee == Type::Callback)
    pointer.origin = used.emplace_back(javaType);
  return pointer;
}

Type JnaTypes::getScalar(StringRef javaType) {
  auto primitive = [&](StringRef name) { return share(*jnaPrimitive(name, target)); };
  if (std::optional<Type> type = jnaPrimitive(javaType, target))
    return std::move(*type);
  if (isOneOf(javaType, {"java.lang.String", jna::WString}))
    return pointerTo(javaType, Type::Characters,
                     primitive(javaType == jna::WString ? "char" : "byte"));
  if (const std::string name = primitiveIn(javaType, "java.nio.", "Buffer");
      javaType.starts_with("java.nio.") && javaType.ends_with("Buffer"))
    return primitiveNamed(name) && name != "char"
               ? pointerTo(javaType, Type::Elements, primitive(name))
               : pointerTo(javaType, Type::Anything);
  if (evaluator.isSubtype(javaType, jna::Pointer))
    return pointerTo(javaType, Type::Anything);
  if (evaluator.isSubtype(javaType, jna::NativeMapped)) {
    if (!mappedTypes.contains(javaType))
      mappedTypes.try_emplace(javaType, mapped(javaType));
    return mappedTypes.at(javaType);
  }
  if (evaluator.isSubtype(javaType, jna::Structure))
    return pointerTo(javaType, Type::Structure);
  if (evaluator.isSubtype(javaType, jna::Callback) || javaType == jna::StructureByReference)
    return pointerTo(javaType, evaluator.find(javaType) ? Type::Callback : Type::Anything);
  for (const std::string &type : evaluator.getSupertypes(javaType))
    if (!evaluator.find(type) && !type.starts_with("java.") && !type.ends_with("]") &&
        !isPartOfJna(type))
      throw Undecided(concat(type, " is not on the class path"));
  throw Undecided(concat("no type mapper was found for ", javaType));
}

/// What its constructor passes up to `IntegerType` or `ByReference`.
uint64_t JnaTypes::sizeGivenBy(StringRef className) {
  const JavaClass *javaClass = evaluator.find(className);
  std::optional<Value> size;
  for (const Linked constructor : javaClass ? getConstructors(*javaClass) : std::vector<Linked>()) {
    const Value instance = evaluator.evaluate(constructor);
    const Value own = instance.object ? instance.object->field(jna::Size) : instance;
    size = merge(size.value_or(own), own, Value());
  }
  if (!size || known(*size).number <= 0)
    throw Undecided(concat("the size of ", className, " is not known"));
  return size->number;
}

Type JnaTypes::mapped(StringRef javaType) {
  const StringRef spelling = getSimpleName(javaType);
  if (javaType == jna::NativeLong)
    return scalar(Type::Integer, target.longSize, spelling);
  if (const Linked own = evaluator.findMethod(javaType, "nativeType", "()Ljava/lang/Class;")) {
    const StringRef native = known(evaluator.evaluate(own)).text;
    if (evaluator.isSubtype(native, jna::NativeMapped) ||
        evaluator.isSubtype(native, jna::Structure))
      throw Undecided(concat(javaType, " is mapped to ", native, ", which is not followed"));
    Type type = getScalar(native);
    type.spelling = spelling;
    return type;
  }
  if (evaluator.isSubtype(javaType, jna::IntegerType)) {
    const uint64_t size = sizeGivenBy(javaType);
    if (size > 8 || !llvm::isPowerOf2_64(size))
      throw Undecided(concat(javaType, " has a size that JNA refuses"));
    return scalar(Type::Integer, size, spelling);
  }
  if (!evaluator.isSubtype(javaType, jna::PointerType))
    throw Undecided(concat("the native type of ", javaType, " is not known"));
  for (const std::string &type : evaluator.getSupertypes(javaType)) {
    const std::string name = primitiveIn(type, "com.sun.jna.ptr.", "ByReference");
    if (isOneOf(name, {"pointer", "nativelong"}) || primitiveNamed(name))
      return pointerTo(javaType, Type::OneValue,
                       share(getScalar(primitiveNamed(name) ? StringRef(name)
                                       : name == "pointer"  ? jna::Pointer
                                                            : jna::NativeLong)));
  }
  if (!evaluator.find(javaType) || !evaluator.isSubtype(javaType, jna::ByReference))
    return pointerTo(javaType, Type::Anything);
  // It says how many bytes it holds, but not what they are.
  return pointerTo(javaType, Type::OneValue,
                   share(scalar(Type::Padding, sizeGivenBy(javaType), spelling)));
}

} // namespace jvmlayout::foreign
