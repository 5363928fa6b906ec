#pragma once

#include "ir/Procedure.h"

#include <deque>
#include <map>

namespace jvmlayout::ir {

/// The call graph of all modules, whose functions are linked by key.
class CallGraph {
public:
  /// A function that is irrelevant to intrinsics is analyzed only if it and its callees have at
  /// most `maxHelperSize` instructions.
  CallGraph(ArrayRef<const Module *> modules, size_t maxHelperSize);

  const std::deque<Procedure> &procedures() const { return all; }
  /// Resolves `key` from `module` to a definition, else a declaration, else null. Returns null if
  /// several other modules define it, as the linker's choice is unknown.
  const Procedure *find(Key key, const Module *module = nullptr) const;
  /// Each class's implementation of the virtual `method`.
  ArrayRef<Override> getOverrides(Key method) const;
  /// The transitive callees of `from`.
  const llvm::DenseSet<const Procedure *> &reachableFrom(const Procedure &from) const;
  /// The exported functions that reach an intrinsic, and the exported variables of modules that
  /// declare intrinsics.
  std::vector<const Export *> getJniReachingExports() const;

private:
  void add(const Module &module, unsigned index);
  Procedure *resolve(Key key, const Module *module) const;
  void link(Procedure &procedure);
  void markIntrinsicUsers();
  void chooseAnalyzed(size_t maxHelperSize);
  void chooseEntries();

  std::deque<Procedure> all;
  std::vector<const Module *> joined;
  std::map<Key, llvm::SmallVector<Procedure *, 1>> byKey;
  std::map<Key, std::vector<Override>> overrides;
  mutable std::map<const Procedure *, llvm::DenseSet<const Procedure *>> reachable;
};

/// The strongly connected components reachable from `start` through `next`, callees first. Skips
/// procedures for which `isDone` is true.
std::vector<std::vector<const Procedure *>> findStronglyConnectedComponents(
    const Procedure &start,
    llvm::function_ref<std::vector<const Procedure *>(const Procedure &)> next,
    llvm::function_ref<bool(const Procedure &)> isDone);

} // namespace jvmlayout::ir
