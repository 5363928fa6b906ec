#pragma once

#include "analysis/symbolic/Slice.h"
#include "engine/Context.h"
#include "ir/CallGraph.h"
#include "jni/SiteIndex.h"
#include "jni/lookups/ProjectSide.h"

namespace jvmlayout {

/// The program's JNI code, followed once for all the checks that need it.
struct JniAnalysis {
  explicit JniAnalysis(Context &context);

  /// The sites of one aspect whose function satisfies `expected`.
  std::vector<const Site *> select(llvm::function_ref<bool(const JniFunction &)> expected,
                                   Site::Aspect aspect = Site::Main) const;
  std::vector<const Site *> select(JniFunction::Kind kind, Site::Aspect aspect = Site::Main) const {
    return select([&](const JniFunction &function) { return function.kind == kind; }, aspect);
  }
  /// Made when it is first needed.
  const Slice &slice(bool includesResults);
  std::vector<Jvm *> jvmsFor(const Procedure &procedure) const {
    return context.jvmsFor(*units[procedure.moduleIndex]);
  }
  std::vector<Jvm *> jvmsFor(const Site &site) const {
    return jvmsFor(site.frames.front().procedure());
  }

  Context &context;
  /// For each of the graph's modules.
  std::vector<const UnitFacts *> units;
  Resolver resolver;
  ProjectSide java;
  ir::CallGraph graph;
  Interpreter interpreter;
  std::vector<Site> sites;
  Traces traces;
  SiteIndex index;
  std::array<std::optional<Slice>, 2> slices;
};

/// Joins the code of all units.
ir::CallGraph buildCallGraph(ArrayRef<UnitFacts> units);

/// Reports at the site. In a wrapper, a note points at the JNI call itself.
Finding &reportAt(Context &context, const Site &site, std::string message, const PerVm &vms);

/// "its name is not a compile-time constant", for the first value that is not of this kind.
std::optional<std::string> whyNotKnown(const Values &values, Value::Kind kind, StringRef what);

} // namespace jvmlayout
