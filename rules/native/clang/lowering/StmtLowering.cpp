#include "analysis/Limits.h"
#include "native/clang/lowering/Lowering.h"
#include "native/clang/lowering/library/Library.h"

#include "clang/AST/ASTLambda.h"
#include "clang/AST/Attr.h"
#include "llvm/Support/SaveAndRestore.h"

namespace jvmlayout {

using namespace clang;
using ir::Block;
using ir::Instruction;
using ir::Operator;

Lowering::DepthGuard::DepthGuard(Lowering &owner) : owner(owner) {
  owner.code.function.isIncomplete |= ++owner.depth > limits::Nesting;
}

Lowering::DepthGuard::operator bool() const { return owner.depth <= limits::Nesting; }

void Lowering::lowerBody(const FunctionDecl &declaration) {
  function = &declaration;
  variables = Variables(declaration);
  moveTo(declaration.getLocation());
  if (isLambdaCallOperator(function))
    cast<CXXMethodDecl>(function)->getParent()->getCaptureFields(captures, capturedThis);
  declareParameters();
  if (const auto *alias = declaration.getAttr<AliasAttr>())
    lowerAlias(alias->getAliasee());
  else if (const auto *constructor = dyn_cast<CXXConstructorDecl>(function))
    lowerConstructorStart(*constructor);
  else if (const auto *destructor = dyn_cast<CXXDestructorDecl>(function))
    addMemberCleanups(*destructor->getParent());
  if (const Stmt *body = declaration.getBody()) {
    lower(body);
    moveTo(body->getEndLoc());
  }
  leave(&Cleanup::onReturn, Block::Return);
  code.finish();
}

void Lowering::lowerInitializer(const VarDecl &global) {
  moveTo(global.getLocation());
  const uint32_t flags = global.getType().isConstant(context) ? Instruction::Constant : 0;
  inFullExpression(
      [&] { initialize({getGlobalAddress(global), flags}, global.getType(), global.getInit()); });
  code.end(Block::Return);
  code.finish();
}

void Lowering::declareParameters() {
  for (const auto &[index, parameter] : llvm::enumerate(function->parameters())) {
    const QualType type = parameter->getType();
    const ValueId value = code.pure(Op::Parameter, ir::FirstParameter + index, {},
                                    unit.getText(parameter->getName()));
    code.edit(value).type = type->isRecordType() ? ir::Type::Pointer : getType(type);
    const bool isPlain = variables.isPlain(*parameter);
    if (type->isRecordType()) {
      storage[parameter] = value;
    } else if (type->isReferenceType() || (isPlain && !variables.isAssigned(*parameter))) {
      fixed[parameter] = value;
    } else {
      storage[parameter] = code.local(code[value].text, isPlain ? Instruction::Plain : 0);
      code.store(storage[parameter], value);
    }
  }
}

void Lowering::lowerAlias(StringRef aliasee) {
  for (const NamedDecl *found :
       context.getTranslationUnitDecl()->lookup(&context.Idents.get(aliasee))) {
    if (const auto *callee = dyn_cast<FunctionDecl>(found)) {
      Call call{.callee = getFunctionAddress(*callee), .type = getType(callee->getReturnType())};
      for (const ParmVarDecl *parameter : function->parameters())
        call.arguments.push_back({fixed.lookup(parameter)});
      code.add(Op::SetResult, ir::Type::Void, emit(call));
    }
  }
}

void Lowering::lowerConstructorStart(const CXXConstructorDecl &constructor) {
  const ValueId self = code.pure(Op::Parameter, ir::ObjectParameter, {}, unit.getText("this"));
  for (const CXXCtorInitializer *initializer : constructor.inits()) {
    ValueId address = self;
    if (const IndirectFieldDecl *path = initializer->getIndirectMember())
      for (const NamedDecl *field : path->chain())
        address = member(address, *cast<FieldDecl>(field));
    else if (initializer->isMemberInitializer())
      address = member(address, *initializer->getMember());
    const FieldDecl *field = initializer->getAnyMember();
    const QualType type = field ? field->getType() : initializer->getInit()->getType();
    moveTo(initializer->getSourceLocation());
    inFullExpression([&] { initialize({address}, type, initializer->getInit()); });
    if (needsDestruction(type))
      addCleanup({.address = address, .type = type, .onlyOnUnwind = true});
  }
  if (const CXXRecordDecl &record = *constructor.getParent(); record.isPolymorphic())
    code.store(code.pure(Op::Member, ir::ClassOfObject, self, unit.getText("class")),
               code.pure(Op::Integer, unit.getKey(record), {}, unit.getText(record.getName())),
               Instruction::Constant);
}

void Lowering::addMemberCleanups(const CXXRecordDecl &record) {
  const ValueId self = code.pure(Op::Parameter, ir::ObjectParameter, {}, unit.getText("this"));
  for (const CXXBaseSpecifier &base : record.bases())
    if (needsDestruction(base.getType()))
      addCleanup({self, base.getType()});
  for (const FieldDecl *field : record.fields())
    if (!record.isUnion() && needsDestruction(field->getType()))
      addCleanup({member(self, *field), field->getType()});
}

void Lowering::declareStatic(const VarDecl &variable) {
  const QualType type = variable.getType();
  if (!variable.hasInit() || (variable.isConstexpr() && !unit.mayHoldJniData(type)))
    return;
  const bool isConstant = type.isConstant(context);
  auto emit = [&] {
    const uint32_t flags = Instruction::Once | (isConstant ? Instruction::Constant : 0);
    inFullExpression(
        [&] { initialize({getGlobalAddress(variable), flags}, type, variable.getInit()); });
  };
  if (isConstant && variable.getInit()->isConstantInitializer(context, type->isReferenceType()))
    emit();
  else if (unit.mayHoldJniData(type) || needsDestruction(type) ||
           variable.getInit()->HasSideEffects(context))
    emitIf(code.addNondeterministic(), [&] {
      emit();
      // The analysis does not model that later calls skip the initializer and overwrite nothing.
      code.edit(code.add(Op::Escape, ir::Type::Void, getGlobalAddress(variable))).flags =
          Instruction::Once;
    });
}

void Lowering::declare(const VarDecl &variable) {
  if (variable.hasGlobalStorage()) {
    if (variable.isStaticLocal())
      declareStatic(variable);
    return;
  }
  const QualType type = variable.getType();
  const Expr *initializer = variable.getInit();
  const bool isPlain = variables.isPlain(variable);
  const bool isFixed =
      initializer && (type->isReferenceType() || (isPlain && !variables.isAssigned(variable)));
  const bool isResult = variable.isNRVOVariable() && type->isRecordType();
  moveTo(variable.getLocation());
  ValueId id = 0;
  if (isResult)
    id = code.pure(Op::Parameter, ir::ResultParameter, {}, unit.getText("result"));
  else if (!isFixed)
    id = code.local(unit.getText(variable.getName()), isPlain ? Instruction::Plain : 0);
  if (!isFixed)
    storage[&variable] = id;
  inFullExpression([&] {
    const uint32_t flags = type.isConstant(context) ? Instruction::Constant : 0;
    if (isFixed)
      id = type->isReferenceType() ? lowerAddress(initializer) : lowerConverted(initializer, type);
    else if (initializer)
      initialize({id, flags}, type, initializer);
  });
  if (isFixed)
    fixed[&variable] = id;
  else if (const auto *attribute = variable.getAttr<CleanupAttr>())
    addCleanup({id, type, attribute->getFunctionDecl()});
  else if (needsDestruction(type))
    addCleanup({.address = id, .type = type, .onlyOnUnwind = isResult});
  if (const auto *whole = dyn_cast<DecompositionDecl>(&variable))
    for (const BindingDecl *binding : whole->bindings())
      if (const VarDecl *holder = binding->getHoldingVar())
        declare(*holder);
}

void Lowering::lowerScoped(const Stmt *statement) {
  inScope(statement, [&] { lower(statement); });
}

void Lowering::lower(const Stmt *statement) {
  const DepthGuard depthGuard(*this);
  // Iterate rather than recurse: labels nest, and a switch may have thousands.
  while (statement && isa<LabelStmt, SwitchCase, AttributedStmt>(statement)) {
    if (const auto *label = dyn_cast<LabelStmt>(statement)) {
      getTarget(*label->getDecl()).cleanups = cleanups.size();
      code.continueIn(getTarget(*label->getDecl()).block);
      statement = label->getSubStmt();
    } else if (const auto *option = dyn_cast<SwitchCase>(statement)) {
      code.continueIn(cases.lookup(option));
      statement = option->getSubStmt();
    } else {
      statement = cast<AttributedStmt>(statement)->getSubStmt();
    }
  }
  if (!statement || !depthGuard || isa<NullStmt>(statement))
    return;
  if (const auto *block = dyn_cast<CompoundStmt>(statement)) {
    inScope(block, [&] {
      for (const Stmt *part : block->body())
        lower(part);
      if (!cleanups.empty())
        moveTo(block->getEndLoc());
    });
    return;
  }
  moveTo(statement->getBeginLoc());
  if (const auto *expression = dyn_cast<Expr>(statement)) {
    discarded = skipWrappers(expression);
    inFullExpression([&] { discard(expression); });
  } else if (const auto *declarations = dyn_cast<DeclStmt>(statement)) {
    for (const Decl *declaration : declarations->decls())
      if (const auto *variable = dyn_cast<VarDecl>(declaration))
        declare(*variable);
  } else if (const auto *choice = dyn_cast<IfStmt>(statement)) {
    inScope(choice, [&] { lowerIf(*choice); });
  } else if (const auto *selection = dyn_cast<SwitchStmt>(statement)) {
    inScope(selection, [&] { lowerSwitch(*selection); });
  } else if (const auto *counted = dyn_cast<ForStmt>(statement)) {
    inScope(counted, [&] {
      lower(counted->getInit());
      lowerLoop(*counted, counted->getConditionVariableDeclStmt(), counted->getCond(),
                counted->getInc(), counted->getBody());
    });
  } else if (const auto *range = dyn_cast<CXXForRangeStmt>(statement)) {
    inScope(range, [&] {
      for (const Stmt *part : std::initializer_list<const Stmt *>{
               range->getInit(), range->getRangeStmt(), range->getBeginStmt(), range->getEndStmt()})
        lower(part);
      lowerLoop(*range, nullptr, range->getCond(), range->getInc(), range->getBody());
    });
  } else if (const auto *loop = dyn_cast<WhileStmt>(statement)) {
    lowerLoop(*loop, loop->getConditionVariableDeclStmt(), loop->getCond(), nullptr,
              loop->getBody());
  } else if (const auto *repeat = dyn_cast<DoStmt>(statement)) {
    lowerLoop(*repeat, nullptr, repeat->getCond(), nullptr, repeat->getBody());
  } else if (const auto *exit = dyn_cast<ReturnStmt>(statement)) {
    lowerReturn(*exit);
  } else if (isa<BreakStmt, ContinueStmt>(statement)) {
    const JumpTarget target = isa<BreakStmt>(statement) ? onBreak : onContinue;
    runCleanupsAbove(target.cleanups.value_or(0));
    code.jump(target.block);
  } else if (const auto *jump = dyn_cast<GotoStmt>(statement)) {
    lowerGoto(*jump->getLabel());
  } else if (const auto *attempt = dyn_cast<CXXTryStmt>(statement)) {
    lowerTry(*attempt);
  } else if (const auto *assembly = dyn_cast<AsmStmt>(statement)) {
    for (const Expr *input : assembly->inputs())
      discard(input);
    for (const Expr *output : assembly->outputs())
      code.store(lowerAddress(output), opaque(output->getType()));
  } else {
    code.function.isIncomplete = true;
    for (const Stmt *part : statement->children())
      lower(part);
  }
}

void Lowering::lowerCondition(const Expr *condition, BlockId ifTrue, BlockId ifFalse) {
  moveTo(condition->getBeginLoc());
  if (!isa<ExprWithCleanups>(condition)) {
    branchOn(condition, ifTrue, ifFalse);
    return;
  }
  ValueId value = 0;
  inFullExpression([&] { value = lowerValue(condition); });
  code.branch(value, ifTrue, ifFalse);
}

void Lowering::lowerIf(const IfStmt &first) {
  const BlockId after = code.newBlock();
  for (const IfStmt *statement = &first; statement;) {
    lower(statement->getInit());
    lower(statement->getConditionVariableDeclStmt());
    const BlockId ifTrue = code.newBlock();
    const Stmt *rest = statement->getElse();
    const BlockId ifFalse = rest ? code.newBlock() : after;
    if (statement->getCond())
      lowerCondition(statement->getCond(), ifTrue, ifFalse);
    else
      code.jump(statement->isNegatedConsteval() ? ifTrue : ifFalse);
    code.enter(ifTrue);
    lowerScoped(statement->getThen());
    code.jump(after);
    if (!rest)
      break;
    code.enter(ifFalse);
    // Iterate rather than recurse: a long `else if` chain could overflow the stack.
    statement = dyn_cast<IfStmt>(rest);
    if (!statement || statement->getInit() || statement->getConditionVariable()) {
      lowerScoped(rest);
      code.jump(after);
      break;
    }
  }
  code.enter(after);
}

void Lowering::lowerSwitch(const SwitchStmt &statement) {
  lower(statement.getInit());
  lower(statement.getConditionVariableDeclStmt());
  ValueId value = 0;
  inFullExpression([&] { value = lowerValue(statement.getCond()); });
  const BlockId after = code.newBlock();
  std::optional<BlockId> otherwise;
  std::vector<const CaseStmt *> options;
  for (const SwitchCase *option = statement.getSwitchCaseList(); option;
       option = option->getNextSwitchCase()) {
    cases[option] = code.newBlock();
    if (isa<DefaultStmt>(option))
      otherwise = cases[option];
    else
      options.push_back(cast<CaseStmt>(option));
  }
  for (const CaseStmt *option : llvm::reverse(options)) {
    moveTo(option->getBeginLoc());
    const ValueId first = lowerValue(option->getLHS());
    const BlockId next = code.newBlock();
    if (option->caseStmtIsGNURange()) {
      const BlockId notBelow = code.newBlock();
      code.branch(code.test(value, Operator::Less, first), next, notBelow);
      code.enter(notBelow);
      code.branch(code.test(value, Operator::LessOrEqual, lowerValue(option->getRHS())),
                  cases[option], next);
    } else {
      code.branch(code.test(value, Operator::Equal, first), cases[option], next);
    }
    code.enter(next);
  }
  // A switch that covers every enumerator is assumed to receive no other value.
  if (otherwise || !statement.isAllEnumCasesCovered())
    code.jump(otherwise.value_or(after));
  else
    code.end(Block::Stop);
  const llvm::SaveAndRestore breaks(onBreak, JumpTarget{after, cleanups.size()});
  lower(statement.getBody());
  code.continueIn(after);
}

ir::LoopId Lowering::openLoop(bool hasRows) {
  std::vector<ir::Loop> &loops = code.function.loops;
  uint8_t level = 0;
  for (ir::LoopId outer = code.loop; outer != 0; outer = loops[outer].parent)
    level += loops[outer].level != ir::Loop::NoRows;
  loops.push_back({code.loop, hasRows && level < limits::TableDepth ? level : ir::Loop::NoRows,
                   code.newBlock(true)});
  return loops.size() - 1;
}

void Lowering::lowerLoop(const Stmt &loop, const DeclStmt *declaration, const Expr *condition,
                         const Expr *step, const Stmt *body) {
  const bool testsLast = isa<DoStmt>(loop);
  const BlockId after = code.newBlock();
  const BlockId next = code.newBlock();
  // `do ... while (0)` is lowered as a block, not as a loop.
  if (bool repeats = true; testsLast && !condition->HasSideEffects(context) &&
                           condition->EvaluateAsBooleanCondition(repeats, context) && !repeats) {
    const llvm::SaveAndRestore breaks(onBreak, JumpTarget{after, cleanups.size()});
    const llvm::SaveAndRestore continues(onContinue, onBreak);
    lowerScoped(body);
    code.continueIn(after);
    return;
  }

  const auto *block = dyn_cast<CompoundStmt>(body);
  LoopInduction induction(loop, condition, step || !block ? step : block->body_back(), context);
  llvm::erase_if(induction.counters, [&](const LoopInduction::Counter &counter) {
    return !storage.contains(counter.variable) ||
           !(counter.variable->getType()->isScalarType() ||
             getFamily(counter.variable->getType()) == Family::Iterator);
  });
  auto current = [&](const VarDecl &variable) {
    return load(storage.lookup(&variable), variable.getType());
  };
  llvm::SmallVector<ValueId, 2> starts;
  for (const LoopInduction::Counter &counter : induction.counters)
    starts.push_back(current(*counter.variable));

  const ir::LoopId id = openLoop(!starts.empty());
  auto record = [&]() -> ir::Loop & { return code.function.loops[id]; };
  const auto *range = dyn_cast<CXXForRangeStmt>(&loop);
  if (const ConstantArrayType *table =
          range ? getTableType(range->getRangeInit()->getType()) : nullptr) {
    record().start = code.integer(0);
    record().bound = code.integer(table->getZExtSize());
  } else if (induction.tested && storage.contains(induction.tested)) {
    record().start = current(*induction.tested);
    inFullExpression([&] { record().bound = lowerValue(induction.bound); });
  }

  const llvm::SaveAndRestore breaks(onBreak, JumpTarget{after, cleanups.size()});
  code.jump(record().header);
  code.loop = id;
  code.enter(record().header);
  if (record().level != ir::Loop::NoRows)
    for (const auto &[counter, start] : llvm::zip(induction.counters, starts))
      code.store(
          storage.lookup(counter.variable),
          code.add(Op::Row, code[start].type, {current(*counter.variable), start}, counter.step));
  record().body = testsLast || !condition ? record().header : code.newBlock();
  inScope(&loop, [&] {
    lower(declaration);
    if (!testsLast && condition) {
      const BlockId out = cleanups.size() > *onBreak.cleanups ? code.newBlock() : after;
      lowerCondition(condition, record().body, out);
      if (out != after) {
        code.enter(out);
        runCleanupsAbove(*onBreak.cleanups);
        code.jump(after);
      }
      code.enter(record().body);
    }
    const llvm::SaveAndRestore continues(onContinue, JumpTarget{next, cleanups.size()});
    inScope(body, [&] {
      const VarDecl *item = range ? range->getLoopVariable() : nullptr;
      // Alias the element, because a copy of a constant table's row would not be constant.
      if (const auto *copied =
              item ? dyn_cast<CXXConstructExpr>(skipWrappers(item->getInit())) : nullptr;
          copied && copied->getConstructor()->isTrivial() && copied->getNumArgs() == 1 &&
          getFamily(item->getType()) == Family::None)
        storage[item] = lowerAddress(copied->getArg(0));
      else if (item)
        declare(*item);
      lower(body);
    });
    code.continueIn(next);
    if (step)
      inFullExpression([&] { discard(step); });
  });
  moveTo(loop.getBeginLoc());
  if (testsLast)
    lowerCondition(condition, record().header, after);
  else
    code.jump(record().header);
  code.loop = record().parent;
  code.enter(after);
}

void Lowering::forEachElement(ValueId first, ValueId end, QualType type,
                              llvm::function_ref<ValueId(ValueId, ValueId)> emit) {
  const ValueId counter = code.local(0, Instruction::Plain);
  code.store(counter, code.integer(0));
  const ir::LoopId id = openLoop(true);
  const ir::Loop loop = code.function.loops[id];
  const BlockId body = code.function.loops[id].body = code.newBlock();
  const BlockId after = code.newBlock();
  code.jump(loop.header);
  code.loop = id;
  code.enter(loop.header);
  ValueId index = code.load(counter, ir::Type::Int64);
  if (loop.level != ir::Loop::NoRows)
    index = code.add(Op::Row, ir::Type::Int64, {index, code.integer(0)}, 1);
  code.branch(code.test(element(first, index, type), Operator::NotEqual, end), body, after);
  code.enter(body);
  ValueId stops = 0;
  inFullExpression([&] { stops = emit(element(first, index, type), index); });
  if (stops != 0) {
    const BlockId next = code.newBlock();
    code.branch(stops, after, next);
    code.enter(next);
  }
  code.store(counter, code.binary(index, Operator::Add, code.integer(1), ir::Type::Int64));
  code.jump(loop.header);
  code.loop = loop.parent;
  code.enter(after);
}

void Lowering::lowerReturn(const ReturnStmt &statement) {
  const Expr *result = statement.getRetValue();
  const VarDecl *kept = statement.getNRVOCandidate();
  const ir::Position start = code.position;
  if (result && !(kept && kept->isNRVOVariable() && kept->getType()->isRecordType())) {
    inFullExpression([&] {
      const QualType type = function->getReturnType();
      if (type->isRecordType()) {
        initialize({code.pure(Op::Parameter, ir::ResultParameter, {}, unit.getText("result"))},
                   type, result);
      } else if (type->isVoidType()) {
        discard(result);
      } else {
        const ValueId value =
            type->isReferenceType() ? lowerAddress(result) : lowerConverted(result, type);
        code.position = start;
        code.add(Op::SetResult, ir::Type::Void, withDeclaredType(value, function));
      }
    });
  }
  code.position = start;
  leave(&Cleanup::onReturn, Block::Return);
}

Lowering::JumpTarget &Lowering::getTarget(const LabelDecl &label) {
  const auto [entry, isNew] = labels.try_emplace(&label);
  if (isNew)
    entry->second.block = code.newBlock(true);
  return entry->second;
}

} // namespace jvmlayout
