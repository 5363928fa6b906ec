#pragma once

#include "ir/Instruction.h"
#include "native/NativeType.h"
#include "support/FileLocation.h"

#include <string>
#include <vector>

namespace jvmlayout::ir {

/// An index into `Function::loops`. 0 denotes the function itself.
using LoopId = uint32_t;

struct Block {
  enum Exit : uint8_t {
    /// The program terminates, or this point is unreachable.
    Stop,
    Jump,
    /// To the first successor if `condition` is not zero, else to the second.
    Branch,
    /// To the second successor if the last instruction throws, else to the first.
    Invoke,
    Return,
    /// An exception propagates to the caller.
    Unwind,
  };

  std::vector<ValueId> body;
  Exit exit = Stop;
  ValueId condition = 0;
  llvm::SmallVector<BlockId, 2> successors;
  /// The innermost loop that lexically contains the block.
  LoopId loop = 0;
  /// The source position of `exit`.
  Position position;
};

/// A source-level loop. A catch handler is modeled as a loop over the thrown objects.
struct Loop {
  static constexpr uint8_t NoRows = UINT8_MAX;

  LoopId parent = 0;
  /// The number of enclosing loops that have an Op::Row, or `NoRows` if this loop has none.
  uint8_t level = NoRows;
  /// The first blocks of the loop's condition and of its body.
  BlockId header = 0;
  BlockId body = 0;
  /// The counter's initial value and its bound, or 0 if unknown.
  ValueId start = 0;
  ValueId bound = 0;
};

/// Source information about an instruction that only fixes use.
struct Annotation {
  enum Kind : uint8_t {
    /// A String that is written as an argument of a call, and so has no other use in its function.
    DirectArgument,
    /// A String that is the value of a named constant.
    NamedConstant,
    /// A String that initializes an array. `value` is the array's declared length, or 0.
    ArrayInitializer,
    /// An Intrinsic. `value` indexes the module's types: that of the variable, parameter or result
    /// that receives its result, or that of its last argument before any conversion.
    ValueType,
  };

  ValueId instruction = 0;
  Kind kind = DirectArgument;
  uint32_t value = 0;
};

struct Function {
  Key key = 0;
  std::string name;
  /// The symbol name, if an attribute makes it differ from `name`.
  std::string label;
  FileLocation location;
  NativeType result;
  std::vector<NativeType> parameters;
  bool isVariadic = false;
  bool hasCLinkage = false;
  bool isInternal = false;
  bool isHidden = false;
  /// The function is inline, so the compiler emits it only if it is used.
  bool isDiscardable = false;
  bool isInNamespace = false;
  /// The calling convention differs from that of the target's system libraries.
  bool lacksSystemConvention = false;
  /// External code may call the function, as with many virtual methods.
  bool hasExternalCallers = false;
  /// The function initializes a global.
  bool isInitializer = false;
  /// An inline function from a header that its module does not use.
  bool isUnusedInline = false;
  /// The function uses the types of intrinsics, or assigns a global string.
  bool isRelevant = false;
  /// The function accesses its caller's current exception, as a `throw;` outside a handler does.
  bool takesCallersException = false;
  /// Part of the body could not be lowered.
  bool isIncomplete = false;
  /// The body may differ under other preprocessor conditions.
  bool dependsOnInactiveCode = false;
  /// A declaration of the same name with C linkage, which this definition fails to match.
  FileLocation unmatchedPrototype;

  std::vector<Instruction> instructions;
  /// In reverse post-order, so only back edges lead to earlier blocks. Empty for a declaration.
  std::vector<Block> blocks;
  std::vector<Loop> loops;
  std::vector<Annotation> annotations;

  const std::string &symbol() const { return label.empty() ? name : label; }
};

/// The implementation of the virtual `method` in class `owner`. `function` is 0 if it is external.
struct Override {
  Key owner = 0;
  Key method = 0;
  Key function = 0;

  auto operator<=>(const Override &) const = default;
};

/// A function or variable that another module can reference without declaring any intrinsic.
struct Export {
  Key key = 0;
  /// The identifier that must occur in such a module's source.
  std::string identifier;
  bool isVariable = false;
};

/// The IR of one translation unit.
struct Module {
  /// Element 0 of `texts` and of `types` is empty.
  std::vector<std::string> texts;
  std::vector<NativeType> types;
  std::vector<Function> functions;
  std::vector<Override> overrides;
  std::vector<Export> exports;
  /// The module declares the intrinsics. Any other module is relevant only if it uses an export of
  /// such a module.
  bool declaresIntrinsics = false;
  /// The module uses templates that only the bodies of library functions would instantiate.
  bool lacksInstantiations = false;

  FileLocation getFileLocation(const Position &position) const {
    return {texts[position.file], position.line, position.column};
  }
};

} // namespace jvmlayout::ir
