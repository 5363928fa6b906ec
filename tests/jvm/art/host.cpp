// Usage: host BOOT.dex:OTHER.dex QUESTIONS
// Each line of QUESTIONS is "CLASS OWNER FIELD DESCRIPTOR". Prints the field's offset and the
// class's instance size. The runtime is created and never started, which needs no class library.

#include <android/nativehelper/jni.h>

#include <cstdint>
#include <cstdlib>
#include <fstream>
#include <iostream>
#include <string>
#include <utility>
#include <vector>

// NOLINTBEGIN(readability-identifier-naming,misc-use-internal-linkage): these are libart's symbols.
namespace art {
struct Locks {
  static void Init();
};
struct Runtime {
  static bool Create(const std::vector<std::pair<std::string, const void *>> &, bool);
};
} // namespace art
// NOLINTEND(readability-identifier-naming,misc-use-internal-linkage)

int main(int argc, char **argv) {
  if (argc != 3)
    return 2;
  std::vector<std::pair<std::string, const void *>> options;
  for (const char *option : {"-Ximage:/nonexistent/boot.art", "-Xnoimage-dex2oat", "-Xint",
                             "-Xverify:none", "-Xno-sig-chain", "-Xmx64m"})
    options.emplace_back(option, nullptr);
  options.emplace_back(std::string("-Xbootclasspath:") + argv[1], nullptr);
  art::Locks::Init();
  if (!art::Runtime::Create(options, false))
    return 2;

  JavaVM *vm = nullptr;
  JNIEnv *env = nullptr;
  jsize count = 0;
  JNI_GetCreatedJavaVMs(&vm, 1, &count);
  vm->GetEnv(reinterpret_cast<void **>(&env), JNI_VERSION_1_6);
  jfieldID size = env->GetFieldID(env->FindClass("java/lang/Class"), "objectSize", "I");
  std::ifstream questions(argv[2]);
  for (std::string name, owner, field, type; questions >> name >> owner >> field >> type;) {
    env->PushLocalFrame(2);
    jclass asked = env->FindClass(name.c_str());
    jfieldID id = env->GetFieldID(env->FindClass(owner.c_str()), field.c_str(), type.c_str());
    // An ID points at an ArtField, whose fourth word is the offset.
    std::cout << reinterpret_cast<const uint32_t *>(id)[3] << ' ' << env->GetIntField(asked, size)
              << '\n';
    env->PopLocalFrame(nullptr);
  }
  std::cout.flush();
  // A runtime that was never started cannot be shut down.
  std::_Exit(0);
}
