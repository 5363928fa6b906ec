#include "ir/Parse.h"

#include "ir/Operators.h"
#include "ir/Syntax.h"
#include "support/Errors.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/xxhash.h"

namespace jvmlayout::ir {
namespace {

class Parser {
public:
  Module parse(StringRef source) {
    module.texts.emplace_back();
    module.types.emplace_back();
    module.declaresIntrinsics = true;
    for (const StringRef line : llvm::split(source, '\n')) {
      ++lineNumber;
      rest = line.trim();
      if (!rest.empty())
        parseLine();
    }
    for (const Function &function : module.functions)
      for (const Block &block : function.blocks)
        if (llvm::any_of(block.successors,
                         [&](BlockId id) { return id >= function.blocks.size(); }))
          fail(concat("a block of ", quote(function.name), " has an undefined successor"));
    return std::move(module);
  }

private:
  [[noreturn]] void fail(const std::string &message) const {
    throw InputError(message, {"<ir>", lineNumber});
  }

  bool consume(StringRef token) {
    rest = rest.ltrim();
    return rest.consume_front(token);
  }

  void expect(StringRef token) {
    if (!consume(token))
      fail(concat("expected ", quote(token), " before ", quote(rest)));
  }

  StringRef consumeWord() {
    rest = rest.ltrim();
    const StringRef word =
        rest.take_until([](char each) { return StringRef(" ,.:;[]()").contains(each); });
    rest = rest.drop_front(word.size());
    return word;
  }

  uint32_t parseNumber() {
    uint32_t number = 0;
    if (rest.consumeInteger(10, number))
      fail(concat("expected a number before ", quote(rest)));
    return number;
  }

  size_t findKeyword(ArrayRef<StringRef> keywords, StringRef word) const {
    const auto *found = llvm::find(keywords, word);
    if (word.empty() || found == keywords.end())
      fail(concat("unknown keyword ", quote(word)));
    return found - keywords.begin();
  }

  Type parseType() { return static_cast<Type>(findKeyword(TypeNames, consumeWord())); }

  uint32_t addText(StringRef text) {
    module.texts.push_back(text.str());
    return module.texts.size() - 1;
  }

  Function &getFunction() {
    if (module.functions.empty())
      fail("expected 'function'");
    return module.functions.back();
  }

  ValueId add(Instruction instruction) {
    getFunction().instructions.push_back(std::move(instruction));
    return getFunction().instructions.size() - 1;
  }

  /// As in lowering, equal constants and addresses are one instruction. `name` identifies it.
  ValueId intern(StringRef name, Instruction instruction) {
    const auto [entry, isNew] = values.try_emplace(name);
    return isNew ? entry->second = add(std::move(instruction)) : entry->second;
  }

  ValueId internNamed(Op op, StringRef name, ValueId operand = 0) {
    Instruction instruction{op, Type::Pointer, 0, addText(name),
                            static_cast<int64_t>(llvm::xxh3_64bits(name))};
    if (op == Op::Member)
      instruction.operands = {{operand}};
    return intern(concat(static_cast<int>(op), " ", operand, " ", name), std::move(instruction));
  }

  std::string parseString() {
    std::string text;
    while (!rest.consume_front("\"")) {
      if (rest.empty())
        fail("unterminated string");
      const bool isHex = rest.starts_with("\\") && rest.size() > 2 && llvm::isHexDigit(rest[1]) &&
                         llvm::isHexDigit(rest[2]);
      text += isHex ? static_cast<char>(llvm::hexFromNibbles(rest[1], rest[2])) : rest.front();
      rest = rest.drop_front(isHex ? 3 : rest.starts_with(R"(\\)") ? 2 : 1);
    }
    return text;
  }

  ValueId parsePrimary() {
    if (consume("?"))
      return 0;
    if (consume("..."))
      return internNamed(Op::Rest, "");
    if (consume("\""))
      return add({Op::String, Type::Pointer, 0, addText(parseString())});
    if (consume("virtual "))
      return internNamed(Op::Method, consumeWord());
    if (consume("@"))
      return internNamed(Op::Global, consumeWord());
    if (consume("$"))
      return internNamed(Op::Local, consumeWord());
    const StringRef word = consumeWord();
    if (int64_t number = 0; !word.getAsInteger(10, number))
      return intern(word, {Op::Integer, Type::Int64, 0, 0, number});
    if (word == "this" || (word == "result" && !values.contains(word)))
      return intern(word, {Op::Parameter, Type::Pointer, 0, addText(word),
                           word == "this" ? ObjectParameter : ResultParameter});
    if (values.contains(word))
      return values[word];
    if (word.empty() || word.starts_with("%"))
      fail(concat("undefined value ", quote(word)));
    return internNamed(Op::Function, word);
  }

  ValueId parseValue() {
    for (ValueId value = parsePrimary();;) {
      if (rest.consume_front(".")) {
        value = internNamed(Op::Member, consumeWord(), value);
      } else if (rest.consume_front("[")) {
        const ValueId index = parseValue();
        expect("]");
        value = intern(concat(value, "[", index), {.op = Op::Element,
                                                   .type = Type::Pointer,
                                                   .number = 1,
                                                   .operands = {{value}, {index}}});
      } else {
        return value;
      }
    }
  }

  void parseHeader(bool isInitializer) {
    Function &function = module.functions.emplace_back();
    values.clear();
    const size_t nameLength = rest.split(": ").first.split(" (").first.rfind('(');
    function.name = rest.take_front(nameLength).str();
    function.key = llvm::xxh3_64bits(function.name);
    function.isInitializer = isInitializer;
    function.instructions.emplace_back();
    function.loops.emplace_back();
    rest = rest.substr(function.name.size());
    expect("(");
    for (; !consume(")"); consume(",")) {
      const StringRef name = consumeWord();
      expect(":");
      values[name] = add({Op::Parameter, parseType(), 0, addText(name),
                          static_cast<int64_t>(FirstParameter + function.parameters.size())});
      function.parameters.emplace_back();
    }
    function.isUnusedInline = consume("(spare)");
    function.isIncomplete = consume("(incomplete)");
  }

  void parseOperands(Instruction &instruction) {
    while (!rest.ltrim().empty() && !rest.ltrim().starts_with(";")) {
      const size_t index = consume("on ")     ? 1 + ObjectParameter
                           : consume("into ") ? 1 + ResultParameter
                                              : instruction.operands.size();
      const ValueId value = parseValue();
      instruction.operands.resize(std::max<size_t>(
          {index + 1, instruction.operands.size(), instruction.isCall() ? 1 + FirstParameter : 0}));
      instruction.operands[index].value = value;
      consume(",");
    }
  }

  void parseBinary(Instruction &instruction) {
    instruction.op = Op::Binary;
    instruction.operands.push_back({parseValue()});
    const StringRef spelling = consumeWord();
    while (getSpelling(static_cast<Operator>(instruction.number)) != spelling)
      if (static_cast<Operator>(instruction.number++) == Operator::Convert)
        fail(concat("unknown operator ", quote(spelling)));
    instruction.operands.push_back({parseValue()});
  }

  void parseInstruction(Block &block) {
    Instruction instruction{.type = Type::Void, .position = {0, lineNumber, 1}};
    const StringRef name = rest.starts_with("%") ? consumeWord() : "";
    if (!name.empty()) {
      expect(":");
      instruction.type = parseType();
      expect("=");
    }
    const StringRef start = rest;
    const StringRef word = consumeWord();
    if (!name.empty() &&
        (word.empty() || values.contains(word) || !llvm::is_contained(Mnemonics, word))) {
      rest = start;
      parseBinary(instruction);
    } else {
      instruction.op =
          static_cast<Op>(static_cast<size_t>(Op::Opaque) + findKeyword(Mnemonics, word));
      if (instruction.op == Op::Intrinsic || instruction.op == Op::Tag)
        instruction.text = addText(consumeWord());
      parseOperands(instruction);
    }
    if (consume("; ")) {
      instruction.position.line = parseNumber();
      expect(":");
      instruction.position.column = parseNumber();
    }
    getFunction().isRelevant |= instruction.op == Op::Intrinsic;
    instruction.block = getFunction().blocks.size() - 1;
    block.body.push_back(add(std::move(instruction)));
    if (!name.empty())
      values[name] = block.body.back();
  }

  void parseExit(Block &block) {
    block.exit = static_cast<Block::Exit>(findKeyword(ExitNames, consumeWord()));
    block.position = {0, lineNumber, 1};
    if (block.exit == Block::Branch)
      block.condition = parseValue();
    const bool hasTwoSuccessors = block.exit == Block::Branch || block.exit == Block::Invoke;
    for (int count = hasTwoSuccessors ? 2 : block.exit == Block::Jump; count > 0; --count) {
      expect("b");
      block.successors.push_back(parseNumber());
    }
  }

  void parseLine() {
    if (const bool isInitializer = consume("initializer "); isInitializer || consume("function ")) {
      parseHeader(isInitializer);
    } else if (rest.ends_with(":") || getFunction().blocks.empty()) {
      expect(concat("b", getFunction().blocks.size(), ":"));
      getFunction().blocks.emplace_back();
    } else if (llvm::is_contained(ExitNames, rest.split(' ').first)) {
      parseExit(getFunction().blocks.back());
    } else {
      parseInstruction(getFunction().blocks.back());
    }
    if (!rest.ltrim().empty())
      fail(concat("unexpected ", quote(rest)));
  }

  Module module;
  /// The current function's values, by their names.
  llvm::StringMap<ValueId> values;
  /// The unparsed part of the current line.
  StringRef rest;
  unsigned lineNumber = 0;
};

} // namespace

Module parseModule(StringRef source) { return Parser().parse(source); }

} // namespace jvmlayout::ir
