#include "jni/uses/Operands.h"
#include "jni/lookups/JavaTypes.h"
#include "jni/probes/TypeTests.h"
#include "model/Descriptor.h"

namespace jvmlayout {

using JniRole = JniFunction::Role;

Values Operands::at(size_t position) const {
  return context.shared<TypeTests>().getNarrowedValues(site, position, classes);
}

std::optional<std::string> Operands::misfit(const Values &values, StringRef expected) const {
  if (values.empty() || llvm::any_of(values, [&](const Value &value) {
        return canBeInstanceOf(classes, value, expected);
      }))
    return std::nullopt;
  return values.begin()->kind == Value::Class ? "java.lang.Class"
                                              : displayClass(values.begin()->text);
}

std::string Operands::elementProblem(StringRef element, size_t position) const {
  const std::optional<std::string> wrong = misfit(at(position), element);
  return wrong ? concat(function.name, " stores ", withArticle(*wrong), " in an array of ",
                        displayClass(element))
               : "";
}

std::string Operands::arrayProblem(const Value &array) const {
  const bool takesObjects = function.getRole(0) == JniRole::AnyArray;
  const bool fits = (takesObjects && canBeInstanceOf(classes, array, "[Ljava/lang/Object;")) ||
                    llvm::any_of(primitives(), [&](const Primitive &element) {
                      return canBeInstanceOf(classes, array, concat("[", element.descriptor));
                    });
  return fits ? ""
              : concat(function.name, " needs an array", takesObjects ? "" : " of a primitive type",
                       ", but gets ", withArticle(*misfit(array, "[B")));
}

std::string Operands::getProblem(const Value &first) const {
  const JniRole role = function.getRole(function.kind == JniFunction::NewArray);
  if (role == JniRole::AnyArray || role == JniRole::PrimitiveArray)
    return arrayProblem(first);
  const StringRef expected = role == JniRole::Class       ? "java/lang/Class"
                             : role == JniRole::Throwable ? "java/lang/Throwable"
                                                          : classNameIn(function.type);
  if (const std::optional<std::string> wrong = misfit(first, expected)) {
    const StringRef right =
        first.kind == Value::Object && first.text.starts_with("[") && expected.starts_with("[")
            ? function.sibling(first.text, false).name
            : "";
    return concat(function.name, " needs ",
                  role == JniRole::Class ? "a class" : withArticle(displayClass(expected)),
                  ", but gets ", withArticle(*wrong), right.empty() ? "" : concat("; use ", right));
  }
  if (function.kind == JniFunction::SetElement && first.text.starts_with("["))
    return elementProblem(classNameIn(first.text.drop_front()), 2);
  if (first.kind != Value::Class)
    return "";
  if (function.kind == JniFunction::NewArray)
    return elementProblem(first.text, 2);
  if (function.kind == JniFunction::ThrowNew &&
      misfit(Value::object(first.text, first.isExact), "java/lang/Throwable"))
    return concat(function.name, " needs a subclass of java.lang.Throwable, but gets ",
                  displayClass(first.text));
  return "";
}

Verdict Operands::judge() const {
  Verdict verdict;
  for (const Value &first : at(function.kind == JniFunction::NewArray)) {
    if (first.kind == Value::Object || first.kind == Value::Class)
      verdict.judge(getProblem(first));
    else
      verdict.markInconclusive(*whyNotKnown(
          first, Value::Object,
          llvm::is_contained(function.roles, JniRole::Class) ? "its class" : "its object"));
  }
  return verdict;
}

} // namespace jvmlayout
