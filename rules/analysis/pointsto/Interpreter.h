#pragma once

#include "analysis/pointsto/Effects.h"
#include "analysis/pointsto/LoopVariance.h"
#include "analysis/pointsto/Memory.h"
#include "ir/CallGraph.h"
#include "ir/Callbacks.h"

#include "llvm/Support/StringSaver.h"

#include <functional>
#include <set>
#include <unordered_map>
#include <unordered_set>

namespace jvmlayout {

/// A function with one set of abstract arguments.
struct CallContext {
  const Procedure &procedure;
  const LoopVariance &loopVariance;
  std::vector<Values> arguments;
  /// The context only detects dependences on parameters, and stores only to private locations.
  bool isSymbolic = false;
  unsigned id = 0;
  /// For a variadic function, the call site.
  Point caller;
  /// The `id` of the root of the tree of `children` that contains this context.
  unsigned contextTreeRoot = 0;
  size_t descendantCount = 0;

  /// The callees that receive addresses of locals. They are not shared with other contexts, and
  /// keep their locals across fixpoint iterations.
  std::map<std::pair<uint64_t, const Procedure *>, CallContext *> children;

  /// The last fixpoint iteration in which the context ran, and the last in which that run was
  /// valid.
  unsigned lastRunIteration = 0, fixpointIteration = 0;
  /// The members below are reset on each run. Most contexts are for tiny functions, and a DenseMap
  /// would allocate 64 entries.
  Memory::ReadSet readSet;
  std::unordered_map<uint64_t, Values> values;
  llvm::SmallDenseMap<uint64_t, bool> liveBlocks{0};
  llvm::SmallDenseMap<uint64_t, int, 1> rowsOfLoops{0};
  std::map<std::pair<uint64_t, const Procedure *>, CallContext *> called;
  std::optional<Values> result;
  /// The values stored to each location, including what callees store through their arguments.
  std::map<LocationId, Values> written;
};

/// An instruction in a call context. In a table loop, `row` selects the iteration.
struct Frame {
  CallContext *callContext = nullptr;
  ValueId id = 0;
  IterationVector row;

  const Procedure &procedure() const { return callContext->procedure; }
  Point point() const { return {&procedure(), id}; }
  bool operator==(const Frame &) const = default;
};

using Frames = llvm::SmallVector<Frame, 1>;

/// One row of a RegisterNatives table.
struct NativeRow {
  Values name, descriptor, function;
};

/// The receiver and parameter types that the JVM passes to a native function, and the return type
/// that it expects.
struct NativeCall {
  Value receiver;
  std::vector<std::string> parameters;
  std::string result;
};

/// The interpreter's queries about Java classes.
class JavaSide {
public:
  JavaSide() = default;
  JavaSide(const JavaSide &) = delete;
  JavaSide &operator=(const JavaSide &) = delete;
  virtual ~JavaSide() = default;

  /// One NativeCall for each method that is bound to `procedure` by its symbol name.
  virtual std::vector<NativeCall> callsByName(const Procedure &procedure) = 0;
  virtual std::optional<bool> isStatic(StringRef className, StringRef name,
                                       StringRef descriptor) = 0;
  virtual std::optional<std::string> getSuperclass(StringRef className) = 0;
  /// A wrong descriptor must not type an object, or each correct use would be reported too.
  virtual bool hasWrongDescriptor(const Lookup &lookup) = 0;
  /// Whether the package of `className` is among the analyzed classes.
  virtual bool covers(StringRef className) = 0;
  /// Converts the source-level class name `written` to the name that FindClass takes.
  virtual std::string loadedName(StringRef written) = 0;
  /// The descriptor of the field at `offset` on every VM; empty if the VMs differ.
  virtual std::string fieldAt(StringRef className, int64_t offset) = 0;
};

/// A context-sensitive abstract interpreter that tracks classes, IDs and names. It runs each
/// function for each set of arguments that reaches it, until `memory` reaches a fixpoint.
class Interpreter {
public:
  Interpreter(const ir::CallGraph &graph, JavaSide &java);

  bool isEntry(const Procedure &procedure) const {
    return (procedure.isEntry && !callbacks.isOnlyCalledByName(procedure)) || isNative(procedure);
  }
  bool isNative(const Procedure &procedure) const { return natives.contains(&procedure); }
  /// The return type descriptors of the methods that `native` implements.
  ArrayRef<std::string> getResults(const Procedure &native) const {
    return natives.at(&native).results;
  }

  /// The context of `procedure` with the arguments from the JVM or another external caller.
  CallContext &entry(const Procedure &procedure);
  CallContext &symbolic(const Procedure &procedure);
  /// The context that summarizes the recursive calls of `procedure`.
  CallContext &recursion(const Procedure &procedure, bool isSymbolic);
  /// Returns null if the call at `frame` cannot dispatch to `target`, or is nested too deeply.
  CallContext *callee(const Frame &frame, const Procedure &target);

  /// The frames of instruction `id`: none if it is unreachable, and one per row in a table loop.
  Frames getFrames(CallContext &callContext, ValueId id, IterationVector fixed = {});
  Values evaluate(CallContext &callContext, ValueId id, IterationVector row);
  Values operand(const Frame &frame, size_t index);
  /// The argument at `position` of a JNI call, not counting the JNIEnv.
  Values argument(const Frame &frame, size_t position) { return operand(frame, position + 1); }
  /// Like `argument`, but converted to a string.
  Values text(const Frame &frame, size_t position) {
    return resolveStrings(argument(frame, position));
  }
  /// The rows that a RegisterNatives call passes, or nullopt if they cannot be resolved. A row of
  /// nulls has no name.
  std::optional<std::vector<NativeRow>> getNativeRows(const Frame &frame);
  /// Whether the RegisterNatives table is local to the function but holds values from its callers.
  bool rowsDependOnCaller(const Frame &frame);
  /// The element `index` of a call's jvalue `array`, or nullopt if `index` is out of bounds.
  std::optional<Values> getJvalueAt(const Frame &frame, const Value &array, int64_t index);
  /// Resolves the va_list `list` to Value::Arguments, whose elements `variadicArgument` returns.
  Values resolveVaList(const Values &list) const;
  const ir::Function &getFunction(const Value &arguments) const {
    return callContexts[arguments.number].procedure.function;
  }
  Values variadicArgument(const Value &arguments, size_t index) const;

  /// The known targets of an indirect call. `isOpen` means that there may be others.
  struct Targets {
    llvm::SmallSetVector<const Procedure *, 2> procedures;
    bool isOpen = false;
  };
  const Targets *getTargets(const Point &call) const;
  const std::map<Point, Targets> &callsThroughPointers() const { return indirectCalls; }
  /// If `condition` tests the Java version: the bit mask of API levels at which it is true, or 0 if
  /// they are unknown.
  std::optional<uint64_t> getTestedApiLevels(const Point &condition) const {
    const auto found = versionTests.find(condition);
    return found == versionTests.end() ? std::nullopt : std::optional(found->second);
  }
  auto versionTesters() const {
    return llvm::map_range(versionTests, [](const auto &test) { return test.first.procedure; });
  }
  bool testsRow(const Point &condition) const { return rowTests.contains(condition); }
  bool readsHandles() const { return effects.readsHandles; }
  bool hasVersionTests() const { return !versionTests.empty(); }
  bool iteratesOverTable(const Procedure &procedure, ir::LoopId loop) const {
    return tableLoops.contains({&procedure, loop}) && !openLoops.contains({&procedure, loop});
  }

  /// The code to which an ID may escape, besides its known uses.
  enum class Exposure : uint8_t { None, OtherFiles, ExternalCode };
  Exposure getExposure(const Lookup &lookup) const { return exposures.lookup(&lookup); }

  /// Interns `text`, so that it lives as long as the values do.
  StringRef keep(const llvm::Twine &text) { return saver.save(text); }

private:
  struct Native {
    std::vector<Values> arguments;
    std::vector<std::string> results;
  };

  // Interpreter.cpp
  void runToFixpoint(bool withUnregistered);
  CallContext &getOrCreateCallContext(const Procedure &procedure, std::vector<Values> arguments,
                                      bool isSymbolic, Point caller = {});
  CallContext &create(const Procedure &procedure, bool isSymbolic, Point caller);
  bool isOwnedByContextTree(LocationId location, const CallContext &callContext) const;
  CallContext *findCallee(const Frame &frame, const Procedure &target);
  bool canBeOfClassWith(const Values &objects, ir::Key method, const Procedure &target);
  Values getResult(CallContext &callContext);
  bool mayBeConstant(const Procedure &procedure, ValueId id, IterationVector row) const;
  std::vector<Values> getExternalArguments(const Procedure &procedure);
  Targets resolveTargets(const Frame &frame);
  bool isUpToDate(CallContext &callContext);
  void run(CallContext &callContext);
  bool mustRun(const Point &point) const;
  void execute(const Frame &frame);
  void executeCall(const Frame &frame);
  void passToCallbacks(const Frame &frame, const Targets &targets);
  void findUnusedStatics();
  void store(const Frame &frame, const Values &addresses, const Values &values);
  void expose(const Values &values, Exposure exposure);
  int getRowCount(CallContext &callContext, ir::LoopId loop, IterationVector row);
  void recordVersionTest(const Point &condition, const Value &value);
  bool isLive(CallContext &callContext, ir::BlockId block, IterationVector row);

  // Evaluation.cpp
  Values compute(const Frame &frame);
  Values element(const Value &base, const Value &index, int64_t size, bool isRow);
  Values getRow(const Frame &frame);
  Values binary(const Frame &frame);
  Values getSlot(const Frame &frame);
  Values resultOfCall(const Frame &frame);

  // Loads.cpp
  Values load(const Frame &frame);
  Values evaluateDefinition(const Frame &reader, ValueId write);
  Values getWrittenValue(const Frame &write, const Frame &reader);
  Values loadThrough(const Value &raw, const ir::Instruction &load);

  // Strings.cpp
  Values loadStrings(const Values &pointers) const;
  Values resolveStrings(const Values &pointers);
  Value join(const Value &left, const Value &right);
  Value removeUnknownPrefixes(const Value &text);

  // JniResults.cpp
  Values resultOfJni(const Frame &frame);
  Values resultOfLookup(const Frame &frame, const JniFunction &function);
  Values resultOfMember(const Frame &frame, const JniFunction &function, const Value &id);
  Values declared(const Frame &frame);
  Value objectOfType(StringRef descriptor);
  Value getSuperclass(const Value &type);

  // Natives.cpp
  void registerNatives(const Frame &frame);
  void addNativeCall(const Procedure &procedure, const NativeCall &call);

  const ir::CallGraph &graph;
  JavaSide &java;
  Effects effects;
  ir::Callbacks callbacks;
  Memory memory;
  llvm::BumpPtrAllocator allocator;
  llvm::UniqueStringSaver saver{allocator};
  std::map<const Procedure *, LoopVariance> shapes;
  std::deque<CallContext> callContexts;
  /// The contexts by a hash of their procedure, arguments, `isSymbolic` and caller.
  std::unordered_map<size_t, llvm::SmallVector<CallContext *, 1>> byArguments;
  std::map<const Procedure *, Native> natives;
  /// The union of the arguments passed to each callback.
  std::map<const Procedure *, std::vector<Values>> calledBackWith;
  std::unordered_set<Lookup, Lookup::Hash> lookups;
  llvm::DenseMap<const Lookup *, Exposure> exposures;
  llvm::DenseMap<const Lookup *, bool> wrongDescriptors;
  /// Caches the results of `entry` and `symbolic` for the rest of a fixpoint iteration.
  llvm::DenseMap<const Procedure *, CallContext *> entries, symbolics;
  std::map<Point, Targets> indirectCalls;
  std::map<Point, uint64_t> versionTests;
  std::set<Point> rowTests;
  std::set<std::pair<const Procedure *, ir::LoopId>> tableLoops, openLoops;
  /// The number of contexts of each procedure on the interpreter's call stack.
  llvm::DenseMap<const Procedure *, unsigned> running;
  unsigned callDepth = 0;
  size_t maxCallContexts = limits::CallContexts;
  unsigned fixpointIteration = 0;
  unsigned depth = 0;
};

inline const Value FromCaller = Value::unknown("comes from a caller that is not in view");

} // namespace jvmlayout
