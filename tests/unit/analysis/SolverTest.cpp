// The expected values are those of C++ arithmetic, computed for every input.

#include "analysis/solver/Solver.h"

#include <gtest/gtest.h>

namespace jvmlayout {
namespace {

using ir::Operator;

constexpr unsigned Resources = 1'000'000;

/// Whether `variable OP operand` can equal `result`, for a variable from -9 to 9.
bool hasSolution(Operator operation, int64_t operand, ir::Type type, int64_t result) {
  Formula formula;
  const Formula::NodeId variable = formula.addVariable({-9, 9});
  const Formula::NodeId value = formula.addOperation(
      operation, variable, formula.addConstant(operand), type, ir::getRange(type));
  const Formula::NodeId root =
      formula.addComparison(Operator::Equal, value, formula.addConstant(result));
  return checkSatisfiability(formula, root, Resources) == Satisfiability::Satisfiable;
}

TEST(Solver, AgreesWithEnumeration) {
  const std::vector<std::tuple<Operator, ir::Type, int (*)(int)>> cases{
      {Operator::Multiply, ir::Type::Int32, [](int value) { return value * 3; }},
      {Operator::Divide, ir::Type::Int32, [](int value) { return value / 3; }},
      {Operator::Remainder, ir::Type::Int32, [](int value) { return value % 3; }},
      {Operator::ShiftRight, ir::Type::Int32, [](int value) { return value >> 3; }},
      {Operator::And, ir::Type::Int32, [](int value) { return value & 3; }},
      {Operator::Convert, ir::Type::UInt8,
       [](int value) -> int { return static_cast<uint8_t>(value); }}};
  for (const auto &[operation, type, evaluate] : cases)
    for (const int result : {-3, -2, 4, 250}) {
      bool expected = false;
      for (int value = -9; value <= 9; ++value)
        expected |= evaluate(value) == result;
      EXPECT_EQ(hasSolution(operation, 3, type, result), expected)
          << ir::getSpelling(operation).str() << " " << result;
    }
}

TEST(Solver, GivesUpAtTheResourceLimit) {
  // The product of the primes 2^31 - 1 and 2^31 - 19.
  constexpr int64_t Product = int64_t{INT32_MAX} * (INT32_MAX - 18);
  Formula formula;
  const Formula::NodeId left = formula.addVariable({2, INT32_MAX});
  const Formula::NodeId product = formula.addOperation(
      Operator::Multiply, left, formula.addVariable({2, INT32_MAX}), ir::Type::Int64, {});
  const Formula::NodeId root =
      formula.addComparison(Operator::Equal, product, formula.addConstant(Product));
  EXPECT_EQ(checkSatisfiability(formula, root, 1000), Satisfiability::Unknown);
}

} // namespace
} // namespace jvmlayout
