// Models the C functions for raw memory and for variadic arguments.

#include "native/clang/lowering/library/Library.h"

namespace jvmlayout {

using namespace clang;

namespace {

/// Returns the pointee type of `argument` before its conversion to `void *`.
QualType getPointee(const Expr &argument) {
  const Expr *bare = argument.IgnoreParenCasts();
  const QualType type = bare->getType();
  return type->isArrayType() ? type->getAsArrayTypeUnsafe()->getElementType()
                             : type->getPointeeType();
}

} // namespace

Library::Result Library::allocate(const Use &use) {
  evaluateAll(use.arguments);
  const ValueId memory = code.add(Op::Allocate, ir::Type::Pointer);
  if (use.first)
    code.add(Op::Clear, ir::Type::Void, memory);
  return lowering.array(memory, ir::UnknownLength);
}

Library::Result Library::release(const Use &use) {
  return code.add(Op::Free, ir::Type::Void, evaluateAll(use.arguments).front().id);
}

Library::Result Library::fill(const Use &use) {
  const QualType type = getPointee(*use.arguments.front());
  if (Expr::EvalResult byte; use.arguments.size() != 3 || type.isNull() ||
                             type->isArithmeticType() || type->isVoidType() ||
                             !use.arguments[1]->EvaluateAsInt(byte, unit.context) ||
                             !byte.Val.getInt().isZero())
    return std::nullopt;
  const ValueId target = evaluateAll(use.arguments).front().id;
  const bool isArray = code[target].op == Op::Array;
  code.add(Op::Clear, ir::Type::Void, isArray ? code[target].operand(0) : target);
  return target;
}

Library::Result Library::copyBytes(const Use &use) {
  const QualType type = getPointee(*use.arguments.front());
  if (use.arguments.size() != 3 || type.isNull() || type->isIncompleteType() ||
      !type->isConstantSizeType() || type->isCharType())
    return std::nullopt;
  const std::vector<EvaluatedOperand> evaluated = evaluateAll(use.arguments);
  const int64_t size = unit.context.getTypeSizeInChars(type).getQuantity();
  const std::optional<int64_t> length = code.getConstant(evaluated[2].id);
  if (length == size && type->isScalarType()) {
    const ValueId value = lowering.load(evaluated[1].id, type, ir::Instruction::Indirect);
    code.edit(value).operands.front().type = unit.getType(type);
    lowering.store({evaluated[0].id}, value, type);
  } else if (length == size) {
    lowering.copy({evaluated[0].id}, evaluated[1].id, type);
  } else {
    code.add(
        Op::Copy, ir::Type::Void,
        {evaluated[0].id, evaluated[1].id,
         code.binary(evaluated[2].id, ir::Operator::Divide, code.integer(size), ir::Type::Int64)});
  }
  return evaluated[0].id;
}

Library::Result Library::startArguments(const Use &use) {
  return code.store(lowering.lowerValue(use.arguments.front()), code.pure(Op::Rest, 0));
}

Library::Result Library::copyArguments(const Use &use) {
  const ValueId target = lowering.lowerValue(use.arguments.front());
  return code.store(target,
                    code.load(lowering.lowerValue(use.arguments.back()), ir::Type::Pointer));
}

} // namespace jvmlayout
