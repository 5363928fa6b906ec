#pragma once

#include "ir/Procedure.h"

namespace jvmlayout {

/// Scales `steps` for `procedure`. A function that is unrelated to JNI gets fewer, as treating its
/// effects as unknown loses little precision.
size_t scaleBudget(size_t steps, const ir::Procedure &procedure);

/// Grants BDD steps as one execution advances. Later instructions cost more, so an execution that
/// needs many steps early would not finish, and is best stopped early.
class Budget {
public:
  explicit Budget(const ir::Procedure &procedure);

  /// Both return the number of newly granted steps. A block runs once per iteration of its loops.
  size_t run(ir::BlockId block);
  size_t skipBlock(ir::BlockId block);

private:
  size_t advance(ir::BlockId block, size_t instructions);

  const ir::Procedure &procedure;
  /// Instruction counts: remaining per block, in total, and completed.
  std::vector<size_t> left;
  size_t whole = 0, done = 0;
  size_t given = 0;
};

} // namespace jvmlayout
