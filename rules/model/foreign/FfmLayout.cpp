#include "model/foreign/FfmLayout.h"

#include "model/Descriptor.h"

#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/MathExtras.h"

#include <set>

namespace jvmlayout::foreign {
namespace {

bool hasExcessPadding(const Type &group) {
  uint64_t dataEnd = 0;
  for (const Slot &member : group.members) {
    if (member.type->kind == Type::Padding)
      continue;
    if (member.offset > llvm::alignTo(dataEnd, member.type->alignment))
      return true;
    dataEnd = std::max(dataEnd, member.offset + member.type->size);
  }
  return group.size > llvm::alignTo(dataEnd, group.alignment);
}

} // namespace

uint64_t getNaturalAlignment(const Type &layout) {
  if (layout.kind == Type::Array)
    return layout.element->alignment;
  uint64_t alignment = layout.isScalar() ? layout.size : 1;
  for (const Slot &member : layout.members)
    alignment = std::max(alignment, member.type->alignment);
  return alignment;
}

std::optional<Type> ffmConstant(StringRef name, const Target &target) {
  StringRef base = name;
  const bool isUnaligned = base.consume_back("_UNALIGNED");
  std::optional<Type> layout;
  if (base == "ADDRESS")
    layout = scalar(Type::Pointer, target.pointerSize, name);
  else if (const Primitive *java =
               base.consume_front("JAVA_") ? primitiveNamed(base.lower()) : nullptr)
    layout = scalar(java->isFloating() ? Type::Floating : Type::Integer, java->size, name);
  if (layout && isUnaligned)
    layout->alignment = 1;
  return layout;
}

std::optional<Type> ffmCanonical(StringRef name, const Target &target) {
  auto integer = [](unsigned size) { return size == 8 ? "JAVA_LONG" : "JAVA_INT"; };
  std::optional<Type> layout =
      ffmConstant(llvm::StringSwitch<StringRef>(name)
                      .Case("bool", "JAVA_BOOLEAN")
                      .Case("char", "JAVA_BYTE")
                      .Case("int8_t", "JAVA_BYTE")
                      .Case("short", "JAVA_SHORT")
                      .Case("int16_t", "JAVA_SHORT")
                      .Case("int", "JAVA_INT")
                      .Case("int32_t", "JAVA_INT")
                      .Case("long", integer(target.longSize))
                      .Case("long long", "JAVA_LONG")
                      .Case("int64_t", "JAVA_LONG")
                      .Case("size_t", integer(target.pointerSize))
                      .Case("wchar_t", target.wcharSize == 2 ? "JAVA_CHAR" : "JAVA_INT")
                      .Case("float", "JAVA_FLOAT")
                      .Case("double", "JAVA_DOUBLE")
                      .Case("void*", "ADDRESS")
                      .Default(""),
                  target);
  if (layout && target.isX86With32Bits() && !target.isWindows())
    layout->alignment = std::min<uint64_t>(layout->alignment, 4);
  return layout;
}

Type ffmGroup(Type::Kind kind, ArrayRef<TypeRef> members) {
  Type group{kind, 0, 1, kind == Type::Union ? "unionLayout" : "structLayout"};
  for (const TypeRef &member : members) {
    const uint64_t offset = kind == Type::Union ? 0 : group.size;
    if (group.defect.empty())
      group.defect = member->defect;
    if (group.defect.empty() && offset % member->alignment != 0)
      group.defect = concat(member->name.empty() ? "a member" : quote(member->name), " is at byte ",
                            offset, ", but its layout is aligned to ", member->alignment);
    group.alignment = std::max(group.alignment, member->alignment);
    addMember(group, {member->name, member, member->site, offset});
  }
  return group;
}

Type ffmSequence(uint64_t count, const TypeRef &element) {
  Type sequence = getArray(element, count);
  sequence.defect = element->defect;
  if (element->size % element->alignment != 0)
    sequence.defect = concat("the elements of a sequence take ", formatCount(element->size, "byte"),
                             ", but are aligned to ", element->alignment);
  return sequence;
}

std::string findLinkerRejection(const Type &layout, const Target &target) {
  if (layout.kind == Type::Array || layout.kind == Type::Padding)
    return "a sequence or padding by value";
  // AIX and 32-bit x86 align 8-byte values to 4 in some places.
  const bool allowsFour = target.isX86With32Bits() || target.triple.isOSAIX();
  std::vector<const Type *> worklist{&layout};
  std::set<const Type *> visited;
  while (!worklist.empty()) {
    const Type &type = *worklist.back();
    worklist.pop_back();
    if (!visited.insert(&type).second)
      continue;
    if (type.hasForeignByteOrder)
      return "a value that is not in the target's byte order";
    if (type.kind != Type::Padding && type.alignment != getNaturalAlignment(type) &&
        !(type.isScalar() && allowsFour && type.alignment == 4))
      return "a packed or overaligned layout by value";
    if (type.isGroup() && type.size % type.alignment != 0)
      return "a layout without its tail padding by value";
    if (type.isGroup() && hasExcessPadding(type))
      return "a layout by value with more padding than its alignment needs";
    if (type.kind == Type::Array)
      worklist.push_back(type.element.get());
    for (const Slot &member : type.members)
      worklist.push_back(member.type.get());
  }
  return "";
}

} // namespace jvmlayout::foreign
