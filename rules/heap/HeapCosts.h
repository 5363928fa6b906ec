#pragma once

// What a dump's objects would take on each of a project's VMs.

#include "heap/Census.h"
#include "heap/DumpLayouts.h"
#include "java/Subjects.h"

namespace jvmlayout {

struct Cost {
  uint64_t bytes = 0;
  /// The bytes that hold no header, array length, field or element.
  uint64_t padding = 0;
  /// The part of `bytes` that is an estimate.
  uint64_t estimated = 0;

  Cost &operator+=(const Cost &other);
};

struct ClassOnVm : Cost {
  /// Why the figures are estimates. Empty when they are exact.
  std::string estimate;
  /// One instance, or an array of the mean length.
  Subject sample;
};

/// Classes of one name from several loaders count as one.
struct ClassCost {
  std::string name;
  uint64_t instances = 0;
  std::vector<ClassOnVm> byVm;
};

/// A class whose instances are larger than those of one class with all the same fields.
struct HierarchyCost {
  Subject subject;
  std::vector<Gap> gaps;
  uint64_t instances = 0;
  uint32_t perInstance = 0;
  bool isEstimate = false;

  uint64_t bytes() const { return instances * perInstance; }
};

struct DeepCost {
  std::string name;
  uint64_t instances = 0;
  /// The instances and all that they reach.
  uint64_t objects = 0;
  std::vector<Cost> byVm;
};

/// Lists named `byVm` follow `jvms`. It points into the project, which must outlive it.
class HeapCosts {
public:
  /// `deepClasses` are those to find the reachable bytes of, for which the file is read twice.
  HeapCosts(const std::string &path, Project &project, ArrayRef<std::string> deepClasses);
  HeapCosts(const HeapCosts &) = delete;
  HeapCosts &operator=(const HeapCosts &) = delete;
  ~HeapCosts() = default;

  std::vector<const Jvm *> jvms;
  /// Costliest first, on the first VM.
  std::vector<ClassCost> classes;
  uint64_t instances = 0;
  std::vector<Cost> totalByVm;
  /// Costliest first.
  std::vector<HierarchyCost> hierarchyGaps;
  std::vector<DeepCost> deep;

private:
  ClassOnVm getCost(ClassIndex index, const ClassStatistics &tally, DumpLayouts &layouts) const;
  void addClassObjects(ClassIndex classClass, ClassCost &row);
  void addClasses();
  void addHierarchyGaps();
  void addDeepCosts(ArrayRef<std::string> names, std::deque<uint64_t> ids);

  HeapDump dump;
  std::deque<DumpLayouts> layoutsByVm;
};

} // namespace jvmlayout
