// Models string construction and concatenation, in a std::string or in a buffer.

#include "native/clang/lowering/library/Library.h"

namespace jvmlayout {

using namespace clang;

ValueId Library::loadString(const EvaluatedOperand &evaluated) {
  if (getFamily(evaluated.type) == Family::Text)
    return code.load(evaluated.id, ir::Type::Pointer);
  const ValueId value = evaluated.type->isRecordType() ? 0 : lowering.loadOperand(evaluated);
  if (const std::optional<int64_t> letter = code.getConstant(value);
      letter && evaluated.type->isCharType())
    return lowering.text(std::string(1, static_cast<char>(*letter)));
  if (!isStringType(evaluated.type))
    return 0;
  return code[value].op == Op::String ? value : code.add(Op::Text, ir::Type::Pointer, value);
}

ValueId Library::join(ValueId left, ValueId right) {
  return code.binary(left, ir::Operator::Join, right, ir::Type::Pointer);
}

void Library::makeString(Target target, QualType type, ArrayRef<EvaluatedOperand> arguments) {
  // Concatenation makes a copy, which no longer depends on the source pointer.
  const ValueId start = arguments.empty() ? lowering.text("") : loadString(arguments.front());
  const ValueId joined = join(start, arguments.size() > 1 ? 0 : lowering.text(""));
  if (type.isTriviallyCopyableType(unit.context))
    code.edit(joined).flags |= ir::Instruction::Aliasing;
  code.store(target.address, joined, target.flags);
}

std::optional<std::string> Library::getConstantPrefix(QualType type,
                                                      ArrayRef<const Expr *> arguments) const {
  // A string_view is excluded, because its characters continue past its end.
  Expr::EvalResult length;
  if (getFamily(type) != Family::Text || type.isTriviallyCopyableType(unit.context) ||
      arguments.size() != 2 || !arguments[0]->getType()->isPointerType() ||
      arguments[1]->isValueDependent() || !arguments[1]->EvaluateAsInt(length, unit.context))
    return std::nullopt;
  const std::optional<std::string> whole =
      arguments[0]->isValueDependent() ? std::nullopt : evaluateString(*arguments[0], unit.context);
  const uint64_t count = length.Val.getInt().getLimitedValue();
  return whole && count <= whole->size() ? std::optional(whole->substr(0, count)) : std::nullopt;
}

Library::Result Library::lowerStringMethod(const Use &use) {
  const bool assigns = isOneOf(use.name, {"=", "assign"});
  const bool appends = isOneOf(use.name, {"+=", "append", "push_back"});
  const bool reads = use.name == "c_str" ||
                     (use.name == "data" && (use.objectType.isConstQualified() ||
                                             use.objectType.isTriviallyCopyableType(unit.context)));
  // A string_view's length may differ from that of the string at its pointer.
  if (use.name == "empty" && !use.objectType.isTriviallyCopyableType(unit.context)) {
    const ValueId text = code.load(lowering.lowerValue(use.object), ir::Type::Pointer);
    return code.test(
        code.binary(text, ir::Operator::CompareStrings, lowering.text(""), ir::Type::Int64),
        ir::Operator::Equal, code.integer(0));
  }
  if (!assigns && !appends && !reads && !isOneOf(use.name, {"convert", "clear", "reserve"}))
    return std::nullopt;
  const ValueId self = lowering.lowerValue(use.object);
  const std::vector<EvaluatedOperand> arguments = evaluateAll(use.arguments);
  if (reads)
    return code.load(self, ir::Type::Pointer);
  if (use.name == "convert") {
    code.store(use.result.address, code.load(self, ir::Type::Pointer));
  } else if (appends) {
    const ValueId more = arguments.size() == 1 ? loadString(arguments.front()) : 0;
    code.store(self, join(code.load(self, ir::Type::Pointer), more));
  } else if (use.name != "reserve") {
    makeString({self}, use.objectType, arguments);
  }
  return self;
}

Library::Result Library::copyString(const Use &use) {
  if (use.arguments.size() < 2)
    return std::nullopt;
  const std::vector<EvaluatedOperand> evaluated = evaluateAll(use.arguments);
  const ValueId buffer = evaluated[0].id;
  const ValueId start =
      use.first ? code.add(Op::Text, ir::Type::Pointer, buffer) : loadString(evaluated[1]);
  // A length other than the buffer's size may be intended to truncate the string.
  const bool mayTruncate =
      evaluated.size() > 2 &&
      (code[buffer].op != Op::Array ||
       code.getConstant(evaluated[2].id).value_or(INT64_MAX) < code[buffer].number - 1);
  const ValueId end = mayTruncate ? 0 : use.first ? loadString(evaluated[1]) : lowering.text("");
  code.store(buffer, join(start, end));
  return use.expression.getType()->isPointerType() ? buffer : unknown(use);
}

Library::Result Library::duplicateString(const Use &use) {
  const ValueId original = loadString(evaluateAll(use.arguments).front());
  const ValueId buffer =
      lowering.array(code.add(Op::Allocate, ir::Type::Pointer), ir::UnknownLength);
  code.store(buffer, join(original, lowering.text("")));
  return buffer;
}

Library::Result Library::compareStrings(const Use &use) {
  const std::vector<EvaluatedOperand> both = evaluateAll(use.arguments);
  const ValueId left = loadString(both.front());
  return code.binary(left, ir::Operator::CompareStrings, loadString(both.back()), ir::Type::Int64);
}

Library::Result Library::format(const Use &use) {
  const auto *pattern = dyn_cast<StringLiteral>(use.arguments[use.first]->IgnoreParenImpCasts());
  if (!pattern || pattern->getCharByteWidth() != 1)
    return std::nullopt;
  const std::vector<EvaluatedOperand> evaluated = evaluateAll(use.arguments);
  ArrayRef<EvaluatedOperand> pieces = ArrayRef(evaluated).drop_front(use.first + 1);
  auto [start, rest] = pattern->getString().split('%');
  ValueId whole = lowering.text(start, pattern->getBeginLoc());
  for (; !rest.empty() && !pieces.empty(); pieces = pieces.drop_front()) {
    const bool isString = rest.consume_front("s");
    whole = join(whole, isString ? loadString(pieces.front()) : 0);
    std::tie(start, rest) = rest.split('%');
    whole = join(whole, isString ? lowering.text(start) : 0);
  }
  code.store(evaluated.front().id, join(whole, rest.empty() ? lowering.text("") : 0));
  return unknown(use);
}

Library::Result Library::search(const Use &use) {
  const ValueId start = evaluateAll(use.arguments).front().id;
  const ValueId found = code.local(0, ir::Instruction::Plain);
  code.store(found, code.integer(0));
  lowering.emitIf(code.addNondeterministic(), [&] {
    code.store(found, lowering.element(start, lowering.opaque(unit.context.IntTy), {}));
  });
  return code.load(found, ir::Type::Pointer);
}

} // namespace jvmlayout
