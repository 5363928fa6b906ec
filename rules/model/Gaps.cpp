#include "model/Layout.h"

#include "llvm/Support/ErrorHandling.h"

namespace jvmlayout {

StringRef getName(GapKind kind) {
  switch (kind) {
  case GapKind::Alignment:
    return "alignment";
  case GapKind::Hierarchy:
    return "hierarchy";
  case GapKind::Contended:
    return "contended";
  case GapKind::Tail:
    return "tail";
  }
  llvm_unreachable("unknown gap kind");
}

std::vector<Gap> getGaps(const Layout &layout) {
  std::vector<Gap> gaps;
  ArrayRef<ByteRange> padding = layout.padding;
  const PlacedField *before = nullptr;
  uint32_t cursor = layout.header;

  auto addGapsUpTo = [&](uint32_t end, const PlacedField *after) {
    auto add = [&](uint32_t to, GapKind kind) {
      if (cursor >= to)
        return;
      if (!gaps.empty() && gaps.back().end() == cursor && gaps.back().kind == kind)
        gaps.back().size += to - cursor;
      else
        gaps.push_back({{cursor, to - cursor}, kind, before, after});
      cursor = to;
    };
    // Bytes beside deliberate padding are not the hierarchy's fault.
    bool padded = false;
    for (; !padding.empty() && padding.front().offset < end; padding = padding.drop_front()) {
      add(padding.front().offset, GapKind::Alignment);
      add(padding.front().end(), GapKind::Contended);
      padded = true;
    }
    if (!after)
      add(end, GapKind::Tail);
    else if (before && before->owner != after->owner && !padded)
      add(end, GapKind::Hierarchy);
    else
      add(end, GapKind::Alignment);
  };

  for (const PlacedField &placed : layout.fields) {
    addGapsUpTo(placed.offset, &placed);
    cursor = placed.end();
    before = &placed;
  }
  addGapsUpTo(layout.size, nullptr);
  return gaps;
}

} // namespace jvmlayout
