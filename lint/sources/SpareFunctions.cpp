#include "sources/SpareFunctions.h"
#include "llvm/ADT/Hashing.h"

#include "llvm/ADT/DenseMap.h"

#include <set>

namespace jvmlayout {
namespace {

size_t computeHash(const ir::Module &module, const ir::Function &function) {
  llvm::hash_code hash = llvm::hash_value(function.name);
  // An internal function or variable has another key in each unit.
  for (const ir::Instruction &each : function.instructions)
    hash = llvm::hash_combine(hash, each.op, module.texts[each.text],
                              each.op == ir::Op::Integer ? each.number : 0);
  return hash;
}

} // namespace

void InlineDeduplicator::dropRepeats(size_t index) {
  for (ir::Module &module : units[index].facts.code) {
    llvm::DenseMap<ir::Key, const ir::Function *> spare;
    std::vector<const ir::Function *> kept;
    for (const ir::Function &function : module.functions) {
      if (!function.isUnusedInline)
        continue;
      if (keepers.at({function.location, computeHash(module, function)}) == index)
        kept.push_back(&function);
      else
        spare[function.key] = &function;
    }
    // What a kept one calls stays with it.
    for (size_t next = 0; next < kept.size(); ++next)
      for (const ir::Instruction &used : kept[next]->instructions)
        if (const ir::Function *callee =
                used.op == ir::Op::Function ? spare.lookup(used.key()) : nullptr) {
          kept.push_back(callee);
          spare.erase(callee->key);
        }
    std::erase_if(module.functions, [&](const ir::Function &function) {
      return function.isUnusedInline && spare.contains(function.key);
    });
    module.functions.shrink_to_fit();
  }
}

void InlineDeduplicator::add(size_t index, ParsedUnit unit) {
  const std::scoped_lock lock(mutex);
  units[index] = std::move(unit);
  std::set<size_t> losers{index};
  for (const ir::Module &module : units[index].facts.code) {
    for (const ir::Function &function : module.functions) {
      if (!function.isUnusedInline)
        continue;
      size_t &keeper =
          keepers.try_emplace({function.location, computeHash(module, function)}, index)
              .first->second;
      if (keeper > index)
        losers.insert(std::exchange(keeper, index));
    }
  }
  for (const size_t loser : losers)
    dropRepeats(loser);
}

} // namespace jvmlayout
