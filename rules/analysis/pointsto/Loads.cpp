// Evaluates loads: the function's reaching definitions, or else all values of the location.

#include "analysis/pointsto/Interpreter.h"
#include "model/Descriptor.h"

#include "llvm/ADT/STLExtras.h"

namespace jvmlayout {

using namespace ir;

Values Interpreter::getWrittenValue(const Frame &write, const Frame &reader) {
  const Instruction &instruction = *write.point();
  if (instruction.op == Op::Store) {
    Values stored = operand(write, 1);
    if (instruction.is(Instruction::Character) && reader.point()->op == Op::Text)
      return stored.number() == 0 ? Value{Value::String} : Opaque;
    // External code may have initialized the source struct of the copy.
    if (!stored.empty() || !write.point().operand(1)->is(Instruction::Copied))
      return stored;
    return memory.staysEmpty() ? Value::unknown("is not assigned anywhere in view") : stored;
  }
  const Targets targets = instruction.isCall() ? resolveTargets(write) : Targets{{}, true};
  Values values;
  if (targets.isOpen)
    values.add(Value::unknown("is set by a function that is not in view"));
  for (const Procedure *target : targets.procedures) {
    const CallContext *called = callee(write, *target);
    for (const Value &address : called ? operand(reader, 0).withoutNulls() : Values()) {
      const auto found = called->written.find(address.location);
      values.add(found != called->written.end()   ? found->second
                 : address.kind == Value::Address ? memory.load(address.location)
                                                  : derivedFrom(address));
    }
  }
  return values;
}

Values Interpreter::evaluateDefinition(const Frame &reader, ValueId write) {
  CallContext &callContext = *reader.callContext;
  const BlockId from = callContext.procedure[write].block;
  const BlockId to = reader.point()->block;
  const bool comesFirst = from < to || (from == to && write < reader.id);
  const Levels varying = callContext.loopVariance.getVaryingLevels(write);
  if (varying == 0 && !comesFirst)
    return getWrittenValue({&callContext, write}, reader);

  const Levels shared = callContext.loopVariance.getCommonLevels(from, to);
  IterationVector row = reader.row.restrictToLevels(shared);
  Values values;
  auto take = [&] {
    const Frames frames =
        isLive(callContext, from, row) ? getFrames(callContext, write, row) : Frames();
    for (const Frame &frame : frames)
      values.add(getWrittenValue(frame, reader));
    return !frames.empty();
  };
  int16_t *iteration = shared == 0 ? nullptr : &row.iterations[llvm::Log2_32(shared)];
  if (!iteration || *iteration == IterationVector::None) {
    take();
    return values;
  }
  // If this iteration does not execute `write`, an earlier iteration may have.
  const Definitions::Reaching others =
      callContext.procedure.definitions().reaching(reader.point()->operand(0), reader.id);
  const bool isCarried = !others.coversAllPaths || llvm::any_of(others.writes, [&](ValueId other) {
    return callContext.loopVariance.getCommonLevels(callContext.procedure[other].block, to) !=
           shared;
  });
  for (bool found = comesFirst && take(); !found && isCarried && *iteration > 0;) {
    --*iteration;
    found = take();
  }
  return values;
}

Values Interpreter::loadThrough(const Value &raw, const Instruction &load) {
  std::string descriptor;
  if (raw.text.starts_with("["))
    descriptor = raw.isOpen || raw.number >= 16 ? raw.text.drop_front() : "I";
  else if (!raw.isOpen && !raw.text.empty())
    descriptor = java.fieldAt(raw.text, raw.number);
  if (descriptor.empty() ? load.type != Type::Pointer : !isReference(descriptor))
    return derivedFrom(raw);
  return Value{.kind = Value::Raw,
               .text = descriptor.empty() ? "" : objectOfType(descriptor).text,
               .isCallerDependent = raw.isCallerDependent,
               .isEncoded = load.type != Type::Pointer,
               .origin = raw.origin};
}

Values Interpreter::load(const Frame &frame) {
  const Instruction &instruction = *frame.point();
  const Procedure &reader = frame.procedure();
  const ValueId source = instruction.operand(0);
  const bool isNonEscaping =
      instruction.op == Op::Load && reader.definitions().isNonEscaping(source);
  Values addresses = isNonEscaping ? Values() : operand(frame, 0);
  if (instruction.op == Op::Text && !addresses.has(Value::Address))
    return addresses;

  const Definitions::Reaching reaching = reader.definitions().reaching(source, frame.id);
  Values recent;
  for (const ValueId write : reaching.writes)
    recent.add(evaluateDefinition(frame, write));
  // Both branches on a variable are assumed feasible, unless a table row determines it.
  recent.isConstant &= static_cast<bool>(frame.row);
  // A pointer that a loop increments may point to any element.
  if (recent.has(Value::Unknown) && recent.has(Value::Address))
    recent = recent.map([&](const Value &value) {
      return value.kind == Value::Address && value.number != 0
                 ? *memory.element(value, std::nullopt)
                 : value;
    });
  if (reader[source].is(Instruction::Plain) && instruction.op == Op::Load)
    return reaching.writes.empty() ? Opaque : recent;
  if (isNonEscaping && reaching.coversAllPaths)
    return recent;

  const bool isNumber = instruction.type != Type::Pointer;
  Values result;
  for (const Value &address : (isNonEscaping ? operand(frame, 0) : addresses).withoutNulls()) {
    if (address.kind == Value::String) {
      const bool isKnown = instruction.is(Instruction::Character) &&
                           !address.text.starts_with(StringRef(&Value::Placeholder, 1));
      Values letter = instruction.op == Op::Text ? address
                      : isKnown ? Value::integer(address.text.empty() ? 0 : address.text.front())
                                : Opaque;
      letter.isConstant = addresses.isConstant;
      result.add(letter);
    } else if (address.kind == Value::Raw) {
      result.add(Values(loadThrough(address, instruction)));
    } else if (address.kind != Value::Address) {
      result.add(reaching.coversAllPaths ? recent : derivedFrom(address));
    } else if (reaching.coversAllPaths && !isNumber &&
               !memory.mayChange(address.location, reader, [&](const Procedure &writer) {
                 return graph.reachableFrom(reader).contains(&writer);
               })) {
      result.add(recent);
    } else {
      const bool isOwnCopy = instruction.is(Instruction::Copied) &&
                             memory.locations.getRoot(address.location).kind == Location::Local;
      Values stored = instruction.op == Op::Text ? loadStrings(address)
                      : isNumber || isOwnCopy    ? memory.getContents(address.location)
                                                 : memory.load(address.location);
      // If every object has the same value in this member, the result is independent of the caller.
      const bool isUnresolvable =
          !stored.empty() && memory.getContents(address.location).has(Value::Unknown) &&
          llvm::all_of(stored.withoutNulls(),
                       [](const Value &each) { return each.kind == Value::Unknown; });
      if (address.isOpen && !isUnresolvable &&
          (!stored.only() || stored.has(Value::Unknown) || stored.has(Value::Integer)))
        stored = Value{Value::Symbolic};
      else if (isNumber && (!stored.isConstant || stored.has(Value::String)) &&
               !stored.has(Value::Raw))
        stored = stored.has(Value::Version) ? stored.version() : Opaque;
      if (!stored.isConstant)
        stored.add(recent.withoutNulls());
      result.add(stored);
    }
  }
  return result;
}

std::optional<Values> Interpreter::getJvalueAt(const Frame &frame, const Value &array,
                                               int64_t index) {
  // A single jvalue is an array of length 1.
  const std::optional<Value> slot = array.number == 0 && index > 0 && memory.isExact(array.location)
                                        ? std::nullopt
                                        : memory.element(array, index);
  if (!slot || slot->kind != Value::Address)
    return slot;
  // Prefer the latest store, as an array is often refilled before each call.
  const Procedure &procedure = frame.procedure();
  for (ValueId id = frame.id; id-- > 0;) {
    const Frame write{frame.callContext, id, frame.row};
    if (procedure[id].op != Op::Store ||
        procedure[procedure[id].operand(1)].type != Type::Pointer ||
        !llvm::any_of(operand(write, 0),
                      [&](const Value &to) { return to.location == slot->location; }))
      continue;
    if (procedure.dominators().dominates(procedure[id].block, frame.point()->block))
      return operand(write, 1);
    break;
  }
  return memory.getContents(slot->location);
}

Values Interpreter::resolveVaList(const Values &list) const {
  return list.withoutNulls().map([&](const Value &value) {
    return value.kind == Value::Address && !value.isOpen ? memory.load(value.location) : value;
  });
}

Values Interpreter::variadicArgument(const Value &arguments, size_t index) const {
  const CallContext &callContext = callContexts[arguments.number];
  const size_t position = FirstParameter + callContext.procedure.function.parameters.size() + index;
  return position < callContext.arguments.size() ? callContext.arguments[position] : Opaque;
}

} // namespace jvmlayout
