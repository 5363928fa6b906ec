#pragma once

// The interface to the SMT solver. Only Solver.cpp depends on the library.

#include "ir/Operators.h"

#include <array>
#include <vector>

namespace jvmlayout {

/// A directed acyclic graph of integer expressions. A comparison has the value 0 or 1.
class Formula {
public:
  using NodeId = uint32_t;

  struct Node {
    enum Kind : uint8_t { Variable, Operation, IfThenElse };

    Kind kind = Variable;
    /// Every model keeps the node's value in this range.
    ir::Range range;
    ir::Operator operation = ir::Operator::Equal;
    ir::Type type = ir::Type::Int64;
    std::array<NodeId, 3> operands{};
  };

  NodeId addVariable(ir::Range range) { return add({Node::Variable, range}); }
  NodeId addConstant(int64_t value) { return addVariable({value, value}); }
  /// `operation` is `Equal`, `Less`, `LessOrEqual`, `Convert` or arithmetic. A result outside
  /// `range` is an overflow, which no model has, except that `Convert` and an unsigned `type` wrap.
  NodeId addOperation(ir::Operator operation, NodeId left, NodeId right, ir::Type type,
                      ir::Range range) {
    return add({Node::Operation, range, operation, type, {left, right}});
  }
  NodeId addComparison(ir::Operator operation, NodeId left, NodeId right) {
    return addOperation(operation, left, right, ir::Type::Boolean, {0, 1});
  }
  /// All three operands have the value 0 or 1.
  NodeId addIfThenElse(NodeId condition, NodeId ifTrue, NodeId ifFalse) {
    return add(
        {.kind = Node::IfThenElse, .range = {0, 1}, .operands = {condition, ifTrue, ifFalse}});
  }

  /// In topological order: operands precede their users.
  const std::vector<Node> &getNodes() const { return nodes; }

private:
  NodeId add(const Node &node) {
    nodes.push_back(node);
    return nodes.size() - 1;
  }

  std::vector<Node> nodes;
};

enum class Satisfiability : uint8_t { Satisfiable, Unsatisfiable, Unknown };

/// Decides whether `root` can be nonzero. `resourceLimit` counts the solver's steps, and not time,
/// so the result is the same on every run.
Satisfiability checkSatisfiability(const Formula &formula, Formula::NodeId root,
                                   unsigned resourceLimit);

} // namespace jvmlayout
