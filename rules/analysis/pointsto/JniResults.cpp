// The abstract result of each JNI function.

#include "analysis/pointsto/Interpreter.h"
#include "model/Descriptor.h"

#include "llvm/ADT/STLExtras.h"

namespace jvmlayout {
namespace {

Value classOfObject(const Value &object) {
  if (object.kind == Value::Class)
    return Value::type("java/lang/Class");
  return object.kind == Value::Object ? Value::type(object.text, object.isExact)
                                      : derivedFrom(object);
}

bool returnsVersion(const Lookup &member, const Values &argument) {
  if (member.owner.text == "java/lang/System" && member.name == "getProperty")
    return llvm::any_of(argument, [](const Value &key) { return namesVersion(key.content); });
  return namesVersion(member.owner.text);
}

} // namespace

Value Interpreter::objectOfType(StringRef descriptor) {
  if (!isReference(descriptor) || !isFieldDescriptor(descriptor))
    return Opaque;
  return Value::object(
      keep(descriptor.starts_with("L") ? descriptor.drop_front().drop_back() : descriptor));
}

Value Interpreter::getSuperclass(const Value &type) {
  if (!type.namesClass())
    return derivedFrom(type);
  // If `type` is only an upper bound, so is its superclass.
  const std::optional<std::string> name = java.getSuperclass(type.text);
  return name ? Value::type(keep(*name), type.isExact || type.isOpen)
              : Value::unknown("is a superclass that is not known");
}

Values Interpreter::resultOfLookup(const Frame &frame, const JniFunction &function) {
  const Values names = text(frame, 1);
  const Values descriptors = text(frame, 2);
  return argument(frame, 0).withoutNulls().map([&](const Value &owner) {
    return names.map([&](const Value &name) {
      return descriptors.map([&](const Value &descriptor) {
        if (name.kind == Value::Symbolic || descriptor.kind != Value::String)
          return name.kind == Value::Symbolic ? name : descriptor;
        // Even if the class or name is unknown, the descriptor determines the correct accessor.
        return Value{.kind = Value::Id,
                     .lookup =
                         &*lookups.insert(Lookup::of(function, owner, name, descriptor.text)).first,
                     .origin = frame.point()};
      });
    });
  });
}

Values Interpreter::resultOfMember(const Frame &frame, const JniFunction &function,
                                   const Value &id) {
  if (id.kind != Value::Id)
    return derivedFrom(id);
  const Lookup &member = *id.lookup;
  Values first = loadsClass(member) || member.name == "getProperty"
                     ? argument(frame, function.idPosition() + 1).withoutNulls()
                     : Values();
  if (function.is(JniFunction::ByList))
    first = resolveVaList(first).map([&](const Value &list) {
      return list.kind == Value::Arguments && loadsClass(member) ? variadicArgument(list, 0) : list;
    });
  else if (function.is(JniFunction::ByArray) && loadsClass(member))
    first = first.map([&](const Value &array) {
      return array.kind == Value::Address && !array.isOpen
                 ? getJvalueAt(frame, array, 0).value_or(Opaque)
                 : array;
    });
  if (returnsVersion(member, first))
    return member.name == "SDK_INT" ? Value::apiLevel() : Value{Value::Version};
  if (function.type != "L")
    return Opaque;
  const auto [isWrong, isNew] = wrongDescriptors.try_emplace(&member);
  if (isNew)
    isWrong->second = java.hasWrongDescriptor(member);
  if (isWrong->second)
    return Value::unknown("comes from a member that has another descriptor");
  if (!loadsClass(member))
    return objectOfType(member.descriptor.substr(member.descriptor.find(')') + 1));
  return first.map([&](const Value &name) {
    if (name.content.empty())
      return name.dependsOnCaller() ? derivedFrom(name)
                                    : Value::unknown("is loaded by a name that is not constant");
    return Value::type(keep(withSlashes(name.content)));
  });
}

/// Applies the type that a directive declares. Nulls and values of an exact type are unchanged.
Values Interpreter::declared(const Frame &frame) {
  const StringRef name = keep(java.loadedName(frame.point().operand(2).text()));
  const bool isClass = frame.point().typeOfOperand(1).jniName == "jclass";
  const Value declaredValue = isClass ? Value::type(name) : Value::object(name);
  Values values = argument(frame, 0).map([&](const Value &value) {
    const bool isBetter = value.isNull() || (value.isExact && value.kind == declaredValue.kind);
    return isBetter ? value : declaredValue;
  });
  values.add(values.withoutNulls().empty() ? declaredValue : Values());
  return values;
}

Values Interpreter::resultOfJni(const Frame &frame) {
  const JniFunction &function = jniFunctionAt(frame.point());
  auto mapArgument = [&](size_t position, auto step) {
    return argument(frame, position).withoutNulls().map(step);
  };
  switch (function.kind) {
  case JniFunction::Version:
    return Value{Value::Version};
  case JniFunction::FindClass:
    return text(frame, 0).map([](const Value &given) {
      return given.kind == Value::String ? Value::type(classNameIn(given.text)) : given;
    });
  case JniFunction::GetId:
    return resultOfLookup(frame, function);
  case JniFunction::NewObject:
  case JniFunction::Allocate:
    return mapArgument(0, [](const Value &type) {
      return type.namesClass() ? Value::object(type.text, type.isExact) : derivedFrom(type);
    });
  case JniFunction::GetField:
  case JniFunction::CallMethod:
    return mapArgument(function.idPosition(),
                       [&](const Value &id) { return resultOfMember(frame, function, id); });
  case JniFunction::Superclass:
    return mapArgument(0, [&](const Value &type) { return getSuperclass(type); });
  case JniFunction::ClassOf:
    return mapArgument(0, classOfObject);
  case JniFunction::NewArray:
    return mapArgument(1, [&](const Value &type) {
      if (!type.namesClass())
        return type.dependsOnCaller() ? derivedFrom(type) : objectOfType(function.type);
      return Value::object(
          keep(type.text.starts_with("[") ? "[" + type.text : "[L" + type.text + ";"),
          type.isExact);
    });
  case JniFunction::GetElement:
    return mapArgument(0, [&](const Value &array) {
      return array.kind == Value::Object && array.text.starts_with("[")
                 ? objectOfType(array.text.drop_front())
                 : derivedFrom(array);
    });
  case JniFunction::NewReference:
  case JniFunction::PopFrame:
    return mapArgument(0, [&](Value reference) {
      reference.handle = function.result == JniFunction::Result::Global ? Value::Global
                         : function.result == JniFunction::Result::Weak ? Value::Weak
                                                                        : Value::Local;
      return reference;
    });
  case JniFunction::ReadHandle:
    return mapArgument(0, [&](const Value &handle) {
      return Value{.kind = Value::Raw,
                   .text = handle.kind == Value::Object ? handle.text : "",
                   .isExact = handle.isExact,
                   .isCallerDependent = handle.kind == Value::Symbolic,
                   .origin = frame.point()};
    });
  case JniFunction::DeclareType:
    return declared(frame);
  default:
    break;
  }
  if (function.kind == JniFunction::Acquire && argument(frame, 0).has(Value::Version))
    return Value{Value::Version};
  if (!function.givesReference() || function.type.empty())
    return Value::unknown(keep("comes from " + frame.point().text()));
  Value made = objectOfType(function.type);
  if (function.getRole(0) != JniFunction::Role::Text)
    return made;
  const Values content = text(frame, 0);
  if (const std::optional<Value> only = content.only(); only && only->kind == Value::String)
    made.content = only->text;
  // The type is String for every caller, but a class loaded by this name depends on the caller.
  made.isCallerDependent = content.has(Value::Symbolic);
  return made;
}

} // namespace jvmlayout
