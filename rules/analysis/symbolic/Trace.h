#pragma once

#include "jni/api/JniFunction.h"

namespace jvmlayout {

/// Identifies a call chain that ends at one instruction. 0 is the empty chain.
using TraceId = uint32_t;

/// Interns call chains as `TraceId`s.
class Traces {
public:
  TraceId getOrCreateTrace(const ir::Point &call, TraceId inner = 0) {
    const auto [entry, isNew] =
        known.try_emplace({call.procedure, uint64_t{call.id} << 32 | inner}, links.size());
    if (isNew)
      links.push_back({call, inner, inner == 0 ? call : links[inner].leaf,
                       inner == 0 ? &jniFunctionAt(call) : links[inner].function});
    return entry->second;
  }

  ir::Point getOutermostCall(TraceId trace) const { return links[trace].call; }
  TraceId inner(TraceId trace) const { return links[trace].inner; }
  ir::Point leaf(TraceId trace) const { return links[trace].leaf; }
  const JniFunction &getFunction(TraceId trace) const { return *links[trace].function; }

private:
  struct Link {
    ir::Point call;
    TraceId inner = 0;
    ir::Point leaf;
    const JniFunction *function = &jniFunctionAt({});
  };

  std::vector<Link> links{Link()};
  llvm::DenseMap<std::pair<const ir::Procedure *, uint64_t>, TraceId> known;
};

} // namespace jvmlayout
