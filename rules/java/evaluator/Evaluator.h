#pragma once

// Works out what Java code computes from constants, without running it. Only the class path's code
// is followed; libraries are stood in for by models. Where a branch depends on something unknown,
// every way is followed, and what they disagree on is unknown. All work is bounded.

#include "java/Classes.h"
#include "java/bytecode/ClassCode.h"
#include "java/bytecode/Linking.h"
#include "java/evaluator/Heap.h"
#include "java/evaluator/Joins.h"

#include <set>

namespace jvmlayout::bytecode {

class Evaluator;

/// A call of a method that is not the class path's.
struct Invocation {
  /// The first class on the way up from the receiver's that is not the class path's.
  StringRef owner;
  const Reference &method;
  /// The receiver comes first.
  ArrayRef<Value> arguments;

  bool is(StringRef name) const { return method.name == name; }
  bool isAnyOf(std::initializer_list<StringRef> names) const { return isOneOf(method.name, names); }
  size_t size() const { return arguments.size(); }
  Value operator[](size_t index) const { return index < size() ? arguments[index] : Value(); }
};

/// Stands in for a library. Its answers are empty for what it does not know.
class Model {
public:
  virtual ~Model() = default;

  virtual std::optional<Value> call(Evaluator &evaluator, const Invocation &call) = 0;
  virtual std::optional<Value> staticField(Evaluator &, StringRef /*owner*/, StringRef /*name*/) {
    return std::nullopt;
  }
  /// Whether the class is not to be read, even if the class path has it.
  virtual bool replaces(StringRef /*className*/) const { return false; }
  /// Whether it answers calls through this type, whatever the receiver.
  virtual bool intercepts(StringRef /*className*/) const { return false; }
  /// The direct ones, the superclass first.
  virtual std::vector<StringRef> getSupertypes(StringRef /*className*/) const { return {}; }
};

class Evaluator {
public:
  /// For a question or a static initialiser, and for each call that it makes itself.
  static constexpr uint64_t MaxSteps = 2'000'000;
  static constexpr uint64_t MaxStepsInCall = 200'000;
  static constexpr unsigned DeepestCalls = 96;
  static constexpr unsigned DeepestBranches = 24;

  /// Why the arguments that `evaluate` makes up are unknown.
  static constexpr StringRef FromCaller = "it depends on what the caller passes";

  Evaluator(Classes &classes, std::vector<Model *> models)
      : classes(classes), models(std::move(models)) {}

  /// Null for a class whose code is not followed.
  const JavaClass *find(StringRef className);
  /// The class, its superclasses, and then their interfaces.
  const std::vector<std::string> &getSupertypes(StringRef className);
  bool isSubtype(StringRef className, StringRef super) {
    return llvm::is_contained(getSupertypes(className), super);
  }
  /// The class path's method that a call on an instance of `className` runs.
  Linked findMethod(StringRef className, StringRef name, StringRef descriptor);

  // Where these run out of budget or the code throws, their result is unknown.

  /// Runs the static initialiser if that has not been done.
  const Object &getStatics(const JavaClass &javaClass);
  Value staticField(const Reference &field);
  /// Runs a method with unknown arguments. A constructor gives its object.
  Value evaluate(Linked method);
  /// Calls a method, or a lambda's, on the first argument.
  Value callVirtual(StringRef name, StringRef descriptor, ArrayRef<Value> arguments);

  /// The line that the outermost method has reached, within the innermost static initialiser.
  struct Position {
    StringRef className;
    unsigned line = 0;
  };
  Position position() const { return outermost; }
  /// The class whose code is running.
  StringRef runningClass() const { return running; }
  /// Whether a method has been run for another, and not only by `evaluate`.
  bool wasCalled(const Member &method) const { return called.contains(&method); }

  Classes &classes;
  Heap heap;

private:
  friend class Activation;

  /// These give nothing if the method throws.
  std::optional<Value> invoke(Op op, const Reference &method, ArrayRef<Value> arguments);
  std::optional<Value> invokeLambda(const Object &lambda, ArrayRef<Value> arguments);
  std::optional<Value> invokeWithinBudget(Linked method, ArrayRef<Value> arguments);
  std::optional<Value> run(Linked method, ArrayRef<Value> arguments);
  Value askModels(const Invocation &call);

  Value asQuestion(llvm::function_ref<std::optional<Value>()> work);
  void initialise(const JavaClass &javaClass, const Object &statics);
  void invalidateFieldsSetLater(const JavaClass &javaClass, const Object &statics);
  Linked findField(const Reference &field);
  void setStaticField(const Reference &field, const Value &value);
  Value getValue(const Constant &constant);
  const Joins &getJoins(const Code &code);
  void spend(uint64_t steps);

  std::vector<Model *> models;
  llvm::StringMap<const JavaClass *> followed;
  llvm::StringMap<std::vector<std::string>> supertypes;
  std::map<const JavaClass *, const Object *> statics;
  std::vector<const JavaClass *> initialising;
  std::map<const Code *, Joins> joins;
  std::set<const Member *> called;
  /// Each ran out of budget, though it was given no number that could make its work shorter.
  std::set<const Member *> tooCostly;
  uint64_t deadline = 0;
  unsigned depth = 0;
  unsigned outermostDepth = 0;
  Position outermost;
  StringRef running;
};

} // namespace jvmlayout::bytecode
