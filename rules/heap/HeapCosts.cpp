#include "heap/HeapCosts.h"

#include "heap/ObjectGraph.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MathExtras.h"

#include <map>

namespace jvmlayout {
namespace {

constexpr StringRef StackChunkClass = "jdk.internal.vm.StackChunk";

void merge(ClassOnVm &sum, const ClassOnVm &part) {
  if (part.bytes > sum.bytes)
    sum.sample = part.sample;
  sum += part;
  if (sum.estimate.empty())
    sum.estimate = part.estimate;
}

} // namespace

Cost &Cost::operator+=(const Cost &other) {
  bytes += other.bytes;
  padding += other.padding;
  estimated += other.estimated;
  return *this;
}

HeapCosts::HeapCosts(const std::string &path, Project &project, ArrayRef<std::string> deepClasses) {
  if (!deepClasses.empty() &&
      llvm::sys::fs::get_file_type(path) == llvm::sys::fs::file_type::fifo_file)
    throw InputError("following references reads the dump twice, so it cannot be a pipe", {path});
  std::deque<uint64_t> ids;
  dump = readHeapDump(path, deepClasses.empty() ? nullptr : &ids);
  for (Jvm &jvm : project.jvms()) {
    jvms.push_back(&jvm);
    layoutsByVm.emplace_back(dump.classes, jvm);
  }
  addClasses();
  addHierarchyGaps();
  if (!deepClasses.empty())
    addDeepCosts(deepClasses, std::move(ids));
}

ClassOnVm HeapCosts::getCost(ClassIndex index, const ClassStatistics &tally,
                             DumpLayouts &layouts) const {
  const DumpClass &dumped = dump.classes[index];
  const Vm &vm = layouts.jvm().vm();
  ClassOnVm cost;
  cost.sample.jvm = &layouts.jvm();
  if (dumped.isArray()) {
    cost.sample.array = {dumped.elementDescriptor, tally.elements() / tally.instances()};
    cost.bytes = tally.arrayBytes(vm, dumped.elementDescriptor);
    cost.padding = cost.bytes - tally.instances() * (vm.headerSize() + sizeof(int32_t)) -
                   tally.elements() * vm.getSize(dumped.elementDescriptor);
    cost.estimate = layouts.arrayEstimate(dumped);
  } else {
    const DumpLayout &known = layouts.of(index);
    cost.sample.layout = known.layout;
    cost.bytes = tally.instances() * known.layout->size;
    cost.padding = tally.instances() * known.layout->unusedBytes();
    cost.estimate =
        dumped.name == StackChunkClass ? "a dump lacks a stack chunk's frames" : known.estimate;
  }
  cost.estimated = cost.estimate.empty() ? 0 : cost.bytes;
  return cost;
}

/// A class object is a java.lang.Class followed by the static fields of the class it stands for.
void HeapCosts::addClassObjects(ClassIndex classClass, ClassCost &row) {
  auto hasClassObject = [](const DumpClass &dumped) { return dumped.id && !dumped.name.empty(); };
  row.instances += llvm::count_if(dump.classes, hasClassObject);
  for (auto [cost, layouts] : llvm::zip(row.byVm, layoutsByVm)) {
    const Vm &vm = layouts.jvm().vm();
    const Layout &fixed = *layouts.of(classClass).layout;
    for (const DumpClass &dumped : llvm::make_filter_range(dump.classes, hasClassObject)) {
      const uint64_t end = uint64_t{fixed.size} + dumped.staticReferences * vm.referenceSize() +
                           dumped.staticPrimitiveBytes;
      const uint64_t size = llvm::alignTo(end, vm.objectAlignment);
      cost += {size, fixed.unusedBytes() + size - end};
    }
    cost.sample = {&layouts.jvm(), &fixed, {}};
    cost.estimated = cost.bytes;
    cost.estimate = "a dump does not list every class object, nor the size of any";
  }
}

void HeapCosts::addClasses() {
  std::map<StringRef, ClassCost> rows;
  auto getRow = [&](ClassIndex index) -> ClassCost & {
    ClassCost &row = rows[dump.classes[index].name];
    row.name = dump.classes[index].name;
    row.byVm.resize(jvms.size());
    return row;
  };
  for (const auto &[index, tally] : llvm::enumerate(dump.census)) {
    if (tally.instances() == 0)
      continue;
    ClassCost &row = getRow(index);
    row.instances += tally.instances();
    for (auto [cost, layouts] : llvm::zip(row.byVm, layoutsByVm))
      merge(cost, getCost(index, tally, layouts));
  }
  const auto classClass = llvm::find_if(
      dump.classes, [](const DumpClass &dumped) { return dumped.name == ClassClass; });
  if (const ClassIndex index = classClass - dump.classes.begin(); index < dump.classes.size())
    addClassObjects(index, getRow(index));

  totalByVm.resize(jvms.size());
  for (ClassCost &row : llvm::make_second_range(rows)) {
    instances += row.instances;
    for (auto [total, cost] : llvm::zip(totalByVm, row.byVm))
      total += cost;
    classes.push_back(std::move(row));
  }
  llvm::stable_sort(classes, [](const ClassCost &a, const ClassCost &b) {
    return a.byVm.front().bytes > b.byVm.front().bytes;
  });
}

void HeapCosts::addHierarchyGaps() {
  for (DumpLayouts &layouts : layoutsByVm) {
    std::map<std::pair<StringRef, uint32_t>, HierarchyCost> costs;
    for (const auto &[index, dumped] : llvm::enumerate(dump.classes)) {
      if (dump.census[index].instances() == 0 || dumped.isArray())
        continue;
      const auto &[layout, estimate] = layouts.of(index);
      std::vector<Gap> gaps = getGaps(*layout);
      llvm::erase_if(gaps, [](const Gap &gap) { return gap.kind != GapKind::Hierarchy; });
      const uint32_t flat =
          gaps.empty() ? layout->size : flattenedSize(layouts.jvm().vm(), *layout);
      if (flat >= layout->size)
        continue;
      HierarchyCost &cost = costs[{dumped.name, layout->size - flat}];
      cost = {{&layouts.jvm(), layout, {}},
              std::move(gaps),
              cost.instances + dump.census[index].instances(),
              layout->size - flat,
              cost.isEstimate || !estimate.empty()};
    }
    llvm::append_range(hierarchyGaps, llvm::make_second_range(costs));
  }
  llvm::stable_sort(hierarchyGaps, [](const HierarchyCost &a, const HierarchyCost &b) {
    return a.bytes() > b.bytes();
  });
}

void HeapCosts::addDeepCosts(ArrayRef<std::string> names, std::deque<uint64_t> ids) {
  std::vector<std::vector<ClassIndex>> rootLists;
  for (const std::string &name : names)
    rootLists.push_back(classesNamed(dump, name));
  const ObjectGraph graph(dump, std::move(ids));
  for (const std::vector<ClassIndex> &roots : rootLists) {
    DeepCost &cost = deep.emplace_back();
    cost.name = dump.classes[roots.front()].name;
    cost.byVm.resize(jvms.size());
    for (const ClassIndex root : roots)
      cost.instances += dump.census[root].instances();
    const Census reached = graph.reachableFrom(roots);
    for (const auto &[index, tally] : llvm::enumerate(reached)) {
      if (tally.instances() == 0)
        continue;
      cost.objects += tally.instances();
      for (auto [sum, layouts] : llvm::zip(cost.byVm, layoutsByVm))
        sum += getCost(index, tally, layouts);
    }
  }
}

} // namespace jvmlayout
