#include "heap/Census.h"

#include "heap/HprofReader.h"

namespace jvmlayout {

uint64_t ClassStatistics::arrayBytes(const Vm &vm, StringRef elementDescriptor) const {
  const uint64_t elementSize = vm.getSize(elementDescriptor);
  uint64_t bytes = lengthSum * elementSize;
  uint64_t empty = count;
  for (uint64_t length = 0; length < byRemainder.size(); ++length) {
    bytes += byRemainder[length] * (vm.arraySize(elementDescriptor, length) - length * elementSize);
    empty -= byRemainder[length];
  }
  return bytes + empty * vm.arraySize(elementDescriptor, 0);
}

HeapDump readHeapDump(const std::string &path, std::deque<uint64_t> *ids) {
  HeapDump dump{path};
  HprofReader reader(path);
  for (HeapObject object; reader.next(object);) {
    if (object.classIndex >= dump.census.size())
      dump.census.resize(object.classIndex + 1);
    dump.census[object.classIndex].add(object.length);
    if (ids)
      ids->push_back(object.id);
  }
  dump.classes = reader.takeClasses();
  dump.census.resize(dump.classes.size());
  return dump;
}

} // namespace jvmlayout
