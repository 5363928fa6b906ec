#include "model/Vm.h"

#include "model/Descriptor.h"
#include "model/art/ApiLevel.h"
#include "model/hotspot/VmString.h"
#include "support/Errors.h"

#include "llvm/Support/MathExtras.h"

namespace jvmlayout {

unsigned Vm::getSize(StringRef descriptor) const {
  const Primitive *primitive = getPrimitive(descriptor);
  return primitive ? primitive->size : referenceSize();
}

unsigned Vm::arrayBase(StringRef elementDescriptor) const {
  const unsigned afterLength = headerSize() + 4;
  const bool startsOnWord = wordSize == 8 && release < 23;
  return llvm::alignTo(afterLength, startsOnWord ? 8 : getSize(elementDescriptor));
}

uint64_t Vm::arraySize(StringRef elementDescriptor, uint64_t length) const {
  return llvm::alignTo(arrayBase(elementDescriptor) + length * getSize(elementDescriptor),
                       objectAlignment);
}

void requireModelled(const Vm &vm) {
  if (const std::string reason = vm.runtime().whyUnmodelled(vm); !reason.empty())
    throw Undecided(reason);
}

Vm parseVm(StringRef text, const VmBuild &build) {
  return android::namesArt(text) ? android::parseArt(text) : parseHotSpot(text, build);
}

std::optional<JavaVersion> parseJavaVersion(StringRef text) {
  JavaVersion version;
  const bool oldScheme = text.consume_front("1.");
  if (text.consumeInteger(10, version.release) || (oldScheme && version.release > 8))
    return std::nullopt;
  text.consume_front(".0");
  if (text.consume_front("u") || text.consume_front("_") || text.consume_front(".")) {
    unsigned update = 0;
    if (text.consumeInteger(10, update))
      return std::nullopt;
    version.update = update;
  }
  // A patch level, a build number or a vendor's suffix has no bearing on layout.
  const bool suffix = text.size() > 1 && StringRef(".+-").contains(text.front());
  if ((!text.empty() && !suffix) || text.starts_with("-X") || text.starts_with("-d"))
    return std::nullopt;
  return version;
}

} // namespace jvmlayout
