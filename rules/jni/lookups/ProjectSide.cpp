#include "jni/lookups/ProjectSide.h"
#include "jni/lookups/JavaTypes.h"
#include "jni/natives/NativeNames.h"
#include "model/Descriptor.h"
#include "support/Errors.h"

namespace jvmlayout {

std::string ProjectSide::agreed(llvm::function_ref<std::string(Jvm &)> ask) {
  std::set<std::string> answers;
  try {
    for (Jvm &jvm : project.jvms())
      answers.insert(ask(jvm));
  } catch (const Undecided &) {
    return "";
  }
  return answers.size() == 1 ? *answers.begin() : "";
}

std::vector<const JavaClass *> ProjectSide::getVersions(StringRef className) {
  std::vector<const JavaClass *> versions;
  for (Jvm &jvm : project.jvms()) {
    try {
      if (const JavaClass *found = classNamed(jvm.classes(), className))
        versions.push_back(found);
    } catch (const Undecided &) {
      continue;
    }
  }
  return versions;
}

std::vector<NativeCall> ProjectSide::callsByName(const Procedure &procedure) {
  const std::string &symbol = procedure.function.symbol();
  const std::optional<NativeName> name = decodeNativeName(symbol);
  if (!name || procedure.function.isInitializer)
    return {};
  const StringRef className = names.insert(withSlashes(name->className)).first->getKey();
  const std::vector<const JavaClass *> versions = getVersions(className);
  std::vector<NativeCall> calls;
  for (const JavaClass *version : versions)
    for (const Member *method : nativesNamed(*version, symbol))
      if (const std::optional<MethodType> type = parseMethodDescriptor(method->descriptor))
        calls.push_back({method->isStatic() ? Value::type(className) : Value::object(className),
                         type->parameters, type->result});
  if (calls.empty() && !versions.empty())
    calls.push_back({{.kind = Value::Object, .text = className, .isOpen = true}});
  return calls;
}

std::optional<bool> ProjectSide::isStatic(StringRef className, StringRef name,
                                          StringRef descriptor) {
  for (const JavaClass *version : getVersions(className))
    for (const Member &method : version->methods)
      if (method.name == name && method.descriptor == descriptor)
        return method.isStatic();
  return std::nullopt;
}

std::optional<std::string> ProjectSide::getSuperclass(StringRef className) {
  const std::string name = agreed([&](Jvm &jvm) {
    const JavaClass *type = classNamed(jvm.classes(), className);
    const JavaClass *super =
        type && !type->isInterface() ? jvm.classes().getSuperclass(*type) : nullptr;
    return super ? withSlashes(super->name) : "";
  });
  return name.empty() ? std::nullopt : std::optional(name);
}

bool ProjectSide::hasWrongDescriptor(const Lookup &lookup) {
  return llvm::all_of(project.jvms(), [&](Jvm &jvm) {
    return resolver.resolveMember(jvm, lookup).hasOtherDescriptor;
  });
}

bool ProjectSide::covers(StringRef className) {
  try {
    return project.jvms().front().classes().coversPackage(getPackage(withDots(className)));
  } catch (const Undecided &) {
    return false;
  }
}

std::string ProjectSide::loadedName(StringRef written) {
  if (written.ends_with("[]"))
    return getDescriptor(written);
  const std::string name = agreed([&](Jvm &jvm) {
    const JavaClass *found = jvm.classes().resolve(withDots(written));
    return found ? found->name : "";
  });
  return withSlashes(name.empty() ? written : name);
}

std::string ProjectSide::fieldAt(StringRef className, int64_t offset) {
  return agreed([&](Jvm &jvm) -> std::string {
    if (const JavaClass *type = classNamed(jvm.classes(), className))
      for (const PlacedField &placed : jvm.getLayout(*type).fields)
        if (placed.offset == offset)
          return placed.field->descriptor;
    return "";
  });
}

std::vector<const Member *> nativesNamed(const JavaClass &javaClass, StringRef function) {
  const std::optional<NativeName> name = decodeNativeName(function);
  std::vector<const Member *> methods;
  for (const Member &method : javaClass.methods)
    if (name && method.isNative() && method.name == name->method &&
        getNativeName(javaClass.name, method, name->parameters.has_value()) == function)
      methods.push_back(&method);
  return methods;
}

} // namespace jvmlayout
