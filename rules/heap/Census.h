#pragma once

// How many objects a heap has of each class, in a form that gives their exact size on any VM.

#include "heap/DumpClasses.h"
#include "model/Vm.h"

#include <deque>

namespace jvmlayout {

class ClassStatistics {
public:
  void add(uint32_t length) {
    ++count;
    if (length == 0)
      return;
    lengthSum += length;
    if (byRemainder.empty())
      byRemainder.resize(LargestAlignment);
    ++byRemainder[length % LargestAlignment];
  }

  uint64_t instances() const { return count; }
  uint64_t elements() const { return lengthSum; }
  /// The total size, if these are arrays.
  uint64_t arrayBytes(const Vm &vm, StringRef elementDescriptor) const;

private:
  /// An array's padding depends on its length only through the remainder by this.
  static constexpr unsigned LargestAlignment = 256;

  uint64_t count = 0;
  uint64_t lengthSum = 0;
  /// How many arrays that are not empty have each remainder.
  std::vector<uint64_t> byRemainder;
};

/// By class index.
using Census = std::vector<ClassStatistics>;

struct HeapDump {
  std::string path;
  std::vector<DumpClass> classes;
  Census census;
};

/// Streams the file once. Memory grows with the classes alone, unless `ids` is given to collect
/// every object's identifier.
HeapDump readHeapDump(const std::string &path, std::deque<uint64_t> *ids = nullptr);

} // namespace jvmlayout
