// The transfer function of each kind of instruction.

#include "analysis/pointsto/Interpreter.h"
#include "ir/Operators.h"
#include "jni/api/ApiLevelSources.h"
#include "model/art/ApiLevel.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/CheckedArithmetic.h"
#include "llvm/Support/SaveAndRestore.h"

namespace jvmlayout {

using namespace ir;

namespace {

Value addRawOffset(Value raw, const Value &count, int64_t size) {
  const std::optional<int64_t> offset = count.kind == Value::Integer
                                            ? llvm::checkedMulAdd(count.number, size, raw.number)
                                            : std::nullopt;
  // Adding the heap's base is part of decoding a reference.
  if (!offset && std::exchange(raw.isEncoded, false))
    return raw;
  raw.number = offset.value_or(0);
  raw.isOpen |= !offset;
  raw.isEncoded = false;
  return raw;
}

std::optional<int64_t> numberAtLevel(const Value &value, unsigned level) {
  if (value.kind == Value::Integer)
    return value.number;
  if (value.kind != Value::Version || (!value.isExact && !value.isOpen))
    return std::nullopt;
  return value.isExact ? level : static_cast<uint64_t>(value.number) >> level & 1;
}

/// Returns nullopt unless the operation is a test that the device's API level determines.
std::optional<Value> testOfLevel(Operator operation, const Value &left, const Value &right) {
  uint64_t levels = 0;
  for (unsigned level = 1; level <= android::HighestLevel; ++level) {
    const std::optional<int64_t> a = numberAtLevel(left, level);
    const std::optional<int64_t> b = numberAtLevel(right, level);
    const std::optional<int64_t> truth = a && b ? apply(operation, *a, *b) : std::nullopt;
    if (truth != 0 && truth != 1)
      return std::nullopt;
    levels |= static_cast<uint64_t>(*truth) << level;
  }
  // A test with the same result at every level checks whether the level has been read yet.
  if (levels == 0 || levels == ~uint64_t{1})
    return Opaque;
  return Value{.kind = Value::Version, .number = static_cast<int64_t>(levels), .isOpen = true};
}

Value combine(Operator operation, const Value &left, const Value &right, Type type) {
  if (left.kind == Value::Version || right.kind == Value::Version)
    if (const std::optional<Value> test = testOfLevel(operation, left, right))
      return *test;
  for (const Value::Kind kind : {Value::Symbolic, Value::Version})
    if (left.kind == kind || right.kind == kind)
      return {kind};
  if (operation == Operator::Add && (left.kind == Value::Raw || right.kind == Value::Raw))
    return left.kind == Value::Raw ? addRawOffset(left, right, 1) : addRawOffset(right, left, 1);
  if (left.isEncoded && (operation == Operator::ShiftLeft || operation == Operator::Multiply))
    return left;
  if (operation == Operator::CompareStrings && left.kind == Value::String &&
      right.kind == Value::String)
    return left.text.contains(Value::Placeholder) || right.text.contains(Value::Placeholder)
               ? Opaque
               : Value::integer(left.text.compare(right.text));
  const bool isPointer = left.kind == Value::String || left.kind == Value::Function;
  if (isPointer && right.isNull() &&
      (operation == Operator::Equal || operation == Operator::NotEqual))
    return Value::integer(operation == Operator::NotEqual);
  if (left.kind == Value::Integer && right.kind == Value::Integer)
    if (const std::optional<int64_t> number = apply(operation, left.number, right.number, type))
      return Value::integer(*number);
  return Opaque;
}

template <typename Step>
Values mapPairs(const Values &left, const Values &right, Step step) {
  Values result = left.map(
      [&](const Value &a) { return right.map([&](const Value &b) { return step(a, b); }); });
  result.isConstant = left.isConstant && right.isConstant;
  return result;
}

} // namespace

Values Interpreter::evaluate(CallContext &callContext, ValueId id, IterationVector row) {
  const Instruction &instruction = callContext.procedure[id];
  if (instruction.op == Op::Unknown || instruction.op == Op::Opaque || depth > limits::Derivation)
    return Opaque;
  const llvm::SaveAndRestore deeper(depth, depth + 1);
  const llvm::SaveAndRestore reader(memory.readSet, &callContext.readSet);
  row = row.restrictToLevels(callContext.loopVariance.getVaryingLevels(id));
  if (!instruction.isOrdered())
    return compute({&callContext, id, row});
  // A value that depends on itself in a loop reads this placeholder.
  if (const auto [known, isNew] = callContext.values.try_emplace(row.with(id), Opaque); !isNew)
    return known->second;
  Values values = compute({&callContext, id, row});
  callContext.values[row.with(id)] = values;
  return values;
}

Values Interpreter::compute(const Frame &frame) {
  CallContext &callContext = *frame.callContext;
  const Instruction &instruction = *frame.point();
  switch (instruction.op) {
  case Op::Integer:
    return Values::constant(Value::integer(instruction.number));
  case Op::String:
    return Values::constant({.kind = Value::String,
                             .text = frame.point().text(),
                             .isExact = true,
                             .origin = frame.point()});
  case Op::Function:
    return Values::constant({Value::Function, {}, instruction.number});
  case Op::Parameter:
    return instruction.key() < callContext.arguments.size()
               ? callContext.arguments[instruction.number]
               : Opaque;
  case Op::Rest:
    return callContext.caller ? Value{.kind = Value::Arguments,
                                      .number = callContext.id,
                                      .origin = callContext.caller}
                              : callContext.arguments.back();
  case Op::Global:
    return Value::address(memory.locations.global(instruction.key()));
  case Op::Local:
  case Op::Allocate:
    return Value::address(
        memory.local(callContext.id, callContext.isSymbolic, frame.row.with(frame.id)));
  case Op::Member:
    return operand(frame, 0).withoutNulls().map([&](const Value &object) {
      return object.kind == Value::Raw ? addRawOffset(object, Opaque, 1)
                                       : memory.member(object, instruction.key());
    });
  case Op::Array:
    return operand(frame, 0).map([&](const Value &start) {
      return start.kind == Value::Address ? memory.array(start, instruction.number) : start;
    });
  case Op::Element:
    return mapPairs(
        operand(frame, 0), operand(frame, 1), [&](const Value &base, const Value &index) {
          return element(base, index, instruction.number,
                         callContext.loopVariance.getVaryingLevels(instruction.operand(1)));
        });
  case Op::Binary:
    return binary(frame);
  case Op::Cast: {
    const Values source = operand(frame, 0);
    Values result = source.map([&](const Value &value) {
      return value.kind == Value::Integer ? Value::integer(convert(value.number, instruction.type))
                                          : value;
    });
    result.isConstant = source.isConstant;
    return result;
  }
  case Op::Load:
  case Op::Text:
    return frame.point().operand(0)->is(Instruction::Ghost) ? Opaque : load(frame);
  case Op::Call:
    return isLive(callContext, instruction.block, frame.row) ? resultOfCall(frame) : Values();
  case Op::Intrinsic:
    return isLive(callContext, instruction.block, frame.row) ? resultOfJni(frame) : Values();
  case Op::Row:
    return getRow(frame);
  case Op::Tag: {
    const char tag = frame.point().text().empty() ? '0' : frame.point().text().front();
    const Values held = operand(frame, 0);
    return (held.empty() || tag != 'l' ? Values(Opaque) : held).map([&](Value value) {
      value.tag = tag;
      return value;
    });
  }
  case Op::Append:
  case Op::Entry:
    return getSlot(frame);
  default:
    return Opaque;
  }
}

Values Interpreter::element(const Value &base, const Value &index, int64_t size, bool isRow) {
  if (base.isNull())
    return {};
  if (index.kind == Value::Symbolic)
    return index;
  if (base.kind == Value::Raw || index.isEncoded)
    return base.kind == Value::Raw ? addRawOffset(base, index, size)
                                   : addRawOffset(index, Opaque, 1);
  const bool isConstant = index.kind == Value::Integer;
  if (base.kind == Value::String && isConstant && index.number >= 0)
    return Value{
        .kind = Value::String, .text = base.text.substr(index.number), .origin = base.origin};
  if (base.kind != Value::Address)
    return derivedFrom(base);
  Value start = base;
  // A loop visits every element of a container, even if their order is unknown.
  if (const Location step = memory.locations[base.location];
      isRow && base.number == DynamicLength && step.kind == Location::Indexed &&
      memory.isExact(step.parent))
    start.location = memory.locations.make(Location::Element, step.parent, 0);
  const std::optional<Value> address =
      memory.element(start, isConstant ? std::optional(index.number) : std::nullopt);
  return address ? Values(*address) : Values();
}

Values Interpreter::getRow(const Frame &frame) {
  const Instruction &counter = *frame.point();
  const Function &function = frame.procedure().function;
  const int iteration =
      frame.row.iterations[function.loops[function.blocks[counter.block].loop].level];
  const Values steps = iteration == IterationVector::None
                           ? Opaque
                           : Values::constant(Value::integer(iteration * counter.number));
  return mapPairs(operand(frame, 1), steps, [&](const Value &start, const Value &index) {
    return counter.type == Type::Pointer ? element(start, index, 1, true)
                                         : combine(Operator::Add, start, index, counter.type);
  });
}

Values Interpreter::binary(const Frame &frame) {
  const auto operation = static_cast<Operator>(frame.point()->number);
  if (operation == Operator::Uninterpreted)
    return Opaque;
  const Values left = operand(frame, 0);
  const Values right = operand(frame, 1);
  if (operation == Operator::Join)
    return mapPairs(loadStrings(left), loadStrings(right),
                    [&](const Value &a, const Value &b) { return join(a, b); });
  return mapPairs(left, right, [&](const Value &a, const Value &b) {
    return combine(operation, a, b, frame.point()->type);
  });
}

Values Interpreter::getSlot(const Frame &frame) {
  const CallContext &callContext = *frame.callContext;
  const Instruction &instruction = *frame.point();
  const Values keys = instruction.op == Op::Entry ? operand(frame, 1) : Opaque;
  // A conditional insertion makes the indices of later elements unknown.
  const bool follows = frame.procedure().dominators().dominates(
                           instruction.block, frame.procedure().function.blocks.size() - 1) ||
                       frame.row;
  const Function &function = frame.procedure().function;
  const Loop &loop = function.loops[function.blocks[instruction.block].loop];
  if (memory.isFinalPhase && instruction.op == Op::Append && !callContext.isSymbolic &&
      loop.body != 0 && !frame.row && function.instructions[loop.bound].op != Op::Integer &&
      !tableLoops.contains({&frame.procedure(), function.blocks[instruction.block].loop}))
    for (const Value &container : operand(frame, 0))
      if (container.kind == Value::Address)
        memory.markOpenEnded(container.location);
  return mapPairs(operand(frame, 0).withoutNulls(), keys,
                  [&](const Value &container, const Value &key) {
                    if (container.kind != Value::Address || key.kind == Value::Symbolic)
                      return derivedFrom(key.kind == Value::Symbolic ? key : container);
                    std::string name;
                    if (instruction.op == Op::Append &&
                        (!callContext.isSymbolic || memory.isPrivate(container.location)))
                      name = concat(callContext.id, ":", frame.row.with(frame.id));
                    else if (key.kind == Value::Integer ||
                             (key.kind == Value::String && !key.text.contains(Value::Placeholder)))
                      name = concat(key.number, "=", key.text);
                    return memory.slot(container, name, callContext.id, follows);
                  });
}

Values Interpreter::resultOfCall(const Frame &frame) {
  if (effects.readsVersion(frame.procedure()) && readsApiLevel(frame.point()))
    return Value::apiLevel();
  if (frame.point()->type != Type::Pointer && !effects.readsHandles &&
      !effects.readsVersion(frame.procedure()) && !frame.row)
    return Opaque;
  if (operand(frame, 0).has(Value::Symbolic))
    return Value{Value::Symbolic};
  const Targets targets = resolveTargets(frame);
  Values result;
  for (const Procedure *target : targets.procedures)
    if (CallContext *called = callee(frame, *target))
      result.add(getResult(*called));
  if (!targets.isOpen && callDepth <= limits::CallDepth)
    return result;
  for (size_t index = 1;
       effects.readsVersion(frame.procedure()) && index < frame.point()->operands.size(); ++index)
    if (operand(frame, index).has(Value::Version))
      return Value{Value::Version};
  result.add(Value::unknown("comes from a function that is not in view"));
  return result;
}

} // namespace jvmlayout
