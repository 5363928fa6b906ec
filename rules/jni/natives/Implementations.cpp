#include "jni/natives/Implementations.h"

#include "foreign/Analysis.h"
#include "jni/natives/NativeNames.h"
#include "model/Descriptor.h"
#include "support/Globs.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace jvmlayout {
namespace {

const JavaClass *findQuietly(Classes &classes, StringRef name) {
  try {
    return classes.find(name);
  } catch (const Undecided &) {
    return nullptr;
  }
}

bool isImplementedElsewhere(const Spec &spec, const JavaClass &owner, const Member &method) {
  return llvm::any_of(spec.implementedElsewhere, [&](StringRef glob) {
    return matchesGlob(withDots(glob), owner.name + "." + method.name) ||
           withDots(glob) == owner.name;
  });
}

} // namespace

std::string displayMethod(const JavaClass &owner, const Member &method) {
  std::vector<std::string> types;
  for (const std::string &parameter :
       parseMethodDescriptor(method.descriptor).value_or(MethodType()).parameters)
    types.push_back(getSimpleName(getJavaType(parameter)).str());
  return concat(owner.name, ".", method.name, "(", llvm::join(types, ", "), ")");
}

void Implementations::add(const JavaClass &owner, const Member *method,
                          const FileLocation &location) {
  if (owner.origin == ClassOrigin::Jdk)
    return;
  Implemented &entry = classes.try_emplace(owner.name, Implemented{location, {}}).first->second;
  entry.first = std::min(entry.first, location);
  if (method)
    entry.methods.insert(method->name + method->descriptor);
}

void Implementations::reportMissing(Context &context) const {
  std::optional<JavaSourceLocator> locator;
  for (const auto &[name, entry] : classes) {
    // A multi-release jar may give each VM other natives.
    std::map<std::string, std::pair<PerVm, JavaSite>> missing;
    for (Jvm &jvm : context.project.jvms()) {
      const JavaClass *owner = findQuietly(jvm.classes(), name);
      for (const Member &method : owner ? ArrayRef(owner->methods) : ArrayRef<Member>()) {
        const std::string key = method.name + method.descriptor;
        if (!method.isNative() || entry.methods.contains(key) ||
            isImplementedElsewhere(context.project.spec(), *owner, method))
          continue;
        if (openClasses.contains(name) || openClasses.contains("") || anywhere.contains(key)) {
          context.unchecked(entry.first,
                            concat(displayMethod(*owner, method),
                                   " may be registered by a call that cannot be followed"));
          continue;
        }
        auto &[vms, site] = missing[key];
        vms.add(jvm, concat("the native method ", displayMethod(*owner, method),
                            " has no implementation; define ", quote(getRightName(*owner, method)),
                            ", or list it under 'implemented-elsewhere'"));
        site = {name, method.name, 0,
                std::count_if(owner->methods.data(), &method,
                              [&](const Member &other) { return other.name == method.name; })};
      }
    }
    if (!missing.empty() && context.shared<foreign::DirectMappings>().has(name))
      continue;
    for (const auto &[vms, site] : llvm::make_second_range(missing)) {
      if (!locator)
        locator.emplace(context.project.spec(), foreign::getForeignClasses(context.project));
      const FileLocation declaration = locator->find(site);
      Finding &finding = context.report(declaration.line == 0 ? entry.first : declaration,
                                        vms.text(context.project.jvms().size()), vms);
      finding.level = Level::Warning;
      if (declaration.line == 0)
        continue;
      context.adopt(declaration.file);
      finding.secondaryLocation = entry.first;
      finding.notes.push_back({entry.first, "another native of the class is implemented here"});
    }
  }
}

} // namespace jvmlayout
