#include "heap/DumpLayouts.h"

#include "model/Descriptor.h"
#include "model/hotspot/Releases.h"

#include "llvm/ADT/STLExtras.h"

#include <algorithm>

namespace jvmlayout {
namespace {

/// What a dump can tell of a field: its name, and its type if that is primitive.
using FieldKey = std::pair<StringRef, StringRef>;

template <typename Fields>
std::vector<FieldKey> getKeys(const Fields &fields) {
  std::vector<FieldKey> keys;
  for (const Member &field : fields)
    if (!field.isStatic())
      keys.emplace_back(field.name,
                        isReference(field.descriptor) ? "" : StringRef(field.descriptor));
  llvm::sort(keys);
  return keys;
}

} // namespace

DumpLayouts::DumpLayouts(ArrayRef<DumpClass> classes, Jvm &jvm)
    : classes(classes), target(&jvm), known(classes.size()) {
  requireModelled(jvm.vm());
  if (jvm.vm().isArt())
    throw InputError(concat("a heap cannot be weighed on ", quote(jvm.name()),
                            ", as the fields of Android's own classes are not public"));
  // A dump names no release, and some list fields backwards. String always declares `value` first.
  for (const DumpClass &dumped : classes) {
    if (dumped.name == "java.lang.String" && dumped.fields.size() > 1) {
      fieldsAreReversed = dumped.fields.back().name == "value";
      stringsAreCompact =
          llvm::any_of(dumped.fields, [](const Member &field) { return field.name == "coder"; });
    }
  }
}

std::string DumpLayouts::arrayEstimate(const DumpClass &array) const {
  const bool holdsText = array.elementDescriptor == "B" || array.elementDescriptor == "C";
  if (holdsText && stringsAreCompact && *stringsAreCompact != (target->vm().release >= 9))
    return "strings keep their text in char[] up to JDK 8, and in byte[] from 9";
  return "";
}

const DumpLayout &DumpLayouts::of(ClassIndex index) {
  if (!known[index].layout)
    known[index] = compute(classes[index]);
  return known[index];
}

JavaClass &DumpLayouts::classFromDump(const DumpClass &dumped) {
  JavaClass &javaClass = ownedClasses.emplace_back();
  javaClass.name = dumped.name;
  javaClass.origin = dumped.isBoot ? ClassOrigin::Jdk : ClassOrigin::ClassPath;
  // The dump already has the fields that a concrete flight recorder event gains.
  javaClass.flags = access::Abstract;
  for (const Member &field : dumped.fields)
    javaClass.fields.push_back({field});
  if (fieldsAreReversed)
    std::ranges::reverse(javaClass.fields);
  return javaClass;
}

Layout DumpLayouts::layOutOrApproximate(const JavaClass &javaClass, const Layout *super,
                                        std::string &estimate) const {
  try {
    return layOut(target->vm(), javaClass, super);
  } catch (const Undecided &) {
    Vm nearest = target->vm();
    const auto *next = llvm::lower_bound(measuredReleases().drop_back(), nearest.release);
    estimate = concat("the fields that JDK ", nearest.release, " injects are taken from ", *next);
    nearest.release = *next;
    nearest.update.reset();
    return layOut(nearest, javaClass, super);
  }
}

DumpLayout DumpLayouts::compute(const DumpClass &dumped) {
  const Vm &vm = target->vm();
  std::string estimate;
  const JavaClass *declared = nullptr;
  try {
    declared = dumped.isHidden ? nullptr : target->classes().find(dumped.name);
    if (declared && (declared->origin == ClassOrigin::Jdk || dumped.name == ObjectClass))
      return {&target->getLayout(*declared)};
  } catch (const MissingJdk &) {
    estimate = concat("no JDK ", vm.release, " was found, so its classes have the dump's fields");
  } catch (const Undecided &) {
    // The dump's own description will do.
    declared = nullptr;
  }

  if (!declared || declared->isInterface() || getKeys(declared->fields) != getKeys(dumped.fields)) {
    declared = &classFromDump(dumped);
    if (estimate.empty() && !dumped.isHidden) {
      if (declared->isTrusted())
        estimate = concat("JDK ", vm.release, " lacks the class, so it has the dump's fields");
      else if (honoursContended(vm, *declared))
        estimate = "the class path lacks the class as dumped, so any @Contended is unknown";
    }
  }

  const DumpLayout super = dumped.super ? of(*dumped.super) : DumpLayout();
  ownedLayouts.push_back(layOutOrApproximate(*declared, super.layout, estimate));
  return {&ownedLayouts.back(), estimate.empty() ? super.estimate : estimate};
}

} // namespace jvmlayout
