#pragma once

#include "ir/CallGraph.h"
#include "llvm/ADT/BitVector.h"

#include <set>

namespace jvmlayout {

/// A backward slice: the values and branches on which a JNI call or the state of a JNI value can
/// depend. The executor treats all others as imprecise, which keeps path conditions small.
class Slice {
public:
  /// `includesResults` adds the return values of the functions that reach JNI.
  Slice(const ir::CallGraph &graph, bool includesResults,
        llvm::function_ref<bool(const ir::Procedure &)> isCalledIndirectly);

  bool has(const ir::Point &value) const {
    return parts.find(value.procedure)->second.values[value.id];
  }
  bool hasBranch(const ir::Procedure &procedure, ir::BlockId block) const {
    return parts.find(&procedure)->second.branches[block];
  }
  /// Whether no function but `procedure` and the initializers stores to the global `key`.
  bool isOnlyWriter(const ir::Procedure &procedure, ir::Key key) const;
  /// Whether `store` writes a non-JNI value that nothing in the slice can read.
  bool isIrrelevant(const ir::Point &store) const;

private:
  struct Part {
    llvm::BitVector values, blocks, branches;
    std::vector<llvm::SmallVector<ir::BlockId, 2>> controlDependences;
    bool isCalled = false, hasResult = false;
  };
  /// A local of one procedure, or a global or a member of any.
  using Name = std::pair<const ir::Procedure *, ir::Key>;

  static std::optional<Name> getName(ir::Point address);
  void seed(const ir::Point &point);
  void seedAsserted(const ir::Point &argument);
  void add(const ir::Point &value) { pending.push_back(value); }
  void addStep(const ir::Point &step);
  void addBlock(const ir::Procedure &procedure, ir::BlockId block);
  void addName(const Name &name);
  void addResult(const ir::Procedure &procedure);
  void expand(const ir::Point &value);

  llvm::DenseMap<const ir::Procedure *, Part> parts;
  llvm::DenseMap<Name, std::vector<ir::Point>> stores;
  llvm::DenseSet<Name> names;
  std::set<ir::Point> assertedParameters;
  std::vector<ir::Point> pending;
  std::vector<std::pair<const ir::Procedure *, ir::BlockId>> pendingBlocks;
};

} // namespace jvmlayout
