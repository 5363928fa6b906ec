// Lowers scope exits: destructors, jumps and C++ exceptions.

#include "native/clang/lowering/Lowering.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/SaveAndRestore.h"

namespace jvmlayout {

using namespace clang;
using ir::Block;

namespace {

/// Returns `type` and its base classes, any of which a handler may catch.
std::vector<QualType> getCatchableTypes(QualType type) {
  std::vector<QualType> types{type.getNonReferenceType().getCanonicalType().getUnqualifiedType()};
  for (size_t index = 0; index < types.size(); ++index)
    if (const CXXRecordDecl *record = types[index]->getAsCXXRecordDecl();
        record && record->hasDefinition())
      for (const CXXBaseSpecifier &base : record->bases())
        types.push_back(base.getType().getCanonicalType());
  return types;
}

std::string getName(QualType type, const ASTContext &context) {
  if (type->isPointerType())
    type = context.getPointerType(type->getPointeeType().getUnqualifiedType());
  return concat("{", type.getAsString(context.getPrintingPolicy()), "}");
}

} // namespace

void Lowering::addCleanup(Cleanup cleanup) {
  cleanup.scope = scope;
  cleanup.loop = code.loop;
  cleanup.position = code.position;
  if (beforeCondition && !cleanup.isHandler) {
    cleanup.constructedFlag = code.local();
    code.within(*beforeCondition, [&] { code.store(cleanup.constructedFlag, code.integer(0)); });
    code.store(cleanup.constructedFlag, code.integer(1));
  }
  cleanups.push_back(cleanup);
}

void Lowering::run(const Cleanup &cleanup) {
  if (cleanup.isHandler)
    return;
  const llvm::SaveAndRestore at(code.position, cleanup.position);
  emitIf(cleanup.constructedFlag ? code.load(cleanup.constructedFlag, ir::Type::Boolean)
                                 : code.integer(1),
         [&] {
           if (cleanup.function)
             emit({.callee = getFunctionAddress(*cleanup.function),
                   .arguments = {{cleanup.address, 0, ir::Operand::Writable}},
                   .canThrow = false});
           else
             destroy(cleanup.address, cleanup.type);
         });
}

void Lowering::runCleanupsAbove(size_t count) {
  for (size_t index = cleanups.size(); index > count; --index)
    if (const Cleanup cleanup = cleanups[index - 1]; !cleanup.onlyOnUnwind)
      run(cleanup);
}

void Lowering::popCleanupsAbove(size_t count) {
  runCleanupsAbove(count);
  cleanups.resize(count);
}

void Lowering::inScope(const Stmt *statement, llvm::function_ref<void()> emit) {
  const llvm::SaveAndRestore inner(scope, statement);
  const size_t count = cleanups.size();
  emit();
  popCleanupsAbove(count);
}

void Lowering::inFullExpression(llvm::function_ref<void()> emit) {
  const llvm::SaveAndRestore unconditional(beforeCondition, std::optional<BlockId>());
  const size_t count = cleanups.size();
  const size_t kept = extended.size();
  emit();
  popCleanupsAbove(count);
  for (const Cleanup &cleanup : ArrayRef(extended).drop_front(kept))
    addCleanup(cleanup);
  extended.resize(kept);
}

void Lowering::conditionally(llvm::function_ref<void()> emit) {
  const llvm::SaveAndRestore outermost(beforeCondition,
                                       std::optional(beforeCondition.value_or(code.current)));
  emit();
}

BlockId Lowering::exitChain(BlockId Cleanup::*link, Block::Exit exit) {
  size_t linked = cleanups.size();
  while (linked > 0 && cleanups[linked - 1].*link == 0)
    --linked;
  for (size_t index = linked; index < cleanups.size(); ++index) {
    const Cleanup cleanup = cleanups[index];
    const llvm::SaveAndRestore inLoop(code.loop, cleanup.loop);
    const BlockId block = cleanups[index].*link = code.newBlock(true);
    code.within(block, [&] {
      if (exit == Block::Unwind || !cleanup.onlyOnUnwind)
        run(cleanup);
      if (index == 0)
        code.end(exit);
      else
        code.jump(cleanups[index - 1].*link);
    });
  }
  return cleanups.back().*link;
}

void Lowering::leave(BlockId Cleanup::*link, Block::Exit exit) {
  if (cleanups.empty())
    code.end(exit);
  else
    code.jump(exitChain(link, exit));
}

void Lowering::lowerGoto(const LabelDecl &label) {
  const JumpTarget target = getTarget(label);
  size_t count = std::min(target.cleanups.value_or(cleanups.size()), cleanups.size());
  // A forward jump exits each scope that does not contain `label`.
  while (!target.cleanups && count > 0 && cleanups[count - 1].scope) {
    const Stmt *inner = cleanups[count - 1].scope;
    bool holdsLabel = false;
    forEachStatement(inner, [&](const Stmt &part) { holdsLabel |= &part == label.getStmt(); });
    if (holdsLabel)
      break;
    while (count > 0 && cleanups[count - 1].scope == inner)
      --count;
  }
  runCleanupsAbove(count);
  code.jump(target.block);
}

/// Returns the global list of the objects thrown as `type`, over which its handlers iterate.
ValueId Lowering::getThrownObjects(QualType type) {
  const std::string name = "thrown" + getName(type, context);
  return code.pure(Op::Global, LoweringUnit::getKey(name), {}, unit.getText(name));
}

void Lowering::lowerThrow(const CXXThrowExpr &expression) {
  if (const Expr *thrown = expression.getSubExpr()) {
    const ValueId object = code.add(Op::Allocate, ir::Type::Pointer);
    initialize({object}, thrown->getType(), thrown);
    moveTo(expression.getThrowLoc());
    std::string names;
    for (const QualType type : getCatchableTypes(thrown->getType())) {
      names += getName(type, context);
      if (unit.mayHoldJniData(type))
        code.add(Op::Copy, ir::Type::Void,
                 {code.add(Op::Append, ir::Type::Pointer, getThrownObjects(type)), object});
    }
    code.store(code.pure(Op::Global, ir::ThrownObject, {}, unit.getText("thrown")), object);
    code.store(code.pure(Op::Global, ir::ThrownType, {}, unit.getText("thrownType")), text(names));
  } else {
    code.function.takesCallersException |= !isInHandler;
  }
  leave(&Cleanup::onUnwind, Block::Unwind);
}

void Lowering::throwFromLibrary(ArrayRef<StringRef> classNames) {
  code.store(code.pure(Op::Global, ir::ThrownObject, {}, unit.getText("thrown")),
             code.add(Op::Allocate, ir::Type::Pointer));
  code.store(code.pure(Op::Global, ir::ThrownType, {}, unit.getText("thrownType")),
             text(concat("{", llvm::join(classNames, "}{"), "}{std::exception}")));
  leave(&Cleanup::onUnwind, Block::Unwind);
}

void Lowering::lowerTry(const CXXTryStmt &statement) {
  const BlockId dispatch = code.newBlock(true);
  const BlockId after = code.newBlock();
  addCleanup({.isHandler = true, .onUnwind = dispatch});
  ++handlers;
  lower(statement.getTryBlock());
  --handlers;
  cleanups.pop_back();
  code.jump(after);

  code.enter(dispatch);
  for (unsigned index = 0; index < statement.getNumHandlers(); ++index) {
    const CXXCatchStmt &handler = *statement.getHandler(index);
    moveTo(handler.getCatchLoc());
    ValueId matches = code.integer(1);
    if (handler.getExceptionDecl())
      matches =
          code.test(code.load(code.pure(Op::Global, ir::ThrownType, {}, unit.getText("thrownType")),
                              ir::Type::Pointer),
                    ir::Operator::IsA,
                    text(getName(getCatchableTypes(handler.getCaughtType()).front(), context)));
    emitIf(matches, [&] {
      lowerHandler(handler);
      code.jump(after);
    });
  }
  leave(&Cleanup::onUnwind, Block::Unwind);
  code.enter(after);
}

void Lowering::lowerHandler(const CXXCatchStmt &handler) {
  const llvm::SaveAndRestore outer(code.loop);
  const llvm::SaveAndRestore handling(isInHandler, true);
  if (const VarDecl *variable = handler.getExceptionDecl()) {
    const QualType type = getCatchableTypes(variable->getType()).front();
    ValueId object = code.load(code.pure(Op::Global, ir::ThrownObject, {}, unit.getText("thrown")),
                               ir::Type::Pointer);
    if (unit.mayHoldJniData(type)) {
      code.loop = openLoop(true);
      const ir::Loop loop = code.function.loops[code.loop];
      code.continueIn(loop.header);
      if (loop.level != ir::Loop::NoRows)
        object = code.add(Op::Row, ir::Type::Pointer,
                          {object, array(getThrownObjects(type), ir::DynamicLength)}, 1);
    }
    (variable->getType()->isReferenceType() ? fixed : storage)[variable] = object;
  }
  lower(handler.getHandlerBlock());
}

} // namespace jvmlayout
