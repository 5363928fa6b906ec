#include "Fuzzing.h"
#include "java/classes/ClassFile.h"

namespace jvmlayout {
namespace {

void fuzz(StringRef bytes) {
  static const std::vector<Vm> vms{parseVm("11 -XX:-RestrictContended"),
                                   parseVm("25 -XX:-RestrictContended")};
  const JavaClass javaClass = parseClassFile(bytes, 17);
  for (const Vm &vm : vms) {
    // Laying the class out on top of itself brings in the rules for subclasses.
    const Layout parent = layOut(vm, javaClass, nullptr);
    requireSound(parent);
    requireSound(layOut(vm, javaClass, &parent));
  }
}

} // namespace
} // namespace jvmlayout

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  return jvmlayout::fuzzWith(data, size, jvmlayout::fuzz);
}
