#pragma once

#include "ir/Type.h"
#include "support/Text.h"

#include <cstdint>
#include <optional>

namespace jvmlayout::ir {

enum class Operator : uint8_t {
  Equal,
  NotEqual,
  Less,
  LessOrEqual,
  /// These two compare 64-bit patterns as unsigned. Narrower values need no such operator.
  UnsignedLess,
  UnsignedLessOrEqual,
  /// Whether the left string, a list of classes, contains the right one.
  IsA,
  // The next three are false unless the analysis proves them true.
  MustEqual,
  /// The left operand is not a constant.
  Varies,
  /// The operands refer to different objects.
  Differs,

  Add,
  Subtract,
  Multiply,
  Divide,
  Remainder,
  And,
  Or,
  Xor,
  ShiftLeft,
  ShiftRight,

  /// String concatenation.
  Join,
  /// Compares as `strcmp` does.
  CompareStrings,
  /// A deterministic function of both operands that is not modeled, such as floating-point
  /// arithmetic.
  Uninterpreted,
  /// Converts the left operand. The IR has Op::Cast for it, so only symbolic values use this.
  Convert,
};

inline bool isTest(Operator operation) { return operation < Operator::Add; }
inline bool isArithmetic(Operator operation) {
  return !isTest(operation) && operation < Operator::Join;
}

StringRef getSpelling(Operator operation);

/// Evaluates `operation` as C does for a result of `type`. Returns nullopt for undefined behavior.
std::optional<int64_t> apply(Operator operation, int64_t left, int64_t right,
                             Type type = Type::Int64);

} // namespace jvmlayout::ir
