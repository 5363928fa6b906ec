#pragma once

#include "java/bytecode/Code.h"
#include "java/evaluator/Heap.h"

namespace jvmlayout::bytecode {

/// Which of an arithmetic instruction's operands and result are longs or doubles.
struct Operation {
  bool isBinary = false;
  bool leftIsWide = false;
  bool rightIsWide = false;
  bool resultIsWide = false;
  bool isFloating = false;
};

/// For `iadd` to `dcmpg`, but not `iinc`.
Operation getOperation(Op op);
Value compute(Op op, const Value &left, const Value &right);

/// Whether a conditional jump is taken. `right` is 0 or null for one with a single operand.
std::optional<bool> isTaken(Op op, const Value &left, const Value &right);

/// A value as string concatenation shows it.
std::optional<std::string> asText(const Value &value, StringRef descriptor);

} // namespace jvmlayout::bytecode
