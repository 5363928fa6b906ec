// Lowers scalar expressions and addresses.

#include "jni/api/ApiLevelSources.h"
#include "jni/api/JniFunction.h"
#include "native/clang/Types.h"
#include "native/clang/lowering/Lowering.h"
#include "native/clang/lowering/library/Library.h"

#include "clang/AST/Attr.h"
#include "clang/AST/ExprObjC.h"
#include "clang/Basic/TargetInfo.h"
#include "llvm/Support/SaveAndRestore.h"

#include <bit>

namespace jvmlayout {

using namespace clang;
using ir::Instruction;
using ir::Operator;

namespace {

/// Returns the literal that initializes a constant string, such as a `const char *const`, or null.
const Expr *getConstantString(const VarDecl *variable) {
  if (!variable || isa<ParmVarDecl>(variable) || !isStringType(variable->getType()) ||
      !variable->getType().isConstant(variable->getASTContext()))
    return nullptr;
  const Expr *initializer = variable->getAnyInitializer();
  return initializer && isa<StringLiteral>(skipWrappers(initializer)->IgnoreParenCasts())
             ? skipWrappers(initializer)->IgnoreParenCasts()
             : nullptr;
}

/// Whether Clang may evaluate `expression` to a constant that folding its operands would miss.
bool mayBeConstant(const Expr &expression) {
  if (const auto *call = dyn_cast<CallExpr>(&expression))
    return call->getDirectCallee() &&
           (call->getDirectCallee()->isConstexpr() || call->getBuiltinCallee() != 0);
  if (const auto *cast = dyn_cast<CastExpr>(&expression))
    return cast->getCastKind() == CK_LValueToRValue &&
           cast->getSubExpr()->getType().isConstQualified();
  return !isa<BinaryOperator, UnaryOperator, AbstractConditionalOperator, StmtExpr>(expression);
}

std::optional<Operator> operatorFor(BinaryOperatorKind kind) {
  static const std::map<BinaryOperatorKind, Operator> Operators{
      {BO_EQ, Operator::Equal},       {BO_NE, Operator::NotEqual},   {BO_LT, Operator::Less},
      {BO_LE, Operator::LessOrEqual}, {BO_Add, Operator::Add},       {BO_Sub, Operator::Subtract},
      {BO_Mul, Operator::Multiply},   {BO_Div, Operator::Divide},    {BO_Rem, Operator::Remainder},
      {BO_And, Operator::And},        {BO_Or, Operator::Or},         {BO_Xor, Operator::Xor},
      {BO_Shl, Operator::ShiftLeft},  {BO_Shr, Operator::ShiftRight}};
  const auto found = Operators.find(kind);
  return found == Operators.end() ? std::nullopt : std::optional(found->second);
}

const ValueDecl *declarationNamedBy(const Expr *expression) {
  if (const auto *member = dyn_cast<MemberExpr>(expression))
    return member->getMemberDecl();
  const auto *reference = dyn_cast<DeclRefExpr>(expression);
  return reference ? reference->getDecl() : nullptr;
}

/// Returns `lvalue` as a MemberExpr if it accesses a member of a jvalue, or null.
const MemberExpr *asJvalueMember(const Expr &lvalue) {
  const auto *member = dyn_cast<MemberExpr>(lvalue.IgnoreParens());
  const auto *field = member ? dyn_cast<FieldDecl>(member->getMemberDecl()) : nullptr;
  return field && isJvalue(typeOfClass(*field->getParent())) ? member : nullptr;
}

/// Returns the name of the ANativeActivity (NDK) member that `expression` reads, or an empty
/// string.
StringRef activityMemberReadBy(const Expr &expression) {
  const auto *read = dyn_cast<ImplicitCastExpr>(&expression);
  const auto *member = read && read->getCastKind() == CK_LValueToRValue
                           ? dyn_cast<MemberExpr>(read->getSubExpr()->IgnoreParens())
                           : nullptr;
  const auto *field = member ? dyn_cast<FieldDecl>(member->getMemberDecl()) : nullptr;
  return field && getIdentifier(*field->getParent()) == "ANativeActivity" ? getIdentifier(*field)
                                                                          : "";
}

} // namespace

ir::Type Lowering::getType(QualType type) const {
  type = type.getAtomicUnqualifiedType();
  if (type->isVoidType())
    return ir::Type::Void;
  if (type->isBooleanType())
    return ir::Type::Boolean;
  if (type->isIntegralOrEnumerationType())
    return ir::getIntegerType(context.getIntWidth(type), type->isSignedIntegerOrEnumerationType());
  // A record that is read as a scalar holds a single pointer.
  return type->isArithmeticType() || type->isVectorType() ? ir::Type::Other : ir::Type::Pointer;
}

ValueId Lowering::load(ValueId address, QualType type, uint32_t flags) {
  code.function.isRelevant |= type->isPointerType() && unit.reachesJni(type);
  return code.load(address, getType(type),
                   flags | (type->isCharType() ? Instruction::Character : 0));
}

void Lowering::store(Target target, ValueId value, QualType type) {
  code.function.isRelevant |= (type->isPointerType() && unit.reachesJni(type)) ||
                              (code[target.address].op == Op::Global && isStringType(type));
  const bool isInert = unit.isBlank(type->getPointeeType()) && !unit.reachesJni(type);
  code.store(target.address, value,
             target.flags | (type->isCharType() ? Instruction::Character : 0) |
                 (isInert ? Instruction::StoresNoJniData : 0));
}

ValueId Lowering::member(ValueId object, const FieldDecl &field) {
  // All jvalue members share one location, so the last write determines the active member.
  if (isJvalue(typeOfClass(*field.getParent())))
    return object;
  return code.pure(Op::Member, unit.getKey(field), object,
                   unit.getText(field.getIdentifier() ? field.getName().str()
                                                      : std::to_string(field.getFieldIndex())));
}

ValueId Lowering::emitDeviceApiLevel() {
  return emit({.callee = code.pure(Op::Function, LoweringUnit::getKey(DeviceLevelFunction), {},
                                   unit.getText(DeviceLevelFunction), ir::Instruction::Library),
               .type = ir::Type::Int64,
               .canThrow = false});
}

ValueId Lowering::member(ValueId object, StringRef ghostName) {
  return code.pure(Op::Member, LoweringUnit::getKey(ghostName), object, unit.getText(ghostName));
}

ValueId Lowering::element(ValueId base, ValueId index, QualType type) {
  if (code.getConstant(index) == 0)
    return base;
  const bool hasSize = !type.isNull() && !type->isIncompleteType() && !type->isFunctionType() &&
                       !type->isDependentType() && type->isConstantSizeType();
  return code.pure(Op::Element, hasSize ? context.getTypeSizeInChars(type).getQuantity() : 1,
                   {base, index});
}

ValueId Lowering::text(StringRef content, SourceLocation location) {
  return code.add({Op::String, ir::Type::Pointer, 0, unit.getText(content), 0, 0,
                   location.isValid() ? unit.getPosition(location) : code.position});
}

void Lowering::emitIf(ValueId condition, llvm::function_ref<void()> emit) {
  if (code.getConstant(condition).value_or(0) != 0) {
    emit();
    return;
  }
  const BlockId inside = code.newBlock();
  const BlockId after = code.newBlock();
  code.branch(condition, inside, after);
  code.enter(inside);
  emit();
  code.continueIn(after);
}

ValueId Lowering::withDeclaredType(ValueId value, const Decl *declaration) {
  const auto found = declaration ? unit.bindings.types.find(declaration->getCanonicalDecl())
                                 : unit.bindings.types.end();
  if (found == unit.bindings.types.end())
    return value;
  const Directive &directive = found->second;
  const ValueId name = text(directive.subject);
  code.edit(name).position = {unit.getText(directive.location.file), directive.location.line,
                              directive.location.column};
  const auto *callee = dyn_cast<FunctionDecl>(declaration);
  const ValueId id =
      intrinsic(jniFunctionOfKind(JniFunction::DeclareType).name, {value, name}, ir::Type::Pointer);
  code.edit(id).operands[1].type =
      unit.getType(callee ? callee->getReturnType() : cast<ValueDecl>(declaration)->getType());
  return id;
}

ValueId Lowering::lowerUnmodeled(const Expr &expression) {
  code.function.isIncomplete |=
      expression.containsErrors() || isa<CoroutineSuspendExpr>(expression);
  if (!isa<UnaryExprOrTypeTraitExpr, CXXNoexceptExpr, CXXTypeidExpr>(expression))
    for (const Stmt *part : expression.children())
      if (const auto *operand = dyn_cast_or_null<Expr>(part))
        code.add(Op::Escape, ir::Type::Void, lowerArgument(operand).value);
  return expression.getType().isNull() || expression.getType()->isVoidType()
             ? 0
             : code.add(Op::Opaque,
                        expression.isGLValue() ? ir::Type::Pointer : getType(expression.getType()));
}

void Lowering::discard(const Expr *expression) {
  expression = skipWrappers(expression);
  const auto *choice = dyn_cast<AbstractConditionalOperator>(expression);
  if (const DepthGuard depthGuard(*this); choice && depthGuard)
    choose(*choice, [&](const Expr *side) { discard(side); });
  else if (expression->isGLValue())
    lowerAddress(expression);
  else if (expression->getType()->isRecordType())
    temporary(expression);
  else
    lowerValue(expression);
}

void Lowering::branchOn(const Expr *condition, BlockId ifTrue, BlockId ifFalse) {
  const DepthGuard depthGuard(*this);
  condition = skipWrappers(condition);
  const auto *binary = dyn_cast<BinaryOperator>(condition);
  const auto *unary = dyn_cast<UnaryOperator>(condition);
  if (depthGuard && binary && binary->isLogicalOp()) {
    const BlockId second = code.newBlock();
    const bool isAnd = binary->getOpcode() == BO_LAnd;
    branchOn(binary->getLHS(), isAnd ? second : ifTrue, isAnd ? ifFalse : second);
    code.enter(second);
    branchOn(binary->getRHS(), ifTrue, ifFalse);
  } else if (depthGuard && unary && unary->getOpcode() == UO_LNot &&
             isa<BinaryOperator>(skipWrappers(unary->getSubExpr()))) {
    branchOn(unary->getSubExpr(), ifFalse, ifTrue);
  } else {
    const ValueId value = lowerValue(condition);
    moveTo(condition->getBeginLoc());
    code.branch(value, ifTrue, ifFalse);
  }
}

void Lowering::choose(const AbstractConditionalOperator &choice,
                      llvm::function_ref<void(const Expr *)> emit) {
  if (const auto *shortForm = dyn_cast<BinaryConditionalOperator>(&choice)) {
    const ValueId common = lowerArgument(shortForm->getCommon()).value;
    bound[shortForm->getOpaqueValue()] = common;
  }
  const std::array sides{code.newBlock(), code.newBlock()};
  const BlockId after = code.newBlock();
  conditionally([&] {
    branchOn(choice.getCond(), sides[0], sides[1]);
    for (const BlockId side : sides) {
      code.enter(side);
      emit(side == sides[0] ? choice.getTrueExpr() : choice.getFalseExpr());
      code.jump(after);
    }
  });
  code.enter(after);
}

ValueId Lowering::lowerConditional(const AbstractConditionalOperator &choice, ir::Type type,
                                   ValueId (Lowering::*evaluate)(const Expr *)) {
  if (bool isFirst = false; isa<ConditionalOperator>(choice) &&
                            !choice.getCond()->HasSideEffects(context) &&
                            choice.getCond()->EvaluateAsBooleanCondition(isFirst, context))
    return (this->*evaluate)(isFirst ? choice.getTrueExpr() : choice.getFalseExpr());
  const ValueId chosen = code.local(0, Instruction::Plain);
  choose(choice, [&](const Expr *side) { code.store(chosen, (this->*evaluate)(side)); });
  return type == ir::Type::Void ? 0 : code.load(chosen, type);
}

void Lowering::lowerBlock(const StmtExpr &block, llvm::function_ref<void(const Expr *)> last) {
  const CompoundStmt &body = *block.getSubStmt();
  const llvm::SaveAndRestore unconditional(beforeCondition, std::optional<BlockId>());
  inScope(&body, [&] {
    for (const Stmt *part : body.body())
      if (part == body.body_back() && isa<Expr>(part))
        last(cast<Expr>(part));
      else
        lower(part);
  });
}

ValueId Lowering::lowerValue(const Expr *expression) {
  const DepthGuard depthGuard(*this);
  if (!expression || !depthGuard)
    return 0;
  expression = skipWrappers(expression);
  const QualType type = expression->getType();
  if (expression->isValueDependent() || expression->containsErrors())
    return lowerUnmodeled(*expression);
  if (expression->isGLValue() || type->isFunctionType())
    return lowerAddress(expression);
  if (type->isRecordType() || type->isArrayType())
    return temporary(expression);
  if (Expr::EvalResult result; type->isIntegralOrEnumerationType() && mayBeConstant(*expression) &&
                               expression->EvaluateAsInt(result, context))
    return code.integer(result.Val.getInt().extOrTrunc(64).getSExtValue());
  if (const auto *available = dyn_cast<ObjCAvailabilityCheckExpr>(expression);
      available && available->hasVersion() && context.getTargetInfo().getTriple().isAndroid())
    return code.test(code.integer(available->getVersion().getMajor()), ir::Operator::LessOrEqual,
                     emitDeviceApiLevel());
  const StringRef ofActivity = activityMemberReadBy(*expression);
  if (ofActivity == "sdkVersion")
    return emitDeviceApiLevel();
  // Despite its name, `clazz` is the activity instance.
  if (ofActivity == "clazz")
    return intrinsic(jniFunctionOfKind(JniFunction::DeclareType).name,
                     {lowerCast(*cast<CastExpr>(expression)),
                      text("android.app.NativeActivity", expression->getBeginLoc())},
                     ir::Type::Pointer);
  if (isStringType(type) && isa<CallExpr>(expression) && mayBeConstant(*expression))
    if (const std::optional<std::string> content = evaluateString(*expression, context))
      return text(*content, expression->getBeginLoc());

  if (const auto *cast = dyn_cast<CastExpr>(expression))
    return lowerCast(*cast);
  if (const auto *call = dyn_cast<CallExpr>(expression))
    return lowerCall(*call, {});
  if (const auto *unary = dyn_cast<UnaryOperator>(expression))
    return lowerUnary(*unary);
  if (const auto *binary = dyn_cast<BinaryOperator>(expression))
    return lowerBinary(*binary);
  if (const auto *choice = dyn_cast<AbstractConditionalOperator>(expression))
    return lowerConditional(*choice, getType(type), &Lowering::lowerValue);
  if (isa<CXXNullPtrLiteralExpr, GNUNullExpr, ImplicitValueInitExpr, CXXScalarValueInitExpr>(
          expression))
    return code.integer(0);
  if (isa<CXXThisExpr>(expression)) {
    const ValueId self = code.pure(Op::Parameter, ir::ObjectParameter, {}, unit.getText("this"));
    if (initializedObject || !capturedThis)
      return initializedObject ? initializedObject : self;
    const ValueId kept = member(self, *capturedThis);
    return capturedThis->getType()->isPointerType() ? load(kept, type) : kept;
  }
  if (const auto *literal = dyn_cast<FloatingLiteral>(expression))
    return code.integer(std::bit_cast<int64_t>(literal->getValueAsApproximateDouble()));
  if (const auto *list = dyn_cast<InitListExpr>(expression); list && list->getNumInits() <= 1)
    return list->getNumInits() == 0 ? code.integer(0) : lowerValue(list->getInit(0));
  if (const auto *placeholder = dyn_cast<OpaqueValueExpr>(expression))
    return bound.lookup(placeholder);
  if (isa<MemberExpr>(expression) && !isa<CXXMethodDecl>(declarationNamedBy(expression)))
    return load(lowerAddress(expression), type);
  if (const auto *allocation = dyn_cast<CXXNewExpr>(expression))
    return lowerNew(*allocation);
  ValueId value = 0;
  if (const auto *block = dyn_cast<StmtExpr>(expression)) {
    lowerBlock(*block, [&](const Expr *last) { value = lowerValue(last); });
  } else if (const auto *deletion = dyn_cast<CXXDeleteExpr>(expression)) {
    const ValueId pointer = lowerValue(deletion->getArgument());
    moveTo(deletion->getBeginLoc());
    deleteAt(pointer, deletion->getDestroyedType());
  } else if (const auto *thrown = dyn_cast<CXXThrowExpr>(expression)) {
    lowerThrow(*thrown);
  } else if (const auto *next = dyn_cast<VAArgExpr>(expression)) {
    // After va_arg, the rest of the list no longer corresponds to the call's arguments.
    code.store(lowerValue(next->getSubExpr()), opaque(context.VoidPtrTy));
    value = code.addNondeterministic(getType(type));
  } else {
    value = lowerUnmodeled(*expression);
  }
  return value;
}

ValueId Lowering::lowerConverted(const Expr *expression, QualType type) {
  const ValueId value = lowerValue(expression);
  const auto *call = dyn_cast<CallExpr>(skipWrappers(expression)->IgnoreParenImpCasts());
  ValueId source = value;
  // An implicit conversion has the call as its innermost first operand.
  while (call && (code[source].op == Op::Cast || code[source].op == Op::Binary))
    source = code[source].operand(0);
  if (call && code[source].op == Op::Intrinsic && type->isArithmeticType() &&
      !type->getContainedDeducedType() && !type->getAs<DecltypeType>() &&
      !type->getAs<TypeOfExprType>())
    code.annotate(source, ir::Annotation::ValueType, unit.getType(type));
  return value;
}

ValueId Lowering::lowerNamedConstant(const Expr *literal) {
  const ValueId value = lowerAddress(literal);
  code.annotate(value, ir::Annotation::NamedConstant);
  return value;
}

ValueId Lowering::lowerCast(const CastExpr &cast) {
  const Expr *operand = cast.getSubExpr();
  const QualType type = cast.getType();
  switch (cast.getCastKind()) {
  case CK_LValueToRValue:
    return read(operand);
  case CK_ArrayToPointerDecay: {
    if (const Expr *literal = getConstantString(getReferencedVariable(operand)))
      return lowerNamedConstant(literal);
    if (isStringType(type) && operand->getType().isConstant(context) &&
        !isa<StringLiteral>(skipWrappers(operand)))
      if (const std::optional<std::string> content = evaluateString(cast, context))
        return text(*content, cast.getBeginLoc());
    const ConstantArrayType *table = context.getAsConstantArrayType(operand->getType());
    const ValueId start = lowerAddress(operand);
    return code[start].op == Op::String
               ? start
               : array(start, table ? table->getZExtSize() : ir::UnknownLength);
  }
  case CK_PointerToBoolean:
  case CK_IntegralToBoolean:
  case CK_MemberPointerToBoolean:
    return code.test(lowerValue(operand), Operator::NotEqual, code.integer(0));
  case CK_NullToPointer:
  case CK_NullToMemberPointer:
    if (operand->HasSideEffects(context))
      discard(operand);
    return code.integer(0);
  case CK_ToVoid:
    if (discarded == &cast)
      discarded = skipWrappers(operand);
    discard(operand);
    return 0;
  case CK_Dynamic:
    discard(operand);
    return code.addNondeterministic(getType(type));
  case CK_IntegralToFloating:
  case CK_FloatingToIntegral:
  case CK_FloatingToBoolean:
  case CK_IntegralCast:
    return lowerNumericConversion(lowerValue(operand), operand->getType(), type);
  case CK_UserDefinedConversion:
    // A lambda that becomes a function pointer is its call operator.
    if (const auto *conversion = dyn_cast<CXXMemberCallExpr>(operand->IgnoreImplicit());
        conversion && conversion->getRecordDecl() && conversion->getRecordDecl()->isLambda()) {
      const std::vector<const CXXMethodDecl *> bodies =
          getCallOperators(*conversion->getRecordDecl());
      return bodies.size() == 1 ? getFunctionAddress(*bodies.front(), false) : opaque(type);
    }
    return lowerValue(operand);
  default: {
    const ValueId value = lowerValue(operand);
    if (isa<ExplicitCastExpr>(cast) || cast.getCastKind() == CK_BitCast)
      recordHandleCast(cast, value);
    return value;
  }
  }
}

ValueId Lowering::lowerUnary(const UnaryOperator &unary) {
  const Expr *operand = unary.getSubExpr();
  const ir::Type type = getType(unary.getType());
  if (ValueId address = 0; unary.isIncrementDecrementOp())
    return step(unary, address);
  switch (unary.getOpcode()) {
  case UO_AddrOf:
    return lowerAddress(operand);
  case UO_LNot:
    return code.test(lowerValue(operand), Operator::Equal, code.integer(0));
  case UO_Minus:
    return arithmetic(BO_Sub, {code.integer(0), unary.getType()},
                      {lowerValue(operand), unary.getType()}, unary.getType());
  case UO_Not:
    return code.binary(lowerValue(operand), Operator::Xor, code.integer(-1), type);
  case UO_Plus:
  case UO_Deref:
    return lowerValue(operand);
  default:
    return lowerUnmodeled(unary);
  }
}

ValueId Lowering::arithmetic(BinaryOperatorKind kind, EvaluatedOperand left, EvaluatedOperand right,
                             QualType type) {
  if (kind == BO_GT || kind == BO_GE || (kind == BO_Add && right.type->isPointerType())) {
    std::swap(left, right);
    kind = kind == BO_Add ? kind : BinaryOperator::reverseComparisonOp(kind);
  }
  if (type->isPointerType())
    return element(left.id,
                   kind == BO_Add ? right.id
                                  : code.binary(code.integer(0), Operator::Subtract, right.id,
                                                ir::Type::Int64),
                   type->getPointeeType());
  std::optional<Operator> operation = operatorFor(kind);
  const ir::Type resultType = operation && isTest(*operation) ? ir::Type::Boolean : getType(type);
  if (!operation || getType(left.type) == ir::Type::Other ||
      (kind == BO_Sub && left.type->isPointerType()))
    return code.applyUninterpreted(kind, left.id, right.id, resultType);
  if (getType(left.type) == ir::Type::UInt64 && (kind == BO_LT || kind == BO_LE))
    operation = kind == BO_LT ? Operator::UnsignedLess : Operator::UnsignedLessOrEqual;
  return code.binary(left.id, *operation, right.id, resultType);
}

ValueId Lowering::lowerBinary(const BinaryOperator &binary) {
  if (ValueId address = 0; binary.isAssignmentOp())
    return assign(binary, address);
  if (binary.isCommaOp()) {
    discard(binary.getLHS());
    return lowerValue(binary.getRHS());
  }
  if (binary.isLogicalOp()) {
    const ValueId result = code.local(0, Instruction::Plain);
    const std::array sides{code.newBlock(), code.newBlock()};
    const BlockId after = code.newBlock();
    conditionally([&] { branchOn(&binary, sides[1], sides[0]); });
    for (const auto &[truth, side] : llvm::enumerate(sides)) {
      code.enter(side);
      code.store(result, code.integer(truth));
      code.jump(after);
    }
    code.enter(after);
    return code.load(result, ir::Type::Boolean);
  }
  const EvaluatedOperand left{lowerValue(binary.getLHS()), binary.getLHS()->getType()};
  const EvaluatedOperand right{lowerValue(binary.getRHS()), binary.getRHS()->getType()};
  return arithmetic(binary.getOpcode(), left, right, binary.getType());
}

ValueId Lowering::assign(const BinaryOperator &assignment, ValueId &address) {
  const Expr &target = *assignment.getLHS();
  const QualType type = target.getType();
  if (type->isRecordType()) {
    assignObject(address = lowerAddress(&target), *assignment.getRHS());
    return address;
  }
  ValueId value = assignment.isCompoundAssignmentOp() ? lowerValue(assignment.getRHS())
                                                      : lowerConverted(assignment.getRHS(), type);
  address = lowerAddress(&target);
  if (const auto *compound = dyn_cast<CompoundAssignOperator>(&assignment)) {
    const QualType promoted = compound->getComputationLHSType();
    value =
        arithmetic(BinaryOperator::getOpForCompoundAssignment(assignment.getOpcode()),
                   {lowerNumericConversion(load(address, type), type, promoted), promoted},
                   {value, assignment.getRHS()->getType()}, compound->getComputationResultType());
    value = lowerNumericConversion(value, compound->getComputationResultType(), type);
  }
  value = truncateToField(value, target.getSourceBitField());
  write(target, address, value);
  return value;
}

ValueId Lowering::step(const UnaryOperator &unary, ValueId &address) {
  const Expr &target = *unary.getSubExpr();
  address = lowerAddress(&target);
  const ValueId before = load(address, target.getType());
  const QualType type = target.getType();
  const QualType promoted = context.isPromotableIntegerType(type) ? QualType(context.IntTy) : type;
  const ValueId sum = arithmetic(unary.isIncrementOp() ? BO_Add : BO_Sub, {before, promoted},
                                 {code.integer(1), context.IntTy}, promoted);
  const ValueId after =
      truncateToField(lowerNumericConversion(sum, promoted, type), target.getSourceBitField());
  write(target, address, after);
  return unary.isPrefix() ? after : before;
}

/// Records the type of an indirect access. Member accesses are left to the mirror checks.
void Lowering::markIndirect(ValueId access, const Expr &lvalue) {
  const VarDecl *variable = getReferencedVariable(&lvalue);
  if (!isa<MemberExpr>(lvalue.IgnoreParens()) && !code[access].operands.empty() &&
      (!variable || variable->getType()->isReferenceType())) {
    code.edit(access).flags |= Instruction::Indirect;
    code.edit(access).operands.front().type = unit.getType(lvalue.getType());
  }
}

void Lowering::write(const Expr &lvalue, ValueId address, ValueId value) {
  if (!code[address].is(Instruction::Plain))
    moveTo(lvalue.getBeginLoc());
  const MemberExpr *part = asJvalueMember(lvalue);
  if (part) {
    value = code.add(Op::Tag, ir::Type::Pointer, value);
    code.edit(value).text = unit.getText(part->getMemberDecl()->getName());
  }
  // A jboolean in a jvalue is not a string character.
  store({address}, value,
        part && lvalue.getType()->isCharType() ? context.IntTy : lvalue.getType());
  markIndirect(code.function.instructions.size() - 1, lvalue);
  if (const auto *access = dyn_cast<MemberExpr>(lvalue.IgnoreParens());
      access && code[address].op == Op::Member)
    if (const auto *field = dyn_cast<FieldDecl>(access->getMemberDecl()))
      updateUnionMembers(code[address].operand(0), *field, value);
}

ValueId Lowering::read(const Expr *lvalue) {
  const DepthGuard depthGuard(*this);
  if (!depthGuard)
    return 0;
  lvalue = skipWrappers(lvalue);
  const QualType type = lvalue->getType();
  ValueId address = 0;
  if (const auto *choice = dyn_cast<AbstractConditionalOperator>(lvalue))
    return lowerConditional(*choice, getType(type), &Lowering::read);
  if (const auto *binary = dyn_cast<BinaryOperator>(lvalue); binary && binary->isAssignmentOp())
    return assign(*binary, address);
  if (const auto *unary = dyn_cast<UnaryOperator>(lvalue); unary && unary->isIncrementDecrementOp())
    return step(*unary, address);

  const ValueDecl *named = declarationNamedBy(lvalue);
  if (const auto *variable = dyn_cast_or_null<VarDecl>(named)) {
    if (const auto known = fixed.find(variable);
        known != fixed.end() && !variable->getType()->isReferenceType())
      return withDeclaredType(known->second, named);
    if (const Expr *literal = getConstantString(variable))
      return lowerNamedConstant(literal);
    if (const Expr *initializer = variable->getAnyInitializer();
        initializer && type.isConstQualified() && variable->hasGlobalStorage() &&
        type->isMemberFunctionPointerType())
      return lowerValue(initializer);
  }
  if (named && isa<FieldDecl>(named) && !getJniFunction(*named).empty())
    return code.pure(Op::IntrinsicAddress, 0, {}, unit.getText(named->getName()));

  address = lowerAddress(lvalue);
  if (code[address].is(Instruction::Plain))
    return withDeclaredType(load(address, type), named);
  if (!getReferencedVariable(lvalue) || named->getType()->isReferenceType())
    moveTo(lvalue->getBeginLoc());
  if (readsHandle(*lvalue))
    return intrinsic(jniFunctionOfKind(JniFunction::ReadHandle).name, address, getType(type));
  const ValueId value = load(address, type);
  markIndirect(value, *lvalue);
  return withDeclaredType(value, named);
}

ValueId Lowering::getGlobalAddress(const VarDecl &variable) {
  unit.need(variable);
  const bool isPerThread = variable.getTLSKind() != VarDecl::TLS_None;
  if (isPerThread && needsDestruction(variable.getType())) {
    intrinsic(jniFunctionOfKind(JniFunction::AtThreadExit).name, {});
    if (const auto *record = variable.getType()->getAsCXXRecordDecl())
      unit.need(*record->getDestructor());
  }
  return code.pure(Op::Global, unit.getKey(variable), {}, unit.getText(variable.getName()),
                   (isPerThread ? Instruction::PerThread : 0) |
                       (variable.isExternallyVisible() ? 0 : Instruction::Internal) |
                       (variable.getType().isConstant(context) && variable.getAnyInitializer()
                            ? Instruction::Constant
                            : 0));
}

ValueId Lowering::lowerDeclarationAddress(const ValueDecl &declaration) {
  if (const auto *callee = dyn_cast<FunctionDecl>(&declaration))
    return getJniFunction(*callee).empty()
               ? getFunctionAddress(*callee, false)
               : code.pure(Op::IntrinsicAddress, 0, {}, unit.getText(callee->getName()));
  const auto *variable = dyn_cast<VarDecl>(&declaration);
  ValueId address = storage.lookup(&declaration);
  QualType type = declaration.getType();
  if (const FieldDecl *capture = captures.lookup(&declaration)) {
    address =
        member(code.pure(Op::Parameter, ir::ObjectParameter, {}, unit.getText("this")), *capture);
    type = capture->getType();
  } else if (const auto *binding = dyn_cast<BindingDecl>(&declaration)) {
    return binding->getBinding() ? lowerAddress(binding->getBinding()) : 0;
  } else if (const auto known = fixed.find(&declaration); known != fixed.end()) {
    return type->isReferenceType() ? known->second : getOperandAddress({known->second, type, true});
  } else if (variable && variable->hasGlobalStorage()) {
    address = getGlobalAddress(*variable);
  }
  return type->isReferenceType() ? load(address, type) : address;
}

ValueId Lowering::lowerAddress(const Expr *expression) {
  const DepthGuard depthGuard(*this);
  if (!depthGuard)
    return 0;
  expression = skipWrappers(expression);
  ValueId address = 0;
  if (const auto *reference = dyn_cast<DeclRefExpr>(expression))
    return lowerDeclarationAddress(*reference->getDecl());
  if (const auto *part = dyn_cast<MemberExpr>(expression)) {
    const ValueId object = lowerValue(part->getBase());
    const auto *field = dyn_cast<FieldDecl>(part->getMemberDecl());
    if (!field)
      return lowerDeclarationAddress(*part->getMemberDecl());
    address = member(object, *field);
    return field->getType()->isReferenceType() ? load(address, field->getType()) : address;
  }
  if (const auto *literal = dyn_cast<StringLiteral>(expression)) {
    if (literal->getCharByteWidth() != 1)
      return code.local();
    address = text(literal->getString().split('\0').first, literal->getBeginLoc());
    if (literal->getNumConcatenated() == 1)
      code.edit(address).number = unit.getRange(literal->getBeginLoc());
    // Clang gives a literal that initializes an array that array's type, and makes it a prvalue.
    if (const ConstantArrayType *buffer = context.getAsConstantArrayType(literal->getType());
        buffer && literal->isPRValue())
      code.annotate(address, ir::Annotation::ArrayInitializer,
                    unit.unsizedArrayInitializers.contains(literal) ? 0 : buffer->getZExtSize());
    return address;
  }
  if (const auto *subscript = dyn_cast<ArraySubscriptExpr>(expression)) {
    const ValueId base = lowerValue(subscript->getBase());
    return element(base, lowerValue(subscript->getIdx()), subscript->getType());
  }
  if (const auto *made = dyn_cast<MaterializeTemporaryExpr>(expression))
    return materialize(*made);
  if (!expression->isGLValue() && !expression->getType()->isFunctionType())
    return getOperandAddress(evaluateOperand(expression));
  if (const auto *cast = dyn_cast<CastExpr>(expression))
    return lowerAddress(cast->getSubExpr());
  if (const auto *call = dyn_cast<CallExpr>(expression))
    return lowerCall(*call, {});
  if (const auto *choice = dyn_cast<AbstractConditionalOperator>(expression))
    return lowerConditional(*choice, ir::Type::Pointer, &Lowering::lowerAddress);
  if (const auto *placeholder = dyn_cast<OpaqueValueExpr>(expression))
    return bound.lookup(placeholder);
  if (const auto *name = dyn_cast<PredefinedExpr>(expression); name && name->getFunctionName())
    return lowerAddress(name->getFunctionName());

  const auto *unary = dyn_cast<UnaryOperator>(expression);
  const auto *binary = dyn_cast<BinaryOperator>(expression);
  if (unary && unary->getOpcode() == UO_Deref) {
    address = lowerValue(unary->getSubExpr());
  } else if (unary && unary->isIncrementDecrementOp()) {
    step(*unary, address);
  } else if (binary && binary->isAssignmentOp()) {
    assign(*binary, address);
  } else if (binary && binary->isCommaOp()) {
    discard(binary->getLHS());
    address = lowerAddress(binary->getRHS());
  } else if (const auto *literal = dyn_cast<CompoundLiteralExpr>(expression)) {
    address = code.local();
    initialize({address}, literal->getType(), literal->getInitializer());
  } else {
    address = lowerUnmodeled(*expression);
  }
  return address;
}

} // namespace jvmlayout
