#pragma once

#include "java/evaluator/Evaluator.h"

namespace jvmlayout::bytecode {

/// `a.B[]` for an array class as the constant pool names it; any other name as it is.
std::string getSourceName(StringRef className);

/// One run of one method's instructions. Only the Evaluator uses it.
class Activation {
public:
  Activation(Evaluator &evaluator, Linked method, const ClassCode &file, const Code &code)
      : evaluator(evaluator), heap(evaluator.heap), method(method), file(file), code(code) {}

  /// Nothing if every path throws. Throws Undecided when the budget is spent.
  std::optional<Value> run(ArrayRef<Value> arguments);

private:
  /// A long or a double takes two places, as in the JVM, with the value in the first.
  struct Frame {
    unsigned next = 0;
    std::vector<Value> locals;
    std::vector<Value> stack;

    void push(const Value &value, bool isWide = false);
    Value pop(bool isWide = false);
    Value &local(unsigned index);
    std::vector<Value> popArguments(ArrayRef<std::string> types, bool hasReceiver);
  };

  enum Outcome : uint8_t { Continues, Returns, Throws };

  /// Runs until `frame` reaches `stop`, or the method ends.
  Outcome runUntil(Frame &frame, unsigned stop);
  Outcome step(Frame &frame);
  Outcome branch(Frame &frame, const Instruction &instruction);
  Outcome followEveryWay(Frame &frame, const Value &condition);
  void invalidateLocalsSetBetween(Frame &frame, unsigned start, unsigned join,
                                  const Value &inconclusiveReason);
  Outcome raise(Frame &frame, unsigned at);
  void followHandlers();

  void shuffle(Frame &frame, Op op);
  void accessField(Frame &frame, const Instruction &instruction);
  void accessArray(Frame &frame, Op op);
  void allocate(Frame &frame, const Instruction &instruction);
  Outcome call(Frame &frame, const Instruction &instruction);
  void callDynamic(Frame &frame, const Instruction &instruction);
  Value isInstance(const Value &value, StringRef className);

  Evaluator &evaluator;
  Heap &heap;
  Linked method;
  const ClassCode &file;
  const Code &code;
  std::optional<Value> result;
  /// The unknown branches whose ways are being followed, and the latest one's condition.
  std::vector<unsigned> openBranches;
  Value lastInconclusiveReason;
  std::vector<bool> visited;
  /// What had been visited when the handlers' turn came, at which they stop.
  std::vector<bool> mainPath;
  std::vector<Value> lastLocals;
};

} // namespace jvmlayout::bytecode
