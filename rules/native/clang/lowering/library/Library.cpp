// Dispatches calls to library models, and constructs and invokes user objects for the library.

#include "native/clang/lowering/library/Library.h"

#include "jni/api/JniFunction.h"
#include "native/clang/Types.h"

#include "clang/AST/Attr.h"
#include "clang/AST/DeclTemplate.h"

namespace jvmlayout {

using namespace clang;
using ir::Operand;

namespace {

QualType pointeeOrSelf(QualType type) {
  return type->isPointerType() ? type->getPointeeType() : type;
}

bool hasObjectSize(const ParmVarDecl *parameter) {
  return parameter->hasAttr<PassObjectSizeAttr>();
}

/// Under _FORTIFY_SOURCE, `f` becomes `__f_chk`, which also takes the size of the destination:
/// last or, with a flag, ahead of a format. Returns the plain name, and removes those arguments.
StringRef stripFortification(StringRef name, const FunctionDecl &callee,
                             llvm::SmallVectorImpl<const Expr *> &arguments) {
  StringRef plainName = name;
  const size_t parameterCount = callee.getNumParams();
  if (!plainName.consume_front("__") || !plainName.consume_back("_chk") || parameterCount < 3 ||
      arguments.size() < parameterCount)
    return name;
  const auto *end = arguments.begin() + parameterCount;
  if (callee.isVariadic())
    arguments.erase(end - 3, end - 1);
  else
    arguments.erase(end - 1);
  return plainName;
}

/// Ranks the conversion from `given` to `expected`. Higher is better; 0 means not viable.
unsigned rankConversion(QualType given, QualType expected, const ASTContext &context) {
  expected = expected.getNonReferenceType();
  if (context.hasSameUnqualifiedType(given, expected))
    return 4;
  if (isStringType(given) && isStringType(expected))
    return given->isRecordType() == expected->isRecordType() ? 3 : 2;
  if (given->isRecordType() || expected->isRecordType())
    return expected->isRecordType() || getFamily(given) == Family::Reference;
  return given->isArithmeticType() == expected->isArithmeticType() ? 2 : 1;
}

/// Resolves an overload for library code, which Clang has not parsed. Returns null if ambiguous.
template <typename Function>
const Function *chooseOverload(const std::vector<const Function *> &candidates,
                               ArrayRef<Lowering::EvaluatedOperand> arguments) {
  const Function *best = nullptr;
  unsigned highest = 0;
  llvm::SmallVector<const Function *, 4> viable;
  for (const Function *each : candidates) {
    if (each->isDeleted() || arguments.size() < each->getMinRequiredArguments() ||
        arguments.size() > each->getNumParams())
      continue;
    unsigned score = 1;
    for (const auto &[argument, parameter] : llvm::zip(arguments, each->parameters())) {
      const unsigned fit =
          rankConversion(argument.type, parameter->getType(), each->getASTContext());
      const bool suitsKind = parameter->getType()->isRValueReferenceType() == argument.isExpiring;
      score = fit == 0 || score == 0 ? 0 : score + (2 * fit) + suitsKind;
    }
    if (score > 0)
      viable.push_back(each);
    if (score >= highest)
      best = score > std::exchange(highest, score) ? each : nullptr;
  }
  // A standard conversion, if there is one, ranks above a converting constructor.
  for (const auto &[index, argument] : llvm::enumerate(arguments)) {
    auto takesRecord = [&, index = index](const Function *candidate) {
      return candidate->getParamDecl(index)->getType().getNonReferenceType()->isRecordType();
    };
    if (best && !argument.type->isRecordType() && takesRecord(best) &&
        !llvm::all_of(viable, takesRecord))
      return nullptr;
  }
  return best;
}

} // namespace

Library::Result Library::call(const CallExpr &expression, Target result) {
  struct Model {
    Result (Library::*lower)(const Use &);
    unsigned first, second;
  };
  static const llvm::StringMap<Model> Models{
#define FUNCTION(name, model, first, second) {#name, {&Library::model, first, second}},
#include "native/clang/lowering/library/Library.def"
  };
  const FunctionDecl *callee = expression.getDirectCallee();
  if (!callee || (unit.isOwn(*callee) && callee->getBuiltinID() == 0))
    return std::nullopt;
  Use use{
      expression, getIdentifier(*callee), {expression.getArgs(), expression.getNumArgs()}, result};
  if (callee->isOverloadedOperator())
    use.name = getOperatorSpelling(callee->getOverloadedOperator());
  else if (isa<CXXConversionDecl>(callee))
    use.name = "convert";
  code.position = unit.getPosition(expression.getCallee()->IgnoreParenImpCasts()->getExprLoc());

  if (const auto *method = dyn_cast<CXXMethodDecl>(callee)) {
    const auto *memberCall = dyn_cast<CXXMemberCallExpr>(&expression);
    if (!method->isInstance() || (!memberCall && use.arguments.empty()))
      return std::nullopt;
    use.object = memberCall ? memberCall->getImplicitObjectArgument() : use.arguments.front();
    use.arguments = use.arguments.drop_front(!memberCall);
    return callMethod(use);
  }
  if (callee->isOverloadedOperator())
    return callOperator(use);
  use.name.consume_front("__builtin_");
  use.name.consume_front("c23_");
  llvm::SmallVector<const Expr *> plainArguments(use.arguments);
  use.name = stripFortification(use.name, *callee, plainArguments);
  use.arguments = plainArguments;
  const auto model = Models.find(use.name);
  if (model == Models.end() ||
      (use.arguments.size() <= std::max(model->second.first, model->second.second) &&
       model->second.lower != &Library::makeOwner) ||
      !(isInLibrary(*callee) || callee->isExternC() || callee->getBuiltinID() != 0 ||
        // Bionic's fortified functions are static overloads of the plain ones.
        callee->hasAttr<OverloadableAttr>() || llvm::any_of(callee->parameters(), hasObjectSize)))
    return std::nullopt;
  use.first = model->second.first;
  use.second = model->second.second;
  return (this->*model->second.lower)(use);
}

Library::Result Library::callMethod(const Use &given) {
  Use use = given;
  // Use the object's type: the method may belong to an implementation-specific base class.
  use.objectType = pointeeOrSelf(use.object->IgnoreParenImpCasts()->getType());
  switch (getFamily(use.objectType)) {
  case Family::Text:
    return lowerStringMethod(use);
  case Family::Iterator:
    return lowerIteratorMethod(use);
  case Family::Atomic:
  case Family::Reference:
    return lowerAtomicMethod(use);
  case Family::Owner:
  case Family::Shared:
  case Family::Function:
  case Family::Optional:
  case Family::Tuple:
    return lowerHolderMethod(use);
  case Family::Array:
  case Family::Sequence:
  case Family::Map:
    return lowerContainerMethod(use);
  default:
    return std::nullopt;
  }
}

Library::Result Library::callOperator(const Use &use) {
  if (use.arguments.size() != 2)
    return std::nullopt;
  const QualType left = use.arguments[0]->getType();
  const QualType right = use.arguments[1]->getType();
  if (use.name == "+" && getFamily(use.expression.getType()) == Family::Text) {
    const std::vector<EvaluatedOperand> both = evaluateAll(use.arguments);
    const ValueId start = loadString(both[0]);
    code.store(use.result.address, join(start, loadString(both[1])), use.result.flags);
    return 0;
  }
  if (use.name != "==" && use.name != "!=")
    return std::nullopt;
  const ir::Operator test = use.name == "==" ? ir::Operator::Equal : ir::Operator::NotEqual;
  if (isStringType(left) && isStringType(right))
    return code.test(*compareStrings(use), test, code.integer(0));
  if (getFamily(left) == Family::Iterator && getFamily(right) == Family::Iterator) {
    const std::vector<EvaluatedOperand> iterators = evaluateAll(use.arguments);
    const ValueId first = lowering.loadOperand(iterators.front());
    return code.test(first, test, lowering.loadOperand(iterators.back()));
  }
  const bool isLeftNull = isNullOrNullopt(left);
  const QualType holder = isLeftNull ? right : left;
  const QualType marker = isLeftNull ? left : right;
  // An optional pointer is compared with nullptr by its value.
  if (!isNullOrNullopt(marker) || getFamily(holder) < Family::Owner ||
      getFamily(holder) > (marker->isNullPtrType() ? Family::Function : Family::Optional))
    return std::nullopt;
  return code.test(hasValue(lowering.lowerValue(use.arguments[isLeftNull]), holder), test,
                   code.integer(0));
}

bool Library::construct(Target target, const CXXConstructExpr &construction) {
  const QualType type = construction.getType();
  if (getFamily(type) == Family::None)
    return false;
  ArrayRef<const Expr *> arguments(construction.getArgs(), construction.getNumArgs());
  while (!arguments.empty() && isa<CXXDefaultArgExpr>(arguments.back()))
    arguments = arguments.drop_back();
  // Lower the initializer list directly into the container, so a constant one stays constant.
  const auto *list = arguments.size() == 1
                         ? dyn_cast<CXXStdInitializerListExpr>(skipWrappers(arguments.front()))
                         : nullptr;
  if (list && getFamily(type) == Family::Sequence) {
    makeList(target, type, *list->getSubExpr());
    return true;
  }
  if (const std::optional<std::string> part = getConstantPrefix(type, arguments)) {
    code.store(target.address, lowering.text(*part, arguments.front()->getBeginLoc()),
               target.flags);
    return true;
  }
  const std::vector<EvaluatedOperand> evaluated = evaluateAll(arguments);
  code.position = unit.getPosition(construction.getExprLoc());
  make(target, type, evaluated);
  return true;
}

std::vector<Library::EvaluatedOperand> Library::evaluateAll(ArrayRef<const Expr *> arguments) {
  const ir::Position position = code.position;
  std::vector<EvaluatedOperand> evaluated;
  for (const Expr *argument : arguments)
    if (!isa<CXXDefaultArgExpr>(argument))
      evaluated.push_back(lowering.evaluateOperand(argument));
  code.position = position;
  return evaluated;
}

void Library::escape(ArrayRef<EvaluatedOperand> arguments) {
  for (const EvaluatedOperand &argument : arguments) {
    code.add(Op::Escape, ir::Type::Void, argument.id);
    if (const CXXRecordDecl *record = argument.type->getAsCXXRecordDecl())
      escapeCallOperators(*record);
  }
}

void Library::make(Target target, QualType type, ArrayRef<EvaluatedOperand> arguments) {
  const CXXRecordDecl *record = type->getAsCXXRecordDecl();
  const EvaluatedOperand *only = arguments.size() == 1 ? arguments.data() : nullptr;
  const bool isCopy = only && unit.context.hasSameUnqualifiedType(only->type, type);
  const Family family = getFamily(type);
  if (type->isReferenceType() || (family == Family::Reference && !isCopy)) {
    code.store(target.address, only ? lowering.getOperandAddress(*only) : 0);
  } else if (!record || family == Family::Atomic || family == Family::Iterator ||
             family == Family::Reference) {
    // An insert iterator may append anything to a string.
    if (family == Family::Iterator && only && getFamily(only->type) == Family::Text)
      code.add(Op::Copy, ir::Type::Void, {only->id, 0});
    const bool isInserter = only && getFamily(only->type) == Family::Sequence;
    lowering.store(target,
                   isInserter ? only->id
                   : only     ? lowering.loadOperand(*only)
                              : code.integer(0),
                   type);
  } else if (family == Family::Text) {
    makeString(target, type, arguments);
  } else if (family == Family::Tuple) {
    makeTuple(target, type, arguments);
  } else if (family >= Family::Owner && family <= Family::Optional) {
    makeHolder(target, type, arguments);
  } else if (family >= Family::Array && family <= Family::Map) {
    makeContainer(target, type, arguments);
  } else if (family == Family::Thread && !isCopy && !arguments.empty()) {
    invoke(arguments.front(), arguments.drop_front(), Op::Spawn);
  } else if (isCopy && (!record->hasDefinition() || !unit.isOwn(*record) ||
                        (record->hasSimpleCopyConstructor() && !lowering.needsDestruction(type)))) {
    lowering.copy(target, only->id, type);
  } else if (record->hasDefinition() && unit.isOwn(*record)) {
    constructUserClass(target, *record->getDefinition(), arguments);
  } else {
    unit.module.lacksInstantiations |=
        unit.isOwn(*record) && isa<ClassTemplateSpecializationDecl>(record);
    escape(arguments);
  }
}

void Library::constructUserClass(Target target, const CXXRecordDecl &record,
                                 ArrayRef<EvaluatedOperand> arguments) {
  if (record.isAggregate() && record.getNumBases() == 0 && !arguments.empty() &&
      arguments.front().type->getAsCXXRecordDecl() != &record) {
    for (const auto &[field, argument] : llvm::zip(record.fields(), arguments))
      make(target.at(lowering.member(target.address, *field)), field->getType(), argument);
    return;
  }
  std::vector<const CXXConstructorDecl *> candidates;
  for (const Decl *each : record.decls()) {
    const auto *generic = dyn_cast<FunctionTemplateDecl>(each);
    if (generic && isa<CXXConstructorDecl>(generic->getTemplatedDecl())) {
      for (const FunctionDecl *instance : generic->specializations())
        if (instance->isUsed())
          candidates.push_back(cast<CXXConstructorDecl>(instance));
      unit.module.lacksInstantiations |=
          unit.mentionsJni(*generic->getTemplatedDecl()) && generic->specializations().empty();
    } else if (const auto *constructor = dyn_cast<CXXConstructorDecl>(each)) {
      candidates.push_back(constructor);
    }
  }
  const CXXConstructorDecl *chosen = chooseOverload(candidates, arguments);
  if (!chosen) {
    // Clang declares an implicit constructor only when it is looked up.
    unit.module.lacksInstantiations |= arguments.empty() &&
                                       !record.hasTrivialDefaultConstructor() &&
                                       unit.reachesJni(typeOfClass(record));
    if (arguments.size() == 1 && arguments.front().type->getAsCXXRecordDecl() == &record)
      lowering.copy(target, arguments.front().id, typeOfClass(record));
    escape(arguments);
    for (const CXXConstructorDecl *each : candidates)
      if (!each->isCopyOrMoveConstructor() && each->isUserProvided())
        code.add(Op::Escape, ir::Type::Void, lowering.getFunctionAddress(*each, false));
    return;
  }
  if (chosen->isTrivial()) {
    if (!arguments.empty())
      lowering.copy(target, arguments.front().id, typeOfClass(record));
    return;
  }
  unit.requireInstantiation(*chosen);
  Lowering::Call call{lowering.getFunctionAddress(*chosen), {target.address, 0, Operand::Writable}};
  for (const auto &[index, parameter] : llvm::enumerate(chosen->parameters()))
    if (index < arguments.size())
      call.arguments.push_back(pass(arguments[index], parameter->getType()));
    else if (!parameter->hasUninstantiatedDefaultArg())
      call.arguments.push_back(lowering.lowerArgument(parameter->getDefaultArg()));
    else
      call.arguments.emplace_back();
  lowering.emit(call);
}

Operand Library::pass(const EvaluatedOperand &given, QualType parameter) {
  const QualType expected = parameter.getNonReferenceType();
  EvaluatedOperand argument = given;
  if (getFamily(given.type) == Family::Reference && getFamily(expected) != Family::Reference)
    argument = {lowering.loadOperand(given),
                getTypeArguments(*given.type->getAsRecordDecl()).front()};
  Operand operand;
  operand.flags = unit.reachesEnvironment(expected) ? Operand::ReachesEnv : 0;
  if (!expected->isRecordType()) {
    const bool isSame = unit.context.hasSameUnqualifiedType(argument.type, expected);
    const EvaluatedOperand value =
        isSame ? argument : EvaluatedOperand{lowering.loadOperand(argument), expected, true};
    operand.value = parameter->isReferenceType() ? lowering.getOperandAddress(value)
                                                 : lowering.loadOperand(value);
  } else if (argument.type->isRecordType() && (getFamily(expected) == Family::None ||
                                               getFamily(expected) == getFamily(argument.type))) {
    operand.value = argument.id;
  } else {
    operand.value = code.local();
    make({operand.value}, expected, argument);
  }
  return operand;
}

ValueId Library::invoke(const EvaluatedOperand &callable, ArrayRef<EvaluatedOperand> arguments,
                        Op op, ValueId result) {
  Lowering::Call call{.result = result, .op = op};
  const FunctionProtoType *type = nullptr;
  const CXXRecordDecl *record = callable.type->getAsCXXRecordDecl();
  if (getFamily(record) == Family::Function) {
    type = getTypeArguments(*record).front()->getAs<FunctionProtoType>();
    call.callee = code.load(callable.id, ir::Type::Pointer);
    call.object = {code.load(lowering.member(callable.id, "object"), ir::Type::Pointer), 0,
                   Operand::Writable};
  } else if (record) {
    const CXXMethodDecl *chosen = chooseOverload(getCallOperators(*record), arguments);
    if (chosen) {
      unit.requireInstantiation(*chosen);
      type = chosen->getType()->getAs<FunctionProtoType>();
      call.callee = lowering.getFunctionAddress(*chosen);
      call.object = {callable.id, 0, Operand::Writable};
    }
  } else {
    call.callee = lowering.loadOperand(callable);
    const QualType pointee = callable.type->getPointeeType();
    type = (pointee.isNull() ? callable.type : pointee)->getAs<FunctionProtoType>();
    if (callable.type->isMemberFunctionPointerType() && !arguments.empty()) {
      const EvaluatedOperand &object = arguments.front();
      const bool isObject = object.type->isRecordType() && getFamily(object.type) == Family::None;
      call.object = {isObject ? object.id : lowering.loadOperand(object), 0, Operand::Writable};
      arguments = arguments.drop_front();
    }
  }
  if (!type) {
    escape(callable);
    escape(arguments);
    if (op == Op::Spawn)
      lowering.emit(call);
    return code.add(Op::Opaque, ir::Type::Pointer);
  }
  for (const auto &[argument, parameter] : llvm::zip(arguments, type->param_types()))
    call.arguments.push_back(pass(argument, parameter));
  const QualType returned = type->getReturnType();
  if (returned->isRecordType() && call.result == 0)
    call.result = code.local();
  call.type = returned->isRecordType() ? ir::Type::Void : lowering.getType(returned);
  call.canThrow = !type->isNothrow();
  return lowering.emit(call);
}

void Library::escapeCallOperators(const CXXRecordDecl &record) {
  if (!unit.isOwn(record) || !record.hasDefinition())
    return;
  const std::vector<const CXXMethodDecl *> bodies = getCallOperators(record);
  for (const CXXMethodDecl *each : bodies) {
    unit.requireInstantiation(*each);
    code.add(Op::Escape, ir::Type::Void, lowering.getFunctionAddress(*each, false));
  }
  for (const Decl *each : record.getDefinition()->decls())
    if (const auto *generic = dyn_cast<FunctionTemplateDecl>(each);
        generic && bodies.empty() &&
        generic->getTemplatedDecl()->getOverloadedOperator() == OO_Call) {
      const FunctionTemplateDecl *written = generic->getInstantiatedFromMemberTemplate();
      unit.module.lacksInstantiations |= unit.mentionsJni(
          *(written && !record.isLambda() ? written : generic)->getTemplatedDecl());
    }
}

ValueId Library::unknown(const Use &use) {
  const QualType type = use.expression.getType();
  if (use.expression.isGLValue())
    return code.add(Op::Opaque, ir::Type::Pointer);
  if (use.result.address != 0)
    code.add(Op::Copy, ir::Type::Void, {use.result.address, 0});
  return type->isVoidType() || type->isRecordType() ? 0 : lowering.opaque(type);
}

Library::Result Library::identity(const Use &use) {
  if (use.result.address != 0 || (use.arguments.size() != 1 && use.name != "expect"))
    return std::nullopt;
  return lowering.lowerValue(use.arguments.front());
}

Library::Result Library::ignore(const Use & /*use*/) { return 0; }

Library::Result Library::exchange(const Use &use) {
  if (use.arguments.size() != 2 || !use.expression.getType()->isScalarType())
    return std::nullopt;
  const std::vector<EvaluatedOperand> both = evaluateAll(use.arguments);
  const ValueId before = lowering.loadOperand(both[0]);
  lowering.store({both[0].id}, lowering.loadOperand(both[1]), both[0].type);
  return before;
}

Library::Result Library::swap(const Use &use) {
  const QualType type = use.arguments.front()->getType();
  if (type->isArrayType() || !type.isTriviallyCopyableType(unit.context))
    return std::nullopt;
  const std::vector<EvaluatedOperand> both = evaluateAll(use.arguments);
  const ValueId spare = code.local();
  lowering.copy({spare}, both[0].id, type);
  lowering.copy({both[0].id}, both[1].id, type);
  lowering.copy({both[1].id}, spare, type);
  return 0;
}

Library::Result Library::selectExtremum(const Use &use) {
  const ir::Type type = lowering.getType(use.expression.getType());
  if (use.arguments.size() != 2 || !ir::isInteger(type) || !use.expression.isGLValue())
    return std::nullopt;
  const std::vector<EvaluatedOperand> operands = evaluateAll(use.arguments);
  const std::array values{lowering.loadOperand(operands[0]), lowering.loadOperand(operands[1])};
  const ValueId result = code.local();
  code.store(result, values[0]);
  const ir::Operator less =
      type == ir::Type::UInt64 ? ir::Operator::UnsignedLess : ir::Operator::Less;
  lowering.emitIf(code.test(values[1 - use.first], less, values[use.first]),
                  [&] { code.store(result, values[1]); });
  return result;
}

Library::Result Library::makeValue(const Use &use) {
  make(use.result, use.expression.getType(), evaluateAll(use.arguments));
  return 0;
}

Library::Result Library::asMethod(const Use &given) {
  Use use = given;
  use.object = use.arguments.front();
  use.objectType = use.object->getType();
  use.arguments = use.arguments.drop_front();
  return use.objectType->isArrayType() ? lowerContainerMethod(use) : callMethod(use);
}

Library::Result Library::lowerInvoke(const Use &use) {
  const std::vector<EvaluatedOperand> evaluated = evaluateAll(use.arguments.drop_front(use.first));
  ValueId value = 0;
  lowering.emitIf(use.second ? code.addNondeterministic() : code.integer(1), [&] {
    value =
        invoke(evaluated.front(), ArrayRef(evaluated).drop_front(), Op::Call, use.result.address);
  });
  return use.second ? unknown(use) : value;
}

Library::Result Library::spawn(const Use &use) {
  const std::vector<EvaluatedOperand> evaluated = evaluateAll(use.arguments);
  invoke(evaluated[use.first], evaluated[use.second], Op::Spawn);
  return unknown(use);
}

Library::Result Library::spawnTask(const Use &use) {
  const std::vector<EvaluatedOperand> all = evaluateAll(use.arguments);
  ArrayRef<EvaluatedOperand> evaluated = all;
  // Only `std::launch::async` by itself promises another thread.
  const bool hasPolicy = evaluated.front().type->isEnumeralType() && evaluated.size() > 1;
  const bool isAsync = !hasPolicy || code.getConstant(evaluated.front().id) != 2;
  evaluated = evaluated.drop_front(hasPolicy);
  invoke(evaluated.front(), evaluated.drop_front(), isAsync ? Op::Spawn : Op::Call);
  return unknown(use);
}

Library::Result Library::lowerThreadLocalStore(const Use &use) {
  escape(evaluateAll(use.arguments)[use.first]);
  lowering.intrinsic(jniFunctionOfKind(JniFunction::AtThreadExit).name, {});
  return unknown(use);
}

} // namespace jvmlayout
