#include "Fuzzing.h"

namespace jvmlayout {
namespace {

void fuzz(StringRef text) {
  const Vm vm = parseVm(text);
  require(vm.headerSize() >= 8 && vm.headerSize() <= 16, "no JVM has such a header");
  require(vm.arrayBase("J") % 8 == 0, "an array of longs is misaligned");
  require(vm.arraySize("B", 1) % vm.objectAlignment == 0, "an array's size is misaligned");
}

} // namespace
} // namespace jvmlayout

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  return jvmlayout::fuzzWith(data, size, jvmlayout::fuzz);
}
