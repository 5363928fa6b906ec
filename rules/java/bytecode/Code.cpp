#include "java/bytecode/Code.h"

#include "java/bytecode/Constants.h"

#include <map>

namespace jvmlayout::bytecode {
namespace {

// The opcodes that `Op` leaves out.
enum ShortForm : uint8_t {
  IConstM1 = 2,
  BiPush = 16,
  LdcW = 19,
  Ldc2W = 20,
  ILoad0 = 26,
  IStore0 = 59,
  LookupSwitch = 171,
  Wide = 196,
  GotoW = 200,
  JsrW = 201,
};

Op after(Op first, unsigned steps) { return Op(unsigned(first) + steps); }

bool takesLocal(const Instruction &instruction) {
  return instruction.isIn(Op::ILoad, Op::ALoad) || instruction.isIn(Op::IStore, Op::AStore) ||
         instruction.op == Op::Ret || instruction.op == Op::IInc;
}

class Decoder {
public:
  Decoder(StringRef bytes, Code &code) : reader(bytes), code(code), indices(bytes.size() + 1, -1) {
    while (!reader.atEnd()) {
      start = reader.offset();
      indices[start] = code.instructions.size();
      offsets.push_back(start);
      code.instructions.push_back(next());
    }
    indices.back() = code.instructions.size();
    for (Instruction &instruction : code.instructions)
      if (instruction.isJump())
        instruction.operand = instructionAt(instruction.operand);
    for (Switch &table : code.switches) {
      table.otherwise = instructionAt(table.otherwise);
      for (auto &[value, target] : table.cases)
        target = instructionAt(target);
    }
  }

  uint16_t getOffset(unsigned index) const { return offsets[index]; }

  /// The end of the code counts too.
  unsigned boundaryAt(uint32_t offset) const {
    if (offset >= indices.size() || indices[offset] < 0)
      throw InputError(concat("no instruction starts at byte ", offset, " of the code"));
    return indices[offset];
  }

  unsigned instructionAt(uint32_t offset) const {
    if (offset == indices.size() - 1)
      throw InputError("a jump leads past the end of the code");
    return boundaryAt(offset);
  }

private:
  int32_t target(int32_t distance) const { return int32_t(start + uint32_t(distance)); }

  Instruction next() {
    const uint8_t opcode = reader.u1();
    const Instruction plain{Op(opcode)};
    if (opcode >= IConstM1 && opcode < BiPush)
      return smallNumber(opcode);
    if (opcode >= ILoad0 && plain.op < Op::IALoad)
      return {after(Op::ILoad, (opcode - ILoad0) / 4), (opcode - ILoad0) % 4};
    if (opcode >= IStore0 && plain.op < Op::IAStore)
      return {after(Op::IStore, (opcode - IStore0) / 4), (opcode - IStore0) % 4};
    if (plain.op == Op::IInc)
      return {plain.op, reader.u1(), int8_t(reader.u1())};
    if (takesLocal(plain) || plain.op == Op::LoadConstant || plain.op == Op::NewArray)
      return {plain.op, reader.u1()};
    if (plain.isJump())
      return {plain.op, target(int16_t(reader.u2()))};
    if (plain.op == Op::PushInt)
      return {plain.op, int16_t(reader.u2())};
    if (plain.op == Op::MultiANewArray)
      return {plain.op, reader.u2(), reader.u1()};
    if (plain.isIn(Op::InvokeInterface, Op::InvokeDynamic))
      return {plain.op, int32_t(reader.u4() >> 16)};
    if (plain.isIn(Op::GetStatic, Op::ANewArray) || plain.isIn(Op::CheckCast, Op::InstanceOf))
      return {plain.op, reader.u2()};
    if (plain.op == Op::Switch || opcode == LookupSwitch)
      return switchTable(opcode == LookupSwitch);
    switch (opcode) {
    case BiPush:
      return {Op::PushInt, int8_t(reader.u1())};
    case LdcW:
    case Ldc2W:
      return {Op::LoadConstant, reader.u2()};
    case GotoW:
    case JsrW:
      return {opcode == GotoW ? Op::Goto : Op::Jsr, target(int32_t(reader.u4()))};
    case Wide:
      return wide();
    default:
      if (opcode > JsrW)
        throw InputError(concat("unknown opcode ", unsigned(opcode), " at byte ", start));
      return plain;
    }
  }

  static Instruction smallNumber(uint8_t opcode) {
    for (const Op first : {Op::PushDouble, Op::PushFloat, Op::PushLong})
      if (Op(opcode) >= first)
        return {first, opcode - int(first)};
    return {Op::PushInt, opcode - IConstM1 - 1};
  }

  Instruction wide() {
    Instruction instruction{Op(reader.u1()), reader.u2()};
    if (!takesLocal(instruction))
      throw InputError(concat("the instruction at byte ", start, " has no wide form"));
    if (instruction.op == Op::IInc)
      instruction.amount = int16_t(reader.u2());
    return instruction;
  }

  Instruction switchTable(bool isSparse) {
    reader.take(-reader.offset() % 4);
    Switch &table = code.switches.emplace_back();
    table.otherwise = target(int32_t(reader.u4()));
    const int64_t low = isSparse ? 1 : int32_t(reader.u4());
    const int64_t high = int32_t(reader.u4());
    for (int64_t value = low; value <= high; ++value) {
      const auto key = int32_t(isSparse ? reader.u4() : value);
      table.cases.emplace_back(key, target(int32_t(reader.u4())));
    }
    return {Op::Switch, int32_t(code.switches.size() - 1)};
  }

  ByteReader reader;
  Code &code;
  uint32_t start = 0;
  /// By byte offset; -1 inside an instruction.
  std::vector<int32_t> indices;
  std::vector<uint16_t> offsets;
};

} // namespace

llvm::SmallVector<unsigned, 2> Code::getSuccessors(unsigned index) const {
  const Instruction &instruction = instructions[index];
  llvm::SmallVector<unsigned, 2> next;
  if (instruction.op == Op::Switch) {
    next.push_back(switches[instruction.operand].otherwise);
    llvm::append_range(next, llvm::make_second_range(switches[instruction.operand].cases));
  }
  if (instruction.isJump())
    next.push_back(instruction.operand);
  const bool leaves = instruction.op == Op::Goto || instruction.op == Op::AThrow ||
                      instruction.isIn(Op::Ret, Op::Return);
  if (!leaves && index + 1 < instructions.size())
    next.push_back(index + 1);
  return next;
}

Code decodeCode(StringRef attribute, const Constants &constants) {
  ByteReader reader(attribute);
  Code code;
  reader.u2();
  code.locals = reader.u2();
  const uint32_t length = reader.u4();
  if (length == 0 || length > UINT16_MAX)
    throw InputError(concat("a method has ", length, " bytes of code"));
  const Decoder decoder(reader.take(length), code);

  for (unsigned count = reader.u2(); count > 0; --count) {
    Handler &handler = code.handlers.emplace_back();
    handler.begin = decoder.instructionAt(reader.u2());
    handler.end = decoder.boundaryAt(reader.u2());
    handler.target = decoder.instructionAt(reader.u2());
    if (const uint16_t type = reader.u2())
      handler.type = constants.className(type);
  }

  // The JVM lets a line start anywhere, and come in any order.
  std::map<uint16_t, uint16_t> lineStarts;
  for (const Attribute &table : readAttributes(reader, constants))
    if (table.name == "LineNumberTable") {
      ByteReader lines(table.body);
      for (unsigned count = lines.u2(); count > 0; --count) {
        const uint16_t offset = lines.u2();
        lineStarts[offset] = lines.u2();
      }
    }
  for (auto [index, instruction] : llvm::enumerate(code.instructions))
    if (const auto later = lineStarts.upper_bound(decoder.getOffset(index));
        later != lineStarts.begin())
      instruction.line = std::prev(later)->second;
  return code;
}

} // namespace jvmlayout::bytecode
