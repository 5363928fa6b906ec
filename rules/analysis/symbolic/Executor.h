#pragma once

#include "analysis/symbolic/AtomOrder.h"
#include "analysis/symbolic/Budget.h"
#include "analysis/symbolic/Summary.h"

namespace jvmlayout {

/// The symbolic executor. It executes each block once for all the paths that reach it. Loops.cpp
/// describes the treatment of loops.
class Executor {
public:
  /// Returns null for a function that has no summary.
  using Summaries = std::function<const Summary *(const ir::Procedure &)>;

  Executor(State &state, Summaries getSummary);

  /// Both resume where the previous call stopped, and may throw `BudgetExceeded`.
  void run();
  void runUpTo(ir::BlockId last);
  bool hasRun(ir::BlockId block) const { return block < nextBlock; }

  /// Queries after execution. They require `retainsInstantiations`.
  Bdd reaches(ir::BlockId block) const { return reached[block]; }
  Bdd firstReaches(ir::BlockId block) const { return firstReached[block]; }
  /// Returns the value of `id` in the first iteration of any enclosing loop.
  GuardedValueSet getFirstValue(ir::ValueId id);
  /// Returns null if no summary of `callee` was instantiated at `call`.
  SummaryInstantiation *findInstantiation(ir::ValueId call, const ir::Procedure &callee);

  /// Whether to retain the data for the queries above.
  bool retainsInstantiations = false;

private:
  struct Result {
    Bdd when;
    GuardedValueSet value;
  };

  // Executor.cpp
  void enter();
  /// Returns the paths that reach the block `closed`, which is not executed.
  Bdd runBlocks(ArrayRef<ir::BlockId> blocks, std::optional<ir::BlockId> header,
                ir::BlockId closed = 0);
  void runBlock(ir::BlockId id);
  void leaveBlock(ir::BlockId id);
  void goTo(ir::BlockId next, Bdd paths, Bdd test = true);
  GuardedValueSet getValue(ir::ValueId id, unsigned depth = 0);
  GuardedValueSet operand(size_t index) { return getValue(procedure[state.at].operand(index)); }
  GuardedValueSet getAddress(const ir::Instruction &instruction, unsigned depth);
  GuardedValueSet execute(const ir::Instruction &instruction);
  void recordTest(const GuardedValueSet &value, bool isForNull);
  GuardedValueSet binary(const ir::Instruction &instruction);
  GuardedValueSet access(size_t index);
  void overwrite(const GuardedValueSet &object, Store::Overwrite how);

  void executeStore(const ir::Instruction &instruction);

  // Loops.cpp
  void runLoop(ArrayRef<ir::BlockId> cycle);
  /// Computes the conditions of `Iteration` that depend on the bounds of the loop `id`.
  Iteration classifyBounds(ir::LoopId id, const ir::Loop &loop);
  /// Returns the distance between the bounds of `loop`, if both are constant.
  std::optional<uint64_t> getMaxTripCount(const ir::Loop &loop);
  /// On the paths `when`, makes `State::loopVariables` imprecise from `firstVariable` on.
  void widen(size_t firstVariable, Bdd when);
  TermId widenTerm(TermId id, int direction);
  void recordLoopVariable(LocationId location, const ir::Instruction &store);

  // Calls.cpp
  GuardedValueSet callJni(const ir::Instruction &instruction);
  GuardedValueSet call(const ir::Instruction &instruction);
  std::vector<std::pair<Bdd, const ir::Procedure *>> getTargets(const ir::Instruction &instruction);
  SummaryInstantiation::Outcome callUnknown(const ir::Instruction &instruction,
                                            const ir::Procedure *callee);
  /// An external function may read through each pointer in the object that it receives.
  void requireValidMembers(const GuardedValueSet &object);
  /// The result of a pure external function of `arguments`.
  std::optional<GuardedValueSet>
  evaluatePureCall(const ir::Instruction &instruction,
                   ArrayRef<std::pair<GuardedValueSet, ir::Operand>> arguments);
  bool mayCallJni(const GuardedValueSet &argument) const;

  State &state;
  Terms &terms;
  const ir::Procedure &procedure;
  Summaries getSummary;
  /// For each instruction, one result per execution.
  std::vector<llvm::SmallVector<Result, 1>> results;
  llvm::DenseMap<int64_t, TermId> parameters;
  /// The term for each map entry, keyed by the terms of the map and the key.
  std::map<std::pair<TermId, TermId>, TermId> entries;
  std::vector<Bdd> incoming, reached, firstReached;
  ir::BlockId nextBlock = 0;
  AtomOrder order{procedure, terms.bdds};
  Budget budget{procedure};
  /// Checked at exit: a native method's result must outlive the destructors run after `return`.
  std::vector<std::pair<Precondition, GuardedValueSet>> returned;
  /// The paths on which the current instruction throws.
  Bdd thrown;
  /// The number of enclosing loops, and the product of the trip counts of the unrolled ones.
  unsigned nestingDepth = 0;
  size_t unrollFactor = 1;
  /// Counts the branches in loops that depend on an imprecise value and have two feasible sides.
  size_t impreciseBranchCount = 0;
  /// The atoms that select between a loop's exact and generic iterations.
  llvm::SmallDenseSet<AtomId> genericAtoms;
  /// By JNI function and argument, the results that never change, such as an array's length.
  llvm::SmallDenseMap<std::pair<const JniFunction *, TermId>, TermId> lengths;
  /// Holds the address of `errno`, which each call replaces. It is 0 until `errno` is read.
  LocationId errorNumber = 0;
  /// One imprecise term for all returned constants that no caller distinguishes.
  TermId anyResult = 0;
  bool isFirstIteration = true;
  std::map<std::pair<ir::ValueId, const ir::Procedure *>, std::unique_ptr<SummaryInstantiation>>
      instantiations;
};

} // namespace jvmlayout
