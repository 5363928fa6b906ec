#include "Fuzzing.h"
#include "java/classes/Jimage.h"

namespace jvmlayout {
namespace {

void fuzz(StringRef bytes) {
  Jimage image("modules", bytes.size(), [&](uint64_t offset, uint64_t size) {
    require(offset <= bytes.size() && size <= bytes.size() - offset, "a read leaves the image");
    return bytes.substr(offset, size).str();
  });
  // The seeds hold this class, so look-ups are tried even when listing fails.
  image.read("a.B");
  const std::vector<std::string> names = image.list();
  for (const std::string &name : ArrayRef(names).take_front(8))
    image.read(name);
}

} // namespace
} // namespace jvmlayout

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  return jvmlayout::fuzzWith(data, size, jvmlayout::fuzz);
}
