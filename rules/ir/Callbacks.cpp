#include "ir/Callbacks.h"

#include "llvm/ADT/STLExtras.h"

#include <set>

namespace jvmlayout::ir {
namespace {

struct Use {
  Point user;
  size_t position = 0;
};
using Uses = llvm::DenseMap<ValueId, llvm::SmallVector<Use, 1>>;

/// The uses of the parameters of `procedure`, and those of function addresses except as a callee.
Uses collectUses(const Procedure &procedure) {
  Uses uses;
  for (const auto &[id, instruction] : llvm::enumerate(procedure.function.instructions))
    for (const auto &[position, operand] : llvm::enumerate(instruction.operands))
      if (const Op used = procedure[operand.value].op;
          used == Op::Parameter ||
          (used == Op::Function && (position > 0 || !instruction.isCall())))
        uses[operand.value].push_back({{&procedure, static_cast<ValueId>(id)}, position});
  return uses;
}

} // namespace

Callbacks::Callbacks(const CallGraph &graph) {
  std::map<const Procedure *, Uses> known;
  auto getUses = [&](const Procedure &procedure) -> const Uses & {
    const auto found = known.find(&procedure);
    return found != known.end() ? found->second : known[&procedure] = collectUses(procedure);
  };
  auto follow = [&](const Procedure &callback, const Point &address) {
    std::set<Point> seen{address};
    for (llvm::SmallVector<Point> pending{address}; !pending.empty();) {
      const Point value = pending.pop_back_val();
      for (const auto &[user, position] : getUses(*value.procedure).lookup(value.id)) {
        if (user->op == Op::Call && position == 0) {
          byCall[user].insert(&callback);
          called.insert(&callback);
          continue;
        }
        const ArrayRef<const Procedure *> callees = user.procedure->getCallees(user.id);
        if (user->op != Op::Call || user.operand(0)->op != Op::Function || callees.empty() ||
            callees.front()->function.isVariadic)
          return false;
        for (const auto &[id, each] : llvm::enumerate(callees.front()->function.instructions))
          if (const Point parameter{callees.front(), static_cast<ValueId>(id)};
              each.op == Op::Parameter && each.key() == position - 1 &&
              seen.insert(parameter).second)
            pending.push_back(parameter);
      }
    }
    return true;
  };
  for (const Procedure &procedure : graph.procedures())
    for (const auto &[id, instruction] : llvm::enumerate(procedure.function.instructions))
      if (const Procedure *target = instruction.op == Op::Function
                                        ? graph.find(instruction.key(), &procedure.module)
                                        : nullptr;
          target && target->isAddressTaken && !escaped.contains(target) &&
          !follow(*target, {&procedure, static_cast<ValueId>(id)}))
        escaped.insert(target);
}

ArrayRef<const Procedure *> Callbacks::reaching(const Point &call) const {
  const auto found = byCall.find(call);
  return found == byCall.end() ? ArrayRef<const Procedure *>() : found->second.getArrayRef();
}

} // namespace jvmlayout::ir
