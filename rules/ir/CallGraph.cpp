#include "ir/CallGraph.h"

#include "llvm/ADT/STLExtras.h"

#include <set>

namespace jvmlayout::ir {
namespace {

std::vector<const Procedure *> getAllCallees(const Procedure &procedure) {
  std::vector<const Procedure *> found;
  for (const auto &[call, targets] : procedure.callees)
    llvm::append_range(found, targets);
  return found;
}

void addReachable(const Procedure &from, llvm::DenseSet<const Procedure *> &found) {
  for (llvm::SmallVector<const Procedure *> pending{&from}; !pending.empty();)
    for (const Procedure *callee : getAllCallees(*pending.pop_back_val()))
      if (found.insert(callee).second)
        pending.push_back(callee);
}

bool usesAny(const Module &module, const std::set<Key> &keys) {
  return llvm::any_of(module.functions, [&](const Function &function) {
    return llvm::any_of(function.instructions, [&](const Instruction &instruction) {
      return (instruction.op == Op::Function || instruction.op == Op::Global) &&
             keys.contains(instruction.key());
    });
  });
}

/// Whether `a` and `b` are copies of one inline function, which every including module defines.
bool isDuplicateDefinition(const Function &a, const Function &b) {
  return a.location == b.location && a.parameters == b.parameters &&
         std::ranges::equal(a.instructions, b.instructions, [](const auto &x, const auto &y) {
           return x.op == y.op && x.position.line == y.position.line &&
                  (x.number == y.number || x.op == Op::Function || x.op == Op::Global);
         });
}

} // namespace

CallGraph::CallGraph(ArrayRef<const Module *> modules, size_t maxHelperSize) {
  std::vector<bool> isJoined(modules.size());
  for (std::set<Key> keys;;) {
    const size_t before = joined.size();
    for (const auto &[index, module] : llvm::enumerate(modules)) {
      if (!isJoined[index] &&
          (module->declaresIntrinsics || (before > 0 && usesAny(*module, keys)))) {
        isJoined[index] = true;
        add(*module, index);
      }
    }
    if (joined.size() == before)
      break;
    for (Procedure &procedure : all) {
      procedure.callees.clear();
      procedure.callers.clear();
    }
    for (Procedure &procedure : all)
      link(procedure);
    markIntrinsicUsers();
    for (const Export *exportedSymbol : getJniReachingExports())
      keys.insert(exportedSymbol->key);
  }
  chooseAnalyzed(maxHelperSize);
  chooseEntries();
}

void CallGraph::add(const Module &module, unsigned index) {
  joined.push_back(&module);
  for (const Function &function : module.functions) {
    llvm::SmallVector<Procedure *, 1> &sameKey = byKey[function.key];
    if (llvm::none_of(sameKey, [&](const Procedure *other) {
          return (function.isUnusedInline || !other->function.isUnusedInline) &&
                 isDuplicateDefinition(other->function, function);
        }))
      sameKey.push_back(&all.emplace_back(Procedure{function, module, index}));
  }
  for (const Override &entry : module.overrides)
    if (std::vector<Override> &known = overrides[entry.method]; !llvm::is_contained(known, entry))
      known.push_back(entry);
}

Procedure *CallGraph::resolve(Key key, const Module *module) const {
  const auto found = byKey.find(key);
  if (found == byKey.end())
    return nullptr;
  Procedure *best = *llvm::max_element(found->second, [&](const Procedure *a, const Procedure *b) {
    return std::tuple(a->hasBody(), !a->function.isUnusedInline, &a->module == module) <
           std::tuple(b->hasBody(), !b->function.isUnusedInline, &b->module == module);
  });
  // One compilation database may build several libraries that define the same names.
  const bool isAmbiguous =
      module && &best->module != module && llvm::any_of(found->second, [&](const Procedure *other) {
        return other->hasBody() && other->function.location != best->function.location;
      });
  return isAmbiguous ? nullptr : best;
}

const Procedure *CallGraph::find(Key key, const Module *module) const {
  return resolve(key, module);
}

ArrayRef<Override> CallGraph::getOverrides(Key method) const {
  const auto found = overrides.find(method);
  return found == overrides.end() ? ArrayRef<Override>() : ArrayRef(found->second);
}

void CallGraph::link(Procedure &procedure) {
  for (const auto &[index, instruction] : llvm::enumerate(procedure.function.instructions)) {
    const ValueId id = index;
    const bool isSpawn = instruction.op == Op::Spawn;
    llvm::SmallDenseSet<const Procedure *> added;
    auto addCallee = [&](Key key) {
      Procedure *callee = resolve(key, &procedure.module);
      if (!callee || !callee->hasBody() || !added.insert(callee).second)
        return;
      procedure.callees[id].push_back(callee);
      callee->callers.push_back({&procedure, id});
      callee->isSpawned |= isSpawn;
    };
    for (const auto &[position, operand] : llvm::enumerate(instruction.operands)) {
      const Instruction &used = procedure[operand.value];
      if (used.op == Op::Method)
        for (const Override &entry : getOverrides(used.key()))
          addCallee(entry.function);
      else if (used.op == Op::Function && instruction.isCall() && position == 0)
        addCallee(used.key());
      else if (const auto same = used.op == Op::Function ? byKey.find(used.key()) : byKey.end();
               same != byKey.end())
        for (Procedure *target : same->second)
          target->isAddressTaken = true;
    }
  }
}

void CallGraph::markIntrinsicUsers() {
  std::vector<Procedure *> pending;
  for (Procedure &procedure : all) {
    procedure.reachesIntrinsic =
        llvm::any_of(procedure.function.instructions,
                     [](const Instruction &each) { return each.op == Op::Intrinsic; });
    if (procedure.reachesIntrinsic)
      pending.push_back(&procedure);
  }
  for (size_t index = 0; index < pending.size(); ++index)
    for (const Point &call : pending[index]->callers)
      if (auto *caller = const_cast<Procedure *>(call.procedure);
          !std::exchange(caller->reachesIntrinsic, true))
        pending.push_back(caller);
}

std::vector<const Export *> CallGraph::getJniReachingExports() const {
  std::vector<const Export *> found;
  for (const Module *module : joined)
    for (const Export &each : module->exports)
      if (each.isVariable ? module->declaresIntrinsics : find(each.key, module)->reachesIntrinsic)
        found.push_back(&each);
  return found;
}

void CallGraph::chooseAnalyzed(size_t maxHelperSize) {
  llvm::DenseMap<const Procedure *, size_t> sizes;
  for (Procedure &procedure : all) {
    for (const auto &component : findStronglyConnectedComponents(
             procedure, getAllCallees, [&](const Procedure &p) { return sizes.contains(&p); })) {
      for (const Procedure *member : component) {
        size_t size = member->function.instructions.size();
        for (const Procedure *callee : getAllCallees(*member))
          size += sizes.contains(callee) ? sizes[callee] : maxHelperSize;
        sizes[member] = std::min(size, maxHelperSize + 1);
      }
    }
    procedure.isAnalyzed =
        procedure.hasBody() && (procedure.reachesIntrinsic || procedure.function.isRelevant ||
                                sizes[&procedure] <= maxHelperSize);
  }
  for (Procedure &procedure : all) {
    for (auto &[call, targets] : procedure.callees)
      llvm::erase_if(targets, [](const Procedure *callee) { return !callee->isAnalyzed; });
    // Calls from unused inline functions do not count in `callers`.
    procedure.allCallers = procedure.callers;
    std::erase_if(procedure.callers,
                  [](const Point &call) { return call.procedure->function.isUnusedInline; });
  }
}

void CallGraph::chooseEntries() {
  auto matters = [](const Procedure &procedure) {
    return procedure.hasBody() && !procedure.function.isUnusedInline &&
           (procedure.reachesIntrinsic || procedure.function.isRelevant);
  };
  llvm::DenseSet<const Procedure *> covered;
  auto enter = [&](Procedure &procedure) {
    procedure.isEntry = true;
    covered.insert(&procedure);
    addReachable(procedure, covered);
  };
  for (Procedure &procedure : all)
    if (matters(procedure) && (procedure.isAddressTaken || procedure.function.hasExternalCallers ||
                               procedure.callers.empty()))
      enter(procedure);
  // The remaining procedures are called only recursively, or by otherwise irrelevant code.
  for (const bool isFallbackPass : {false, true})
    for (Procedure &procedure : all)
      if (matters(procedure) && !covered.contains(&procedure) &&
          (isFallbackPass || llvm::none_of(procedure.callers, [&](const Point &call) {
             return matters(*call.procedure);
           })))
        enter(procedure);
}

const llvm::DenseSet<const Procedure *> &CallGraph::reachableFrom(const Procedure &from) const {
  const auto [entry, isNew] = reachable.try_emplace(&from);
  if (isNew)
    addReachable(from, entry->second);
  return entry->second;
}

std::vector<std::vector<const Procedure *>> findStronglyConnectedComponents(
    const Procedure &start,
    llvm::function_ref<std::vector<const Procedure *>(const Procedure &)> next,
    llvm::function_ref<bool(const Procedure &)> isDone) {
  // Tarjan's algorithm with an explicit stack, as a deep call graph could overflow the native one.
  struct Visit {
    const Procedure *procedure;
    std::vector<const Procedure *> callees;
    size_t position, lowest;
  };
  constexpr size_t Finished = SIZE_MAX;
  std::vector<std::vector<const Procedure *>> components;
  std::vector<const Procedure *> open;
  std::vector<Visit> path;
  llvm::DenseMap<const Procedure *, size_t> positions;
  auto visit = [&](const Procedure &procedure) {
    if (isDone(procedure))
      return;
    if (const auto [known, isNew] = positions.try_emplace(&procedure, open.size()); !isNew) {
      path.back().lowest = std::min(path.back().lowest, known->second);
      return;
    }
    path.push_back({&procedure, next(procedure), open.size(), open.size()});
    open.push_back(&procedure);
  };
  for (visit(start); !path.empty();) {
    if (std::vector<const Procedure *> &callees = path.back().callees; !callees.empty()) {
      const Procedure *callee = callees.back();
      callees.pop_back();
      visit(*callee);
      continue;
    }
    const size_t position = path.back().position;
    const size_t lowest = path.back().lowest;
    path.pop_back();
    if (lowest < position) {
      path.back().lowest = std::min(path.back().lowest, lowest);
      continue;
    }
    for (const Procedure *member : components.emplace_back(open.rbegin(), open.rend() - position))
      positions[member] = Finished;
    open.resize(position);
  }
  return components;
}

} // namespace jvmlayout::ir
