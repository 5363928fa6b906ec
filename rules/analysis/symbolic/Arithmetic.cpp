// Symbolic integer arithmetic: constant folding, normalization and the ranges of results.

#include "analysis/Limits.h"
#include "analysis/symbolic/Terms.h"

#include "llvm/ADT/APInt.h"

namespace jvmlayout {

using ir::Operator;
using ir::Range;

namespace {

/// The range of an operation that is monotonic in each operand, saturated at 64 bits.
Range computeCornerRange(llvm::APInt (llvm::APInt::*operation)(const llvm::APInt &) const,
                         Range left, Range right) {
  Range range{INT64_MAX, INT64_MIN};
  for (const int64_t first : {left.min, left.max})
    for (const int64_t second : {right.min, right.max}) {
      const int64_t corner =
          (llvm::APInt(64, first, true).*operation)(llvm::APInt(64, second, true)).getSExtValue();
      range = {std::min(range.min, corner), std::max(range.max, corner)};
    }
  return range;
}

Range computeBitwiseRange(Operator operation, Range left, Range right) {
  if (operation == Operator::And && (left.min >= 0 || right.min >= 0))
    return {0,
            std::min(left.min >= 0 ? left.max : INT64_MAX, right.min >= 0 ? right.max : INT64_MAX)};
  const uint64_t magnitude = std::max({left.max, right.max, ~left.min, ~right.min});
  const auto mask = static_cast<int64_t>(llvm::NextPowerOf2(magnitude) - 1);
  if (left.min < 0 || right.min < 0)
    return {~mask, mask};
  return {operation == Operator::Or ? std::max(left.min, right.min) : 0, mask};
}

/// The range of the mathematical result.
Range computeRange(Operator operation, Range left, Range right) {
  switch (operation) {
  case Operator::Add:
    return computeCornerRange(&llvm::APInt::sadd_sat, left, right);
  case Operator::Subtract:
    return computeCornerRange(&llvm::APInt::ssub_sat, left, right);
  case Operator::Multiply:
    return computeCornerRange(&llvm::APInt::smul_sat, left, right);
  case Operator::Divide:
  case Operator::ShiftRight:
    if (right.min < 0 && operation == Operator::Divide)
      return {};
    return {std::min<int64_t>(left.min, 0), std::max<int64_t>(left.max, 0)};
  case Operator::Remainder: {
    const int64_t limit = right.min > 0 ? right.max - 1 : INT64_MAX;
    return {std::clamp<int64_t>(left.min, -limit, 0), std::clamp<int64_t>(left.max, 0, limit)};
  }
  case Operator::And:
  case Operator::Or:
  case Operator::Xor:
    return computeBitwiseRange(operation, left, right);
  default:
    return {};
  }
}

bool isConstant(const Term &term) { return term.kind <= Term::Null; }

} // namespace

TermId Terms::createOperation(Operator operation, TermId left, TermId right, ir::Type type,
                              Range range) {
  Term result{.kind = Term::Fresh, .min = range.min, .max = range.max, .type = type};
  const bool hasNoSymbol = terms[left].kind <= Term::Address && terms[right].kind <= Term::Address;
  if (hasNoSymbol || std::max(terms[left].depth, terms[right].depth) >= limits::ExpressionDepth) {
    result.traits = Term::Imprecise;
    return add(result);
  }
  result.kind = Term::Operation;
  result.number = static_cast<int64_t>(operation);
  result.left = left;
  result.right = right;
  return add(result);
}

TermId Terms::convert(TermId value, ir::Type type) {
  const Term source = terms[value];
  // On a 32-bit target an address passes unchanged through a 32-bit integer.
  const bool isAddress =
      ir::getBitWidth(type) >= 32 && (source.type == ir::Type::Pointer ||
                                      (source.kind > Term::Null && source.kind <= Term::Address));
  if (isAddress || ir::getRange(type).contains(source.getRange()))
    return value;
  if (isConstant(source))
    return constant(ir::convert(source.number, type));
  if (source.isOperation(Operator::Convert) &&
      ir::getBitWidth(source.type) >= ir::getBitWidth(type))
    return convert(source.left, type);
  return createOperation(Operator::Convert, value, 0, type, ir::getRange(type));
}

TermId Terms::calculate(Operator operation, TermId left, TermId right, ir::Type type) {
  const Term a = terms[left];
  const Term b = terms[right];
  if (operation == Operator::Convert)
    return convert(left, type);
  if (operation == Operator::CompareStrings && a.kind == Term::String && b.kind == Term::String)
    return constant(a.text.compare(b.text));
  if (!isArithmetic(operation))
    return createOperation(operation, left, right, type, ir::getRange(type));
  if ((operation == Operator::Add || operation == Operator::Or) && (left == 0 || right == 0))
    return convert(left + right, type);
  if ((operation == Operator::And || operation == Operator::Multiply) && (left == 0 || right == 0))
    return 0;
  if (isConstant(a) && isConstant(b))
    if (const std::optional<int64_t> number = ir::apply(operation, a.number, b.number, type))
      return constant(*number);

  // The normal form of a sum has one constant, on the right.
  if (operation == Operator::Add && isConstant(a) && !isConstant(b))
    return calculate(operation, right, left, type);
  if (operation == Operator::Subtract && isConstant(b) && b.number != INT64_MIN)
    return calculate(Operator::Add, left, constant(-b.number), type);
  if (operation == Operator::Add && isConstant(b) && a.isOperation(Operator::Add) &&
      isConstant(terms[a.right]))
    if (const std::optional<int64_t> sum = ir::apply(operation, terms[a.right].number, b.number))
      return calculate(operation, a.left, constant(*sum), type);
  if (operation == Operator::ShiftLeft && isConstant(b) && b.number >= 0 && b.number < 63)
    return calculate(Operator::Multiply, left, constant(int64_t{1} << b.number), type);

  const bool dependsOnSign = operation == Operator::Divide || operation == Operator::Remainder ||
                             operation == Operator::ShiftRight;
  if (type == ir::Type::UInt64 && dependsOnSign && (a.min < 0 || b.min < 0))
    return calculate(Operator::Uninterpreted,
                     calculate(Operator::Uninterpreted, left, right, ir::Type::Other),
                     constant(static_cast<int64_t>(operation)), type);
  const Range range = computeRange(operation, a.getRange(), b.getRange());
  const Range typeRange = ir::getRange(type);
  if (typeRange.contains(range))
    return createOperation(operation, left, right, type, range);
  if (ir::isUnsigned(type) || operation == Operator::ShiftLeft)
    return convert(createOperation(operation, left, right, ir::Type::UInt64, range), type);
  // Signed overflow is undefined, so no path is assumed to depend on it.
  return createOperation(operation, left, right, type,
                         {std::clamp(range.min, typeRange.min, typeRange.max),
                          std::clamp(range.max, typeRange.min, typeRange.max)});
}

} // namespace jvmlayout
