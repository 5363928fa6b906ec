#pragma once

// What a directive or a spec entry points at on the Java side.

#include "engine/Context.h"

namespace jvmlayout {

/// A binding that names something that does not exist. `jvm-binding` reports these.
struct BindingFault {
  FileLocation location;
  PerVm message;
};

/// Thrown while a binding is resolved on one VM.
class Unbound : public std::runtime_error {
public:
  using std::runtime_error::runtime_error;
};

/// Throws Unbound, with the nearest names, or Undecided.
const Layout &layoutNamed(Jvm &jvm, StringRef className);

/// Calls `resolve` for each VM that the directive applies to in this unit. What it throws becomes
/// a fault or an unchecked item.
void forEachVmOf(const Directive &directive, const UnitFacts &unit, Context &context,
                 std::vector<BindingFault> &faults, llvm::function_ref<void(Jvm &)> resolve);

} // namespace jvmlayout
