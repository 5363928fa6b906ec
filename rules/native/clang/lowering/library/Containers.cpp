// Models containers, their iterators, and the algorithms that iterate over them.

#include "analysis/Limits.h"
#include "native/clang/lowering/library/Library.h"

namespace jvmlayout {

using namespace clang;

namespace {

std::vector<QualType> getParts(QualType type) { return getTypeArguments(*type->getAsRecordDecl()); }

/// Returns the element type of the iterator or pointer `type`.
QualType getItem(QualType type) {
  const CXXRecordDecl *record = type->getAsCXXRecordDecl();
  if (!record)
    return type->getPointeeType();
  for (const NamedDecl *each :
       record->lookup(record->getASTContext().DeclarationNames.getCXXOperatorName(OO_Star)))
    if (const auto *method = dyn_cast<CXXMethodDecl>(each))
      return method->getReturnType().getNonReferenceType();
  return {};
}

/// Whether each insertion adds an element, which is not guaranteed for a set or a map.
bool growsOnInsertion(QualType type) {
  return getFamily(type) == Family::Sequence &&
         !type->getAsRecordDecl()->getName().ends_with("set");
}

} // namespace

ValueId Library::getSizeAddress(ValueId container, QualType type) {
  // One key for each element type keeps unrelated containers out of the slice.
  const std::string name = "size of " + getParts(type).front().getCanonicalType().getAsString();
  return code.pure(Op::Member, LoweringUnit::getKey(name), container, unit.getText("size"),
                   ir::Instruction::Ghost);
}

ValueId Library::loadSize(ValueId container, QualType type) {
  const ConstantArrayType *table = getTableType(type);
  if (table || getFamily(type) == Family::Array)
    return code.integer(table ? table->getZExtSize() : 0);
  return code.load(getSizeAddress(container, type), ir::Type::UInt64);
}

ValueId Library::getFirstElement(ValueId container, QualType type) {
  const ConstantArrayType *table = getTableType(type);
  return lowering.array(container, table ? table->getZExtSize() : ir::DynamicLength);
}

void Library::makeList(Target target, QualType type, const Expr &items) {
  const auto *made = dyn_cast<MaterializeTemporaryExpr>(skipWrappers(&items));
  const auto *list = made ? dyn_cast<InitListExpr>(skipWrappers(made->getSubExpr())) : nullptr;
  if (!list) {
    lowering.discard(&items);
    return;
  }
  for (const Expr *item : list->inits().take_front(limits::TableRows))
    lowering.initialize(target.at(code.add(Op::Append, ir::Type::Pointer, target.address)),
                        item->getType(), item);
  code.store(getSizeAddress(target.address, type), growsOnInsertion(type)
                                                       ? code.integer(list->getNumInits())
                                                       : code.add(Op::Opaque, ir::Type::UInt64));
}

void Library::makeTuple(Target target, QualType type, ArrayRef<EvaluatedOperand> arguments,
                        bool assigns) {
  const std::vector<QualType> parts = getParts(type);
  const bool isCopy = arguments.size() == 1 && getFamily(arguments.front().type) == Family::Tuple &&
                      getParts(arguments.front().type).size() == parts.size();
  if (!isCopy && !arguments.empty() && arguments.size() != parts.size()) {
    escape(arguments);
    return;
  }
  for (const auto &[index, declared] : llvm::enumerate(parts)) {
    const std::string name = std::to_string(index);
    const QualType part = assigns ? declared.getNonReferenceType() : declared;
    const ValueId slot = lowering.member(target.address, name);
    const Target location = target.at(part == declared ? slot : code.load(slot, ir::Type::Pointer));
    if (!isCopy) {
      make(location, part, arguments.empty() ? arguments : arguments.slice(index, 1));
      continue;
    }
    const EvaluatedOperand &whole = arguments.front();
    const QualType from = getParts(whole.type)[index];
    const ValueId source = lowering.member(whole.id, name);
    make(location, part,
         EvaluatedOperand{from->isReferenceType() ? code.load(source, ir::Type::Pointer) : source,
                          from.getNonReferenceType(), false, whole.isExpiring});
  }
}

void Library::makeContainer(Target target, QualType type, ArrayRef<EvaluatedOperand> arguments) {
  if (arguments.empty()) {
    code.store(getSizeAddress(target.address, type), code.integer(0));
    return;
  }
  const EvaluatedOperand &first = arguments.front();
  const Family given = getFamily(first.type);
  if (given == getFamily(type)) {
    code.add(Op::Copy, ir::Type::Void, {target.address, first.id});
  } else if (given == Family::Sequence) {
    // The initializer list of a map: insert each entry under its key.
    std::vector<ValueId> items;
    for (ValueId id = first.id; id < code.function.instructions.size(); ++id)
      if (code[id].op == Op::Append && code[id].operand(0) == first.id)
        items.push_back(id);
    for (const ValueId item : items)
      insert(target, type, EvaluatedOperand{item, getParts(first.type).front()});
  } else if (!first.type->isIntegerType() || arguments.size() > 1) {
    // A container of numbers copies a range, and keeps no pointer to it.
    if (!first.type->isPointerType() || !getParts(type).front()->isArithmeticType())
      escape(arguments);
    code.add(Op::Copy, ir::Type::Void,
             {code.add(Op::Append, ir::Type::Pointer, target.address), 0});
  }
  if (given != getFamily(type))
    code.store(getSizeAddress(target.address, type),
               first.type->isIntegerType() && growsOnInsertion(type)
                   ? lowering.loadOperand(first)
                   : code.add(Op::Opaque, ir::Type::UInt64));
}

ValueId Library::insert(Target container, QualType type, ArrayRef<EvaluatedOperand> arguments) {
  const std::vector<QualType> parts = getParts(type);
  if (getFamily(type) != Family::Map) {
    const ValueId item = code.add(Op::Append, ir::Type::Pointer, container.address);
    make(container.at(item), parts.front(), arguments);
    return item;
  }
  std::vector<EvaluatedOperand> given(arguments.begin(), arguments.end());
  if (given.size() == 1 && getFamily(given.front().type) == Family::Tuple &&
      getFamily(parts.front()) != Family::Tuple) {
    const EvaluatedOperand whole = given.front();
    given = {
        {lowering.member(whole.id, "0"), getParts(whole.type).front()},
        {lowering.member(whole.id, "1"), getParts(whole.type).back(), false, whole.isExpiring}};
  }
  const EvaluatedOperand &key = given.front();
  const ValueId item =
      code.add(Op::Entry, ir::Type::Pointer,
               {container.address, isStringType(key.type)     ? loadString(key)
                                   : key.type->isScalarType() ? lowering.loadOperand(key)
                                                              : 0});
  if (given.size() > 1) {
    make(container.at(lowering.member(item, "0")), parts[0], key);
    make(container.at(lowering.member(item, "1")), parts[1], ArrayRef(given).drop_front());
  }
  return item;
}

/// Makes `pointer` the call's result, as an iterator or as a raw pointer.
ValueId Library::returnPointer(const Use &use, ValueId pointer) {
  if (use.result.address == 0)
    return pointer;
  const bool isPair = getFamily(use.expression.getType()) == Family::Tuple;
  code.store(isPair ? lowering.member(use.result.address, "0") : use.result.address, pointer);
  if (isPair)
    code.store(lowering.member(use.result.address, "1"), lowering.opaque(unit.context.BoolTy));
  return 0;
}

Library::Result Library::lowerContainerMethod(const Use &use) {
  const QualType type = use.objectType;
  const ConstantArrayType *table = getTableType(type);
  const bool isMap = getFamily(type) == Family::Map;
  const bool inserts =
      isOneOf(use.name, {"push_back", "emplace_back", "push_front", "emplace_front", "insert",
                         "emplace", "try_emplace", "insert_or_assign"});
  const bool indexes = use.name == "[]" || use.name == "at";
  const bool starts = isOneOf(use.name, {"begin", "cbegin", "data", "front"});
  const bool ends = use.name == "end" || use.name == "cend";
  if (!inserts && !indexes && !starts && !ends &&
      !isOneOf(use.name, {"=", "find", "back", "size", "empty", "reserve"}))
    return std::nullopt;
  const ValueId self = lowering.lowerValue(use.object);
  const std::vector<EvaluatedOperand> all = evaluateAll(use.arguments);
  ArrayRef<EvaluatedOperand> arguments = all;
  const QualType item = table ? table->getElementType() : getParts(type).front();
  if (use.name == "=") {
    makeContainer({self}, type, arguments);
    return self;
  }
  // As for other library calls, an exception counts only where the code expects one.
  if (use.name == "at" && lowering.isInTryBlock())
    lowering.emitIf(isMap ? code.add(Op::Opaque, ir::Type::Boolean)
                          : code.test(loadSize(self, type), ir::Operator::UnsignedLessOrEqual,
                                      arguments.front().id),
                    [&] { lowering.throwFromLibrary({"std::out_of_range", "std::logic_error"}); });
  if (use.name == "reserve")
    return 0;
  if (use.name == "size")
    return loadSize(self, type);
  if (use.name == "empty")
    return code.test(loadSize(self, type), ir::Operator::Equal, code.integer(0));
  if (inserts || (isMap && use.name == "[]"))
    code.store(getSizeAddress(self, type),
               growsOnInsertion(type) ? code.binary(loadSize(self, type), ir::Operator::Add,
                                                    code.integer(1), ir::Type::UInt64)
                                      : code.add(Op::Opaque, ir::Type::UInt64));
  if (inserts) {
    // Skip the leading hint or position argument.
    if (arguments.size() > 1 && getFamily(arguments.front().type) == Family::Iterator)
      arguments = arguments.drop_front();
    const bool isRange = arguments.size() == 2 && use.name == "insert";
    if (!isRange && (!arguments.empty() || !isMap))
      return returnPointer(use, insert({self}, type, arguments));
    makeContainer({self}, type, arguments);
    code.store(getSizeAddress(self, type), code.add(Op::Opaque, ir::Type::UInt64));
    return unknown(use);
  }
  if (isMap && (indexes || use.name == "find")) {
    const ValueId entry = insert({self}, type, arguments.take_front());
    if (use.name == "[]")
      make({lowering.member(entry, "0")}, item, arguments.take_front());
    return indexes ? lowering.member(entry, "1") : returnPointer(use, entry);
  }
  const ValueId index = indexes  ? arguments.front().id
                        : starts ? code.integer(0)
                        : ends   ? loadSize(self, type)
                                 : lowering.opaque(unit.context.IntTy);
  return returnPointer(use, lowering.element(getFirstElement(self, type), index, item));
}

Library::Result Library::lowerIteratorMethod(const Use &use) {
  if (!isOneOf(use.name, {"*", "->", "++", "="}))
    return std::nullopt;
  const ValueId self = lowering.lowerValue(use.object);
  const std::vector<EvaluatedOperand> arguments = evaluateAll(use.arguments);
  if (use.name == "=") {
    code.store(self, lowering.loadOperand(arguments.front()));
    return self;
  }
  const ValueId pointer = code.load(self, ir::Type::Pointer);
  if (use.name != "++")
    return pointer;
  code.store(self, lowering.element(pointer, code.integer(1), {}));
  return use.result.address != 0 ? returnPointer(use, pointer) : self;
}

Library::Result Library::getPart(const Use &use) {
  const QualType type = use.arguments.front()->getType();
  const TemplateArgumentList *chosen =
      use.expression.getDirectCallee()->getTemplateSpecializationArgs();
  if (!chosen || chosen->get(0).getKind() != TemplateArgument::Integral ||
      (getFamily(type) != Family::Tuple && getFamily(type) != Family::Array))
    return std::nullopt;
  const int64_t index = chosen->get(0).getAsIntegral().getExtValue();
  const ValueId whole = lowering.lowerValue(use.arguments.front());
  if (getFamily(type) == Family::Array)
    return lowering.element(getFirstElement(whole, type), code.integer(index),
                            use.expression.getType());
  const ValueId part = lowering.member(whole, std::to_string(index));
  return getParts(type)[index]->isReferenceType() ? code.load(part, ir::Type::Pointer) : part;
}

Library::Result Library::visit(const Use &use) {
  const QualType item = getItem(use.arguments.front()->getType());
  if (use.arguments.size() != use.first + 1 || item.isNull())
    return std::nullopt;
  const std::vector<EvaluatedOperand> evaluated = evaluateAll(use.arguments);
  const ValueId first = lowering.loadOperand(evaluated.front());
  const EvaluatedOperand &output = evaluated[use.second];
  const ValueId start = use.second ? lowering.loadOperand(output) : 0;
  const RecordDecl *inserter = output.type->getAsRecordDecl();
  const bool appends = inserter && inserter->getName().contains("insert");
  const bool seeks = use.name.ends_with("_of") || use.name == "find_if";
  const ValueId isFound = seeks ? code.local(0, ir::Instruction::Plain) : 0;
  if (seeks)
    code.store(isFound, code.integer(0));
  lowering.forEachElement(
      first, lowering.loadOperand(evaluated[1]), item,
      [&](ValueId element, ValueId index) -> ValueId {
        const ValueId location = !use.second ? 0
                                 : appends   ? code.add(Op::Append, ir::Type::Pointer, start)
                                             : lowering.element(start, index, {});
        const ValueId value =
            invoke(evaluated.back(), EvaluatedOperand{element, item}, Op::Call, location);
        if (use.second && code[value].type != ir::Type::Void)
          code.store(location, value);
        if (!seeks)
          return 0;
        const ValueId stops =
            code[value].type == ir::Type::Void
                ? lowering.opaque(unit.context.BoolTy)
                : code.test(value,
                            use.name == "all_of" ? ir::Operator::Equal : ir::Operator::NotEqual,
                            code.integer(0));
        code.store(isFound, stops);
        return stops;
      });
  if (use.name.ends_with("_of"))
    return code.test(code.load(isFound, ir::Type::Boolean),
                     use.name == "any_of" ? ir::Operator::NotEqual : ir::Operator::Equal,
                     code.integer(0));
  if (use.name != "find_if")
    return unknown(use);
  return returnPointer(use, lowering.element(first, lowering.opaque(unit.context.IntTy), item));
}

} // namespace jvmlayout
