#include "jni/api/JniFunction.h"

#include "model/Descriptor.h"

#include "llvm/ADT/StringMap.h"

namespace jvmlayout {
namespace {

const JniFunction NoFunction;

ArrayRef<JniFunction> allFunctions() {
  using enum JniFunction::Trait;
  using enum JniFunction::Role;
  static const std::vector<JniFunction> Functions{
#define ROW(name, kind, result, failure, traits, type, ...)                                        \
  {#name, JniFunction::kind, JniFunction::Result::result, JniFunction::Failure::failure, traits,   \
   type,  {__VA_ARGS__}},
#define SINCE(name, release)
#include "jni/api/Functions.def"
#undef SINCE
#undef ROW
  };
  return Functions;
}

const JniFunction &firstThat(llvm::function_ref<bool(const JniFunction &)> matches) {
  const JniFunction *found = llvm::find_if(allFunctions(), matches);
  return found == allFunctions().end() ? NoFunction : *found;
}

} // namespace

bool JniFunction::hasTypedOperand() const {
  return kind == ThrowNew || kind == NewArray ||
         (roles[0] >= Role::Throwable && roles[0] <= Role::Tested);
}

unsigned JniFunction::getFirstRelease() const {
#define ROW(...)
#define SINCE(function, release)                                                                   \
  if (name == #function)                                                                           \
    return release;
#include "jni/api/Functions.def"
#undef SINCE
#undef ROW
  return 0;
}

const JniFunction &JniFunction::sibling(StringRef descriptor, bool isStatic) const {
  const uint16_t expected = isStatic ? (traits & ~Nonvirtual) | Static : traits & ~Static;
  const bool isArray = type.starts_with("[");
  return firstThat([&](const JniFunction &other) {
    return other.kind == kind && other.traits == expected &&
           other.result == (isArray ? result : other.result) &&
           (!isArray || other.roles == roles) &&
           other.type == (isReference(descriptor) && !isArray ? "L" : descriptor);
  });
}

const JniFunction &JniFunction::counterpart() const {
  constexpr uint16_t Family = Utf | WhileCritical;
  return firstThat([&](const JniFunction &other) {
    return other.kind == (kind == Acquire ? Release : Acquire) && other.type == type &&
           (other.traits & Family) == (traits & Family);
  });
}

const JniFunction &jniFunctionNamed(StringRef name) {
  static const auto ByName = [] {
    llvm::StringMap<const JniFunction *> map;
    for (const JniFunction &function : allFunctions())
      map[function.name] = &function;
    return map;
  }();
  const JniFunction *found = ByName.lookup(name);
  return found ? *found : NoFunction;
}

const JniFunction &jniFunctionAt(const ir::Point &call) {
  return call && call->op == ir::Op::Intrinsic ? jniFunctionNamed(call.text()) : NoFunction;
}

const JniFunction &lookupFunctionFor(bool isField, bool isStatic) {
  const uint16_t traits = (isField ? JniFunction::Field : 0) | (isStatic ? JniFunction::Static : 0);
  return firstThat([&](const JniFunction &function) {
    return function.kind == JniFunction::GetId && function.traits == traits;
  });
}

std::string descriptorPromisedBy(StringRef jniName) {
  if (jniName == "jstring" || jniName == "jthrowable")
    return jniName == "jstring" ? "Ljava/lang/String;" : "Ljava/lang/Throwable;";
  if (!jniName.consume_front("j") || !jniName.consume_back("Array"))
    return "";
  const Primitive *primitive = primitiveNamed(jniName);
  return primitive ? concat("[", primitive->descriptor) : "[Ljava/lang/Object;";
}

const JniFunction &jniFunctionOfKind(JniFunction::Kind kind, uint16_t traits) {
  return firstThat([&](const JniFunction &function) {
    return function.kind == kind && (function.traits & traits) == traits;
  });
}

} // namespace jvmlayout
