#pragma once

// The body of a method (JVMS 4.7.3 and 6.5), decoded.

#include "support/Text.h"

#include <cstdint>
#include <string>
#include <vector>

namespace jvmlayout::bytecode {

/// The values are the opcodes. A family, such as `iadd` to `dadd`, is named by its ends. Short and
/// wide forms do not occur: `iload_1` is ILoad, `iconst_1` and `bipush` are PushInt, and so on.
enum class Op : uint8_t {
  Nop = 0,
  PushNull = 1,
  PushLong = 9,
  PushFloat = 11,
  PushDouble = 14,
  PushInt = 17,
  LoadConstant = 18,
  ILoad = 21,
  LLoad,
  FLoad,
  DLoad,
  ALoad,
  IALoad = 46,
  SALoad = 53,
  IStore,
  LStore,
  FStore,
  DStore,
  AStore,
  IAStore = 79,
  SAStore = 86,
  Pop,
  Pop2,
  Dup,
  DupX1,
  DupX2,
  Dup2,
  Dup2X1,
  Dup2X2,
  Swap,
  IAdd,
  DRem = 115,
  INeg,
  DNeg = 119,
  IShl,
  LXor = 131,
  IInc,
  I2L,
  I2S = 147,
  LCmp,
  DCmpG = 152,
  IfEq,
  IfNe,
  IfLe = 158,
  IfICmpEq,
  IfICmpLe = 164,
  IfACmpEq,
  IfACmpNe,
  Goto,
  Jsr,
  Ret,
  Switch,
  IReturn = 172,
  Return = 177,
  GetStatic,
  PutStatic,
  GetField,
  PutField,
  InvokeVirtual,
  InvokeSpecial,
  InvokeStatic,
  InvokeInterface,
  InvokeDynamic,
  New,
  NewArray,
  ANewArray,
  ArrayLength,
  AThrow,
  CheckCast,
  InstanceOf,
  MonitorEnter,
  MonitorExit,
  MultiANewArray = 197,
  IfNull,
  IfNonNull,
};

struct Instruction {
  Op op = Op::Nop;
  /// A number to push, a local, a constant pool index, the instruction to jump to, or an index into
  /// `Code::switches`.
  int32_t operand = 0;
  /// What IInc adds, or the dimensions of MultiANewArray.
  int32_t amount = 0;
  /// In the source; 0 if the class was compiled without line numbers.
  uint16_t line = 0;

  bool isIn(Op first, Op last) const { return op >= first && op <= last; }
  /// Whether it calls a method that the constant pool names.
  bool isCall() const { return isIn(Op::InvokeVirtual, Op::InvokeInterface); }
  bool isJump() const { return isIn(Op::IfEq, Op::Jsr) || isIn(Op::IfNull, Op::IfNonNull); }
};

struct Switch {
  std::vector<std::pair<int32_t, unsigned>> cases;
  unsigned otherwise = 0;
};

/// Covers the instructions from `begin` up to `end`.
struct Handler {
  unsigned begin = 0;
  unsigned end = 0;
  unsigned target = 0;
  /// A binary name. Empty for a handler that takes everything.
  std::string type;

  bool covers(unsigned index) const { return index >= begin && index < end; }
};

/// Positions are indices into `instructions`, and all are valid.
struct Code {
  unsigned locals = 0;
  std::vector<Instruction> instructions;
  std::vector<Switch> switches;
  /// In the order in which the JVM tries them.
  std::vector<Handler> handlers;

  /// Where control can go from an instruction, exceptions aside.
  llvm::SmallVector<unsigned, 2> getSuccessors(unsigned index) const;
};

class Constants;

/// Decodes the body of a Code attribute. Throws InputError for one that is damaged.
Code decodeCode(StringRef attribute, const Constants &constants);

} // namespace jvmlayout::bytecode
