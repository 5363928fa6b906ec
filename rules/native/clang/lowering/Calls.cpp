#include "jni/api/JniFunction.h"
#include "native/clang/Types.h"
#include "native/clang/lowering/Lowering.h"
#include "native/clang/lowering/library/Library.h"

#include "clang/AST/Attr.h"
#include "clang/Lex/Lexer.h"

namespace jvmlayout {

using namespace clang;
using ir::Instruction;
using ir::Operand;

namespace {

/// Whether `argument` gives the callee a location that holds one pointer or string and can be set.
bool isSettable(const Expr &argument, QualType pointee) {
  // `&id` may be passed as `void *`. An array passed that way is more likely being freed.
  if (const Expr *bare = argument.IgnoreParenImpCasts();
      pointee->isVoidType() && (isa<UnaryOperator>(bare) || isStringType(bare->getType())))
    pointee = QualType(bare->getType()->getPointeeOrArrayElementType(), 0);
  return pointee->isPointerType() || pointee->isCharType() || holdsOnePointer(getFamily(pointee));
}

/// In C++, NULL is an integer that is used as a pointer. On Windows it is a plain 0, which the
/// compiler widens in a variadic call.
bool isNullMacro(const Expr &argument, const ASTContext &context) {
  const Expr *bare = argument.IgnoreParenImpCasts();
  return isa<GNUNullExpr>(bare) ||
         (isa<IntegerLiteral>(bare) && bare->getBeginLoc().isMacroID() &&
          Lexer::getImmediateMacroName(bare->getBeginLoc(), context.getSourceManager(),
                                       context.getLangOpts()) == "NULL");
}

QualType getPassedType(const Expr &argument, const ASTContext &context) {
  return isNullMacro(argument, context) ? QualType(context.NullPtrTy) : argument.getType();
}

bool pointsTo(QualType type, bool (*predicate)(const RecordDecl &)) {
  while (type->isPointerType())
    type = type->getPointeeType();
  return type->getAsRecordDecl() && predicate(*type->getAsRecordDecl());
}

/// Whether parameter `position` is `T &&`, which binds every argument by reference.
bool isForwarded(const FunctionDecl &callee, size_t position) {
  const FunctionDecl *pattern = callee.getTemplateInstantiationPattern();
  if (!pattern || pattern->param_empty())
    return false;
  const size_t last = pattern->getNumParams() - 1;
  return pattern->getParamDecl(std::min(position, last))
      ->getType()
      .getNonPackExpansionType()
      ->isRValueReferenceType();
}

/// glibc's fortified functions, such as `__printf_chk`, lack the attribute.
bool isPrintFunction(const FunctionDecl &function) {
  const auto *format = function.getAttr<FormatAttr>();
  return format ? format->getType()->isStr("printf")
                : getIdentifier(function).ends_with("printf_chk");
}

const FunctionType *typeOfCallee(const CallExpr &call) {
  if (const FunctionDecl *callee = call.getDirectCallee())
    return callee->getType()->getAs<FunctionType>();
  const QualType pointee = call.getCallee()->getType()->getPointeeType();
  return pointee.isNull() ? nullptr : pointee->getAs<FunctionType>();
}

} // namespace

Lowering::EvaluatedOperand Lowering::evaluateOperand(const Expr *expression) {
  expression = skipWrappers(expression);
  if (const auto *made = dyn_cast<MaterializeTemporaryExpr>(expression);
      made && made->getType()->isScalarType())
    expression = made->getSubExpr();
  const QualType type = expression->getType();
  return {lowerValue(expression), type, !expression->isGLValue() && type->isScalarType(),
          !expression->isLValue()};
}

ValueId Lowering::loadOperand(const EvaluatedOperand &evaluated) {
  if (evaluated.isValue || evaluated.type->isFunctionType() || code[evaluated.id].op == Op::String)
    return evaluated.id;
  if (const ConstantArrayType *table = context.getAsConstantArrayType(evaluated.type))
    return array(evaluated.id, table->getZExtSize());
  return load(evaluated.id, evaluated.type);
}

ValueId Lowering::getOperandAddress(const EvaluatedOperand &evaluated) {
  if (!evaluated.isValue)
    return evaluated.id;
  const ValueId address = code.local();
  store({address}, evaluated.id, evaluated.type);
  return address;
}

Operand Lowering::lowerArgument(const Expr *expression, bool isForLibrary) {
  const QualType type = expression->getType();
  Operand operand{lowerValue(expression)};
  if (type.isNull())
    return operand;
  if (isa<StringLiteral>(expression->IgnoreParenImpCasts()))
    code.annotate(operand.value, ir::Annotation::DirectArgument);
  const QualType pointee = expression->isGLValue() ? type : type->getPointeeType();
  const bool isEnvironment = pointsTo(type, isJniEnvironment) || pointsTo(type, isJavaVm);
  if (isEnvironment || (!isForLibrary && unit.reachesEnvironment(type)))
    operand.flags |= Operand::ReachesEnv;
  if (unit.isBlank(type->isPointerType() ? type->getPointeeType() : type))
    operand.flags |= Operand::NoJniData;
  if (pointsTo(type, [](const RecordDecl &record) {
        return isOneOf(getIdentifier(record), {"_jfieldID", "_jmethodID"});
      }))
    operand.flags |= Operand::IsMemberId;
  if (!pointee.isNull() && !pointee.isConstQualified() && !pointee->isFunctionType() &&
      !isJniReference(expression->isGLValue() ? context.VoidTy : type) &&
      code[operand.value].op != Op::String) {
    operand.flags |= Operand::Writable;
    if (!isEnvironment && isSettable(*expression, pointee))
      operand.flags |= Operand::Settable;
  }
  // A buffer's contents can change, so read the string at the time of the call.
  if (!expression->isGLValue() && type->isPointerType() && isStringType(type) &&
      !operand.is(Operand::Writable) &&
      !llvm::is_contained({Op::String, Op::Parameter, Op::Integer}, code[operand.value].op))
    operand.value = code.add(Op::Text, ir::Type::Pointer, operand.value);
  // The library may invoke the object from code that is not analyzed.
  if (const CXXRecordDecl *record = type->getAsCXXRecordDecl(); record && isForLibrary)
    Library(*this).escapeCallOperators(*record);
  return operand;
}

ValueId Lowering::getFunctionAddress(const FunctionDecl &callee, bool isCalled) {
  unit.need(callee);
  if (!isCalled)
    unit.addressed.insert(&callee);
  uint32_t flags = 0;
  if (!unit.isOwn(callee) || callee.getBuiltinID() != 0) {
    const FunctionDecl *pattern = callee.getTemplateInstantiationPattern();
    const bool hasBody = (pattern ? pattern : &callee)->isDefined() || callee.isInlined();
    flags = Instruction::Library | (hasBody && !isInLibrary(callee) ? Instruction::LibraryBody : 0);
  }
  if (isInLibrary(callee))
    flags |= Instruction::Unmodeled;
  if (callee.hasAttr<ReturnsTwiceAttr>())
    flags |= Instruction::ReturnsTwice;
  if (callee.isExternC() &&
      isOneOf(getIdentifier(callee),
              {"pthread_exit", "thrd_exit", "ExitThread", "_endthread", "_endthreadex"}))
    flags |= Instruction::ExitsThread;
  const auto *method = dyn_cast<CXXMethodDecl>(&callee);
  if ((method && method->isConst()) || callee.hasAttr<PureAttr>() || callee.hasAttr<ConstAttr>())
    flags |= Instruction::Pure;
  // Template names are long, and a function that is never lowered needs no unique key.
  const bool isNameless = (flags & Instruction::Library) && isCalled && isInLibrary(callee);
  const std::string name = callee.getNameAsString();
  return code.pure(Op::Function,
                   isNameless ? LoweringUnit::getKey("std::" + name) : unit.getKey(callee), {},
                   unit.getText(name), flags);
}

ValueId Lowering::getMethodAddress(const CXXMethodDecl &method) {
  if (!method.isVirtual() || method.hasAttr<FinalAttr>() ||
      method.getParent()->isEffectivelyFinal())
    return getFunctionAddress(method);
  const uint32_t flags =
      (unit.isOwn(method) ? 0 : Instruction::Library) | (method.isConst() ? Instruction::Pure : 0);
  return code.pure(Op::Method, unit.getKey(method), {}, unit.getText(method.getNameAsString()),
                   flags);
}

ValueId Lowering::emit(const Call &call) {
  Instruction made{call.op, call.type};
  made.operands = {{call.callee}, call.object, {call.result, 0, Operand::Writable}};
  llvm::append_range(made.operands, call.arguments);
  const bool canThrow =
      call.canThrow && !isDestroying && call.op == Op::Call && context.getLangOpts().CXXExceptions;
  if (!canThrow || handlers > 0)
    made.flags |= canThrow ? Instruction::MayThrow : Instruction::NoThrow;
  const ValueId id = code.add(std::move(made));
  if (canThrow && !cleanups.empty() &&
      (handlers > 0 || !code[call.callee].is(Instruction::Library))) {
    const BlockId next = code.newBlock();
    code.end(ir::Block::Invoke, {next, exitChain(&Cleanup::onUnwind, ir::Block::Unwind)});
    code.enter(next);
  }
  return id;
}

ValueId Lowering::intrinsic(StringRef name, ArrayRef<ValueId> arguments, ir::Type type) {
  Instruction made{Op::Intrinsic, type, 0, unit.getText(name)};
  made.operands.emplace_back();
  for (const ValueId argument : arguments)
    made.operands.push_back({argument});
  return code.add(std::move(made));
}

ValueId Lowering::lowerCall(const CallExpr &expression, Target result) {
  const auto *memberCall = dyn_cast<CXXMemberCallExpr>(&expression);
  const Expr *callee = expression.getCallee()->IgnoreParenImpCasts();
  if (const StringRef name = getJniFunction(expression); !name.empty())
    return lowerJniCall(expression, name,
                        memberCall ? lowerValue(memberCall->getImplicitObjectArgument()) : 0);
  if (isa<CXXPseudoDestructorExpr>(callee))
    return 0;
  if (const FunctionDecl *direct = expression.getDirectCallee();
      direct && direct->isInStdNamespace() && getIdentifier(*direct) == "current_exception")
    code.function.takesCallersException |= !isInHandler;
  if (const std::optional<ValueId> value = Library(*this).call(expression, result))
    return *value;

  ValueId object = 0;
  ValueId pointer = 0;
  if (const auto *through = dyn_cast<BinaryOperator>(callee); through && through->isPtrMemOp()) {
    object = lowerValue(through->getLHS());
    pointer = lowerValue(through->getRHS());
  } else if (!expression.getDirectCallee()) {
    pointer = lowerValue(expression.getCallee());
  }
  if (code[pointer].op == Op::IntrinsicAddress)
    return lowerJniCall(expression, std::string(unit.module.texts[code[pointer].text]), object);
  return lowerFunctionCall(expression, pointer, object, result.address);
}

ValueId Lowering::lowerJniCall(const CallExpr &expression, StringRef name, ValueId environment) {
  const bool isDiscarded = discarded == &expression;
  Instruction made{Op::Intrinsic, getType(expression.getType()), 0, unit.getText(name)};
  if (isa<CXXMemberCallExpr>(expression))
    made.operands.push_back({environment});
  for (const Expr *argument : expression.arguments())
    made.operands.push_back(
        {lowerArgument(argument).value, unit.getType(getPassedType(*argument, context))});
  // A JNI function overwrites its output buffers.
  const JniFunction &known = jniFunctionNamed(name);
  for (auto [position, operand] :
       llvm::enumerate(llvm::drop_begin(made.operands, !made.operands.empty())))
    if (known.getRole(position) == JniFunction::Role::Out)
      operand.flags = Operand::Writable | Operand::Settable;
  const SourceLocation location = expression.getCallee()->IgnoreParenImpCasts()->getExprLoc();
  moveTo(location);
  made.flags = isDiscarded ? Instruction::Discarded : 0;
  if (function && !function->isTemplateInstantiation() && !getJniFunction(expression).empty())
    made.number = unit.getRange(location);
  code.function.isRelevant = true;
  const ValueId id = code.add(std::move(made));
  if (known.kind == JniFunction::SetField && expression.getNumArgs() > 0)
    code.annotate(
        id, ir::Annotation::ValueType,
        unit.getType(
            expression.getArg(expression.getNumArgs() - 1)->IgnoreParenImpCasts()->getType()));
  return id;
}

ValueId Lowering::lowerFunctionCall(const CallExpr &expression, ValueId pointer, ValueId object,
                                    ValueId result) {
  const FunctionDecl *callee = pointer ? nullptr : expression.getDirectCallee();
  const auto *method = dyn_cast_or_null<CXXMethodDecl>(callee);
  const bool isForLibrary = callee && !unit.isOwn(*callee);
  ArrayRef<const Expr *> arguments(expression.getArgs(), expression.getNumArgs());
  const Expr *receiver = nullptr;
  if (const auto *memberCall = dyn_cast<CXXMemberCallExpr>(&expression); memberCall && callee) {
    receiver = memberCall->getImplicitObjectArgument();
  } else if (method && isa<CXXOperatorCallExpr>(expression) &&
             !method->isExplicitObjectMemberFunction()) {
    receiver = arguments.front();
    arguments = arguments.drop_front();
  }
  if (receiver && method && method->isTrivial()) {
    object = lowerValue(receiver);
    if (!arguments.empty())
      assignObject(object, *arguments.front());
    return object;
  }

  Call call{pointer, receiver ? lowerArgument(receiver, isForLibrary) : Operand{object}, result};
  for (const auto &[position, argument] : llvm::enumerate(arguments)) {
    Operand &operand = call.arguments.emplace_back(lowerArgument(argument, isForLibrary));
    if (isForLibrary && isForwarded(*callee, position) && argument->getType()->isScalarType())
      operand.flags &= Operand::ReachesEnv;
    if (isForLibrary && callee->isVariadic() && position >= callee->getNumParams()) {
      // The system's variadic functions only print a JNIEnv, and `%p` prints the pointer itself.
      operand.flags &= ~Operand::ReachesEnv;
      if (isPrintFunction(*callee) && isUntypedPointer(argument->getType()))
        operand = {};
    }
    if (callee && !isForLibrary && position >= callee->getNumParams())
      operand.type = unit.getType(getPassedType(*argument, context));
  }
  const auto *named = dyn_cast<MemberExpr>(expression.getCallee()->IgnoreParens());
  if (method && receiver && method->isVirtual() && !(named && named->hasQualifier())) {
    const CXXMethodDecl *known = method->getDevirtualizedMethod(receiver, false);
    call.callee = known ? getFunctionAddress(*known) : getMethodAddress(*method);
  } else if (callee) {
    call.callee = getFunctionAddress(*callee);
  }
  const FunctionType *type = typeOfCallee(expression);
  const auto *prototype = dyn_cast_or_null<FunctionProtoType>(type);
  call.canThrow = !(prototype && prototype->isNothrow()) &&
                  !(callee && callee->isExternC() && !callee->hasBody());
  call.type = result                   ? ir::Type::Void
              : expression.isGLValue() ? ir::Type::Pointer
                                       : getType(expression.getType());
  moveTo(expression.getCallee()->IgnoreParenImpCasts()->getExprLoc());
  const ValueId id = emit(call);
  addSyntheticCalls(expression, call);
  if ((callee && callee->isNoReturn()) || (type && type->getNoReturnAttr()))
    code.end(ir::Block::Stop);
  return callee && !callee->hasBody() ? withDeclaredType(id, callee) : id;
}

void Lowering::addSyntheticCalls(const CallExpr &expression, const Call &call) {
  const FunctionDecl *callee = expression.getDirectCallee();
  const ArrayRef<const Expr *> arguments(expression.getArgs(), expression.getNumArgs());
  const auto *table = llvm::find_if(
      arguments, [](const Expr *each) { return pointsTo(each->getType(), isNativeRow); });
  if (!callee || table == arguments.end() || arguments.size() != call.arguments.size() ||
      !pointsTo(arguments[0]->getType(), isJniEnvironment))
    return;
  auto addSyntheticCall = [&](JniFunction::Kind kind, ArrayRef<ValueId> values) {
    const ValueId id = intrinsic(jniFunctionOfKind(kind).name, values, ir::Type::Pointer);
    code.edit(id).flags = Instruction::Synthetic;
    return id;
  };
  // Android's helpers take a class name as FindClass does. Other helpers may add a prefix.
  const bool isAndroidHelper =
      arguments.size() == 4 && table == &arguments[2] && isStringType(arguments[1]->getType()) &&
      isOneOf(getIdentifier(*callee), {"jniRegisterNativeMethods", "RegisterMethodsOrDie"});
  const ValueId owner =
      isAndroidHelper ? addSyntheticCall(JniFunction::FindClass, call.arguments[1].value) : 0;
  addSyntheticCall(JniFunction::RegisterNatives,
                   {owner, call.arguments[table - arguments.begin()].value,
                    isAndroidHelper ? call.arguments[3].value : 0});
}

} // namespace jvmlayout
