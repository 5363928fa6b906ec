#include "Fuzzing.h"
#include "java/Subjects.h"

namespace jvmlayout {
namespace {

void fuzz(StringRef text) {
  Spec spec = parseSpec(text, "jvm-layout.yaml");
  // The input must not steer the fuzzer to files.
  spec.classpath.clear();
  spec.javaHomes.clear();
  Project project(std::move(spec), {});
  if (!project.spec().classes.empty())
    for (const Subject &subject : selectAll(project, true).subjects)
      requireSound(*subject.layout);
}

} // namespace
} // namespace jvmlayout

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  return jvmlayout::fuzzWith(data, size, jvmlayout::fuzz);
}
