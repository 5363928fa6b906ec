#include "model/hotspot/Placement.h"

#include "model/Descriptor.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"

namespace jvmlayout {

FieldList sortedForPlacement(FieldList fields) {
  auto rank = [](const Field *field) {
    const Primitive *primitive = getPrimitive(field->descriptor);
    return primitive ? primitive->size : 0;
  };
  llvm::stable_sort(fields, [&](const Field *a, const Field *b) { return rank(a) > rank(b); });
  return fields;
}

void Cursor::placeAt(const Field *field, uint32_t where) {
  layout.fields.push_back({field, layout.javaClass, where, vm.getSize(field->descriptor)});
}

void Cursor::append(const Field *field) {
  placeAt(field, llvm::alignTo(offset, vm.getSize(field->descriptor)));
  offset = layout.fields.back().end();
}

void Cursor::appendAll(const FieldList &fields) {
  for (const Field *field : fields)
    append(field);
}

void Cursor::addContendedPadding() {
  if (vm.contendedPadding > 0)
    layout.padding.push_back({offset, vm.contendedPadding});
  offset += vm.contendedPadding;
}

} // namespace jvmlayout
