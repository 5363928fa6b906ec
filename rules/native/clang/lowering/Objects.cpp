// Lowers the construction, copying and destruction of structs and arrays.

#include "analysis/Limits.h"
#include "native/clang/lowering/Lowering.h"
#include "native/clang/lowering/library/Library.h"

#include "llvm/Support/SaveAndRestore.h"

namespace jvmlayout {

using namespace clang;
using ir::Instruction;

namespace {

bool isAggregate(QualType type) { return type->isRecordType() || type->isArrayType(); }

/// The maximum number of array elements that are constructed or destroyed individually.
constexpr uint64_t MaxUnrolled = 8;

} // namespace

void Lowering::initialize(Target target, QualType type, const Expr *initializer) {
  if (isAggregate(type))
    construct(target, initializer);
  else if (!isa<NoInitExpr>(initializer))
    store(target,
          type->isReferenceType() ? lowerAddress(initializer) : lowerConverted(initializer, type),
          type);
}

ValueId Lowering::temporary(const Expr *expression) {
  const ValueId address = code.local();
  construct({address}, expression);
  if (needsDestruction(expression->getType()))
    addCleanup({address, expression->getType()});
  return address;
}

ValueId Lowering::materialize(const MaterializeTemporaryExpr &made) {
  const QualType type = made.getSubExpr()->getType();
  const bool isStatic = made.getStorageDuration() == SD_Static;
  const ValueId address = isStatic ? code.add(Op::Allocate, ir::Type::Pointer) : code.local();
  const uint32_t flags = made.getType().isConstant(context) ? Instruction::Constant : 0;
  initialize({address, flags}, type, made.getSubExpr());
  if (!isStatic && needsDestruction(type)) {
    if (made.getExtendingDecl())
      extended.push_back({address, type});
    else
      addCleanup({address, type});
  }
  return address;
}

void Lowering::construct(Target target, const Expr *expression) {
  const DepthGuard depthGuard(*this);
  if (!depthGuard)
    return;
  expression = skipWrappers(expression);
  const QualType type = expression->getType();
  const auto *cast = dyn_cast<CastExpr>(expression);
  const auto *binary = dyn_cast<BinaryOperator>(expression);
  if (const auto *literal = dyn_cast<CompoundLiteralExpr>(expression)) {
    construct(target, literal->getInitializer());
  } else if (isa<StringLiteral>(expression)) {
    const ConstantArrayType *buffer = context.getAsConstantArrayType(type);
    code.store(array(target.address, buffer ? buffer->getZExtSize() : ir::UnknownLength),
               lowerAddress(expression), target.flags);
  } else if (cast && isAggregate(cast->getSubExpr()->getType())) {
    construct(target, cast->getSubExpr());
  } else if (expression->isGLValue() || isa<MemberExpr, OpaqueValueExpr>(expression)) {
    const auto *placeholder = dyn_cast<OpaqueValueExpr>(expression);
    const auto *part = dyn_cast<MemberExpr>(expression);
    const auto *field = part ? dyn_cast<FieldDecl>(part->getMemberDecl()) : nullptr;
    copy(target,
         placeholder                         ? bound.lookup(placeholder)
         : field && !expression->isGLValue() ? member(lowerValue(part->getBase()), *field)
                                             : lowerAddress(expression),
         type);
  } else if (const auto *construction = dyn_cast<CXXConstructExpr>(expression)) {
    callConstructor(target, *construction);
  } else if (const auto *call = dyn_cast<CallExpr>(expression)) {
    lowerCall(*call, target);
  } else if (const auto *list = dyn_cast<InitListExpr>(expression)) {
    constructFromList(target, type, list->inits(), list->getInitializedFieldInUnion());
  } else if (const auto *parenthesized = dyn_cast<CXXParenListInitExpr>(expression)) {
    constructFromList(target, type, parenthesized->getInitExprs(), nullptr);
  } else if (const auto *lambda = dyn_cast<LambdaExpr>(expression)) {
    for (const auto &[field, initializer] :
         llvm::zip(lambda->getLambdaClass()->fields(), lambda->capture_inits()))
      if (initializer)
        initialize({member(target.address, *field)}, field->getType(), initializer);
  } else if (const auto *choice = dyn_cast<AbstractConditionalOperator>(expression)) {
    choose(*choice, [&](const Expr *side) { construct(target, side); });
  } else if (const auto *items = dyn_cast<CXXStdInitializerListExpr>(expression)) {
    Library(*this).makeList(target, type, *items->getSubExpr());
  } else if (const auto *block = dyn_cast<StmtExpr>(expression)) {
    lowerBlock(*block, [&](const Expr *last) { construct(target, last); });
  } else if (binary && binary->isCommaOp()) {
    discard(binary->getLHS());
    construct(target, binary->getRHS());
  } else if (ValueId address = 0; binary && binary->isAssignmentOp()) {
    copy(target, assign(*binary, address), type);
  } else if (const auto *loop = dyn_cast<ArrayInitLoopExpr>(expression)) {
    copy(target, lowerAddress(loop->getCommonExpr()->getSourceExpr()), type);
  } else if (const auto *inherited = dyn_cast<CXXInheritedCtorInitExpr>(expression)) {
    Call forwarded{getFunctionAddress(*inherited->getConstructor()),
                   {target.address, 0, ir::Operand::Writable}};
    for (const ParmVarDecl *parameter : function->parameters())
      forwarded.arguments.push_back(
          {fixed.contains(parameter) ? fixed[parameter] : storage.lookup(parameter)});
    emit(forwarded);
  } else if (isa<ImplicitValueInitExpr>(expression)) {
    code.edit(code.add(Op::Clear, ir::Type::Void, target.address)).flags = target.flags;
  } else if (isa<CXXThrowExpr>(expression)) {
    discard(expression);
  } else {
    code.add(Op::Copy, ir::Type::Void, {target.address, lowerUnmodeled(*expression)});
  }
}

void Lowering::constructArray(Target target, QualType type, ArrayRef<Expr *> parts) {
  const QualType itemType = context.getAsArrayType(type)->getElementType();
  const ConstantArrayType *table = context.getAsConstantArrayType(type);
  if (parts.size() == 1 && parts.front()->getType()->isArrayType() && !itemType->isArrayType()) {
    construct(target, parts.front());
    return;
  }
  const ValueId first = array(target.address, table ? table->getZExtSize() : ir::UnknownLength);
  if (!table || parts.size() < table->getZExtSize())
    code.edit(code.add(Op::Clear, ir::Type::Void, target.address)).flags = target.flags;
  // A long array without JNI data would only enlarge the IR.
  constexpr size_t MaxNumbers = 256;
  const bool isData = !unit.mayHoldJniData(itemType) && parts.size() > MaxNumbers;
  for (const auto &[index, part] : llvm::enumerate(parts))
    if (!isData && static_cast<int64_t>(index) < limits::TableRows)
      initialize(target.at(element(first, code.integer(index), itemType)), itemType, part);
    else if (part->HasSideEffects(context))
      discard(part);
}

void Lowering::constructFromList(Target target, QualType type, ArrayRef<Expr *> parts,
                                 const FieldDecl *unionMember) {
  if (type->isArrayType()) {
    constructArray(target, type, parts);
    return;
  }
  if (getFamily(type) == Family::Array && parts.size() == 1) {
    construct(target, parts.front());
    return;
  }
  if (isJvalue(type) && unionMember && parts.size() == 1) {
    const ValueId value = code.add(Op::Tag, ir::Type::Pointer, lowerValue(parts.front()));
    // In C, `{0}` is the idiom for clearing the whole union.
    const bool isZero =
        code.getConstant(code[value].operand(0)) == 0 && unionMember->getFieldIndex() == 0;
    code.edit(value).text = unit.getText(isZero ? "" : unionMember->getName());
    code.store(target.address, value);
    return;
  }
  const RecordDecl &record = *type->getAsRecordDecl();
  auto initializeNext = [&](ValueId address, QualType partType, const FieldDecl *field = nullptr) {
    const llvm::SaveAndRestore object(initializedObject, isa<CXXDefaultInitExpr>(parts.front())
                                                             ? target.address
                                                             : initializedObject);
    initialize(target.at(address), partType, parts.front());
    parts = parts.drop_front();
    if (!field || !partType->isScalarType() || (!field->isBitField() && !record.isUnion()))
      return;
    const ValueId value = truncateToField(load(address, partType), field);
    if (field->isBitField())
      store(target.at(address), value, partType);
    updateUnionMembers(target.address, *field, value);
  };
  if (const auto *derived = dyn_cast<CXXRecordDecl>(&record))
    for (const CXXBaseSpecifier &base : derived->bases())
      if (!parts.empty())
        initializeNext(target.address, base.getType());
  for (const FieldDecl *field : record.fields()) {
    const llvm::SaveAndRestore flags(target.flags);
    if (field->isMutable())
      target.flags &= ~Instruction::Constant;
    if (!parts.empty() && !field->isUnnamedBitField() &&
        (!record.isUnion() || field == unionMember))
      initializeNext(member(target.address, *field), field->getType(), field);
  }
}

void Lowering::callConstructor(Target target, const CXXConstructExpr &construction) {
  const CXXConstructorDecl &constructor = *construction.getConstructor();
  const QualType type = construction.getType();
  if (construction.isElidable())
    if (const auto *made = dyn_cast<MaterializeTemporaryExpr>(
            skipWrappers(construction.getArg(0)->IgnoreParenNoopCasts(context)))) {
      construct(target, made->getSubExpr());
      return;
    }
  if (construction.requiresZeroInitialization())
    code.add(Op::Clear, ir::Type::Void, target.address);
  if (!type->isArrayType() && Library(*this).construct(target, construction))
    return;
  if (constructor.isTrivial()) {
    if (construction.getNumArgs() == 1)
      copy(target, lowerAddress(construction.getArg(0)), type);
    return;
  }
  Call call{getFunctionAddress(constructor), {target.address, 0, ir::Operand::Writable}};
  for (const Expr *argument : construction.arguments())
    call.arguments.push_back(lowerArgument(argument, !unit.isOwn(constructor)));
  call.canThrow = !constructor.getType()->castAs<FunctionProtoType>()->isNothrow();
  moveTo(construction.getExprLoc());
  const ConstantArrayType *table = context.getAsConstantArrayType(type);
  for (uint64_t index = 0; index < (table ? std::min(table->getZExtSize(), MaxUnrolled) : 1);
       ++index) {
    if (table)
      call.object.value = element(array(target.address, table->getZExtSize()), code.integer(index),
                                  table->getElementType());
    emit(call);
  }
}

ValueId Lowering::lowerNew(const CXXNewExpr &allocation) {
  ValueId address = 0;
  for (const Expr *argument : allocation.placement_arguments())
    if (const ValueId given = lowerArgument(argument).value;
        argument->getType()->isVoidPointerType())
      address = given;
  if (const std::optional<const Expr *> size = allocation.getArraySize(); size && *size)
    discard(*size);
  if (address == 0)
    address = code.add(Op::Allocate, ir::Type::Pointer);
  const Expr *initializer = allocation.getInitializer();
  if (initializer && (!allocation.isArray() || isa<InitListExpr>(initializer)))
    initialize({address}, initializer->getType(), initializer);
  return allocation.isArray() ? array(address, ir::UnknownLength) : address;
}

void Lowering::assignObject(ValueId target, const Expr &source) {
  copy({target}, lowerValue(&source), source.getType());
}

size_t Lowering::countMembers(QualType type) {
  constexpr size_t TooMany = limits::CopiedMembers + 1;
  const RecordDecl *record = type->getAsRecordDecl();
  if (!isAggregate(type) || isJvalue(type) || holdsOnePointer(getFamily(type)))
    return 1;
  if (!record || record->isUnion() || !record->getDefinition() || getFamily(type) != Family::None)
    return TooMany;
  size_t count = 0;
  if (const auto *derived = dyn_cast<CXXRecordDecl>(record))
    for (const CXXBaseSpecifier &base : derived->bases())
      count += countMembers(base.getType());
  for (const FieldDecl *field : record->fields()) {
    const size_t own = isAggregate(field->getType()) ? countMembers(field->getType()) : 1;
    count += own < TooMany ? own : 1;
    if (count >= TooMany)
      break;
  }
  return count;
}

void Lowering::copy(Target target, ValueId source, QualType type) {
  if (!isAggregate(type) || isJvalue(type) || holdsOnePointer(getFamily(type))) {
    store(target, load(source, type, Instruction::Copied), type);
    return;
  }
  // On ARM a va_list is a struct, which is modeled as one pointer to the arguments.
  if (context.hasSameUnqualifiedType(type, context.getBuiltinVaListType()) &&
      type->isRecordType()) {
    code.store(target.address, code.load(source, ir::Type::Pointer));
    return;
  }
  if (countMembers(type) > limits::CopiedMembers) {
    code.function.isRelevant |= unit.reachesJni(type);
    code.add(Op::Copy, ir::Type::Void, {target.address, source});
    return;
  }
  const RecordDecl &record = *type->getAsRecordDecl();
  if (const auto *derived = dyn_cast<CXXRecordDecl>(&record))
    for (const CXXBaseSpecifier &base : derived->bases())
      copy(target, source, base.getType());
  for (const FieldDecl *field : record.fields())
    copy({member(target.address, *field), static_cast<uint32_t>(target.flags & Instruction::Once)},
         member(source, *field), field->getType());
}

bool Lowering::needsDestruction(QualType type) {
  const CXXRecordDecl *record =
      type.isNull() ? nullptr : type->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
  if (!record || !record->hasDefinition() || record->hasTrivialDestructor() ||
      !record->getDestructor())
    return false;
  if (!unit.isOwn(*record))
    return Library(*this).needsDestruction(typeOfClass(*record));
  return !record->getDestructor()->isDefaulted() || record->isPolymorphic() ||
         llvm::any_of(record->bases(),
                      [&](auto &base) { return needsDestruction(base.getType()); }) ||
         llvm::any_of(record->fields(),
                      [&](auto *field) { return needsDestruction(field->getType()); });
}

void Lowering::destroy(ValueId address, QualType type, bool isExact) {
  if (!needsDestruction(type))
    return;
  if (const ConstantArrayType *table = context.getAsConstantArrayType(type)) {
    for (uint64_t index = std::min(table->getZExtSize(), MaxUnrolled); index-- > 0;)
      destroy(element(array(address, table->getZExtSize()), code.integer(index),
                      table->getElementType()),
              table->getElementType());
    return;
  }
  const CXXRecordDecl *record = type->getAsCXXRecordDecl();
  if (!record || !unit.isOwn(*record)) {
    Library(*this).destroy(address, type);
    return;
  }
  const CXXDestructorDecl &destructor = *record->getDestructor();
  unit.requireInstantiation(destructor);
  const uint8_t flags =
      ir::Operand::Writable | (unit.reachesEnvironment(type) ? ir::Operand::ReachesEnv : 0);
  emit({.callee = isExact ? getFunctionAddress(destructor) : getMethodAddress(destructor),
        .object = {address, 0, flags},
        .canThrow = false});
}

void Lowering::deleteAt(ValueId pointer, QualType type) {
  if (needsDestruction(type))
    emitIf(pointer, [&] { destroy(pointer, type, false); });
  code.add(Op::Free, ir::Type::Void, pointer);
}

} // namespace jvmlayout
