#include "ir/Print.h"

#include "ir/Operators.h"
#include "ir/Syntax.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace jvmlayout::ir {
namespace {

class Printer {
public:
  Printer(llvm::raw_ostream &out, const Module &module, const Function &function)
      : out(out), module(module), function(function) {}

  void print() {
    out << (function.isInitializer ? "initializer " : "function ") << function.name << "(";
    llvm::ListSeparator separator;
    for (const Instruction &each : function.instructions)
      if (each.op == Op::Parameter && each.number >= FirstParameter)
        out << separator << module.texts[each.text] << ": "
            << TypeNames[static_cast<size_t>(each.type)];
    out << ")" << (function.isUnusedInline ? " (spare)" : "")
        << (function.isIncomplete ? " (incomplete)" : "") << "\n";
    for (const Block &block : function.blocks)
      for (const ValueId id : block.body)
        if (function.instructions[id].type != Type::Void)
          numbers.try_emplace(id, numbers.size());
    for (const auto &[index, block] : llvm::enumerate(function.blocks)) {
      out << "b" << index << ":\n";
      for (const ValueId id : block.body)
        printInstruction(id);
      out << "  " << ExitNames[block.exit];
      if (block.exit == Block::Branch)
        out << " " << getName(block.condition);
      for (const BlockId next : block.successors)
        out << " b" << next;
      out << "\n";
    }
  }

private:
  std::string getName(ValueId id) const {
    const Instruction &value = function.instructions[id];
    const std::string &text = module.texts[value.text];
    switch (value.op) {
    case Op::Unknown:
      return "?";
    case Op::Integer:
      return text.empty() ? std::to_string(value.number) : text;
    case Op::String: {
      std::string escaped;
      llvm::raw_string_ostream stream(escaped);
      llvm::printEscapedString(text, stream);
      return concat('"', escaped, '"');
    }
    case Op::Function:
    case Op::IntrinsicAddress:
    case Op::Parameter:
      return text;
    case Op::Method:
      return "virtual " + text;
    case Op::Rest:
      return "...";
    case Op::Global:
      return "@" + text;
    case Op::Local:
      return text.empty() ? concat("$", value.number) : "$" + text;
    case Op::Member:
      return concat(getName(value.operand(0)), ".", text);
    case Op::Array:
      return getName(value.operand(0));
    case Op::Element:
      return concat(getName(value.operand(0)), "[", getName(value.operand(1)), "]");
    default:
      return concat("%", numbers.lookup(id));
    }
  }

  void printInstruction(ValueId id) {
    const Instruction &instruction = function.instructions[id];
    out << "  ";
    if (instruction.type != Type::Void)
      out << getName(id) << ": " << TypeNames[static_cast<size_t>(instruction.type)] << " = ";
    if (instruction.op == Op::Binary) {
      out << getName(instruction.operand(0)) << " "
          << getSpelling(static_cast<Operator>(instruction.number)) << " "
          << getName(instruction.operand(1));
    } else {
      out << Mnemonics[static_cast<size_t>(instruction.op) - static_cast<size_t>(Op::Opaque)];
      if (instruction.text != 0)
        out << " " << module.texts[instruction.text];
      printOperands(instruction);
    }
    out << " ; " << instruction.position.line << ":" << instruction.position.column << "\n";
  }

  void printOperands(const Instruction &instruction) {
    StringRef separator = " ";
    for (const auto &[index, operand] : llvm::enumerate(instruction.operands)) {
      const bool isHidden = instruction.isCall() && index > 0 && index <= FirstParameter;
      if (isHidden && operand.value == 0)
        continue;
      out << std::exchange(separator, ", ");
      if (isHidden)
        out << (index == 1 + ObjectParameter ? "on " : "into ");
      out << getName(operand.value);
    }
  }

  llvm::raw_ostream &out;
  const Module &module;
  const Function &function;
  llvm::DenseMap<ValueId, unsigned> numbers;
};

} // namespace

void print(llvm::raw_ostream &out, const Module &module) {
  for (const Function &function : module.functions)
    if (!function.blocks.empty())
      Printer(out, module, function).print();
}

} // namespace jvmlayout::ir
