#include "jni/lookups/JavaTypes.h"

#include "model/Descriptor.h"

#include "llvm/ADT/STLExtras.h"

namespace jvmlayout {
namespace {

/// Absent when part of the hierarchy is out of view.
std::optional<bool> isSubtype(Classes &classes, const JavaClass &sub, const JavaClass &super) {
  const Supertypes all = getSupertypes(classes, sub);
  if (llvm::is_contained(all.types, &super))
    return true;
  const bool isComplete =
      all.missingSuperclass.empty() && (!super.isInterface() || all.missingInterface.empty());
  return isComplete ? std::optional(false) : std::nullopt;
}

StringRef getElement(StringRef arrayName) { return classNameIn(arrayName.drop_front()); }

} // namespace

const JavaClass *classNamed(Classes &classes, StringRef jniName) {
  return isInternalName(jniName) ? classes.find(withDots(fromModifiedUtf8(jniName))) : nullptr;
}

std::string displayClass(StringRef jniName) {
  return isFieldDescriptor(jniName) && jniName.starts_with("[") ? getJavaType(jniName)
                                                                : withDots(jniName);
}

std::string withArticle(StringRef type) {
  return concat(type.find_first_of("aeioAEIO") == 0 ? "an " : "a ", type);
}

Supertypes getSupertypes(Classes &classes, const JavaClass &javaClass) {
  Supertypes all;
  try {
    for (const JavaClass *level = &javaClass; level && !llvm::is_contained(all.types, level);
         level = classes.getSuperclass(*level))
      all.types.push_back(level);
  } catch (const Undecided &reason) {
    all.missingSuperclass = all.missingInterface = reason.what();
  }
  for (size_t index = 0; index < all.types.size(); ++index) {
    const JavaClass &type = *all.types[index];
    if (type.origin == ClassOrigin::Spec && type.name != ObjectClass)
      all.missingInterface = concat("the spec lists only the fields of ", type.name);
    for (const std::string &name : type.interfaces) {
      try {
        const JavaClass *interface = classes.find(name);
        if (!interface)
          throw Undecided(
              concat("the interface ", name, " of ", type.name, " is not on the class path"));
        if (!llvm::is_contained(all.types, interface))
          all.types.push_back(interface);
      } catch (const Undecided &reason) {
        all.missingInterface = reason.what();
      }
    }
  }
  return all;
}

bool isSurelyA(Classes &classes, StringRef jniName, StringRef expected) {
  if (jniName == expected || expected == "java/lang/Object")
    return true;
  if (jniName.starts_with("[") && expected.starts_with("["))
    return isReference(jniName.drop_front()) && isReference(expected.drop_front()) &&
           isSurelyA(classes, getElement(jniName), getElement(expected));
  try {
    const JavaClass *type = classNamed(classes, jniName);
    const JavaClass *target = classNamed(classes, expected);
    return type && target && isSubtype(classes, *type, *target).value_or(false);
  } catch (const Undecided &) {
    return false;
  }
}

bool canBeInstanceOf(Classes &classes, const Value &object, StringRef expected) {
  if (object.kind != Value::Class && object.kind != Value::Object)
    return true;
  const StringRef actual = object.kind == Value::Class ? "java/lang/Class" : object.text;
  if (actual == expected || expected == "java/lang/Object" ||
      (object.isOpen && expected == "java/lang/Class"))
    return true;
  if (actual.starts_with("[") && expected.starts_with("["))
    return isReference(actual.drop_front()) && isReference(expected.drop_front()) &&
           canBeInstanceOf(classes, Value::object(getElement(actual), object.isExact),
                           getElement(expected));
  if (expected.starts_with("[") && object.isExact)
    return false;
  if (actual.starts_with("[") || expected.starts_with("["))
    return isOneOf(actual.starts_with("[") ? expected : actual,
                   {"java/lang/Object", "java/lang/Cloneable", "java/io/Serializable"});

  const JavaClass *target = nullptr;
  try {
    target = classNamed(classes, expected);
    const JavaClass *type = classNamed(classes, actual);
    if (!type || !target || isSubtype(classes, *type, *target).value_or(true))
      return true;
    if (object.isExact || type->isFinal())
      return false;
    if (isSubtype(classes, *target, *type).value_or(true))
      return true;
    return !target->isFinal() && (type->isInterface() || target->isInterface());
  } catch (const Undecided &) {
    // Even with no JDK, these two are known to be final and to extend no application's class.
    return !target || target->isTrusted() ||
           (actual != "java/lang/Class" && actual != "java/lang/String");
  }
}

} // namespace jvmlayout
