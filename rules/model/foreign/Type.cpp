#include "model/foreign/Type.h"

#include "support/Errors.h"

#include "llvm/Support/MathExtras.h"

namespace jvmlayout::foreign {
namespace {

constexpr unsigned DeepestType = 64;

void include(Type &whole, const Type &part, uint64_t end) {
  whole.size = std::max(whole.size, end);
  whole.depth = std::max(whole.depth, part.depth + 1);
  if (whole.size > INT64_MAX)
    throw Undecided("its size overflows");
  if (whole.depth > DeepestType)
    throw Undecided(concat("its members nest deeper than the limit of ", DeepestType));
}

} // namespace

Type scalar(Type::Kind kind, uint64_t size, StringRef spelling) {
  return {kind, size, std::max<uint64_t>(size, 1), spelling.str()};
}

bool placesAlike(const Type &a, const Type &b) {
  return a.size == b.size && a.defect == b.defect &&
         std::ranges::equal(a.members, b.members, [](const Slot &x, const Slot &y) {
           return x.name == y.name && x.offset == y.offset && x.type->size == y.type->size;
         });
}

Type getArray(const TypeRef &element, uint64_t count) {
  Type array{Type::Array, 0,    element->alignment, concat(element->spelling, "[", count, "]"),
             element,     count};
  include(array, *element, llvm::SaturatingMultiply(element->size, count));
  return array;
}

void addMember(Type &group, Slot member) {
  include(group, *member.type, llvm::SaturatingAdd(member.offset, member.type->size));
  group.members.push_back(std::move(member));
}

} // namespace jvmlayout::foreign
