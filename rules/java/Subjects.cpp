#include "java/Subjects.h"

#include "java/spec/FieldDeclarations.h"
#include "model/Descriptor.h"
#include "support/Errors.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringMap.h"

namespace jvmlayout {

std::string ArrayType::name() const {
  std::string type = getJavaType(elementDescriptor);
  return type.insert(std::min(type.find('['), type.size()), concat("[", length, "]"));
}

std::optional<ArrayType> parseArrayType(StringRef text) {
  if (!text.contains('['))
    return std::nullopt;
  const auto [element, rest] = text.split('[');
  const auto [lengthText, inner] = rest.split(']');
  ArrayType array;
  if (!rest.contains(']') || element.trim() == "void" ||
      (!lengthText.trim().empty() && lengthText.trim().getAsInteger(10, array.length)))
    throw InputError(concat(quote(text), " is not an array; write one like 'int[3]'"));
  if (array.length > INT32_MAX)
    throw InputError(concat("a Java array has at most ", INT32_MAX, " elements"));
  try {
    array.elementDescriptor = parseFieldType(concat(element, inner)).descriptor;
  } catch (const DeclarationError &error) {
    throw InputError(concat(quote(text), " is not an array: ", error.what()));
  }
  return array;
}

Selection selectNamed(Project &project, ArrayRef<std::string> names) {
  Selection selection;
  for (const std::string &name : names) {
    const std::optional<ArrayType> array = parseArrayType(name);
    for (Jvm &jvm : project.jvms()) {
      if (array)
        requireModelled(jvm.vm());
      selection.subjects.push_back(array ? Subject{&jvm, nullptr, *array}
                                         : Subject{&jvm, &jvm.requireLayout(name), {}});
    }
  }
  return selection;
}

Selection selectAll(Project &project, bool skipWithoutJdk) {
  Selection selection;
  // Releases differ in their classes, so each class is ranked by where it is first met.
  llvm::StringMap<size_t> rank;
  std::vector<std::pair<size_t, Subject>> ranked;
  for (Jvm &jvm : project.jvms()) {
    if (!skipWithoutJdk)
      requireModelled(jvm.vm());
    Classes &classes = jvm.classes();
    const bool ownClasses = classes.hasClassPath() || !project.spec().classes.empty();
    for (const std::string &name : ownClasses ? classes.ownNames() : classes.jdkNames()) {
      try {
        const JavaClass *javaClass = classes.resolve(name);
        if (javaClass && !javaClass->isInterface())
          ranked.emplace_back(rank.try_emplace(name, rank.size()).first->second,
                              Subject{&jvm, &jvm.getLayout(*javaClass), {}});
      } catch (const Undecided &reason) {
        if (!skipWithoutJdk && dynamic_cast<const MissingJdk *>(&reason))
          throw;
        selection.skipped.push_back({name, jvm.name(), reason.what()});
      }
    }
  }
  llvm::stable_sort(ranked, llvm::less_first());
  llvm::append_range(selection.subjects, llvm::make_second_range(ranked));
  return selection;
}

} // namespace jvmlayout
