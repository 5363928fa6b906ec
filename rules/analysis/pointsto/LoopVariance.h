#pragma once

#include "analysis/Limits.h"
#include "ir/Procedure.h"

#include <array>

namespace jvmlayout {

/// A bit mask of the nesting levels of table loops.
using Levels = uint8_t;

/// The iteration index of each table loop that encloses a program point.
struct IterationVector {
  static constexpr int16_t None = -1;

  std::array<int16_t, limits::TableDepth> iterations{None, None, None};

  explicit operator bool() const { return *this != IterationVector(); }
  IterationVector restrictToLevels(Levels levels) const {
    IterationVector kept;
    for (size_t level = 0; levels != 0 && level < iterations.size(); ++level)
      if (levels >> level & 1)
        kept.iterations[level] = iterations[level];
    return kept;
  }
  /// Packs `iterations` and `id` into one key, with `id` in the low bits.
  uint64_t with(ir::ValueId id) const {
    uint64_t packed = 0;
    for (const int16_t iteration : iterations)
      packed = (packed * (limits::TableRows + 1)) + (iteration + 1);
    return packed << 26 | id;
  }
  auto operator<=>(const IterationVector &) const = default;
};

/// Computes which values of a function vary between the iterations of its table loops.
class LoopVariance {
public:
  explicit LoopVariance(const ir::Procedure &procedure);

  Levels getVaryingLevels(ir::ValueId id) const { return varying.empty() ? 0 : varying[id]; }
  Levels getEnclosingLevels(ir::BlockId block) const {
    return getLevels(function.blocks[block].loop);
  }
  Levels getCommonLevels(ir::BlockId first, ir::BlockId second) const;
  /// The table loops that enclose `block`, outermost first.
  llvm::SmallVector<ir::LoopId, 2> getEnclosingLoops(ir::BlockId block) const;
  /// The arrays that `loop` may iterate over.
  ArrayRef<ir::ValueId> getTables(ir::LoopId loop) const { return tables[loop]; }

private:
  Levels getLevels(ir::LoopId loop) const { return levels.empty() ? 0 : levels[loop]; }
  ir::LoopId commonLoop(ir::LoopId first, ir::LoopId second) const;
  ir::ValueId getRoot(ir::ValueId address) const;
  Levels compute(ir::ValueId id) const;
  void findTables(ir::ValueId id, ir::BlockId block);

  const ir::Procedure &procedure;
  const ir::Function &function;
  /// Indexed by loop and by instruction. Both are empty in a function with no table loop.
  std::vector<Levels> levels, varying;
  std::vector<llvm::SmallVector<ir::ValueId, 1>> tables;
};

} // namespace jvmlayout
