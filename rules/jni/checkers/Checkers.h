#pragma once

// The checkers' factory functions, and the queries that checkers share.

#include "analysis/symbolic/State.h"
#include "jni/api/TypeStates.h"

namespace jvmlayout {

std::unique_ptr<Checker> createExceptionChecker(State &state);
std::unique_ptr<Checker> createEscapeTracker(State &state);
std::unique_ptr<Checker> createBufferChecker(State &state);
std::unique_ptr<Checker> createCriticalRegionChecker(State &state);
std::unique_ptr<Checker> createReferenceChecker(State &state);
std::unique_ptr<Checker> createFrameChecker(State &state);
std::unique_ptr<Checker> createMonitorChecker(State &state);
std::unique_ptr<Checker> createThreadChecker(State &state);
std::unique_ptr<Checker> createNullChecker(State &state);
std::unique_ptr<Checker> createRawPointerChecker(State &state);
/// Runs instead of all other checkers, to determine which lookups are allowed to fail.
std::unique_ptr<Checker> createLookupFailureChecker(State &state);

/// Returns the paths on which `term` has escaped with an EscapeKind of at least `min`.
Bdd getEscapePaths(State &state, TermId term, Precondition::EscapeKind min);

/// If the subject of `release` is imprecise, it may alias any value that has the trait `trait`.
/// Sets the escape kind of each such value to Untracked.
void untrackAliases(State &state, StateTrait trait, const Precondition &release);

/// Calls `visit` for the paths in `when` on which `pointer` was released with JNI_COMMIT, with that
/// call as `commitCall`, and for the other paths with 0.
void forEachCommit(State &state, TermId pointer, Bdd when,
                   llvm::function_ref<void(Bdd, TraceId commitCall)> visit);

/// Returns the paths on which the function found its thread detached and did not attach it. No JNI
/// call was made on them, regardless of where an earlier JNIEnv appeared to come from.
Bdd getNeverAttachedPaths(State &state);

/// Attributes a leak to the callee that both acquires the resource and, on other paths, frees it.
void narrowToCallee(const Traces &traces, BugReport &bugReport);

} // namespace jvmlayout
