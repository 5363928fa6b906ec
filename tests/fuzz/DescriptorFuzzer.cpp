#include "Fuzzing.h"
#include "model/Descriptor.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/JSON.h"

namespace jvmlayout {
namespace {

void fuzz(StringRef text) {
  require(llvm::json::isUTF8(fromModifiedUtf8(text)), "decoding gives invalid UTF-8");
  const std::string type = getJavaType(text);
  if (isFieldDescriptor(text)) {
    require(canNameType(text, text), "a type does not name itself");
    // A class file may name a class `int`, which Java source cannot tell from the primitive.
    require(getJavaType(getDescriptor(type)) == type, "a type changes on its way back");
  }
  if (const std::optional<MethodType> method = parseMethodDescriptor(text))
    require(concat("(", llvm::join(method->parameters, ""), ")", method->result) == text,
            "a method's parts do not add up to its descriptor");
}

} // namespace
} // namespace jvmlayout

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  return jvmlayout::fuzzWith(data, size, jvmlayout::fuzz);
}
