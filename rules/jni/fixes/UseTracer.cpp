#include "jni/fixes/UseTracer.h"

#include "ir/Operators.h"

#include "llvm/Support/Path.h"

namespace jvmlayout {
namespace {

using ir::Op;

std::string formatLocation(const FileLocation &location) {
  return concat(llvm::sys::path::filename(location.file), ":", location.line);
}

/// The variable or member that an address lies in, through any array indices.
Point getBaseAddress(Point address) {
  while (address->op == Op::Array || address->op == Op::Element)
    address = address.operand(0);
  return address;
}

bool isNamedCell(const Point &address) {
  return llvm::is_contained({Op::Local, Op::Global, Op::Member}, address->op);
}

auto getCell(const Point &address) {
  return std::tuple(address->op == Op::Local ? address.procedure : nullptr, address->op,
                    address->key());
}

bool isNullTest(const Point &user) {
  return user->op == Op::Binary &&
         llvm::is_contained({ir::Operator::Equal, ir::Operator::NotEqual},
                            static_cast<ir::Operator>(user->number)) &&
         llvm::any_of(std::array{user.operand(0), user.operand(1)}, [](const Point &operand) {
           return operand->op == Op::Integer && operand->number == 0;
         });
}

} // namespace

struct UseTracer::Trace {
  /// "the literal" or "the ID".
  StringRef subject;
  llvm::function_ref<bool(const JniFunction &, size_t position)> isExpectedArgument;
  llvm::function_ref<bool(const Point &address)> isExpectedCell;
  llvm::SetVector<std::pair<const Procedure *, ValueId>> values;
  std::set<Cell> cells;

  void addValue(const Point &value) { values.insert({value.procedure, value.id}); }
  std::string describeUse(const Point &user) const {
    return concat(subject, " has another use at ", formatLocation(user.location()));
  }
};

UseTracer::UseTracer(Context &context) : context(context) {
  for (const Procedure &procedure : context.shared<JniAnalysis>().graph.procedures()) {
    for (ValueId id = 0; id < procedure.function.instructions.size(); ++id) {
      const Point point{&procedure, id};
      if (point->op == Op::String && point.range())
        literals[point.range()].push_back(point);
      for (size_t index = 0; index < point->operands.size(); ++index) {
        const Point operand = point.operand(index);
        const Point base = getBaseAddress(operand);
        if (!isNamedCell(base))
          usesByValue[operand].push_back({point, index});
        else if (point->op != Op::Array && point->op != Op::Element)
          usesByCell[getCell(base)].push_back({point, index});
      }
    }
  }
}

std::string UseTracer::checkIdentifier(StringRef identifier) const {
  for (const UnitFacts &unit : context.units)
    if (unit.inactiveCode.mayUse(identifier))
      return concat("an inactive branch of '#if' in ", llvm::sys::path::filename(unit.mainFile),
                    " may use ", quote(identifier));
  return "";
}

std::string UseTracer::checkInactiveCode(const Procedure &procedure) const {
  if (procedure.function.dependsOnInactiveCode)
    return concat(quote(procedure.function.name), " depends on an inactive branch of '#if'");
  if (procedure.function.isIncomplete)
    return concat("part of ", quote(procedure.function.name), " was not analysed");
  return checkIdentifier(procedure.function.name);
}

std::string UseTracer::run(Trace &trace) const {
  for (size_t index = 0; index < trace.values.size(); ++index) {
    const Point value{trace.values[index].first, trace.values[index].second};
    // Inactive code can name any local variable that holds the value.
    if (value->op != Op::String || !value.findAnnotation(ir::Annotation::DirectArgument))
      if (std::string reason = checkInactiveCode(*value.procedure); !reason.empty())
        return reason;
    if (const auto uses = usesByValue.find(value); uses != usesByValue.end())
      for (const Use &use : uses->second)
        if (std::string reason = visitUse(trace, use); !reason.empty())
          return reason;
  }
  return "";
}

std::string UseTracer::visitUse(Trace &trace, const Use &use) const {
  const Point &user = use.user;
  const Procedure &procedure = *user.procedure;
  if (isNullTest(user) || (user->op == Op::Intrinsic && use.operandIndex > 0 &&
                           trace.isExpectedArgument(jniFunctionAt(user), use.operandIndex - 1)))
    return "";
  if (user->op == Op::Store && use.operandIndex == 1)
    return visitStore(trace, user);
  if (user->op == Op::Call)
    return visitCall(trace, use);
  if (user->op == Op::Text) {
    trace.addValue(user);
    return "";
  }
  if (user->op != Op::SetResult)
    return trace.describeUse(user);
  if (procedure.isAddressTaken || procedure.function.hasExternalCallers ||
      !(procedure.function.isInternal || context.options.wholeProgram))
    return concat(quote(procedure.function.name), " may return ", trace.subject,
                  " to code outside the analysed sources");
  for (const Point &call : procedure.allCallers)
    trace.addValue(call);
  return "";
}

std::string UseTracer::visitCall(Trace &trace, const Use &use) const {
  const ArrayRef<const Procedure *> callees = use.user.procedure->getCallees(use.user.id);
  // Operand 0 is the callee.
  const int64_t parameter = static_cast<int64_t>(use.operandIndex) - 1;
  if (use.user.operand(0)->op != Op::Function || callees.size() != 1 ||
      !callees.front()->hasBody() || callees.front()->function.isVariadic)
    return trace.describeUse(use.user);
  for (const auto &[id, instruction] : llvm::enumerate(callees.front()->function.instructions))
    if (instruction.op == Op::Parameter && instruction.number == parameter)
      trace.addValue({callees.front(), static_cast<ValueId>(id)});
  return "";
}

std::string UseTracer::visitStore(Trace &trace, const Point &store) const {
  const Point address = getBaseAddress(store.operand(0));
  if (!isNamedCell(address) || (address->op != Op::Local && !trace.isExpectedCell(address)))
    return concat(trace.subject, " is stored at ", formatLocation(store.location()),
                  ", where other code may read it");
  if (!trace.cells.insert(getCell(address)).second)
    return "";
  if (address->op != Op::Local)
    if (std::string reason = checkIdentifier(address.text()); !reason.empty())
      return reason;
  for (const auto &[user, operandIndex] : usesByCell.at(getCell(address))) {
    if (user->op == Op::Load)
      trace.addValue(user);
    // The initializer of a static local ends in an Escape that stands for no code.
    else if (operandIndex != 0 || !llvm::is_contained({Op::Store, Op::Clear, Op::Escape}, user->op))
      return trace.describeUse(user);
  }
  return "";
}

std::string UseTracer::traceLiteral(const TextRange &literal, LiteralUse expectedUse) {
  auto isExpectedArgument = [&](const JniFunction &function, size_t position) {
    return expectedUse == LiteralUse::Lookup && function.isLookup() &&
           position == (function.kind == JniFunction::FindClass ? 0 : 2);
  };
  auto isExpectedCell = [&](const Point &address) {
    return expectedUse == LiteralUse::NativeMethodRow && address->op == Op::Member &&
           address->key() == NativeRowDescriptor;
  };
  Trace trace{"the literal", isExpectedArgument, isExpectedCell};
  for (const Point &string : literals.at(literal)) {
    // The compiler may fold their characters or their size into other constants.
    if (string.findAnnotation(ir::Annotation::NamedConstant) ||
        string.findAnnotation(ir::Annotation::ArrayInitializer))
      return "the literal initializes a constant or an array, which other code may use";
    trace.addValue(string);
  }
  return run(trace);
}

std::string UseTracer::traceId(const Point &lookupCall) {
  auto isExpectedArgument = [](const JniFunction &function, size_t position) {
    return function.usesId() && position == function.idPosition();
  };
  auto isExpectedCell = [&](const Point &address) {
    return context.options.wholeProgram || address->is(ir::Instruction::Internal);
  };
  Trace trace{"the ID", isExpectedArgument, isExpectedCell};
  trace.addValue(lookupCall);
  return run(trace);
}

} // namespace jvmlayout
