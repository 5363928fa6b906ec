// Conversions between the representations of scalars: casts, bit-fields and unions.

#include "native/clang/lowering/Lowering.h"

#include "llvm/Config/llvm-config.h"

namespace jvmlayout {

using namespace clang;
using ir::Operator;

ValueId Lowering::lowerNumericConversion(ValueId value, QualType source, QualType target) {
  const ir::Type sourceType = getType(source);
  const ir::Type targetType = getType(target);
  if (sourceType == targetType)
    return value;
  // The uninterpreted function's number is negative, to differ from every binary operator's.
  if (sourceType == ir::Type::Other || targetType == ir::Type::Other)
    return code.applyUninterpreted(-static_cast<int64_t>(targetType), value, code.integer(0),
                                   targetType);
  return code.convert(value, sourceType, targetType);
}

ValueId Lowering::truncateToField(ValueId value, const FieldDecl *field) {
  if (!field || !field->isBitField())
    return value;
#if LLVM_VERSION_MAJOR >= 20
  const unsigned bitWidth = field->getBitWidthValue();
#else
  const unsigned bitWidth = field->getBitWidthValue(context);
#endif
  const ir::Type type = getType(field->getType());
  if (bitWidth == 0 || bitWidth >= ir::getBitWidth(type))
    return value;
  const ValueId bits =
      code.binary(value, Operator::And, code.integer(llvm::maxUIntN(bitWidth)), type);
  if (ir::isUnsigned(type))
    return bits;
  const ValueId signBit = code.integer(int64_t{1} << (bitWidth - 1));
  return code.binary(code.binary(bits, Operator::Xor, signBit, type), Operator::Subtract, signBit,
                     type);
}

void Lowering::updateUnionMembers(ValueId object, const FieldDecl &field, ValueId value) {
  if (!field.getParent()->isUnion() || isJvalue(typeOfClass(*field.getParent())))
    return;
  const QualType type = field.getType();
  for (const FieldDecl *other : field.getParent()->fields()) {
    const QualType otherType = other->getType();
    if (other == &field || !type->isScalarType() || !otherType->isScalarType())
      continue;
    const bool hasSameBits = !field.isBitField() && !other->isBitField() &&
                             getType(type) != ir::Type::Other &&
                             getType(otherType) != ir::Type::Other &&
                             context.getTypeSize(type) == context.getTypeSize(otherType);
    // A union with JNI types is assumed to be tagged, so its inactive members are not read.
    if (unit.reachesJni(type) != unit.reachesJni(otherType))
      continue;
    store({member(object, *other)},
          hasSameBits ? code.convert(value, getType(type), getType(otherType)) : opaque(otherType),
          otherType);
  }
}

} // namespace jvmlayout
