#include "java/Import.h"

#include "java/spec/SpecWriter.h"
#include "support/Errors.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/STLExtras.h"

#include <algorithm>

namespace jvmlayout {
namespace {

/// Whether two classes agree in all that a spec says, the superclass aside.
bool sameDeclarations(const JavaClass &a, const JavaClass &b) {
  return a.name == b.name && a.contended == b.contended && a.isAbstract() == b.isAbstract() &&
         std::ranges::equal(a.fields, b.fields, sameDeclaration) &&
         getNamedGroups(a) == getNamedGroups(b);
}

std::vector<WrittenClass> classesFor(const Selection &selection) {
  llvm::MapVector<StringRef, WrittenClass> classes;
  auto add = [&](const Layout &layout) {
    const WrittenClass added{layout.javaClass, layout.super ? layout.super->javaClass : nullptr};
    const WrittenClass &first = classes.insert({added.javaClass->name, added}).first->second;
    if (first.javaClass != added.javaClass &&
        (!sameDeclarations(*first.javaClass, *added.javaClass) ||
         (added.super && first.super->name != added.super->name)))
      throw InputError(concat(added.javaClass->name, " is not the same class on all of the VMs; "
                                                     "import it with one --vm"));
  };
  for (const Subject &subject : selection.subjects) {
    if (!subject.layout)
      throw InputError(concat(subject.name(), " is an array, and needs no entry in a spec"));
    add(*subject.layout);
  }
  for (const Subject &subject : selection.subjects) {
    const bool inJdk = subject.layout->javaClass->origin == ClassOrigin::Jdk;
    for (const Layout *level = subject.layout->super;
         level && level->super && (inJdk || level->javaClass->origin != ClassOrigin::Jdk);
         level = level->super)
      add(*level);
  }
  const auto values = llvm::make_second_range(classes);
  return {values.begin(), values.end()};
}

/// Class files allow names that a spec cannot tell apart, and more classes than a spec may hold.
void requireReadsBack(StringRef text, ArrayRef<WrittenClass> classes) {
  try {
    const Spec spec = parseSpec(text, "");
    const SpecClasses index(spec);
    for (const auto &[entry, written] : llvm::zip(spec.classes, classes))
      if (!sameDeclarations(index.compile(entry), *written.javaClass))
        throw InputError(concat("a name in ", written.javaClass->name, " would be misread"));
  } catch (const InputError &error) {
    throw InputError(concat("these classes cannot be written as a spec: ", error.what(),
                            "; put them on the 'classpath' instead"));
  }
}

} // namespace

std::string importAsSpec(Project &project, const Selection &selection) {
  std::vector<Vm> vms;
  for (const Jvm &jvm : project.jvms())
    if (llvm::none_of(vms, [&](const Vm &vm) { return vm.name == jvm.name(); }))
      vms.push_back(jvm.vm());
  const std::vector<WrittenClass> classes = classesFor(selection);
  std::string text = writeSpec(vms, classes);
  requireReadsBack(text, classes);
  return text;
}

} // namespace jvmlayout
