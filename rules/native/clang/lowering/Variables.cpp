#include "native/clang/lowering/Variables.h"

#include "native/clang/UserCode.h"
#include "native/clang/lowering/Idioms.h"

#include "clang/AST/Attr.h"
#include "clang/AST/ExprCXX.h"
#include "llvm/ADT/SmallPtrSet.h"

namespace jvmlayout {

using namespace clang;

namespace {

/// Returns the expression that `statement` assigns, increments or decrements, or null.
const Expr *getTarget(const Stmt &statement) {
  if (const auto *binary = dyn_cast<BinaryOperator>(&statement); binary && binary->isAssignmentOp())
    return binary->getLHS()->IgnoreParens();
  if (const auto *call = dyn_cast<CXXOperatorCallExpr>(&statement))
    return call->isAssignmentOp() || call->getOperator() == OO_PlusPlus
               ? call->getArg(0)->IgnoreParenImpCasts()
               : nullptr;
  const auto *unary = dyn_cast<UnaryOperator>(&statement);
  return unary && unary->isIncrementDecrementOp() ? unary->getSubExpr()->IgnoreParens() : nullptr;
}

/// Returns the constant by which `statement` increments its target, or 0 for other statements.
int64_t getStep(const Stmt &statement, const ASTContext &context) {
  if (const auto *unary = dyn_cast<UnaryOperator>(&statement))
    return unary->isIncrementOp();
  if (const auto *call = dyn_cast<CXXOperatorCallExpr>(&statement))
    return call->getOperator() == OO_PlusPlus;
  const auto *sum = dyn_cast<BinaryOperator>(&statement);
  Expr::EvalResult amount;
  return sum && sum->getOpcode() == BO_AddAssign && sum->getRHS()->EvaluateAsInt(amount, context)
             ? std::max<int64_t>(amount.Val.getInt().tryExtValue().value_or(0), 0)
             : 0;
}

/// Returns the operands of `whole`, a chain of the operator `kind`.
llvm::SmallVector<const Expr *> getParts(const Expr *whole, BinaryOperatorKind kind) {
  llvm::SmallVector<const Expr *> parts;
  for (llvm::SmallVector<const Expr *> pending(whole ? 1 : 0, whole); !pending.empty();) {
    const Expr *part = skipWrappers(skipWrappers(pending.pop_back_val())->IgnoreParenCasts());
    if (const auto *chain = dyn_cast<BinaryOperator>(part); chain && chain->getOpcode() == kind)
      pending.append({chain->getRHS(), chain->getLHS()});
    else
      parts.push_back(part);
  }
  return parts;
}

} // namespace

Variables::Variables(const FunctionDecl &function) {
  // Parents are visited first, so a non-escaping use is in `nonEscapingUses` before it is visited.
  llvm::SmallPtrSet<const Stmt *, 16> nonEscapingUses;
  auto allow = [&](const Expr *use) {
    if (use = use->IgnoreParens(); isa<DeclRefExpr, ConditionalOperator>(use))
      nonEscapingUses.insert(use);
  };
  forEachStatement(function, [&](const Stmt &statement) {
    const auto *cast = dyn_cast<CastExpr>(&statement);
    const auto *choice = dyn_cast<ConditionalOperator>(&statement);
    if (const Expr *target = isa<CallExpr>(statement) ? nullptr : getTarget(statement)) {
      allow(target);
      writes.insert(getReferencedVariable(target));
    } else if (cast && llvm::is_contained({CK_LValueToRValue, CK_ToVoid}, cast->getCastKind())) {
      allow(cast->getSubExpr());
    } else if (choice && nonEscapingUses.erase(choice)) {
      allow(choice->getTrueExpr());
      allow(choice->getFalseExpr());
    } else if (const auto *size = dyn_cast<UnaryExprOrTypeTraitExpr>(&statement);
               size && !size->isArgumentType()) {
      allow(size->getArgumentExpr());
    } else if (isa<DeclRefExpr>(statement) && !nonEscapingUses.erase(&statement)) {
      escaped.insert(getReferencedVariable(clang::cast<Expr>(&statement)));
    }
  });
}

bool Variables::isPlain(const VarDecl &variable) const {
  return variable.hasLocalStorage() && variable.getType()->isScalarType() &&
         !escaped.contains(&variable) && !variable.hasAttr<CleanupAttr>();
}

LoopInduction::LoopInduction(const Stmt &loop, const Expr *condition, const Stmt *last,
                             const ASTContext &context) {
  llvm::DenseMap<const VarDecl *, unsigned> writes;
  for (const Stmt *part : loop.children()) {
    const auto *counted = dyn_cast<ForStmt>(&loop);
    if (!counted || part != counted->getInit())
      forEachStatement(part,
                       [&](const Stmt &each) { ++writes[getReferencedVariable(getTarget(each))]; });
  }
  for (const Expr *part : getParts(dyn_cast_or_null<Expr>(last), BO_Comma))
    if (const VarDecl *variable = getReferencedVariable(getTarget(*part));
        variable && variable->hasLocalStorage() && writes[variable] == 1)
      if (const int64_t step = getStep(*part, context))
        counters.push_back({variable, step});

  for (const Expr *part : getParts(condition, BO_LAnd)) {
    const auto *test = dyn_cast<BinaryOperator>(part);
    if (!test || !test->isComparisonOp() || !test->getLHS()->getType()->isIntegerType())
      continue;
    for (const auto &[side, other] :
         {std::pair(test->getLHS(), test->getRHS()), std::pair(test->getRHS(), test->getLHS())}) {
      const Expr *bare = side->IgnoreParenCasts();
      const VarDecl *variable = getReferencedVariable(getTarget(*bare) ? getTarget(*bare) : bare);
      if (variable && writes.lookup(variable) > 0 && !other->HasSideEffects(context) &&
          (!tested || other->isEvaluatable(context))) {
        tested = variable;
        bound = other;
      }
    }
  }
}

} // namespace jvmlayout
