#include "java/evaluator/Activation.h"

#include "java/evaluator/Arithmetic.h"
#include "model/Descriptor.h"

namespace jvmlayout::bytecode {
namespace {

bool isWideType(StringRef descriptor) { return descriptor == "J" || descriptor == "D"; }

/// In each family of opcodes, the long's is the second and the double's the fourth.
bool isWideIn(Op first, Op op) { return llvm::is_contained({1, 3}, int(op) - int(first)); }

[[noreturn]] void failVerification() { throw Undecided("its bytecode is not valid"); }

} // namespace

std::string getSourceName(StringRef className) {
  const std::string descriptor = withSlashes(className);
  return className.starts_with("[") && isFieldDescriptor(descriptor) ? getJavaType(descriptor)
                                                                     : className.str();
}

void Activation::Frame::push(const Value &value, bool isWide) {
  stack.push_back(value);
  if (isWide)
    stack.emplace_back();
}

Value Activation::Frame::pop(bool isWide) {
  const size_t width = isWide ? 2 : 1;
  if (stack.size() < width)
    failVerification();
  const Value value = stack[stack.size() - width];
  stack.resize(stack.size() - width);
  return value;
}

Value &Activation::Frame::local(unsigned index) {
  if (index >= locals.size())
    failVerification();
  return locals[index];
}

std::vector<Value> Activation::Frame::popArguments(ArrayRef<std::string> types, bool hasReceiver) {
  std::vector<Value> arguments;
  for (const std::string &type : llvm::reverse(types))
    arguments.push_back(pop(isWideType(type)));
  if (hasReceiver)
    arguments.push_back(pop());
  std::ranges::reverse(arguments);
  return arguments;
}

std::optional<Value> Activation::run(ArrayRef<Value> arguments) {
  const std::optional<MethodType> type = parseMethodDescriptor(method.member->descriptor);
  const size_t receivers = method.member->isStatic() ? 0 : 1;
  if (!type || arguments.size() != receivers + type->parameters.size())
    failVerification();
  evaluator.spend(code.locals + code.instructions.size() / 64);
  Frame frame{0, std::vector<Value>(code.locals), {}};
  unsigned slot = 0;
  for (const auto &[index, argument] : llvm::enumerate(arguments)) {
    frame.local(slot) = argument;
    slot += index >= receivers && isWideType(type->parameters[index - receivers]) ? 2 : 1;
  }
  visited.resize(code.instructions.size());
  runUntil(frame, code.instructions.size());
  if (result)
    followHandlers();
  return result;
}

/// Calls are taken not to throw. A handler that would carry on is followed afterwards, so that what
/// it sets or returns instead is in doubt.
void Activation::followHandlers() {
  std::set<unsigned> targets;
  for (const Handler &handler : code.handlers) {
    evaluator.spend(1);
    if (visited[handler.begin] && !visited[handler.target] &&
        evaluator.getJoins(code).canReturn(handler.target))
      targets.insert(handler.target);
  }
  if (targets.empty())
    return;
  mainPath = visited;
  lastInconclusiveReason = heap.unknown("it depends on whether an exception is thrown");
  const std::vector<Value> locals = lastLocals;
  for (const unsigned target : targets) {
    evaluator.spend(locals.size());
    Frame frame{target, locals, {lastInconclusiveReason}};
    heap.tryEach(
        2,
        [&](size_t way) { return way == 0 || runUntil(frame, code.instructions.size()) != Throws; },
        lastInconclusiveReason);
  }
}

Activation::Outcome Activation::runUntil(Frame &frame, unsigned stop) {
  while (frame.next != stop) {
    if (frame.next >= code.instructions.size())
      failVerification();
    if (!mainPath.empty() && mainPath[frame.next])
      return Returns;
    if (const Outcome outcome = step(frame); outcome != Continues)
      return outcome;
  }
  return Continues;
}

Activation::Outcome Activation::raise(Frame &frame, unsigned at) {
  evaluator.spend(code.handlers.size());
  for (const Handler &handler : code.handlers)
    if (handler.covers(at) && !handler.type.empty() && openBranches.empty()) {
      frame.next = handler.target;
      frame.stack = {Value()};
      return Continues;
    }
  return Throws;
}

Activation::Outcome Activation::step(Frame &frame) {
  evaluator.spend(1);
  visited[frame.next] = true;
  const Instruction &instruction = code.instructions[frame.next++];
  const Op op = instruction.op;
  if (evaluator.depth == evaluator.outermostDepth)
    evaluator.outermost = {method.owner->name, instruction.line};

  if (op == Op::PushNull) {
    frame.push(Value::null());
  } else if (op == Op::PushInt || op == Op::PushLong) {
    frame.push(Value::of(instruction.operand), op == Op::PushLong);
  } else if (op == Op::PushFloat || op == Op::PushDouble) {
    frame.push({}, op == Op::PushDouble);
  } else if (op == Op::LoadConstant) {
    const Constant constant = file.constants().constant(instruction.operand);
    frame.push(evaluator.getValue(constant), std::holds_alternative<int64_t>(constant) ||
                                                 std::holds_alternative<double>(constant));
  } else if (instruction.isIn(Op::ILoad, Op::ALoad)) {
    frame.push(frame.local(instruction.operand), isWideIn(Op::ILoad, op));
  } else if (instruction.isIn(Op::IStore, Op::AStore)) {
    frame.local(instruction.operand) = frame.pop(isWideIn(Op::IStore, op));
  } else if (instruction.isIn(Op::IALoad, Op::SAStore) || op == Op::ArrayLength) {
    accessArray(frame, op);
  } else if (instruction.isIn(Op::Pop, Op::Swap)) {
    shuffle(frame, op);
  } else if (op == Op::IInc) {
    Value &local = frame.local(instruction.operand);
    local = compute(Op::IAdd, local, Value::of(instruction.amount));
  } else if (instruction.isIn(Op::IAdd, Op::DCmpG)) {
    const Operation operation = getOperation(op);
    const Value right = operation.isBinary ? frame.pop(operation.rightIsWide) : Value();
    frame.push(compute(op, frame.pop(operation.leftIsWide), right), operation.resultIsWide);
  } else if (instruction.isJump() || instruction.isIn(Op::Ret, Op::Switch)) {
    return branch(frame, instruction);
  } else if (instruction.isIn(Op::IReturn, Op::Return)) {
    const Value value = op == Op::Return ? Value::null() : frame.pop(isWideIn(Op::IReturn, op));
    result = merge(result.value_or(value), value, lastInconclusiveReason);
    lastLocals = std::move(frame.locals);
    return Returns;
  } else if (instruction.isIn(Op::GetStatic, Op::PutField)) {
    accessField(frame, instruction);
  } else if (instruction.isCall()) {
    return call(frame, instruction);
  } else if (op == Op::InvokeDynamic) {
    callDynamic(frame, instruction);
  } else if (instruction.isIn(Op::New, Op::ANewArray) || op == Op::MultiANewArray) {
    allocate(frame, instruction);
  } else if (op == Op::AThrow) {
    return raise(frame, frame.next - 1);
  } else if (op == Op::InstanceOf) {
    frame.push(isInstance(frame.pop(), file.constants().className(instruction.operand)));
  } else if (instruction.isIn(Op::MonitorEnter, Op::MonitorExit)) {
    frame.pop();
  }
  return Continues;
}

Activation::Outcome Activation::branch(Frame &frame, const Instruction &instruction) {
  const Op op = instruction.op;
  if (op == Op::Jsr || op == Op::Ret)
    throw Undecided("its bytecode has subroutines, which are not followed");
  if (op == Op::Goto) {
    frame.next = instruction.operand;
    return Continues;
  }
  if (op == Op::Switch) {
    const Switch &table = code.switches[instruction.operand];
    evaluator.spend(table.cases.size());
    const Value key = frame.pop();
    if (key.kind != Value::Number)
      return followEveryWay(frame, key.asUnknown());
    frame.next = table.otherwise;
    for (const auto &[value, target] : table.cases)
      if (value == key.number)
        frame.next = target;
    return Continues;
  }
  Value right = op >= Op::IfNull ? Value::null() : Value::of(0);
  if (instruction.isIn(Op::IfICmpEq, Op::IfACmpNe))
    right = frame.pop();
  const Value left = frame.pop();
  const std::optional<bool> taken = isTaken(op, left, right);
  if (!taken)
    return followEveryWay(frame, left.isKnown() ? right : left);
  if (*taken)
    frame.next = instruction.operand;
  return Continues;
}

Activation::Outcome Activation::followEveryWay(Frame &frame, const Value &condition) {
  const unsigned start = frame.next - 1;
  const Joins &joins = evaluator.getJoins(code);
  llvm::SmallVector<unsigned, 2> ways = code.getSuccessors(start);
  llvm::erase_if(ways, [&](unsigned way) { return !joins.canReturn(way); });
  llvm::sort(ways);
  ways.erase(llvm::unique(ways), ways.end());
  if (ways.size() < 2) {
    frame.next = ways.empty() ? 0 : ways.front();
    return ways.empty() ? Throws : Continues;
  }

  // A loop goes round once as it is, and once more with all that it changes unknown.
  const unsigned join = joins.after(start);
  const size_t rounds = llvm::count(openBranches, start);
  if (rounds == 2)
    return Returns;
  if (rounds == 1)
    invalidateLocalsSetBetween(frame, start, join, condition);
  if (heap.alternativesInProgress() >= Evaluator::DeepestBranches)
    throw Undecided(condition.text.str());

  std::optional<Frame> joined;
  bool returns = false;
  openBranches.push_back(start);
  heap.tryEach(
      ways.size(),
      [&](size_t way) {
        evaluator.spend(frame.locals.size() + frame.stack.size());
        Frame own = frame;
        own.next = ways[way];
        lastInconclusiveReason = condition;
        const Outcome outcome = runUntil(own, join);
        returns |= outcome == Returns;
        if (outcome == Continues && !joined) {
          joined = std::move(own);
        } else if (outcome == Continues) {
          for (auto [value, other] : llvm::zip(joined->locals, own.locals))
            value = merge(value, other, condition);
          for (auto [value, other] : llvm::zip(joined->stack, own.stack))
            value = merge(value, other, condition);
        }
        return outcome != Throws;
      },
      condition);
  openBranches.pop_back();
  if (!joined)
    return returns ? Returns : Throws;
  frame = std::move(*joined);
  return Continues;
}

void Activation::invalidateLocalsSetBetween(Frame &frame, unsigned start, unsigned join,
                                            const Value &inconclusiveReason) {
  std::vector<unsigned> region{start};
  std::set<unsigned> seen{start, join};
  for (size_t index = 0; index < region.size(); ++index) {
    evaluator.spend(1);
    const Instruction &instruction = code.instructions[region[index]];
    if (instruction.isIn(Op::IStore, Op::AStore) || instruction.op == Op::IInc)
      frame.local(instruction.operand) = inconclusiveReason;
    for (const unsigned next : code.getSuccessors(region[index]))
      if (seen.insert(next).second)
        region.push_back(next);
  }
}

void Activation::shuffle(Frame &frame, Op op) {
  if (op == Op::Pop || op == Op::Pop2) {
    frame.pop(op == Op::Pop2);
    return;
  }
  std::vector<Value> &stack = frame.stack;
  const unsigned form = unsigned(op) - unsigned(Op::Dup);
  const size_t copied = op == Op::Swap ? 1 : form / 3 + 1;
  const size_t passed = op == Op::Swap ? 1 : form % 3;
  if (stack.size() < copied + passed)
    failVerification();
  const llvm::SmallVector<Value, 2> top(stack.end() - copied, stack.end());
  stack.insert(stack.end() - copied - passed, top.begin(), top.end());
  if (op == Op::Swap)
    stack.pop_back();
}

void Activation::accessField(Frame &frame, const Instruction &instruction) {
  const Reference field = file.constants().field(instruction.operand);
  const bool isWide = isWideType(field.descriptor);
  if (instruction.op == Op::GetStatic) {
    frame.push(evaluator.staticField(field), isWide);
  } else if (instruction.op == Op::PutStatic) {
    evaluator.setStaticField(field, frame.pop(isWide));
  } else if (instruction.op == Op::GetField) {
    const Value owner = frame.pop();
    frame.push(owner.object ? owner.object->field(field.name, field.descriptor) : owner.asUnknown(),
               isWide);
  } else {
    const Value value = frame.pop(isWide);
    if (const Value owner = frame.pop(); owner.object)
      heap.change(owner.object).fields[field.name] = value;
  }
}

void Activation::accessArray(Frame &frame, Op op) {
  const bool stores = op >= Op::IAStore && op <= Op::SAStore;
  const Value stored = stores ? frame.pop(isWideIn(Op::IAStore, op)) : Value();
  const Value index = op == Op::ArrayLength ? Value() : frame.pop();
  const Value array = frame.pop();
  const bool isArray = array.object && array.object->length;
  const bool isInReach =
      index.kind == Value::Number && uint64_t(index.number) < Heap::LongestContent;
  if (op == Op::ArrayLength) {
    frame.push(isArray ? *array.object->length : array.asUnknown());
  } else if (!stores) {
    const Value inconclusiveReason = (isArray ? index : array).asUnknown();
    frame.push(isArray && isInReach ? array.object->element(index.number) : inconclusiveReason,
               isWideIn(Op::IALoad, op));
  } else if (isArray && !isInReach) {
    heap.spoil(array, index.asUnknown());
  } else if (isArray) {
    Object &object = heap.change(array.object);
    if (const size_t size = object.elements.size(); size <= size_t(index.number)) {
      evaluator.spend(index.number - size);
      object.elements.resize(index.number + 1, object.element(size));
    }
    object.elements[index.number] = stored;
  }
}

void Activation::allocate(Frame &frame, const Instruction &instruction) {
  Object object;
  if (instruction.op == Op::NewArray) {
    // The codes of the element types start at 4.
    const StringRef descriptor = StringRef("ZCFDBSIJ").substr(instruction.operand - 4, 1);
    if (descriptor.empty())
      failVerification();
    object.className = getJavaType(descriptor);
  } else {
    object.className = getSourceName(file.constants().className(instruction.operand));
  }
  if (instruction.op == Op::MultiANewArray) {
    std::vector<Value> lengths(instruction.amount);
    for (Value &length : llvm::reverse(lengths))
      length = frame.pop();
    if (lengths.empty())
      failVerification();
    object.length = lengths.front();
    object.inconclusiveReason = heap.unknown("it is an array of arrays");
  } else if (instruction.op != Op::New) {
    object.className += "[]";
    object.length = frame.pop();
  }
  frame.push(heap.make(std::move(object)));
}

Activation::Outcome Activation::call(Frame &frame, const Instruction &instruction) {
  const Reference callee = file.constants().method(instruction.operand);
  const MethodType type = *parseMethodDescriptor(callee.descriptor);
  const std::vector<Value> arguments =
      frame.popArguments(type.parameters, instruction.op != Op::InvokeStatic);
  const std::optional<Value> value = evaluator.invoke(instruction.op, callee, arguments);
  if (!value)
    return raise(frame, frame.next - 1);
  if (type.result != "V")
    frame.push(*value, isWideType(type.result));
  return Continues;
}

void Activation::callDynamic(Frame &frame, const Instruction &instruction) {
  const auto [site, index] = file.constants().callSite(instruction.operand);
  evaluator.spend(index / 16);
  const ClassCode::Bootstrap bootstrap = file.bootstrap(index);
  evaluator.spend(bootstrap.arguments.size());
  const MethodType type = *parseMethodDescriptor(site.descriptor);
  const std::vector<Value> arguments = frame.popArguments(type.parameters, false);
  const ArrayRef<Constant> constants = bootstrap.arguments;
  Value value;

  if (bootstrap.method.owner == "java.lang.invoke.LambdaMetafactory" && constants.size() >= 2 &&
      std::holds_alternative<Reference>(constants[1]) && isReference(type.result)) {
    Object lambda{getJavaType(type.result), {{"method", heap.text(site.name)}}, arguments};
    lambda.target = std::get<Reference>(constants[1]);
    value = heap.make(std::move(lambda));
  } else if (bootstrap.method.name == "makeConcatWithConstants" && !constants.empty()) {
    // In the recipe, the byte 1 stands for the next argument, and 2 for the next constant.
    std::optional<std::string> text = "";
    size_t next = 0;
    for (const char letter : evaluator.getValue(constants[0]).text) {
      std::optional<std::string> part = letter == 2 ? std::nullopt : std::optional(concat(letter));
      if (letter == 1 && next < arguments.size()) {
        part = asText(arguments[next], type.parameters[next]);
        value = arguments[next++].asUnknown();
      }
      if (!part || text->size() > Heap::LongestContent) {
        text.reset();
        break;
      }
      *text += *part;
    }
    value = text ? heap.text(*text) : value;
  } else if (bootstrap.method.name == "typeSwitch" && arguments.size() == 2) {
    value = Value::of(arguments[0].kind == Value::Null ? -1 : int64_t(constants.size()));
    for (size_t label = arguments[1].number; value.number > 0 && label < constants.size();
         ++label) {
      const auto *literal = std::get_if<ClassLiteral>(&constants[label]);
      const Value matches = literal ? isInstance(arguments[0], literal->name) : Value();
      if (!matches.isKnown() || matches.number) {
        value = matches.isKnown() ? Value::of(label) : matches;
        break;
      }
    }
  }
  if (type.result != "V")
    frame.push(value, isWideType(type.result));
}

Value Activation::isInstance(const Value &value, StringRef className) {
  if (value.kind == Value::Null)
    return Value::of(0);
  if (!value.object)
    return value.asUnknown();
  const std::vector<std::string> &types = evaluator.getSupertypes(value.object->className);
  if (llvm::is_contained(types, className))
    return Value::of(1);
  // Above a library's class there may be types that are not in view.
  const bool areAllInView = value.object->payload || evaluator.find(className) ||
                            llvm::all_of(types, [&](StringRef type) {
                              return type == ObjectClass || evaluator.find(type);
                            });
  return areAllInView ? Value::of(0) : Value();
}

} // namespace jvmlayout::bytecode
