#include "ir/Operators.h"

#include "llvm/Support/CheckedArithmetic.h"

#include <array>

namespace jvmlayout::ir {

StringRef getSpelling(Operator operation) {
  static constexpr auto Spellings = std::to_array<StringRef>({"==",
                                                              "!=",
                                                              "<",
                                                              "<=",
                                                              "u<",
                                                              "u<=",
                                                              "is-a",
                                                              "is-surely",
                                                              "varies",
                                                              "differs",
                                                              "+",
                                                              "-",
                                                              "*",
                                                              "/",
                                                              "%",
                                                              "&",
                                                              "|",
                                                              "^",
                                                              "<<",
                                                              ">>",
                                                              "join",
                                                              "compare",
                                                              "uninterpreted",
                                                              "convert"});
  return Spellings[static_cast<size_t>(operation)];
}

namespace {

std::optional<int64_t> applyUnsigned(Operator operation, uint64_t left, uint64_t right) {
  switch (operation) {
  case Operator::Add:
    return left + right;
  case Operator::Subtract:
    return left - right;
  case Operator::Multiply:
    return left * right;
  case Operator::Divide:
    return right == 0 ? std::nullopt : std::optional<int64_t>(left / right);
  case Operator::Remainder:
    return right == 0 ? std::nullopt : std::optional<int64_t>(left % right);
  case Operator::And:
    return left & right;
  case Operator::Or:
    return left | right;
  case Operator::Xor:
    return left ^ right;
  case Operator::ShiftLeft:
    return right < 64 ? std::optional<int64_t>(left << right) : std::nullopt;
  case Operator::ShiftRight:
    return right < 64 ? std::optional<int64_t>(left >> right) : std::nullopt;
  default:
    return std::nullopt;
  }
}

std::optional<int64_t> applySigned(Operator operation, int64_t left, int64_t right) {
  const bool canDivide = right != 0 && (right != -1 || left != INT64_MIN);
  switch (operation) {
  case Operator::Equal:
  case Operator::MustEqual:
    return left == right;
  case Operator::NotEqual:
    return left != right;
  case Operator::Less:
    return left < right;
  case Operator::LessOrEqual:
    return left <= right;
  case Operator::UnsignedLess:
    return static_cast<uint64_t>(left) < static_cast<uint64_t>(right);
  case Operator::UnsignedLessOrEqual:
    return static_cast<uint64_t>(left) <= static_cast<uint64_t>(right);
  case Operator::Varies:
  case Operator::Differs:
    return 0;
  case Operator::Add:
    return llvm::checkedAdd(left, right);
  case Operator::Subtract:
    return llvm::checkedSub(left, right);
  case Operator::Multiply:
    return llvm::checkedMul(left, right);
  case Operator::Divide:
    return canDivide ? std::optional(left / right) : std::nullopt;
  case Operator::Remainder:
    return canDivide ? std::optional(left % right) : std::nullopt;
  case Operator::ShiftRight:
    return right >= 0 && right < 64 ? std::optional(left >> right) : std::nullopt;
  case Operator::Convert:
    return left;
  default:
    return applyUnsigned(operation, left, right);
  }
}

} // namespace

std::optional<int64_t> apply(Operator operation, int64_t left, int64_t right, Type type) {
  const std::optional<int64_t> result = isUnsigned(type) && isArithmetic(operation)
                                            ? applyUnsigned(operation, left, right)
                                            : applySigned(operation, left, right);
  return result ? std::optional(convert(*result, type)) : std::nullopt;
}

} // namespace jvmlayout::ir
