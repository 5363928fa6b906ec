// The first byte chooses among keep rules, a mapping, a list of API levels and Kotlin's metadata.

#include "Fuzzing.h"
#include "java/android/ApiVersions.h"
#include "java/classes/KotlinMetadata.h"
#include "java/shrinking/KeepRules.h"
#include "java/shrinking/Mapping.h"

namespace jvmlayout {
namespace {

void fuzz(StringRef text) {
  const std::string file = "/nonexistent/input";
  // With a slash, a rule could include any file on the machine.
  if (text.consume_front("k") && !text.contains('/'))
    KeepRules().parse(text, file);
  else if (text.consume_front("m"))
    Mapping(text.str(), file).getNewName("a.B", {"run", "(ILa/B;)V"});
  else if (text.consume_front("v"))
    android::ApiVersions(text, file).ofMember("a.B", "run()V");
  else if (text.consume_front("d"))
    readKotlinNames(1 + (text.size() % 2), text.str(), {"run", "I", "(I)V", "other"});
}

} // namespace
} // namespace jvmlayout

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  return jvmlayout::fuzzWith(data, size, jvmlayout::fuzz);
}
