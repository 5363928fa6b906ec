#include "model/Descriptor.h"
#include "model/hotspot/Placement.h"
#include "model/hotspot/Releases.h"
#include "support/Errors.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringMap.h"

#include <set>

namespace jvmlayout {
namespace {

bool gainsEventFields(const Layout &layout) {
  const JavaClass &javaClass = *layout.javaClass;
  if (!layout.super || !layout.super->isEvent || javaClass.isAbstract())
    return false;
  return llvm::none_of(javaClass.fields, [](const Field &declared) {
    return llvm::any_of(eventFields(), [&](const Field &added) {
      return declared.name == added.name && declared.descriptor == added.descriptor;
    });
  });
}

OwnFields getOwnFields(const Vm &vm, const Layout &layout) {
  const JavaClass &javaClass = *layout.javaClass;
  const bool honoured = honoursContended(vm, javaClass);
  OwnFields own;
  own.classIsContended = honoured && javaClass.contended;
  llvm::StringMap<size_t> groupIndex;
  for (const Field &field : javaClass.fields) {
    if (field.isStatic())
      continue;
    if (!honoured || !field.contended) {
      own.ordinary.push_back(&field);
      continue;
    }
    size_t index = own.groups.size();
    if (!field.group.empty())
      index = groupIndex.try_emplace(field.group, index).first->second;
    own.groups.resize(std::max(own.groups.size(), index + 1));
    own.groups[index].push_back(&field);
  }
  if (gainsEventFields(layout))
    for (const Field &field : eventFields())
      own.ordinary.push_back(&field);
  if (javaClass.isTrusted())
    llvm::append_range(own.ordinary, injectedFields(vm, javaClass.name));
  return own;
}

/// Whether two of the fields are placed by the order in which they were declared.
bool orderMatters(const FieldList &fields, const Vm &vm) {
  std::set<std::pair<bool, unsigned>> sorts;
  return llvm::any_of(fields, [&](const Field *field) {
    return !sorts.emplace(isReference(field->descriptor), vm.getSize(field->descriptor)).second;
  });
}

class HotSpot : public Runtime {
  std::string getName(const Vm &vm) const override { return concat("JDK ", vm.release); }

  std::string whyUnmodelled(const Vm &vm) const override {
    if (!vm.whyUnmodelled.empty() || vm.release <= NewestRelease)
      return vm.whyUnmodelled;
    return concat("the layouts of JDK ", vm.release, " are not modelled; those of ", OldestRelease,
                  " to ", NewestRelease, " are");
  }

  bool isMeasured(const Vm &vm) const override { return isReleaseMeasured(vm); }

  std::array<StringRef, 2> headerParts(const Vm &vm) const override {
    return {vm.compactHeaders ? "mark word, with the class pointer" : "mark word", "class pointer"};
  }

  bool ordersFieldsByName() const override { return false; }

  void placeFields(const Vm &vm, Layout &layout) const override {
    const JavaClass &javaClass = *layout.javaClass;
    const Layout *super = layout.super;
    layout.isEvent = isEventRoot(vm, javaClass.name) || (super && super->isEvent);
    const OwnFields own = getOwnFields(vm, layout);
    if (javaClass.isFromDex && orderMatters(own.ordinary, vm))
      throw Undecided(concat("HotSpot places the fields of ", javaClass.name,
                             " in their declared order, which a DEX file does not keep"));
    (vm.legacyLayout ? placeFieldsUpTo14 : placeFieldsFrom15)(vm, own, layout);
    // An annotation on a static field pads nothing here, but it still affects subclasses.
    const bool annotated =
        javaClass.contended ||
        llvm::any_of(javaClass.fields, [](const Field &field) { return field.contended; });
    layout.hasContention =
        (super && super->hasContention) || (annotated && honoursContended(vm, javaClass));
  }

  JniRules jniRules(const Vm &vm) const override {
    return {.newestVersion = vm.release == 8 ? makeJniVersion(1, 8) : makeJniVersion(vm.release)};
  }
};

} // namespace

const Runtime &hotSpot() {
  static const HotSpot runtime;
  return runtime;
}

} // namespace jvmlayout
