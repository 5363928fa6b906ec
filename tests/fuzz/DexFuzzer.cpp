#include "Fuzzing.h"
#include "java/dex/DexFile.h"

namespace jvmlayout {
namespace {

void fuzz(StringRef bytes) {
  static const std::vector<Vm> vms{parseVm("android 21"), parseVm("android 23"),
                                   parseVm("android 34")};
  dex::DexFile file(bytes.str(), "classes.dex", "", dex::DexFile::Ignored);
  for (const std::string &name : file.list()) {
    const std::shared_ptr<const dex::DexClass> read = file.read(name).value_or(ClassBytes()).dex;
    require(read != nullptr, "a listed class cannot be read");
    for (const Vm &vm : vms)
      requireSound(layOut(vm, read->javaClass, nullptr));
    for (const Member &method : read->javaClass.methods) {
      read->getSteps(method);
      read->declaredExceptions(method);
    }
  }
}

} // namespace
} // namespace jvmlayout

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  return jvmlayout::fuzzWith(data, size, jvmlayout::fuzz);
}
