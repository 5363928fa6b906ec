// Models single-value wrappers: smart pointers, optionals, atomics and std::function.

#include "native/clang/lowering/library/Library.h"

#include "llvm/Support/SaveAndRestore.h"

namespace jvmlayout {

using namespace clang;
using ir::Operator;

namespace {

QualType getContent(QualType type) { return getTypeArguments(*type->getAsRecordDecl()).front(); }

/// Returns the deleter type of `type`, or null for `std::default_delete`.
QualType getDeleter(QualType type) {
  const std::vector<QualType> types = getTypeArguments(*type->getAsRecordDecl());
  const RecordDecl *record = types.back()->getAsRecordDecl();
  const bool isDefault = record && isInLibrary(*record) && getFamily(record) == Family::None;
  return types.size() < 2 || isDefault ? QualType() : types.back().getNonReferenceType();
}

} // namespace

bool isNullOrNullopt(QualType type) {
  const RecordDecl *record = type->getAsRecordDecl();
  return type->isNullPtrType() ||
         (record && isInLibrary(*record) && record->getName() == "nullopt_t");
}

bool Library::needsDestruction(QualType type) {
  const Family family = getFamily(type);
  if (family == Family::Owner || family == Family::Shared)
    return (family == Family::Owner && !getDeleter(type).isNull()) ||
           unit.reachesJni(getContent(type));
  return (family == Family::Optional || family == Family::Tuple) &&
         llvm::any_of(getTypeArguments(*type->getAsRecordDecl()),
                      [&](QualType part) { return lowering.needsDestruction(part); });
}

void Library::deleteOwned(ValueId owner, QualType type, ValueId pointer) {
  const QualType deleter = getFamily(type) == Family::Owner ? getDeleter(type) : QualType();
  if (deleter.isNull()) {
    lowering.deleteAt(pointer, getContent(type));
    return;
  }
  const QualType pointerType =
      unit.context.getPointerType(unit.context.getBaseElementType(getContent(type)));
  lowering.emitIf(pointer, [&] {
    const llvm::SaveAndRestore noThrow(lowering.isDestroying, true);
    invoke({lowering.member(owner, "deleter"), deleter},
           EvaluatedOperand{pointer, pointerType, true}, Op::Call);
  });
}

void Library::destroy(ValueId address, QualType type) {
  if (!needsDestruction(type))
    return;
  switch (getFamily(type)) {
  case Family::Owner:
    deleteOwned(address, type, code.load(address, ir::Type::Pointer));
    break;
  case Family::Shared:
    lowering.emitIf(code.test(code.load(lowering.member(address, "isSole"), ir::Type::Boolean),
                              Operator::MustEqual, code.integer(1)),
                    [&] { deleteOwned(address, type, code.load(address, ir::Type::Pointer)); });
    break;
  case Family::Optional:
    lowering.emitIf(hasValue(address, type),
                    [&] { lowering.destroy(lowering.member(address, "value"), getContent(type)); });
    break;
  default:
    for (const auto &[index, part] : llvm::enumerate(getTypeArguments(*type->getAsRecordDecl())))
      lowering.destroy(lowering.member(address, std::to_string(index)), part);
  }
}

ValueId Library::hasValue(ValueId holder, QualType type) {
  if (getFamily(type) == Family::Optional)
    return code.load(lowering.member(holder, "isFull"), ir::Type::Boolean);
  return code.test(code.load(holder, ir::Type::Pointer), Operator::NotEqual, code.integer(0));
}

void Library::makeFunction(Target target, const EvaluatedOperand &callable) {
  const CXXRecordDecl *record = callable.type->getAsCXXRecordDecl();
  ValueId function = record ? 0 : lowering.loadOperand(callable);
  ValueId object = code.integer(0);
  if (getFamily(record) == Family::Function) {
    function = code.load(callable.id, ir::Type::Pointer, ir::Instruction::Copied);
    object = code.load(lowering.member(callable.id, "object"), ir::Type::Pointer,
                       ir::Instruction::Copied);
  } else if (const auto bodies =
                 record ? getCallOperators(*record) : std::vector<const CXXMethodDecl *>();
             bodies.size() == 1 && unit.isOwn(*record)) {
    unit.requireInstantiation(*bodies.front());
    function = lowering.getFunctionAddress(*bodies.front(), false);
    object = code.add(Op::Allocate, ir::Type::Pointer);
    lowering.copy({object}, callable.id, callable.type);
  } else if (record) {
    escape(callable);
    function = code.add(Op::Opaque, ir::Type::Pointer);
  }
  code.store(target.address, function, target.flags);
  code.store(lowering.member(target.address, "object"), object, target.flags);
}

void Library::makeHolder(Target target, QualType type, ArrayRef<EvaluatedOperand> arguments) {
  const Family family = getFamily(type);
  const bool isEmpty = arguments.empty() || isNullOrNullopt(arguments.front().type);
  const EvaluatedOperand first = arguments.empty() ? EvaluatedOperand() : arguments.front();
  const Family given = getFamily(first.type);
  auto part = [&](ValueId holder, StringRef name) { return lowering.member(holder, name); };
  if (family == Family::Function) {
    makeFunction(target,
                 isEmpty ? EvaluatedOperand{code.integer(0), unit.context.NullPtrTy, true} : first);
    return;
  }
  if (family == Family::Optional) {
    const Target value = target.at(part(target.address, "value"));
    const bool isBlank = isEmpty && (arguments.empty() || !first.type->isNullPtrType());
    const ValueId full = given == family ? hasValue(first.id, first.type) : code.integer(!isBlank);
    code.store(part(target.address, "isFull"), full);
    if (given == family)
      lowering.emitIf(full, [&] {
        make(value, getContent(type),
             EvaluatedOperand{part(first.id, "value"), getContent(first.type), false,
                              first.isExpiring});
      });
    else if (!isBlank)
      make(value, getContent(type), arguments);
    return;
  }

  const bool isFromHolder = given == Family::Owner || given == Family::Shared;
  const ValueId pointer = isEmpty ? code.integer(0)
                          : isFromHolder
                              ? code.load(first.id, ir::Type::Pointer, ir::Instruction::Copied)
                              : lowering.loadOperand(first);
  if (isFromHolder && first.isExpiring)
    code.store(first.id, code.integer(0));
  code.store(target.address, pointer);
  if (family == Family::Owner) {
    const QualType deleter = getDeleter(type);
    if (!deleter.isNull() && (isFromHolder || arguments.size() == 2))
      make({part(target.address, "deleter")}, deleter,
           isFromHolder ? EvaluatedOperand{part(first.id, "deleter"), deleter} : arguments.back());
    return;
  }
  // With several owners, the analysis cannot determine which is destroyed last.
  const bool isShared = arguments.size() > 1 || (given == Family::Shared && !first.isExpiring) ||
                        (given == Family::Owner && !getDeleter(first.type).isNull());
  code.store(part(target.address, "isSole"),
             given == Family::Shared && !isShared
                 ? code.load(part(first.id, "isSole"), ir::Type::Boolean)
                 : code.integer(!isShared));
  if (!isShared)
    return;
  code.add(Op::Escape, ir::Type::Void, pointer);
  if (given == Family::Shared)
    code.store(part(first.id, "isSole"), code.integer(0));
  escape(arguments.drop_front());
}

Library::Result Library::makeOwner(const Use &use) {
  const QualType type = use.expression.getType();
  if (getFamily(type) == Family::None)
    return std::nullopt;
  const std::vector<EvaluatedOperand> arguments = evaluateAll(use.arguments);
  ValueId object = code.add(Op::Allocate, ir::Type::Pointer);
  if (getContent(type)->isArrayType())
    object = lowering.array(object, ir::UnknownLength);
  else
    make({object}, getContent(type), arguments);
  makeHolder(use.result, type, EvaluatedOperand{object, unit.context.VoidPtrTy, true});
  return 0;
}

Library::Result Library::lowerOptionalAccess(const Use &use, ValueId self,
                                             ArrayRef<EvaluatedOperand> arguments) {
  const ValueId value = lowering.member(self, "value");
  const QualType content = getContent(use.objectType);
  if (use.name == "value_or") {
    const ValueId result = code.local(0, ir::Instruction::Plain);
    code.store(result, lowering.loadOperand(arguments.front()));
    lowering.emitIf(hasValue(self, use.objectType),
                    [&] { code.store(result, lowering.load(value, content)); });
    return code.load(result, lowering.getType(content));
  }
  if (use.name == "value")
    lowering.emitIf(code.test(hasValue(self, use.objectType), Operator::Equal, code.integer(0)),
                    [&] { lowering.throwFromLibrary({"std::bad_optional_access"}); });
  return value;
}

Library::Result Library::lowerHolderMethod(const Use &use) {
  const QualType type = use.objectType;
  const Family family = getFamily(type);
  const bool replaces = isOneOf(use.name, {"=", "reset", "emplace"});
  const bool hasDefault = use.name == "value_or" && getContent(type)->isScalarType() &&
                          use.arguments.front()->getType()->isScalarType();
  if (!replaces && !hasDefault &&
      !isOneOf(use.name, {"convert", "has_value", "get", "*", "->", "[]", "value", "release", "()",
                          "get_deleter"}))
    return std::nullopt;
  const ValueId self = lowering.lowerValue(use.object);
  const std::vector<EvaluatedOperand> arguments = evaluateAll(use.arguments);
  if (replaces) {
    destroy(self, type);
    if (family == Family::Tuple) {
      makeTuple({self}, type, arguments, true);
      return self;
    }
    if (use.name != "emplace") {
      make({self}, type, arguments);
      return self;
    }
    code.store(lowering.member(self, "isFull"), code.integer(1));
    make({lowering.member(self, "value")}, getContent(type), arguments);
  }
  if (use.name == "()")
    return invoke({self, type}, arguments, Op::Call, use.result.address);
  if (use.name == "convert" || use.name == "has_value")
    return hasValue(self, type);
  if (family == Family::Optional)
    return lowerOptionalAccess(use, self, arguments);
  if (use.name == "get_deleter")
    return lowering.member(self, "deleter");
  const ValueId pointer = code.load(self, ir::Type::Pointer);
  if (use.name == "release")
    code.store(self, code.integer(0));
  return use.name == "[]"
             ? lowering.element(pointer, arguments.front().id, use.expression.getType())
             : pointer;
}

Library::Result Library::lowerAtomicMethod(const Use &use) {
  const bool isSwap = use.name.starts_with("compare_exchange");
  const bool writes = isSwap || isOneOf(use.name, {"=", "store", "exchange"});
  if (!writes && !isOneOf(use.name, {"load", "convert", "get"}))
    return std::nullopt;
  const ValueId self = lowering.lowerValue(use.object);
  const std::vector<EvaluatedOperand> arguments = evaluateAll(use.arguments);
  const QualType content = getFamily(use.objectType) == Family::Atomic ? getContent(use.objectType)
                                                                       : unit.context.VoidPtrTy;
  const ValueId result = isSwap ? code.addNondeterministic() : lowering.load(self, content);
  if (!writes)
    return result;
  const ValueId value = lowering.loadOperand(arguments[isSwap]);
  // Another thread has stored a value that differs from the expected one.
  if (isSwap)
    lowering.emitIf(code.test(result, Operator::Equal, code.integer(0)), [&] {
      lowering.store({arguments.front().id}, lowering.opaque(content), content);
    });
  lowering.emitIf(isSwap ? result : code.integer(1),
                  [&] { lowering.store({self}, value, content); });
  return use.name != "=" ? result : use.expression.isGLValue() ? self : value;
}

} // namespace jvmlayout
