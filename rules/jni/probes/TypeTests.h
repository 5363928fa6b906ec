#pragma once

#include "jni/probes/ProbeRuns.h"

namespace jvmlayout {

/// Returns the functions that contain a call matching `isTest`, or that receive its result through
/// calls matching `propagatesResult`.
llvm::DenseSet<const Procedure *>
findTestDependentProcedures(const ir::CallGraph &graph,
                            llvm::function_ref<bool(const JniFunction &)> isTest,
                            llvm::function_ref<bool(const Point &)> propagatesResult);

/// Derives the types of the objects at a site from IsInstanceOf and related tests.
class TypeTests {
public:
  explicit TypeTests(Context &context);

  /// Returns the values of argument `position`, narrowed by the type tests that guard the site. The
  /// argument may also be the result of GetObjectClass on a tested object.
  Values getNarrowedValues(const Site &whole, size_t position, Classes &classes);
  /// Whether `site` depends on a test that `getNarrowedValues` cannot take into account.
  bool dependsOnUnknownTest(const Site &site);
  /// Returns the classes that the tests before the site compare with. Some may be unknown.
  Values getTestedClasses(const Site &whole);
  /// Returns argument `position` of the test `call`, a trace from `site`'s outermost function.
  Values getValues(const Site &site, TraceId call, size_t position);

  ProbeRuns runs;

private:
  struct Test {
    TraceId trace = 0;
    /// The result that the test must have for the site to be reached, if only one is possible.
    std::optional<bool> outcome;
  };

  /// The part of a site's call stack that contains its tests.
  struct Scope {
    const Site &site;
    std::vector<Test> tests;
    bool dependsOnCaller = false;
  };

  Scope findTests(const Site &site, ArrayRef<Frame> frames);
  /// `isForInstances` considers only IsInstanceOf, which requires executing fewer functions.
  const Scope &getScope(const Site &site, bool isForInstances);
  bool mayBeTested(const Site &site, size_t position);
  bool isInstanceTest(const Test &test) const;
  /// Both return argument `position` in terms of the outermost function of `call`.
  std::optional<TermId> getTerm(TraceId call, size_t position);
  GuardedValueSet getGuardedArgument(TraceId call, size_t position);

  /// The functions that test a type, or receive the result of one that does.
  llvm::DenseSet<const Procedure *> testers;
  /// Like `testers`, for IsInstanceOf only.
  llvm::DenseSet<const Procedure *> instanceTesters;
  std::deque<Site> parts;
  std::map<std::pair<const Site *, bool>, Scope> scopes;
};

} // namespace jvmlayout
