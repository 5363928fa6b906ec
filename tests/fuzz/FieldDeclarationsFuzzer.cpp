#include "Fuzzing.h"
#include "java/spec/FieldDeclarations.h"
#include "model/Descriptor.h"

namespace jvmlayout {
namespace {

void fuzz(StringRef text) {
  try {
    for (const DeclaredField &declared : parseFieldDeclarations(text)) {
      require(isFieldDescriptor(declared.field.descriptor), "a descriptor is malformed");
      require(text.substr(declared.offset).starts_with(declared.field.name), "a name is misplaced");
    }
  } catch (const DeclarationError &error) {
    require(error.offset <= text.size(), "an error lies outside the text");
  }
  require(isFieldDescriptor(parseFieldType(text).descriptor), "a type's descriptor is malformed");
}

} // namespace
} // namespace jvmlayout

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  return jvmlayout::fuzzWith(data, size, jvmlayout::fuzz);
}
