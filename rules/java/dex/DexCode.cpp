// Finds the calls and throws in Dalvik bytecode.

#include "java/dex/DexClass.h"

namespace jvmlayout::dex {
namespace {

constexpr const char *Throwable = "java.lang.Throwable";

enum Opcode : uint8_t {
  MoveObject = 0x07,
  MoveResultObject = 0x0c,
  MoveException = 0x0d,
  CheckCast = 0x1f,
  NewInstance = 0x22,
  Throw = 0x27,
  GetObject = 0x54,
  GetStaticObject = 0x62,
  InvokeVirtual = 0x6e,
  InvokeInterface = 0x72,
  InvokeVirtualRange = 0x74,
  InvokeInterfaceRange = 0x78,
};

/// In 16-bit units, for each opcode.
constexpr StringRef Lengths = "1123123123111111"
                              "1112322352232112"
                              "2122333112333222"
                              "2222222222222211"
                              "1111222222222222"
                              "2222222222222222"
                              "2222222222222233"
                              "3331333331111111"
                              "1111111111111111"
                              "2222222222222222"
                              "2222222222222222"
                              "1111111111111111"
                              "1111111111111111"
                              "2222222222222222"
                              "2221111111111111"
                              "1111111111443322";
static_assert(Lengths.size() == 256);

/// The tables of switches and arrays lie among the instructions, behind a `nop` that names them.
uint64_t getLength(ByteReader instruction) {
  const uint16_t head = instruction.u2();
  if (head == 0x100 || head == 0x200)
    return head == 0x100 ? (instruction.u2() * 2) + 4 : (instruction.u2() * 4) + 2;
  if (head != 0x300)
    return Lengths[head & 0xff] - '0';
  const uint64_t width = instruction.u2();
  return (((width * instruction.u4()) + 1) / 2) + 4;
}

struct Handler {
  uint64_t start = 0, end = 0, target = 0;
  std::string type;
};

std::vector<Handler> readHandlers(Tables &tables, ByteReader tries, uint16_t count) {
  const uint64_t list = tries.offset() + (8 * count);
  std::vector<Handler> handlers;
  for (; count > 0; --count) {
    const uint64_t start = tries.u4();
    const uint64_t end = start + tries.u2();
    ByteReader entry = tables.at(list + tries.u2());
    const int64_t size = readSleb(entry);
    for (int64_t left = std::abs(size); left > 0; --left) {
      std::string type = tables.className(readUleb(entry));
      handlers.push_back({start, end, readUleb(entry), std::move(type)});
    }
    if (size <= 0)
      handlers.push_back({start, end, readUleb(entry), Throwable});
  }
  return handlers;
}

/// What a register was last given, in the order in which the code is written.
struct Held {
  std::string type = Throwable;
  /// The handler that caught it.
  std::optional<uint64_t> handler;
};

} // namespace

std::vector<Step> readSteps(Tables tables, uint32_t offset) {
  ByteReader item = tables.at(uint64_t{offset} + 6);
  const uint16_t tryCount = item.u2();
  // Where its debugging information is.
  item.u4();
  const uint64_t units = item.u4();
  ByteReader code(item.take(2 * units), llvm::endianness::little);
  item.take(tryCount > 0 ? 2 * (units % 2) : 0);
  const std::vector<Handler> handlers = readHandlers(tables, item, tryCount);

  std::vector<std::pair<uint64_t, Step>> found;
  std::map<unsigned, Held> registers;
  std::set<uint64_t> passingHandlers;
  while (!code.atEnd()) {
    const uint64_t address = code.offset() / 2;
    ByteReader instruction(code.take(2 * getLength(code)), llvm::endianness::little);
    const uint8_t opcode = instruction.u1();
    const uint8_t operand = instruction.u1();
    if (opcode == NewInstance || opcode == CheckCast) {
      registers[operand] = {tables.className(instruction.u2())};
    } else if (opcode == MoveException) {
      registers[operand] = {Throwable, address};
    } else if (opcode == MoveObject) {
      registers[operand & 0xf] = Held(registers[operand >> 4]);
    } else if (opcode == MoveResultObject || opcode == GetObject || opcode == GetStaticObject) {
      registers.erase(opcode == GetObject ? operand & 0xf : operand);
    } else if (opcode == Throw) {
      const Held &held = registers[operand];
      if (held.handler)
        passingHandlers.insert(*held.handler);
      else
        found.emplace_back(address, Step{held.type});
    } else if ((opcode >= InvokeVirtual && opcode <= InvokeInterface) ||
               (opcode >= InvokeVirtualRange && opcode <= InvokeInterfaceRange)) {
      found.emplace_back(address, Step{"", tables.method(instruction.u2())});
    }
  }

  std::vector<Step> steps;
  for (auto &[address, step] : found) {
    tables.spend(handlers.size());
    for (const Handler &handler : handlers)
      if (handler.start <= address && address < handler.end &&
          !passingHandlers.contains(handler.target)) {
        tables.spend(handler.type.size());
        step.caught.insert(handler.type);
      }
    steps.push_back(std::move(step));
  }
  return steps;
}

} // namespace jvmlayout::dex
