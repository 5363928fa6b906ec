#include "model/art/ArtPlacement.h"
#include "model/Descriptor.h"
#include "model/art/ApiLevel.h"

#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/MathExtras.h"

namespace jvmlayout {
namespace {

using namespace android;

/// References, then falling sizes. Within a type, the order is that of a DEX file's fields.
std::vector<const Field *> sortedFields(const Vm &vm, const JavaClass &javaClass) {
  std::vector<std::tuple<size_t, llvm::SmallVector<llvm::UTF16>, StringRef, const Field *>> keyed;
  for (const Field &field : javaClass.fields) {
    if (field.isStatic())
      continue;
    size_t rank =
        isReference(field.descriptor) ? 0 : 1 + StringRef("JDIFCSZB").find(field.descriptor);
    if (vm.apiLevel < FieldsByType && rank > 0)
      rank = vm.getSize(field.descriptor) == 8 ? 1 : 2;
    llvm::SmallVector<llvm::UTF16> name;
    llvm::convertUTF8ToUTF16String(field.name, name);
    keyed.emplace_back(rank, std::move(name), field.descriptor, &field);
  }
  llvm::sort(keyed);
  std::vector<const Field *> fields;
  fields.reserve(keyed.size());
  for (const auto &entry : keyed)
    fields.push_back(std::get<const Field *>(entry));
  return fields;
}

/// The bytes that alignment has passed over, as aligned pieces of 4, 2 and 1.
class Pieces {
public:
  explicit Pieces(unsigned apiLevel) : apiLevel(apiLevel) {}

  void add(uint32_t from, uint32_t to) {
    while (from < to) {
      uint32_t size = 4;
      while (from % size != 0 || from + size > to)
        size /= 2;
      pieces.push_back({from, size});
      from += size;
    }
  }

  std::optional<uint32_t> take(uint32_t size) {
    const bool wantsLargest = apiLevel >= LargestGapFirst && apiLevel < SmallestGapFirst;
    const auto chosen = std::ranges::min_element(pieces, {}, [&](const ByteRange &piece) {
      // The oldest rule tries the smallest piece even if it is too small, and then no other.
      const bool isPassedOver = apiLevel >= LargestGapFirst && piece.size < size;
      return std::tuple(isPassedOver, wantsLargest ? ~piece.size : piece.size, piece.offset);
    });
    if (chosen == pieces.end() || chosen->size < size)
      return std::nullopt;
    const ByteRange piece = *chosen;
    pieces.erase(chosen);
    add(piece.offset + size, piece.end());
    return piece.offset;
  }

private:
  unsigned apiLevel;
  std::vector<ByteRange> pieces;
};

} // namespace

void placeFieldsOnArt(const Vm &vm, Layout &layout) {
  uint32_t end = layout.super ? layout.super->contentEnd : layout.header;
  Pieces pieces(vm.apiLevel);
  // The fields that ART's own Object declares are the header.
  if (layout.javaClass->name != ObjectClass) {
    for (const Field *field : sortedFields(vm, *layout.javaClass)) {
      const uint32_t size = vm.getSize(field->descriptor);
      const uint32_t room = vm.apiLevel < NarrowFields ? std::max(size, 4U) : size;
      const uint32_t aligned = llvm::alignTo(end, room);
      pieces.add(std::exchange(end, aligned), aligned);
      const std::optional<uint32_t> offset = pieces.take(room);
      layout.fields.push_back({field, layout.javaClass, offset.value_or(end), size});
      end += offset ? 0 : room;
    }
  }
  layout.contentEnd = end;
}

} // namespace jvmlayout
