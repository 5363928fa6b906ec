#pragma once

#include "ir/CallGraph.h"

#include "llvm/ADT/SetVector.h"

namespace jvmlayout {

/// Side-effect analysis. Separates calls that can change the interpreter's state from those that
/// only return a value, which are evaluated on demand.
class Effects {
public:
  explicit Effects(const ir::CallGraph &graph);

  bool hasSideEffects(const ir::Procedure &procedure) const {
    return sideEffectProcedures.contains(&procedure);
  }
  /// Whether the value that `store` writes can affect the analysis.
  bool isRelevantStore(const ir::Point &store) const;

  /// Whether an integer in `procedure` may be the Java version without coming from a parameter or a
  /// load.
  bool readsVersion(const ir::Procedure &procedure) const {
    return versionReaders.contains(&procedure);
  }

  /// Whether `parameter` is unused or only passed to external code, which yields no information.
  bool ignoresParameter(const ir::Procedure &procedure, size_t parameter);

  /// The program dereferences JNI handles, so an integer may be a raw object pointer.
  bool readsHandles = false;

private:
  bool isEffect(const ir::Point &point) const;

  void findVersionReaders(const ir::CallGraph &graph);

  llvm::DenseSet<const ir::Procedure *> sideEffectProcedures;
  llvm::SetVector<const ir::Procedure *> versionReaders;
  llvm::DenseMap<const ir::Procedure *, llvm::SmallDenseSet<int64_t, 8>> usedParameters;
};

/// Whether `text` names a class or system property that exposes the running Java version.
bool namesVersion(StringRef text);

} // namespace jvmlayout
