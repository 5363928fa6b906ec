#pragma once

#include "ir/CallGraph.h"

#include "llvm/ADT/SetVector.h"

#include <map>

namespace jvmlayout::ir {

/// Finds the functions whose address is only passed as an argument to analyzed code that calls it.
/// Such an address does not escape, so all of its call sites are known.
class Callbacks {
public:
  explicit Callbacks(const CallGraph &graph);

  bool contains(const Procedure &procedure) const {
    return procedure.isAddressTaken && !escaped.contains(&procedure);
  }
  /// Whether `procedure` has only direct calls although its address is taken, as for template
  /// argument deduction.
  bool isOnlyCalledByName(const Procedure &procedure) const {
    return contains(procedure) && !called.contains(&procedure) && !procedure.callers.empty() &&
           !procedure.function.hasExternalCallers;
  }
  /// The functions whose address may be passed down to the indirect `call`.
  ArrayRef<const Procedure *> reaching(const Point &call) const;

private:
  llvm::DenseSet<const Procedure *> escaped, called;
  std::map<Point, llvm::SmallSetVector<const Procedure *, 2>> byCall;
};

} // namespace jvmlayout::ir
