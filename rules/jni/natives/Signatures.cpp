#include "jni/natives/Signatures.h"
#include "jni/api/JniFunction.h"
#include "jni/lookups/JavaTypes.h"
#include "model/art/ApiLevel.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace jvmlayout {
namespace {

/// A pointer may stand for an integer of its width, as a native handle often does.
bool carriesInteger(const NativeType &type, uint64_t bytes) {
  const bool isAddress = type.kind == NativeType::Pointer && !type.isJniReference();
  return (type.kind == NativeType::Integer || isAddress) && type.bytes() == bytes;
}

bool carriesReference(const NativeType &type) {
  return type.isJniReference() || type.jniName == NativeType::AnyPointer;
}

/// Arguments narrower than `int` or `double` are promoted, and the JVM reads them so.
bool fitsVariadic(const NativeType &type, StringRef descriptor) {
  const Primitive *primitive = getPrimitive(descriptor);
  // A class that wraps one handle is passed as that handle is.
  if (!primitive)
    return carriesReference(type) || (type.kind == NativeType::Record && type.bytes() == 8);
  if (primitive->isFloating())
    return type.kind == NativeType::Floating && type.bytes() == 8;
  return carriesInteger(type, std::max(primitive->size, 4U));
}

/// A name from jni.h that is more specific than `jobject` must not contradict the Java type.
bool contradicts(StringRef jniName, StringRef descriptor) {
  const bool isArray = descriptor.starts_with("[");
  if (jniName == NativeType::AnyPointer || jniName == "jobject" || jniName == "jweak" ||
      jniName == getJniType(descriptor))
    return false;
  if (jniName == "jarray")
    return descriptor == "Ljava/lang/String;" || descriptor == "Ljava/lang/Class;";
  // Object and the interfaces could be anything, so only a type with a name of its own is sure.
  return isArray || (getJniType(descriptor) != "jobject" && descriptor != "Ljava/lang/Throwable;");
}

bool fitsDeclared(const NativeType &type, StringRef descriptor) {
  if (descriptor == "V" || type.kind == NativeType::Void)
    return descriptor == "V" && type.kind == NativeType::Void;
  const Primitive *primitive = getPrimitive(descriptor);
  if (!primitive)
    return carriesReference(type) && !contradicts(type.jniName, descriptor);
  if (primitive->isFloating())
    return type.kind == NativeType::Floating && type.bytes() == primitive->size;
  return carriesInteger(type, primitive->size);
}

/// Whether no object of the Java type can be what the C type's name says.
bool isOtherKind(Classes &classes, StringRef jniName, StringRef descriptor) {
  const std::string promised = jniName == "jarray"   ? "[B"
                               : jniName == "jclass" ? "Ljava/lang/Class;"
                                                     : descriptorPromisedBy(jniName);
  return !promised.empty() && descriptor.starts_with("L") &&
         !canBeInstanceOf(classes, Value::object(classNameIn(descriptor)), classNameIn(promised));
}

std::string conventionProblem(const ir::Function &function, StringRef name) {
  return function.lacksSystemConvention
             ? concat(name,
                      " lacks JNICALL, so on 32-bit Windows it leaves its arguments on the stack")
             : "";
}

std::string describe(StringRef descriptor) {
  const Primitive *primitive = getPrimitive(descriptor);
  return quote(getJavaType(descriptor)) +
         (primitive ? concat(" (", formatCount(primitive->size, "byte"), ")") : "");
}

/// `leading` counts the JNIEnv and the receiver, if they are passed.
std::string parameterProblem(Classes &classes, const ir::Function &function, StringRef name,
                             const MethodType &method, StringRef methodName, size_t leading) {
  const std::vector<NativeType> &parameters = function.parameters;
  const size_t passed = method.parameters.size() + leading;
  // A function may leave off the JNIEnv and the receiver when nothing follows them.
  const bool countFits =
      parameters.size() == passed ||
      (parameters.size() < passed && (method.parameters.empty() || function.isVariadic));
  if (!countFits) {
    std::vector<std::string> right{"JNIEnv *", "jobject"};
    right.resize(leading);
    for (const std::string &descriptor : method.parameters)
      right.push_back(getJniType(descriptor));
    return concat(name, " has ", formatCount(parameters.size(), "parameter"), ", but ", methodName,
                  " passes ", right.size(), "; they are (", llvm::join(right, ", "), ")");
  }
  for (const auto &[index, type] : llvm::enumerate(parameters)) {
    if (index < leading) {
      if (type.kind != NativeType::Pointer ||
          (index == 0 ? type.isJniReference() || type.spelling == "JavaVM *"
                      : type.jniName == "JNIEnv *"))
        return concat("parameter ", index + 1, " of ", name, " is ", type.describe(),
                      ", but the JVM passes ",
                      index == 0 ? "a 'JNIEnv *'" : "the receiver or its class");
    } else if (const std::string &descriptor = method.parameters[index - leading];
               !fitsDeclared(type, descriptor) || isOtherKind(classes, type.jniName, descriptor)) {
      return concat("parameter ", index + 1, " of ", name, " is ", type.describe(), ", but ",
                    methodName, " passes ", describe(descriptor), "; it should be ",
                    quote(getJniType(descriptor)));
    }
  }
  return "";
}

} // namespace

std::string getJniType(StringRef descriptor) {
  if (descriptor == "V")
    return "void";
  if (const Primitive *primitive = getPrimitive(descriptor))
    return concat("j", primitive->name);
  if (descriptor.consume_front("["))
    return (getPrimitive(descriptor) ? getJniType(descriptor) : "jobject") + "Array";
  for (const StringRef name : {"String", "Class", "Throwable"})
    if (descriptor == concat("Ljava/lang/", name, ";"))
      return "j" + name.lower();
  return "jobject";
}

std::string variadicProblem(ArrayRef<NativeType> arguments, const MethodType &method,
                            StringRef methodName) {
  if (arguments.size() == 1 && StringRef(arguments.front().spelling).ends_with("jvalue *"))
    return concat(methodName, " gets an array of jvalue, which only the A form of the call takes");
  if (arguments.size() != method.parameters.size())
    return concat(methodName, " takes ", formatCount(method.parameters.size(), "argument"),
                  ", but gets ", arguments.size());
  for (const auto &[index, argument] : llvm::enumerate(arguments)) {
    const std::string &descriptor = method.parameters[index];
    if (!fitsVariadic(argument, descriptor))
      return concat("argument ", index + 1, " of ", methodName, " is ", describe(descriptor),
                    ", but is passed as ", argument.describe(),
                    "; a variadic call converts nothing, so pass a ", getJniType(descriptor));
  }
  return "";
}

std::string hookProblem(const ir::Function &function) {
  const std::string name = quote(function.symbol());
  if (isLoadHook(function.symbol()) && !carriesInteger(function.result, 4))
    return concat(name, " returns ", function.result.describe(),
                  ", but the JVM expects the 'jint' of a JNI version");
  const std::vector<NativeType> &parameters = function.parameters;
  if (parameters.size() > 2 || llvm::any_of(parameters, [](const NativeType &type) {
        return type.kind != NativeType::Pointer || type.isJniReference() ||
               type.jniName == "JNIEnv *";
      }))
    return concat(name, " has other parameters than the JVM passes; they are (JavaVM *, void *)");
  return conventionProblem(function, name);
}

std::string signatureProblem(Jvm &jvm, const ir::Function &function, const MethodType &method,
                             StringRef methodName, const Member *declared) {
  const std::string name = function.name == "operator()" ? "the lambda" : quote(function.name);
  const bool takesEnvironment =
      !function.parameters.empty() && function.parameters.front().jniName == "JNIEnv *";
  // Where the method is not known, the function shows how it expects to be called.
  const bool isMarked =
      declared ? declared->isCriticalNative()
               : !takesEnvironment && function.parameters.size() == method.parameters.size();
  const bool isCritical = isMarked && jvm.vm().jni().hasCriticalNatives;
  // One that reads none of its parameters works either way.
  const bool readsParameters =
      function.blocks.empty() ||
      llvm::any_of(function.instructions, [&](const ir::Instruction &each) {
        return llvm::any_of(each.operands, [&](const ir::Operand &operand) {
          return function.instructions[operand.value].op == ir::Op::Parameter;
        });
      });
  if (isCritical && takesEnvironment && (readsParameters || !method.parameters.empty()))
    return concat(
        name, " takes a 'JNIEnv *', but ", methodName,
        " is a @CriticalNative, which gets neither that nor a class; its parameters are (",
        llvm::join(llvm::map_range(method.parameters, getJniType), ", "), ")");
  if (const std::string problem = isCritical && takesEnvironment
                                      ? ""
                                      : parameterProblem(jvm.classes(), function, name, method,
                                                         methodName, isCritical ? 0 : 2);
      !problem.empty())
    return problem + (declared && isMarked && !isCritical && !takesEnvironment
                          ? concat("; only Android heeds @CriticalNative, and only from API level ",
                                   android::CriticalNatives)
                          : "");
  if (!fitsDeclared(function.result, method.result))
    return concat(name, " returns ", function.result.describe(), ", but ", methodName, " returns ",
                  describe(method.result), "; it should be ", quote(getJniType(method.result)));
  return conventionProblem(function, name);
}

} // namespace jvmlayout
