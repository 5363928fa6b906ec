#pragma once

// The Witness invariant: a report needs a path that does not depend on an imprecise value, and
// whose condition is satisfiable.

#include "analysis/solver/Solver.h"
#include "analysis/symbolic/Terms.h"

namespace jvmlayout {

/// Returns the atoms of `condition` that may be correlated with another of its atoms in a way that
/// is not modeled, such as tests of two outputs of one external call. Such an atom is omitted if it
/// is older than `firstAtomOfCause`: it then only decides whether the code is reached.
llvm::SmallDenseSet<AtomId> findCorrelatedAtoms(const Terms &terms, Bdd condition,
                                                AtomId firstAtomOfCause);

/// Decides whether some values of the terms make `condition` true. The solver runs only if an atom
/// of `condition` tests the result of an operation.
Satisfiability checkFeasibility(const Terms &terms, Bdd condition);

} // namespace jvmlayout
