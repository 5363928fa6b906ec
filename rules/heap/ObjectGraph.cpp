#include "heap/ObjectGraph.h"

#include "heap/HprofReader.h"
#include "model/Descriptor.h"
#include "support/Errors.h"

#include "llvm/ADT/STLExtras.h"

#include <algorithm>

namespace jvmlayout {
namespace {

/// Numbers identifiers by rank. They are addresses, so a table of address ranges leaves few to
/// search.
class Ranks {
public:
  explicit Ranks(std::deque<uint64_t> unsorted) {
    ids.reserve(unsorted.size());
    for (; !unsorted.empty(); unsorted.pop_front())
      ids.push_back(unsorted.front());
    llvm::sort(ids);
    if (ids.empty())
      return;
    while (shift < 63 && getRange(ids.back()) > ids.size() / IdsPerRange)
      ++shift;
    for (uint32_t rank = 0; rank < ids.size(); ++rank)
      rangeStarts.resize(getRange(ids[rank]) + 1, rank);
    rangeStarts.push_back(ids.size());
  }

  size_t size() const { return ids.size(); }

  std::optional<uint32_t> find(uint64_t id) const {
    if (ids.empty() || id < ids.front() || id > ids.back())
      return std::nullopt;
    const auto found = std::lower_bound(ids.begin() + rangeStarts[getRange(id)],
                                        ids.begin() + rangeStarts[getRange(id) + 1], id);
    return *found == id ? std::optional<uint32_t>(found - ids.begin()) : std::nullopt;
  }

private:
  static constexpr size_t IdsPerRange = 16;

  uint64_t getRange(uint64_t id) const { return (id - ids.front()) >> shift; }

  std::vector<uint64_t> ids;
  std::vector<uint32_t> rangeStarts;
  unsigned shift = 0;
};

/// Where an instance's record has the references that keep their objects alive.
std::vector<uint32_t> strongReferences(const HeapDump &dump, ClassIndex index, unsigned idSize) {
  std::vector<uint32_t> positions;
  uint32_t position = 0;
  bool isWeak = false;
  // The record has the class's own fields first, then its superclass's.
  for (std::optional level = index; level; level = dump.classes[*level].super) {
    const DumpClass &owner = dump.classes[*level];
    isWeak |= owner.name == "java.lang.ref.SoftReference" ||
              owner.name == "java.lang.ref.WeakReference" ||
              owner.name == "java.lang.ref.PhantomReference";
    for (const Member &field : owner.fields) {
      const Primitive *primitive = getPrimitive(field.descriptor);
      const bool isReferent = owner.name == "java.lang.ref.Reference" && field.name == "referent";
      if (!primitive && !(isWeak && isReferent))
        positions.push_back(position);
      position += primitive ? primitive->size : idSize;
    }
  }
  return positions;
}

std::string withoutNesting(StringRef name) {
  std::string key = withDots(name);
  std::ranges::replace(key, '$', '.');
  return key;
}

} // namespace

ObjectGraph::ObjectGraph(const HeapDump &dump, std::deque<uint64_t> ids)
    : classCount(dump.classes.size()) {
  if (ids.size() >= LastEdge)
    throw InputError(
        concat("references are followed in dumps of fewer than ", LastEdge, " objects"),
        {dump.path});
  const Ranks ranks(std::move(ids));
  nodes.resize(ranks.size());

  HprofReader reader(dump.path);
  std::vector<std::vector<uint32_t>> references(classCount);
  for (ClassIndex index = 0; index < classCount; ++index)
    if (dump.census[index].instances() > 0 && !dump.classes[index].isArray())
      references[index] = strongReferences(dump, index, reader.idSize());

  for (HeapObject object; reader.next(object);) {
    const std::optional<uint32_t> rank = ranks.find(object.id);
    if (!rank || object.classIndex >= classCount)
      reader.fail("the dump changed while it was being read");
    const DumpClass &objectClass = dump.classes[object.classIndex];
    if (objectClass.name == ClassClass)
      continue;
    const uint64_t firstEdge = edges.size();
    auto follow = [&](uint64_t position) {
      // Null, a class object, or an object that the JVM left out of the dump has no rank.
      if (const std::optional<uint32_t> target = ranks.find(reader.referenceAt(position)))
        edges.push_back(*target);
    };
    if (isReference(objectClass.elementDescriptor))
      for (uint64_t element = 0; element < object.length; ++element)
        follow(element * reader.idSize());
    llvm::for_each(references[object.classIndex], follow);

    const bool hasEdges = edges.size() > firstEdge;
    if (hasEdges)
      edges.back() |= LastEdge;
    nodes[*rank] = {object.classIndex, object.length, hasEdges ? firstEdge : NoEdges};
  }
}

Census ObjectGraph::reachableFrom(ArrayRef<ClassIndex> roots) const {
  Census census(classCount);
  std::vector<bool> isRoot(classCount);
  for (const ClassIndex root : roots)
    isRoot[root] = true;

  std::vector<bool> reached(nodes.size());
  std::deque<uint32_t> pending;
  auto reach = [&](uint32_t rank) {
    if (!reached[rank] && nodes[rank].classIndex != LeftOut) {
      reached[rank] = true;
      pending.push_back(rank);
    }
  };
  for (uint32_t rank = 0; rank < nodes.size(); ++rank) {
    if (nodes[rank].classIndex != LeftOut && isRoot[nodes[rank].classIndex])
      reach(rank);
    while (!pending.empty()) {
      const Node &node = nodes[pending.back()];
      pending.pop_back();
      census[node.classIndex].add(node.length);
      for (uint64_t edge = node.firstEdge; edge != NoEdges;
           edge = edges[edge] & LastEdge ? NoEdges : edge + 1)
        reach(edges[edge] & ~LastEdge);
    }
  }
  return census;
}

std::vector<ClassIndex> classesNamed(const HeapDump &dump, StringRef name) {
  const std::string expected = withoutNesting(name);
  if (expected == ClassClass)
    throw InputError("class objects are not followed, so java.lang.Class has no deep size");
  std::vector<ClassIndex> found;
  std::vector<std::string> names;
  std::vector<std::string> namesakes;
  for (const auto &[index, candidate] : llvm::enumerate(dump.classes)) {
    if (candidate.name.empty())
      continue;
    names.push_back(candidate.name);
    if (withoutNesting(candidate.name) == expected)
      found.push_back(index);
    else if (namesakes.size() < 3 && getSimpleName(candidate.name) == getSimpleName(expected))
      namesakes.push_back(candidate.name);
  }
  if (found.empty())
    throw InputError(concat("the dump has no class ", quote(name),
                            namesakes.empty() ? didYouMean(name, names) : didYouMean(namesakes)));
  return found;
}

} // namespace jvmlayout
