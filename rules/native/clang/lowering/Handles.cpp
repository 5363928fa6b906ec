// Emits intrinsics where code accesses an object's memory directly through a JNI handle.

#include "jni/api/JniFunction.h"
#include "native/clang/Types.h"
#include "native/clang/lowering/Lowering.h"

#include "llvm/ADT/SmallPtrSet.h"

namespace jvmlayout {

using namespace clang;

namespace {

/// Whether `expression` is `(T)(void *)handle`, possibly through an unmodified `void *` local.
bool convertsHandle(const Expr *expression, const Variables &variables) {
  llvm::SmallPtrSet<const VarDecl *, 2> passed;
  while (const auto *cast = dyn_cast<CastExpr>(expression->IgnoreParens())) {
    expression = cast->getSubExpr();
    if (isJniReference(expression->getType()))
      return true;
    if (cast->getCastKind() == CK_LValueToRValue) {
      const VarDecl *variable = getReferencedVariable(expression);
      if (!variable || !variable->isLocalVarDecl() || !variable->hasInit() ||
          !variable->getType()->isVoidPointerType() || !passed.insert(variable).second ||
          !variables.isPlain(*variable) || variables.isAssigned(*variable))
        break;
      expression = variable->getInit();
    }
  }
  return isJniReference(expression->getType());
}

} // namespace

void Lowering::recordHandleCast(const CastExpr &cast, ValueId handle) {
  const RecordDecl *record = cast.getType()->isPointerType()
                                 ? cast.getType()->getPointeeType()->getAsRecordDecl()
                                 : nullptr;
  if (!record || !record->getDefinition() || cast.getCastKind() == CK_NoOp ||
      isJniReference(cast.getType()) || !convertsHandle(&cast, variables))
    return;
  const ValueId name = text(cast.getType()->getPointeeType().getUnqualifiedType().getAsString(
                                context.getPrintingPolicy()),
                            record->getDefinition()->getLocation());
  moveTo(cast.getBeginLoc());
  intrinsic(jniFunctionOfKind(JniFunction::CastHandle).name, {handle, name});
}

bool Lowering::readsHandle(const Expr &lvalue) {
  const QualType type = lvalue.getType();
  const auto *unary = dyn_cast<UnaryOperator>(&lvalue);
  const auto *subscript = dyn_cast<ArraySubscriptExpr>(&lvalue);
  const Expr *pointer = unary ? unary->getSubExpr() : subscript ? subscript->getBase() : nullptr;
  return pointer &&
         (type->isPointerType() ||
          (type->isIntegerType() &&
           context.getTypeSize(type) == context.getTypeSize(context.VoidPtrTy))) &&
         convertsHandle(pointer, variables);
}

} // namespace jvmlayout
