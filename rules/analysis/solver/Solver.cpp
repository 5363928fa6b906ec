#include "analysis/solver/Solver.h"

#include "llvm/ADT/APInt.h"

#include <z3++.h>

namespace jvmlayout {
namespace {

using ir::Operator;

unsigned getSignedWidth(ir::Range range) {
  return std::max(llvm::APInt(64, range.min, true).getSignificantBits(),
                  llvm::APInt(64, range.max, true).getSignificantBits());
}

z3::solver createSolver(z3::context &context, unsigned resourceLimit) {
  z3::solver solver(context, z3::solver::simple());
  solver.set("rlimit", resourceLimit);
  // By default Z3 handles SIGINT itself, and would only cancel the query.
  solver.set("ctrl_c", false);
  return solver;
}

unsigned getWidth(const z3::expr &value) { return value.get_sort().bv_size(); }

z3::expr resize(const z3::expr &value, unsigned width) {
  return width > getWidth(value) ? z3::sext(value, width - getWidth(value))
                                 : value.extract(width - 1, 0);
}

z3::expr apply(Operator operation, const z3::expr &left, const z3::expr &right) {
  switch (operation) {
  case Operator::Equal:
    return left == right;
  case Operator::Less:
    return left < right;
  case Operator::LessOrEqual:
    return left <= right;
  case Operator::Add:
    return left + right;
  case Operator::Subtract:
    return left - right;
  case Operator::Multiply:
    return left * right;
  case Operator::Divide:
    return left / right;
  case Operator::Remainder:
    return z3::srem(left, right);
  case Operator::And:
    return left & right;
  case Operator::Or:
    return left | right;
  case Operator::Xor:
    return left ^ right;
  case Operator::ShiftLeft:
    return z3::shl(left, right);
  case Operator::ShiftRight:
    return z3::ashr(left, right);
  default:
    llvm_unreachable("Formula::addOperation does not accept this operator");
  }
}

/// Encodes each node as a signed bit-vector that is just wide enough for its range, as the cost of
/// a multiplication or a division is quadratic in the width.
class Encoder {
public:
  /// `maxVariableWidth` restricts the variables whose range includes 0 or 1 to that many bits.
  Encoder(z3::solver &solver, unsigned maxVariableWidth)
      : context(solver.ctx()), solver(solver), maxVariableWidth(maxVariableWidth) {}

  void encode(const Formula::Node &node) {
    if (node.kind == Formula::Node::IfThenElse)
      values.push_back(z3::ite(isNonzero(node.operands[0]), resize(values[node.operands[1]], 2),
                               resize(values[node.operands[2]], 2)));
    else if (node.kind == Formula::Node::Operation)
      values.push_back(restrictToRange(encodeOperation(node), node.range));
    else if (node.range.min == node.range.max)
      values.push_back(context.bv_val(node.range.min, getSignedWidth(node.range)));
    else
      values.push_back(restrictToRange(
          context.constant(
              context.int_symbol(static_cast<int>(values.size())),
              context.bv_sort(
                  std::min(getSignedWidth(node.range),
                           node.range.min <= 1 && node.range.max >= 0 ? maxVariableWidth : 64))),
          node.range));
  }

  z3::expr isNonzero(Formula::NodeId id) const { return values[id] != 0; }

private:
  z3::expr restrictToRange(const z3::expr &value, ir::Range range) {
    const unsigned width = std::max(getWidth(value), getSignedWidth(range));
    const z3::expr wide = resize(value, width);
    solver.add(wide >= resize(context.bv_val(range.min, 64), width) &&
               wide <= resize(context.bv_val(range.max, 64), width));
    return resize(value, std::min(getWidth(value), getSignedWidth(range)));
  }

  static z3::expr wrap(const z3::expr &value, ir::Type type) {
    if (getWidth(value) <= ir::getBitWidth(type) && ir::getRange(type).min < 0)
      return value;
    const z3::expr bits = resize(value, ir::getBitWidth(type));
    return ir::getRange(type).min == 0 ? z3::zext(bits, 1) : bits;
  }

  z3::expr encodeOperation(const Formula::Node &node) {
    const z3::expr &left = values[node.operands[0]];
    const z3::expr &right = values[node.operands[1]];
    if (node.operation == Operator::Convert)
      return wrap(left, node.type);
    // No operation overflows at this width.
    const unsigned width = node.operation == Operator::Multiply ? getWidth(left) + getWidth(right)
                           : node.operation == Operator::ShiftLeft
                               ? getWidth(left) + 64
                               : std::max(getWidth(left), getWidth(right)) + 1;
    const z3::expr result = apply(node.operation, resize(left, width), resize(right, width));
    if (result.is_bool())
      return z3::ite(result, context.bv_val(1, 2), context.bv_val(0, 2));
    return ir::isUnsigned(node.type) ? wrap(result, node.type) : result;
  }

  z3::context &context;
  z3::solver &solver;
  unsigned maxVariableWidth;
  std::vector<z3::expr> values;
};

/// Encodes the linear part of `node` over unbounded integers. Returns nullopt for any other node.
std::optional<z3::expr> encodeLinear(const Formula::Node &node,
                                     const std::vector<z3::expr> &values) {
  const bool mayWrap = node.type == ir::Type::UInt64 && node.range.contains({});
  if (node.kind == Formula::Node::Variable || mayWrap)
    return std::nullopt;
  const z3::expr &left = values[node.operands[0]];
  const z3::expr &right = values[node.operands[1]];
  if (node.kind == Formula::Node::IfThenElse)
    return z3::ite(left != 0, right, values[node.operands[2]]);
  const bool isLinear = node.operation == Operator::Multiply
                            ? left.is_numeral() || right.is_numeral()
                            : node.operation <= Operator::Subtract;
  return isLinear ? std::optional(apply(node.operation, left, right)) : std::nullopt;
}

/// Whether `formula` has no model even if each node that is not linear can take any value of its
/// range. Bit-vectors are slow to refute the sums and differences of bounds checks.
bool isLinearlyUnsatisfiable(z3::context &context, const Formula &formula, Formula::NodeId root,
                             unsigned resourceLimit) {
  z3::solver solver = createSolver(context, resourceLimit);
  std::vector<z3::expr> values;
  for (const Formula::Node &node : formula.getNodes()) {
    const z3::expr min = context.int_val(node.range.min);
    const z3::expr variable =
        context.constant(context.int_symbol(static_cast<int>(values.size())), context.int_sort());
    z3::expr value =
        encodeLinear(node, values).value_or(node.range.min == node.range.max ? min : variable);
    if (value.is_bool())
      value = z3::ite(value, context.int_val(1), context.int_val(0));
    solver.add(value >= min && value <= context.int_val(node.range.max));
    values.push_back(value);
  }
  solver.add(values[root] != 0);
  return solver.check() == z3::unsat;
}

z3::check_result solve(z3::context &context, const Formula &formula, Formula::NodeId root,
                       unsigned resourceLimit, unsigned maxVariableWidth) {
  z3::solver solver = createSolver(context, resourceLimit);
  Encoder encoder(solver, maxVariableWidth);
  for (const Formula::Node &node : formula.getNodes())
    encoder.encode(node);
  solver.add(encoder.isNonzero(root));
  return solver.check();
}

} // namespace

Satisfiability checkSatisfiability(const Formula &formula, Formula::NodeId root,
                                   unsigned resourceLimit) {
  // A separate context makes each result independent of earlier queries.
  z3::context context;
  // Most conditions have a model of small values, which is much cheaper to find.
  constexpr unsigned SmallWidth = 6;
  if (solve(context, formula, root, resourceLimit, SmallWidth) == z3::sat)
    return Satisfiability::Satisfiable;
  if (isLinearlyUnsatisfiable(context, formula, root, resourceLimit))
    return Satisfiability::Unsatisfiable;
  const z3::check_result result = solve(context, formula, root, resourceLimit, 64);
  return result == z3::sat     ? Satisfiability::Satisfiable
         : result == z3::unsat ? Satisfiability::Unsatisfiable
                               : Satisfiability::Unknown;
}

} // namespace jvmlayout
