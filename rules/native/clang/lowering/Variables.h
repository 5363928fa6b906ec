#pragma once

#include "clang/AST/Decl.h"
#include "clang/AST/Expr.h"
#include "llvm/ADT/DenseSet.h"

namespace jvmlayout {

/// Records how one function uses its variables, which determines how precisely each is tracked.
class Variables {
public:
  Variables() = default;
  explicit Variables(const clang::FunctionDecl &function);

  /// Whether `variable` is a scalar local whose address is never taken, so only assignments change
  /// it.
  bool isPlain(const clang::VarDecl &variable) const;
  bool isAssigned(const clang::VarDecl &variable) const { return writes.contains(&variable); }

private:
  llvm::DenseSet<const clang::VarDecl *> escaped, writes;
};

/// The induction variables and the bound of a loop.
struct LoopInduction {
  struct Counter {
    const clang::VarDecl *variable;
    int64_t step;
  };

  /// `last` is the statement that ends each iteration. `condition` and `last` may be null.
  LoopInduction(const clang::Stmt &loop, const clang::Expr *condition, const clang::Stmt *last,
                const clang::ASTContext &context);

  /// The variables that `last` increments by a constant and that the loop does not otherwise
  /// modify.
  llvm::SmallVector<Counter, 2> counters;
  /// A variable that the loop modifies, and the expression that the condition compares it with.
  const clang::VarDecl *tested = nullptr;
  const clang::Expr *bound = nullptr;
};

} // namespace jvmlayout
