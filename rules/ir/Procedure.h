#pragma once

#include "ir/Definitions.h"
#include "support/Text.h"

#include <memory>

namespace jvmlayout::ir {

struct Procedure;

/// A program point: the instruction `id` of `procedure`.
struct Point {
  const Procedure *procedure = nullptr;
  ValueId id = 0;

  explicit operator bool() const { return procedure != nullptr; }
  const Instruction &operator*() const;
  const Instruction *operator->() const { return &**this; }
  Point operand(size_t index) const { return {procedure, (**this).operand(index)}; }
  const NativeType &typeOfOperand(size_t index) const;
  StringRef text() const;
  FileLocation location() const;
  /// The token of a String, or the name in an Intrinsic. Empty if it comes from a macro.
  TextRange range() const;
  /// The value of the instruction's annotation of `kind`, if it has one.
  std::optional<uint32_t> findAnnotation(Annotation::Kind kind) const;

  auto operator<=>(const Point &) const = default;
};

/// A function as a node of the call graph.
struct Procedure {
  const Function &function;
  const Module &module;
  /// The index of `module` in the list passed to the CallGraph constructor.
  unsigned moduleIndex = 0;

  /// For each direct or virtual call, its possible targets that are analyzed.
  llvm::DenseMap<ValueId, llvm::SmallVector<const Procedure *, 1>> callees{0};
  /// `allCallers` also includes the calls in unused inline functions.
  std::vector<Point> callers, allCallers;
  bool isAddressTaken = false;
  bool isSpawned = false;
  /// The function calls an intrinsic, directly or transitively.
  bool reachesIntrinsic = false;
  /// The function is relevant to intrinsics, or is small enough to be analyzed anyway.
  bool isAnalyzed = false;
  /// External code calls the function, so it is analyzed as an entry point.
  bool isEntry = false;

  bool hasBody() const { return !function.blocks.empty(); }
  const Instruction &operator[](ValueId id) const { return function.instructions[id]; }
  ArrayRef<const Procedure *> getCallees(ValueId call) const;
  /// Whether `id` is a Synthetic intrinsic for a call whose callee is analyzed.
  bool isRedundantSynthetic(ValueId id) const;
  const Dominators &dominators() const;
  const Definitions &definitions() const;

  mutable std::unique_ptr<Dominators> cachedDominators;
  mutable std::unique_ptr<Definitions> cachedDefinitions;
};

inline const Instruction &Point::operator*() const { return (*procedure)[id]; }

} // namespace jvmlayout::ir
