#include "native/clang/lowering/Idioms.h"

#include "native/clang/Types.h"
#include "native/clang/lowering/library/Library.h"

#include "clang/AST/ExprCXX.h"
#include "llvm/Config/llvm-config.h"

namespace jvmlayout {

using namespace clang;

StringRef getJniFunction(const CallExpr &call) {
  const Expr *callee = call.getCallee()->IgnoreParenImpCasts();
  if (const auto *dereference = dyn_cast<UnaryOperator>(callee))
    callee = dereference->getSubExpr()->IgnoreParenImpCasts();
  const auto *member = dyn_cast<MemberExpr>(callee);
  return member ? getJniFunction(*member->getMemberDecl()) : StringRef();
}

StringRef getJniFunction(const ValueDecl &member) {
  const auto *owner = dyn_cast<RecordDecl>(member.getDeclContext());
  const bool isCallable = isa<FunctionDecl>(member) || member.getType()->isFunctionPointerType();
  return isCallable && owner && (isJniEnvironment(*owner) || isJavaVm(*owner))
             ? getIdentifier(member)
             : StringRef();
}

bool isJavaVm(const RecordDecl &record) {
  return isOneOf(getIdentifier(record),
                 {"JavaVM_", "_JavaVM", "JNIInvokeInterface_", "JNIInvokeInterface"});
}

bool isJvalue(QualType type) {
  return type->isUnionType() && getIdentifier(*type->getAsRecordDecl()) == "jvalue";
}

bool isStringType(QualType type) {
  type = type.getNonReferenceType();
  const Type *element = type->isArrayType() ? type->getArrayElementTypeNoTypeQual()
                                            : type->getPointeeType().getTypePtrOrNull();
  return element ? element->isSpecificBuiltinType(BuiltinType::Char_S) ||
                       element->isSpecificBuiltinType(BuiltinType::Char_U)
                 : getFamily(type) == Family::Text;
}

QualType typeOfClass(const RecordDecl &record) {
#if LLVM_VERSION_MAJOR >= 22
  return record.getASTContext().getCanonicalTagType(&record);
#else
  return record.getASTContext().getRecordType(&record);
#endif
}

const VarDecl *getReferencedVariable(const Expr *expression) {
  const auto *reference =
      dyn_cast_or_null<DeclRefExpr>(expression ? expression->IgnoreParens() : nullptr);
  return reference ? dyn_cast<VarDecl>(reference->getDecl()) : nullptr;
}

const Expr *skipWrappers(const Expr *expression) {
  for (;;) {
    expression = expression->IgnoreParens();
    const auto *list = dyn_cast<InitListExpr>(expression);
    if (const auto *full = dyn_cast<FullExpr>(expression))
      expression = full->getSubExpr();
    else if (const auto *bound = dyn_cast<CXXBindTemporaryExpr>(expression))
      expression = bound->getSubExpr();
    else if (const auto *argument = dyn_cast<CXXDefaultArgExpr>(expression))
      expression = argument->getExpr();
    else if (const auto *member = dyn_cast<CXXDefaultInitExpr>(expression))
      expression = member->getExpr();
    else if (const auto *substituted = dyn_cast<SubstNonTypeTemplateParmExpr>(expression))
      expression = substituted->getReplacement();
    else if (const auto *rewritten = dyn_cast<CXXRewrittenBinaryOperator>(expression))
      expression = rewritten->getSemanticForm();
    else if (list && list->isSemanticForm() && list->getNumInits() == 1 && list->isTransparent())
      expression = list->getInit(0);
    else
      return expression;
  }
}

std::optional<std::string> evaluateString(const Expr &pointer, ASTContext &context) {
  Expr::EvalResult result;
  if (!pointer.EvaluateAsRValue(result, context) || result.HasSideEffects ||
      !result.Val.isLValue() || !result.Val.hasLValuePath() || result.Val.getLValuePath().empty())
    return std::nullopt;
  const APValue::LValueBase base = result.Val.getLValueBase();
  const ArrayRef<APValue::LValuePathEntry> path = result.Val.getLValuePath();
  const uint64_t start = path.back().getAsArrayIndex();
  if (const auto *literal = dyn_cast_or_null<StringLiteral>(base.dyn_cast<const Expr *>()))
    return literal->getString().substr(start).split('\0').first.str();

  const auto *variable = dyn_cast_or_null<VarDecl>(base.dyn_cast<const ValueDecl *>());
  if (!variable || !variable->getAnyInitializer(variable) ||
      !variable->isUsableInConstantExpressions(context))
    return std::nullopt;
  const APValue *part = variable->evaluateValue();
  for (const APValue::LValuePathEntry &step : path.drop_back()) {
    if (part && part->isArray() && step.getAsArrayIndex() < part->getArrayInitializedElts())
      part = &part->getArrayInitializedElt(step.getAsArrayIndex());
    else if (!part || !part->isStruct())
      return std::nullopt;
    else if (const auto *field = dyn_cast<FieldDecl>(step.getAsBaseOrMember().getPointer()))
      part = &part->getStructField(field->getFieldIndex());
    else
      part = part->getStructNumBases() == 1 ? &part->getStructBase(0) : nullptr;
  }
  if (!part || !part->isArray())
    return std::nullopt;
  std::string text;
  for (uint64_t index = start; index < part->getArraySize(); ++index) {
    const APValue &letter = index < part->getArrayInitializedElts()
                                ? part->getArrayInitializedElt(index)
                                : part->getArrayFiller();
    if (!letter.isInt())
      break;
    if (letter.getInt().isZero())
      return text;
    text += static_cast<char>(letter.getInt().getExtValue());
  }
  return std::nullopt;
}

} // namespace jvmlayout
