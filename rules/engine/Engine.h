#pragma once

#include "engine/Check.h"
#include "java/Project.h"
#include "native/HeaderFacts.h"

namespace jvmlayout {

struct RunOptions {
  /// Globs. A check runs if both these and the spec's leave it on.
  std::string checks = "*";
  /// Every file of the program is among the units, so what is absent does not exist.
  bool wholeProgram = false;
  /// Audits every class on the class path for hierarchy gaps.
  bool auditClassPath = false;
  bool specFindings = true;
  /// When given, only what lies in these main files, their headers or the spec is reported.
  std::vector<std::string> focus;
  /// Without these, the spec's `foreign` is not checked.
  ArrayRef<ForeignHeaders> foreignHeaders;
  /// The process is about to end, so the analyses need not be taken apart.
  bool isLast = false;
  /// For tests of the analysis: where to print the units' code, and the functions' summaries.
  llvm::raw_ostream *code = nullptr, *summaries = nullptr;
};

/// Runs those of the checks that the options and the spec leave on.
Results runChecks(ArrayRef<Check> checks, Project &project, ArrayRef<UnitFacts> units,
                  const RunOptions &options);

/// The structs that the spec binds, which the fact collector must be told about.
std::vector<std::string> recordsNamedBy(const Spec &spec);

} // namespace jvmlayout
