#pragma once

#include "heap/DumpClasses.h"
#include "java/Jvm.h"

#include <deque>

namespace jvmlayout {

struct DumpLayout {
  const Layout *layout = nullptr;
  /// Why the layout may not be the VM's. Empty when it is.
  std::string estimate;
};

/// Lays out a dump's classes on one VM, which need not be the one that wrote it.
///
/// A JDK class is that of the VM's own JDK. Any other has the dump's fields, with the annotations
/// of the class path or the spec where those have the same fields.
class DumpLayouts {
public:
  /// Throws Undecided for a release that is not modelled.
  DumpLayouts(ArrayRef<DumpClass> classes, Jvm &jvm);

  Jvm &jvm() const { return *target; }
  /// Not for an array class.
  const DumpLayout &of(ClassIndex index);
  /// Why the dump's arrays of this class are not those that the VM would have, or nothing.
  std::string arrayEstimate(const DumpClass &array) const;

private:
  DumpLayout compute(const DumpClass &dumped);
  JavaClass &classFromDump(const DumpClass &dumped);
  Layout layOutOrApproximate(const JavaClass &javaClass, const Layout *super,
                             std::string &estimate) const;

  ArrayRef<DumpClass> classes;
  Jvm *target;
  bool fieldsAreReversed = false;
  std::optional<bool> stringsAreCompact;
  std::vector<DumpLayout> known;
  std::deque<JavaClass> ownedClasses;
  std::deque<Layout> ownedLayouts;
};

} // namespace jvmlayout
