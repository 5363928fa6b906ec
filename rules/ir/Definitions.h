#pragma once

#include "ir/Dominators.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"

namespace jvmlayout::ir {

/// Intraprocedural reaching definitions: the writes that reach a read of the same address.
class Definitions {
public:
  struct Reaching {
    /// Stores, and calls that may write to the address.
    llvm::SmallVector<ValueId, 4> writes;
    bool coversAllPaths = true;
  };

  Definitions(const Function &function, const Dominators &dominators);

  /// The writes to `address` that reach the instruction `reader`.
  Reaching reaching(ValueId address, ValueId reader) const;
  /// Whether `address` is a local that only the tracked writes can modify.
  bool isNonEscaping(ValueId address) const {
    return function.instructions[address].op == Op::Local && !leaked.contains(address);
  }
  /// Whether a later write in the block of `store` has the same address.
  bool isOverwritten(ValueId store) const;

private:
  Reaching search(ValueId address, BlockId block) const;

  const Function &function;
  const Dominators &dominators;
  llvm::DenseMap<ValueId, llvm::SmallVector<ValueId, 1>> byAddress;
  llvm::DenseMap<std::pair<ValueId, BlockId>, llvm::SmallVector<ValueId, 1>> byBlock;
  llvm::DenseSet<ValueId> leaked;
  /// Caches the writes that reach a block's entry. Queries come in block order, so `search` soon
  /// hits the cache.
  mutable llvm::DenseMap<std::pair<ValueId, BlockId>, Reaching> known;
};

} // namespace jvmlayout::ir
