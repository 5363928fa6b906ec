#pragma once

#include "analysis/symbolic/Summary.h"

namespace jvmlayout {

/// Prints `summary` for tests and debugging. Conditions are in disjunctive normal form.
void print(llvm::raw_ostream &out, const State &state, const Summary &summary);

} // namespace jvmlayout
