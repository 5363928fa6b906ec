#include "model/foreign/JnaLayout.h"

#include "model/Descriptor.h"

#include "llvm/Support/MathExtras.h"

namespace jvmlayout::foreign {
namespace {

uint64_t largestAlignment(const Target &target) {
  const llvm::Triple &triple = target.triple;
  const bool alignsLongs = target.isWindows() || triple.isOSAIX() || triple.isSPARC() ||
                           (triple.isOSLinux() && !triple.isX86() && !triple.isRISCV());
  return alignsLongs ? 8 : target.longSize;
}

uint64_t getAlignment(const Type &field, bool isFirst, JnaAlignment rule, const Target &target) {
  if (rule == JnaAlignment::None)
    return 1;
  if (rule == JnaAlignment::Msvc || (rule == JnaAlignment::Default && target.isWindows()))
    return std::min<uint64_t>(field.alignment, 8);
  const Type &element = field.kind == Type::Array ? *field.element : field;
  if (target.triple.isOSAIX() && !isFirst && element.kind == Type::Floating)
    return 4;
  return std::min(field.alignment, largestAlignment(target));
}

} // namespace

std::optional<Type> jnaPrimitive(StringRef javaType, const Target &target) {
  std::string name = javaType.str();
  if (javaType.consume_front("java.lang."))
    name = javaType.take_front(javaType == "Integer" ? 3 : StringRef::npos).lower();
  if (name == "char" || name == "character")
    return scalar(Type::Integer, target.wcharSize, javaType);
  if (name == "boolean")
    return scalar(Type::Integer, 4, javaType);
  if (name == "void")
    return scalar(Type::Void, 0, javaType);
  if (const Primitive *primitive = primitiveNamed(name))
    return scalar(primitive->isFloating() ? Type::Floating : Type::Integer, primitive->size,
                  javaType);
  return std::nullopt;
}

Type layOutJna(Type::Kind kind, std::vector<Slot> fields, JnaAlignment rule, const Target &target) {
  Type group{kind};
  for (Slot &field : fields) {
    const uint64_t alignment = getAlignment(*field.type, group.members.empty(), rule, target);
    group.alignment = std::max(group.alignment, alignment);
    field.offset = kind == Type::Union ? 0 : llvm::alignTo(group.size, alignment);
    addMember(group, std::move(field));
  }
  group.size = llvm::alignTo(group.size, group.alignment);
  return group;
}

} // namespace jvmlayout::foreign
