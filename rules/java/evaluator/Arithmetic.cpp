#include "java/evaluator/Arithmetic.h"

namespace jvmlayout::bytecode {
namespace {

unsigned distance(Op first, Op op) { return unsigned(op) - unsigned(first); }

/// From and to, as descriptors, in the order of the opcodes.
StringRef getConversion(Op op) {
  return StringRef("IJIFIDJIJFJDFIFJFDDIDJDFIBICIS").substr(2 * distance(Op::I2L, op), 2);
}

bool isWide(char type) { return type == 'J' || type == 'D'; }

std::optional<int64_t> computeBinary(Op op, int64_t left, int64_t right, bool isLong) {
  const uint64_t a = left;
  const uint64_t b = right;
  if (op <= Op::DRem) {
    const char sign = "+-*/%"[distance(Op::IAdd, op) / 4];
    if (sign == '+' || sign == '-')
      return sign == '+' ? a + b : a - b;
    if (sign == '*')
      return a * b;
    if (right == 0)
      return std::nullopt;
    if (right == -1)
      return sign == '/' ? -a : 0;
    return sign == '/' ? left / right : left % right;
  }
  const unsigned shift = b & (isLong ? 63 : 31);
  switch (distance(Op::IShl, op) / 2) {
  case 0:
    return a << shift;
  case 1:
    return left >> shift;
  case 2:
    return (isLong ? a : uint32_t(a)) >> shift;
  case 3:
    return a & b;
  case 4:
    return a | b;
  default:
    return a ^ b;
  }
}

} // namespace

Operation getOperation(Op op) {
  if (op <= Op::DNeg) {
    const char type = "IJFD"[distance(Op::IAdd, op) % 4];
    return {op <= Op::DRem, isWide(type), isWide(type), isWide(type), type == 'F' || type == 'D'};
  }
  if (op <= Op::LXor) {
    const bool isLong = distance(Op::IShl, op) % 2 == 1;
    return {true, isLong, isLong && distance(Op::IShl, op) >= 6, isLong, false};
  }
  if (op <= Op::I2S) {
    const StringRef types = getConversion(op);
    return {false, isWide(types[0]), false, isWide(types[1]),
            types.find_first_of("FD") != StringRef::npos};
  }
  const bool wide = isWide("JFFDD"[distance(Op::LCmp, op)]);
  return {true, wide, wide, false, op != Op::LCmp};
}

Value compute(Op op, const Value &left, const Value &right) {
  const Operation operation = getOperation(op);
  if (operation.isFloating || left.kind != Value::Number)
    return left.asUnknown();
  if (operation.isBinary && right.kind != Value::Number)
    return right.asUnknown();
  std::optional<int64_t> result = left.number;
  if (op == Op::LCmp)
    result = (left.number > right.number) - (left.number < right.number);
  else if (operation.isBinary)
    result = computeBinary(op, left.number, right.number, operation.resultIsWide);
  else if (op <= Op::DNeg)
    result = -uint64_t(left.number);
  else if (const char to = getConversion(op)[1]; to == 'B')
    result = int64_t{int8_t(left.number)};
  else if (to == 'C' || to == 'S')
    result = to == 'C' ? int64_t{uint16_t(left.number)} : int64_t{int16_t(left.number)};
  if (!result)
    return {};
  return Value::of(operation.resultIsWide ? *result : int32_t(*result));
}

std::optional<bool> isTaken(Op op, const Value &left, const Value &right) {
  if (!left.isKnown() || !right.isKnown())
    return std::nullopt;
  if (op > Op::IfICmpLe)
    return (left == right) == (op == Op::IfACmpEq || op == Op::IfNull);
  // The opcodes come in pairs of a test and its opposite.
  const unsigned test = distance(Op::IfEq, op) % 6;
  const std::array<bool, 3> holds{left.number == right.number,
                                  left.number<right.number, left.number> right.number};
  return holds[test / 2] == (test % 2 == 0);
}

std::optional<std::string> asText(const Value &value, StringRef descriptor) {
  if (value.kind == Value::Text)
    return value.text.str();
  if (value.kind != Value::Number)
    return std::nullopt;
  if (descriptor == "C" && value.number > 0 && value.number < 128)
    return std::string(1, char(value.number));
  if (isOneOf(descriptor, {"B", "S", "I", "J"}))
    return concat(value.number);
  return std::nullopt;
}

} // namespace jvmlayout::bytecode
