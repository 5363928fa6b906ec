#include "output/LayoutRuns.h"

#include "model/Descriptor.h"

#include "llvm/ADT/STLExtras.h"

namespace jvmlayout {
namespace {

using Kind = ByteRun::Kind;

ByteRun gapRun(uint64_t offset, uint64_t size, GapKind kind) {
  return {offset, size, Kind::Gap, concat(getName(kind), " gap"), nullptr, kind};
}

} // namespace

std::string ByteRun::description() const {
  if (!field)
    return kind == Kind::Elements ? label : concat("(", label, ")");
  return concat(getJavaType(field->field->descriptor), " ", field->qualifiedName(),
                field->field->isAdded() ? " (added by the JVM)" : "");
}

std::vector<ByteRun> getRuns(const Subject &subject) {
  const Vm &vm = subject.jvm->vm();
  const auto [first, second] = vm.runtime().headerParts(vm);
  std::vector<ByteRun> runs{{0, vm.wordSize, Kind::Header, first.str()},
                            {vm.wordSize, vm.classPointerSize(), Kind::Header, second.str()}};
  if (subject.layout) {
    for (const PlacedField &placed : subject.layout->fields)
      runs.push_back({placed.offset, placed.size, Kind::Field, placed.field->name, &placed});
    for (const Gap &gap : getGaps(*subject.layout))
      runs.push_back(gapRun(gap.offset, gap.size, gap.kind));
  } else {
    const std::string &element = subject.array.elementDescriptor;
    const uint64_t afterLength = vm.headerSize() + 4;
    const uint64_t base = vm.arrayBase(element);
    const uint64_t end = base + subject.array.length * vm.getSize(element);
    runs.push_back({vm.headerSize(), 4, Kind::Header, "array length"});
    runs.push_back(gapRun(afterLength, base - afterLength, GapKind::Alignment));
    runs.push_back({base, end - base, Kind::Elements,
                    concat(subject.array.length, " x ", getJavaType(element))});
    runs.push_back(gapRun(end, subject.size() - end, GapKind::Tail));
  }
  llvm::erase_if(runs, [](const ByteRun &run) { return run.size == 0; });
  llvm::sort(runs, [](const ByteRun &a, const ByteRun &b) { return a.offset < b.offset; });
  return runs;
}

std::string getLoss(ArrayRef<ByteRun> runs) {
  uint64_t inside = 0;
  uint64_t atEnd = 0;
  for (const ByteRun &run : runs)
    if (run.kind == Kind::Gap)
      (run.gap == GapKind::Tail ? atEnd : inside) += run.size;
  return concat(formatCount(inside + atEnd, "byte"), " (", inside, " inside, ", atEnd,
                " at the end)");
}

} // namespace jvmlayout
