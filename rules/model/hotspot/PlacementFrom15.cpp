// From JDK 15, a field takes the smallest hole that fits it, wherever in the object that is.

#include "model/Descriptor.h"
#include "model/hotspot/Placement.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"

#include <algorithm>

namespace jvmlayout {
namespace {

class Holes {
public:
  void add(uint32_t from, uint32_t to) {
    if (from < to)
      holes.push_back({from, to - from});
  }

  std::optional<uint32_t> take(uint32_t size) {
    auto best = holes.end();
    for (auto hole = holes.begin(); hole != holes.end(); ++hole) {
      const bool fits = llvm::alignTo(hole->offset, size) + size <= hole->end();
      if (fits && (best == holes.end() || hole->size < best->size ||
                   (hole->size == best->size && hole->offset > best->offset)))
        best = hole;
    }
    if (best == holes.end())
      return std::nullopt;
    const ByteRange taken = *best;
    holes.erase(best);
    const uint32_t offset = llvm::alignTo(taken.offset, size);
    add(taken.offset, offset);
    add(offset + size, taken.end());
    return offset;
  }

private:
  std::vector<ByteRange> holes;
};

void fillOrAppend(const Vm &vm, const FieldList &fields, Holes &holes, Cursor &tail) {
  for (const Field *field : fields) {
    const uint32_t size = vm.getSize(field->descriptor);
    if (const std::optional<uint32_t> offset = holes.take(size)) {
      tail.placeAt(field, *offset);
    } else {
      holes.add(tail.offset, llvm::alignTo(tail.offset, size));
      tail.append(field);
    }
  }
}

/// Places a @Contended class's or group's fields behind their padding. They keep out of all earlier
/// holes, but from 27 they fill those that they leave themselves, unless the padding is empty.
void placeApart(const Vm &vm, const FieldList &fields, Cursor &tail) {
  tail.addContendedPadding();
  Holes own;
  if (vm.release >= 27 && vm.contendedPadding > 0)
    fillOrAppend(vm, fields, own, tail);
  else
    tail.appendAll(fields);
}

} // namespace

void placeFieldsFrom15(const Vm &vm, const OwnFields &own, Layout &layout) {
  Holes holes;
  Cursor tail(vm, layout, layout.header);
  for (const PlacedField &inherited : layout.fields) {
    holes.add(tail.offset, inherited.offset);
    tail.offset = inherited.end();
  }

  // The superclass's trailing padding is forgotten, and one fresh width takes its place.
  llvm::erase_if(layout.padding, [&](ByteRange range) { return range.offset >= tail.offset; });
  const bool inheritsContention = layout.super && layout.super->hasContention;
  if (inheritsContention)
    tail.addContendedPadding();
  if (layout.super && !vm.emptySlotsInSupers) {
    const uint32_t rounded = llvm::alignTo(tail.offset, vm.referenceSize());
    holes.add(std::exchange(tail.offset, rounded), rounded);
  }
  const bool appendOnly = !layout.fields.empty() && (inheritsContention || !vm.emptySlotsInSupers);

  FieldList sorted = sortedForPlacement(own.ordinary);
  if (vm.release >= 25 && !layout.fields.empty() &&
      isReference(layout.fields.back().field->descriptor))
    std::ranges::stable_partition(
        sorted, [](const Field *field) { return isReference(field->descriptor); });

  if (own.classIsContended)
    placeApart(vm, sorted, tail);
  else if (appendOnly)
    tail.appendAll(sorted);
  else
    fillOrAppend(vm, sorted, holes, tail);

  for (const FieldList &group : own.groups)
    placeApart(vm, sortedForPlacement(group), tail);
  if (own.classIsContended || !own.groups.empty())
    tail.addContendedPadding();
  layout.contentEnd = tail.offset;
}

} // namespace jvmlayout
