// Up to JDK 14, each class's fields form one block after its superclass's.

#include "model/Descriptor.h"
#include "model/hotspot/Placement.h"
#include "model/hotspot/Releases.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"

#include <algorithm>

namespace jvmlayout {
namespace {

bool holdsReference(const Field *field) { return isReference(field->descriptor); }

bool putsReferencesFirst(const Vm &vm, const Layout &layout, uint32_t start) {
  if (vm.allocationStyle != 2)
    return vm.allocationStyle == 0;
  // The collector handles Reference's fields apart, so they are no run to continue.
  return llvm::any_of(layout.fields, [&](const PlacedField &inherited) {
    return inherited.end() == start && holdsReference(inherited.field) &&
           inherited.owner->name != "java.lang.ref.Reference";
  });
}

/// Moves fields into the four bytes that aligning the first long or double would skip.
void fillGapBeforeLongs(const Vm &vm, FieldList &sorted, Cursor &cursor) {
  const uint32_t gapEnd = llvm::alignTo(cursor.offset, 8);
  FieldList rest;
  for (const Field *field : sorted) {
    if (cursor.offset + vm.getSize(field->descriptor) <= gapEnd)
      cursor.append(field);
    else
      rest.push_back(field);
  }
  sorted = std::move(rest);
}

void placeGroups(std::vector<FieldList> groups, Cursor &cursor) {
  if (groups.empty())
    return;
  auto rank = [](const FieldList &group) {
    return group.front()->group.empty() ? 0 : group.front()->groupRank;
  };
  llvm::stable_sort(groups,
                    [&](const FieldList &a, const FieldList &b) { return rank(a) < rank(b); });
  cursor.addContendedPadding();
  for (const FieldList &group : groups) {
    cursor.appendAll(group);
    cursor.addContendedPadding();
  }
}

} // namespace

void placeFieldsUpTo14(const Vm &vm, const OwnFields &own, Layout &layout) {
  const uint32_t inheritedEnd = layout.super ? layout.super->contentEnd : layout.header;
  Cursor cursor(vm, layout,
                inheritedEnd == layout.header ? inheritedEnd
                                              : llvm::alignTo(inheritedEnd, vm.referenceSize()));
  if (own.classIsContended)
    cursor.addContendedPadding();

  const bool fixed = layout.javaClass->isTrusted() && hasFixedOffsets(layout.javaClass->name);
  FieldList sorted = sortedForPlacement(own.ordinary);
  if (fixed || putsReferencesFirst(vm, layout, cursor.offset)) {
    const auto references = llvm::find_if(sorted, holdsReference);
    cursor.appendAll({references, sorted.end()});
    sorted.erase(references, sorted.end());
  }
  const bool hasLongs = !sorted.empty() && !holdsReference(sorted.front()) &&
                        vm.getSize(sorted.front()->descriptor) == 8;
  if (hasLongs && vm.compactFields && !fixed)
    fillGapBeforeLongs(vm, sorted, cursor);
  cursor.appendAll(sorted);

  placeGroups(own.groups, cursor);
  if (own.classIsContended)
    cursor.addContendedPadding();
  layout.contentEnd = cursor.offset;
}

} // namespace jvmlayout
