// A name that decodes must be the very name that its class and method encode to, unless it spells
// a character in a form that the JVM never writes.

#include "jni/natives/NativeNames.h"

#include <cstdlib>

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  using namespace jvmlayout;
  const StringRef text(reinterpret_cast<const char *>(data), size);
  if (blurEscapes(text).size() > size)
    std::abort();
  const std::string function = "Java_" + text.str();
  const std::optional<NativeName> name = decodeNativeName(function);
  if (!name || text.contains("_0"))
    return 0;
  const Member method{name->method, "(" + name->parameters.value_or("") + ")V"};
  if (getNativeName(name->className, method, name->parameters.has_value()) != function)
    std::abort();
  return 0;
}
