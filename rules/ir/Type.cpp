#include "ir/Type.h"

#include "llvm/Support/MathExtras.h"

namespace jvmlayout::ir {

Type getIntegerType(unsigned bitWidth, bool isSigned) {
  switch (bitWidth) {
  case 1:
    return Type::Boolean;
  case 8:
    return isSigned ? Type::Int8 : Type::UInt8;
  case 16:
    return isSigned ? Type::Int16 : Type::UInt16;
  case 32:
    return isSigned ? Type::Int32 : Type::UInt32;
  case 64:
    return isSigned ? Type::Int64 : Type::UInt64;
  default:
    return Type::Other;
  }
}

unsigned getBitWidth(Type type) {
  switch (type) {
  case Type::Boolean:
    return 1;
  case Type::Int8:
  case Type::UInt8:
    return 8;
  case Type::Int16:
  case Type::UInt16:
    return 16;
  case Type::Int32:
  case Type::UInt32:
    return 32;
  default:
    return 64;
  }
}

Range getRange(Type type) {
  const unsigned bitWidth = getBitWidth(type);
  if (bitWidth < 64 && (isUnsigned(type) || type == Type::Boolean))
    return {0, static_cast<int64_t>(llvm::maxUIntN(bitWidth))};
  return {llvm::minIntN(bitWidth), llvm::maxIntN(bitWidth)};
}

int64_t convert(int64_t value, Type type) {
  if (type == Type::Boolean)
    return value != 0;
  const unsigned bitWidth = getBitWidth(type);
  return isUnsigned(type) ? static_cast<int64_t>(value & llvm::maxUIntN(bitWidth))
                          : llvm::SignExtend64(value, bitWidth);
}

} // namespace jvmlayout::ir
