#pragma once

#include "analysis/pointsto/Sites.h"
#include "analysis/symbolic/Trace.h"

namespace jvmlayout {

/// Ties the calls that the paths meet to the sites that the values were followed to.
class SiteIndex {
public:
  SiteIndex(Traces &traces, ArrayRef<Site> sites);

  struct Match {
    /// Several for a table's rows, or for a wrapper's callers.
    ArrayRef<const Site *> sites;
    /// They start further out than the trace does, so a caller can tell them apart.
    bool isDeferred = false;
  };
  Match sitesAt(TraceId trace) const;
  TraceId getTrace(ArrayRef<Frame> frames) const;

private:
  Traces &traces;
  llvm::DenseMap<TraceId, llvm::SmallVector<const Site *, 1>> whole, inner;
};

} // namespace jvmlayout
