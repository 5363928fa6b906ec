#pragma once

#include "heap/Census.h"

namespace jvmlayout {

/// Which object of a dump keeps which alive. It leaves out the referents of soft, weak and phantom
/// references, and class objects, through whose static fields nearly everything is reachable.
///
/// It takes 24 bytes for each object and 4 for each reference that is not null.
class ObjectGraph {
public:
  /// Reads the file a second time. `ids` is what readHeapDump collected.
  ObjectGraph(const HeapDump &dump, std::deque<uint64_t> ids);

  /// The instances of these classes and all that they reach, each object once.
  Census reachableFrom(ArrayRef<ClassIndex> roots) const;

private:
  static constexpr uint64_t NoEdges = UINT64_MAX;
  static constexpr ClassIndex LeftOut = UINT32_MAX;
  /// Marks an object's last edge.
  static constexpr uint32_t LastEdge = 1U << 31;

  struct Node {
    ClassIndex classIndex = LeftOut;
    uint32_t length = 0;
    uint64_t firstEdge = NoEdges;
  };

  size_t classCount;
  /// In the order of their identifiers.
  std::vector<Node> nodes;
  std::deque<uint32_t> edges;
};

/// The classes of that name, one for each loader that has defined it. A nested class may be written
/// with `$` or a dot. Throws InputError, with the nearest names, when there is none.
std::vector<ClassIndex> classesNamed(const HeapDump &dump, StringRef name);

} // namespace jvmlayout
