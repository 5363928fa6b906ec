#pragma once

// The limits of the JNI analysis. docs/jni.md describes the effect of exceeding each.

#include <cstddef>
#include <cstdint>

namespace jvmlayout::limits {

// Lowering to IR.
constexpr unsigned Nesting = 1000;
/// Instructions in a function that is unrelated to JNI, including those of its callees.
constexpr size_t HelperSize = 2000;
/// A struct with more members is copied as a whole, not member by member.
constexpr size_t CopiedMembers = 12;
constexpr int64_t TableRows = 4096;
constexpr unsigned TableDepth = 3;

// Value analysis.
constexpr size_t Values = 32;
constexpr unsigned Derivation = 512;
constexpr size_t TextLength = 4096;
constexpr unsigned MemoryDepth = 12;
/// The depth of member accesses that distinguishes locations in an unknown object.
constexpr unsigned NestedMembers = 4;
constexpr unsigned CallDepth = 64, Reentries = 3;
/// A caller's local objects are tracked into a virtual call with at most `MaxVirtualTargets`
/// targets, and into at most `MaxLocalObjectCalls` calls in total.
constexpr size_t MaxVirtualTargets = 3, MaxLocalObjectCalls = 4000;
constexpr unsigned Iterations = 64;
/// Call contexts for the whole program, and additional ones per call site.
constexpr size_t CallContexts = 10'000, CallContextsPerCall = 64;
constexpr size_t Wrappers = 12;
/// JNI calls in one wrapper, including its callees, whose resolution depends on its callers.
constexpr size_t OpenCalls = 1024;

// Symbolic execution.
/// BDD steps per function: `InitialSteps` at its entry, and up to `Steps` more as execution nears
/// its end. With `NearEnd` instructions remaining, a quarter of `Steps` has been granted.
constexpr size_t InitialSteps = 100'000, Steps = 1'000'000, NearEnd = 90;
/// Additional steps per instruction: one for every `InstructionsPerStep` instructions executed, up
/// to `StepsPerInstruction`.
constexpr size_t InstructionsPerStep = 30, StepsPerInstruction = 500;
/// BDD steps for building a summary. If they are exceeded, it is rebuilt with `FallbackInputs`
/// inputs.
constexpr size_t SummarySteps = 100'000, FallbackInputs = 4;
/// The divisor of all step budgets for a function that is unrelated to JNI.
constexpr size_t HelperBudgetDivisor = 16;
constexpr size_t Tests = 16'000;
constexpr size_t GuardedValues = 16;
/// An integer that is compared with more bounds is treated as the operand of a switch.
constexpr size_t MaxBoundsBeforeSwitch = 8;
constexpr unsigned TermDepth = 8;
/// The depth of a symbolic expression.
constexpr unsigned ExpressionDepth = 32;
/// A loop that is nested more deeply has no generic iteration.
constexpr unsigned LoopDepth = 3;
/// A loop with a constant trip count is executed exactly, within these limits on its iterations,
/// multiplied by those of the enclosing loops, and on the instructions that they execute.
constexpr size_t UnrolledIterations = 8, UnrolledInstructions = 1000;
constexpr size_t StepsPerUnrolledInstruction = 100;
/// The generic iterations of a loop whose body branches on an imprecise value.
constexpr unsigned GenericIterations = 3;
/// Z3's `rlimit` for one query.
constexpr unsigned SolverResources = 400'000;
/// A loop whose bound has been tested to be no more than this counts as one with a constant bound.
constexpr int64_t SmallTripCount = 512;
constexpr size_t Targets = 16;
/// The capacity of one summary.
constexpr size_t Outcomes = 32, Writes = 64, Preconditions = 96, FailureVariables = 24, Inputs = 32,
                 MaxLatentReports = 64;
/// Java methods that are analyzed to decide whether one method can throw.
constexpr size_t JavaMethods = 2000;

} // namespace jvmlayout::limits
