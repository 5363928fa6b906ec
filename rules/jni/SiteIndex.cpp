#include "jni/SiteIndex.h"

namespace jvmlayout {

SiteIndex::SiteIndex(Traces &traces, ArrayRef<Site> sites) : traces(traces) {
  for (const Site &site : sites) {
    if (site.aspect != Site::Main)
      continue;
    const TraceId trace = getTrace(site.frames);
    whole[trace].push_back(&site);
    for (TraceId rest = traces.inner(trace); rest != 0; rest = traces.inner(rest))
      inner[rest].push_back(&site);
  }
}

TraceId SiteIndex::getTrace(ArrayRef<Frame> frames) const {
  TraceId trace = 0;
  for (const Frame &frame : llvm::reverse(frames))
    trace = traces.getOrCreateTrace(frame.point(), trace);
  return trace;
}

SiteIndex::Match SiteIndex::sitesAt(TraceId trace) const {
  // The longest match is the one that knows most of the call.
  for (TraceId rest = trace; rest != 0; rest = traces.inner(rest)) {
    const auto found = whole.find(rest);
    if (const auto outer = inner.find(rest);
        outer != inner.end() && (rest == trace || found == whole.end()))
      return {outer->second, rest == trace};
    if (found != whole.end())
      return {found->second};
  }
  return {};
}

} // namespace jvmlayout
