#include "generate/Probe.h"

#include "generate/CText.h"
#include "model/Descriptor.h"

namespace jvmlayout {
namespace {

constexpr StringRef Opening = R"c(
// With jni.h, each struct gets two functions that ask the running JVM whether it has that layout.
// NAME_matches(env) gives 1 or 0. NAME_mismatch(env) gives NULL, or what differs. Both load and
// initialize the class, and leave no exception pending.
#if defined(__has_include)
#if __has_include(<jni.h>)
#include <jni.h>
#endif
#endif
#ifdef JNI_VERSION_1_6
)c";

/// The code tries classes that some releases lack. Each marker is split, or clang-tidy would obey
/// it here.
constexpr StringRef LintOff = "// NOLINT"
                              "BEGIN\n";
constexpr StringRef LintOn = "// NOLINT"
                             "END\n";

/// Several headers can meet in one file. Raise the guard's number, and rename what it defines,
/// whenever this changes in a way that older headers cannot use.
constexpr StringRef SharedCode = R"c(
#ifndef JVM_LAYOUT_PROBE_1
#define JVM_LAYOUT_PROBE_1
#include <stdlib.h>
#include <string.h>

#ifdef __cplusplus
#define JVM_LAYOUT_JNI env->functions
#define JVM_LAYOUT_AS(type, value) static_cast<type>(value)
#define JVM_LAYOUT_NULL nullptr
#else
#define JVM_LAYOUT_JNI (*env)
#define JVM_LAYOUT_AS(type, value) (value)
#define JVM_LAYOUT_NULL NULL
#endif
#ifdef __GNUC__
#define JVM_LAYOUT_FUNCTION __attribute__((unused)) static inline
#else
#define JVM_LAYOUT_FUNCTION static inline
#endif

// The type is empty for a reference, and the offset is 0 at the end of a list.
struct jvm_layout_field {
  jlong offset;
  const char *type;
  const char *name;
};

// A null object means a static method. Once an exception is pending, this only gives zero.
JVM_LAYOUT_FUNCTION jvalue jvm_layout_call(JNIEnv *env, const char *owner, jobject object,
                                           const char *name, const char *signature,
                                           jobject argument) {
  const char returns = strchr(signature, ')')[1];
  jvalue in, out;
  jclass type;
  jmethodID method;
  in.j = out.j = 0;
  in.l = argument;
  if (JVM_LAYOUT_JNI->ExceptionCheck(env))
    return out;
  type = JVM_LAYOUT_JNI->FindClass(env, owner);
  if (!type)
    return out;
  method = object ? JVM_LAYOUT_JNI->GetMethodID(env, type, name, signature)
                  : JVM_LAYOUT_JNI->GetStaticMethodID(env, type, name, signature);
  if (method && !object)
    out.l = JVM_LAYOUT_JNI->CallStaticObjectMethodA(env, type, method, &in);
  else if (method && returns == 'Z')
    out.z = JVM_LAYOUT_JNI->CallBooleanMethodA(env, object, method, &in);
  else if (method && returns == 'I')
    out.i = JVM_LAYOUT_JNI->CallIntMethodA(env, object, method, &in);
  else if (method && returns == 'J')
    out.j = JVM_LAYOUT_JNI->CallLongMethodA(env, object, method, &in);
  else if (method)
    out.l = JVM_LAYOUT_JNI->CallObjectMethodA(env, object, method, &in);
  if (JVM_LAYOUT_JNI->ExceptionCheck(env))
    out.j = 0;
  JVM_LAYOUT_JNI->DeleteLocalRef(env, type);
  return out;
}

JVM_LAYOUT_FUNCTION int jvm_layout_is_named(JNIEnv *env, const char *owner, jobject object,
                                            const char *expected) {
  jstring name = JVM_LAYOUT_AS(jstring, jvm_layout_call(env, owner, object, "getName",
                                                        "()Ljava/lang/String;", JVM_LAYOUT_NULL).l);
  const char *text;
  int same;
  text = name ? JVM_LAYOUT_JNI->GetStringUTFChars(env, name, JVM_LAYOUT_NULL) : JVM_LAYOUT_NULL;
  same = text && strcmp(text, expected) == 0;
  if (text)
    JVM_LAYOUT_JNI->ReleaseStringUTFChars(env, name, text);
  return same;
}

JVM_LAYOUT_FUNCTION jlong jvm_layout_offset(JNIEnv *env, const char *unsafe_name, jobject unsafe,
                                            jobject field) {
  return jvm_layout_call(env, unsafe_name, unsafe, "objectFieldOffset",
                         "(Ljava/lang/reflect/Field;)J", field).j;
}

JVM_LAYOUT_FUNCTION int jvm_layout_is_listed(JNIEnv *env, jobject field, jlong offset,
                                             const struct jvm_layout_field *listed) {
  jobject type = jvm_layout_call(env, "java/lang/reflect/Field", field, "getType",
                                 "()Ljava/lang/Class;", JVM_LAYOUT_NULL).l;
  while (listed->offset && listed->offset != offset)
    ++listed;
  if (!listed->offset || !jvm_layout_is_named(env, "java/lang/reflect/Field", field, listed->name))
    return 0;
  if (listed->type[0])
    return jvm_layout_is_named(env, "java/lang/Class", type, listed->type);
  return !jvm_layout_call(env, "java/lang/Class", type, "isPrimitive", "()Z", JVM_LAYOUT_NULL).z;
}

// Whether the instance fields of the class and its superclasses are exactly those listed.
JVM_LAYOUT_FUNCTION int jvm_layout_has_fields(JNIEnv *env, const char *unsafe_name, jobject unsafe,
                                              jclass type, const struct jvm_layout_field *listed) {
  int found = 0, same = 1;
  while (type && same) {
    // Unlike getDeclaredFields, this hides none of the JDK's fields.
    jobjectArray fields = JVM_LAYOUT_AS(
        jobjectArray, jvm_layout_call(env, "java/lang/Class", type, "getDeclaredFields0",
                                      "(Z)[Ljava/lang/reflect/Field;", JVM_LAYOUT_NULL).l);
    jclass done = type;
    jsize index = fields ? JVM_LAYOUT_JNI->GetArrayLength(env, fields) : 0;
    while (same && index-- > 0 && JVM_LAYOUT_JNI->PushLocalFrame(env, 8) == JNI_OK) {
      jobject field = JVM_LAYOUT_JNI->GetObjectArrayElement(env, fields, index);
      const jint is_static = 8 & jvm_layout_call(env, "java/lang/reflect/Field", field,
                                                 "getModifiers", "()I", JVM_LAYOUT_NULL).i;
      if (!is_static) {
        const jlong offset = jvm_layout_offset(env, unsafe_name, unsafe, field);
        same = jvm_layout_is_listed(env, field, offset, listed);
        found += same;
      }
      JVM_LAYOUT_JNI->PopLocalFrame(env, JVM_LAYOUT_NULL);
    }
    if (JVM_LAYOUT_JNI->ExceptionCheck(env))
      return 0;
    type = JVM_LAYOUT_JNI->GetSuperclass(env, done);
    JVM_LAYOUT_JNI->DeleteLocalRef(env, fields);
    JVM_LAYOUT_JNI->DeleteLocalRef(env, done);
  }
  return same && !listed[found].offset;
}

// ObjectAlignmentInBytes, or 0 from a runtime that lacks the flag or the module jdk.management.
JVM_LAYOUT_FUNCTION long jvm_layout_alignment(JNIEnv *env) {
  const char *bean_name = "com/sun/management/HotSpotDiagnosticMXBean";
  jobject flag = JVM_LAYOUT_JNI->NewStringUTF(env, "ObjectAlignmentInBytes");
  jobject bean = jvm_layout_call(
      env, "java/lang/management/ManagementFactory", JVM_LAYOUT_NULL, "getPlatformMXBean",
      "(Ljava/lang/Class;)Ljava/lang/management/PlatformManagedObject;",
      flag ? JVM_LAYOUT_JNI->FindClass(env, bean_name) : JVM_LAYOUT_NULL).l;
  jobject option = jvm_layout_call(env, bean_name, bean, "getVMOption",
                                   "(Ljava/lang/String;)Lcom/sun/management/VMOption;", flag).l;
  jstring value = JVM_LAYOUT_AS(
      jstring, jvm_layout_call(env, "com/sun/management/VMOption", option, "getValue",
                               "()Ljava/lang/String;", JVM_LAYOUT_NULL).l);
  const char *text =
      value ? JVM_LAYOUT_JNI->GetStringUTFChars(env, value, JVM_LAYOUT_NULL) : JVM_LAYOUT_NULL;
  const long alignment = text ? strtol(text, JVM_LAYOUT_NULL, 10) : 0;
  if (text)
    JVM_LAYOUT_JNI->ReleaseStringUTFChars(env, value, text);
  JVM_LAYOUT_JNI->ExceptionClear(env);
  return alignment;
}

// A reference size of 0 stands for any.
struct jvm_layout_object {
  const char *name;
  const struct jvm_layout_field *fields;
  long header, reference, unaligned_size, size;
};

JVM_LAYOUT_FUNCTION const char *jvm_layout_compare(JNIEnv *env, struct jvm_layout_object expected) {
  const char *unsafe_name = "jdk/internal/misc/Unsafe";
  const char *unsafe_type = "Ljdk/internal/misc/Unsafe;";
  jclass type = JVM_LAYOUT_JNI->FindClass(env, unsafe_name);
  jfieldID id;
  jobject unsafe, first_field;
  long alignment;
  if (!type) {
    JVM_LAYOUT_JNI->ExceptionClear(env);
    unsafe_name = "sun/misc/Unsafe";
    unsafe_type = "Lsun/misc/Unsafe;";
    type = JVM_LAYOUT_JNI->FindClass(env, unsafe_name);
  }
  id = type ? JVM_LAYOUT_JNI->GetStaticFieldID(env, type, "theUnsafe", unsafe_type)
            : JVM_LAYOUT_NULL;
  if (!id)
    return "the JVM has no Unsafe to ask";
  unsafe = JVM_LAYOUT_JNI->GetStaticObjectField(env, type, id);

  type = JVM_LAYOUT_JNI->FindClass(env, "java/lang/Integer");
  id = type ? JVM_LAYOUT_JNI->GetFieldID(env, type, "value", "I") : JVM_LAYOUT_NULL;
  first_field = id ? JVM_LAYOUT_JNI->ToReflectedField(env, type, id, JNI_FALSE) : JVM_LAYOUT_NULL;
  if (jvm_layout_offset(env, unsafe_name, unsafe, first_field) != expected.header)
    return "the object header has another size";
  type = JVM_LAYOUT_JNI->FindClass(env, "[Ljava/lang/Object;");
  if (expected.reference &&
      expected.reference != jvm_layout_call(env, unsafe_name, unsafe, "arrayIndexScale",
                                            "(Ljava/lang/Class;)I", type).i)
    return "references have another size";
  type = type ? JVM_LAYOUT_JNI->FindClass(env, expected.name) : JVM_LAYOUT_NULL;
  if (!type)
    return "the class cannot be loaded";
  if (!jvm_layout_has_fields(env, unsafe_name, unsafe, type, expected.fields))
    return JVM_LAYOUT_JNI->ExceptionCheck(env) ? "the class's fields cannot be listed"
                                               : "the class has other fields, or other offsets";
  alignment = jvm_layout_alignment(env);
  if (alignment && (expected.unaligned_size + alignment - 1) / alignment * alignment != expected.size)
    return "the object alignment gives another size";
  return JVM_LAYOUT_NULL;
}

JVM_LAYOUT_FUNCTION const char *jvm_layout_ask(JNIEnv *env, struct jvm_layout_object expected) {
  const char *difference = "the JVM is out of memory";
  if (JVM_LAYOUT_JNI->PushLocalFrame(env, 32) == JNI_OK) {
    difference = jvm_layout_compare(env, expected);
    JVM_LAYOUT_JNI->PopLocalFrame(env, JVM_LAYOUT_NULL);
  }
  JVM_LAYOUT_JNI->ExceptionClear(env);
  return difference;
}
#endif
)c";

bool isSeenFromJava(const PlacedField &placed, const Vm &vm) {
  return placed.field->origin != FieldOrigin::Injected &&
         !(vm.release <= 8 && placed.qualifiedName() == "java.lang.Throwable.backtrace");
}

void writeProbe(llvm::raw_ostream &out, const PlannedMirror &mirror) {
  const Layout &layout = *mirror.layout;
  out << "\nJVM_LAYOUT_FUNCTION const char *" << mirror.mismatchFunction() << "(JNIEnv *env) {\n"
      << "  static const struct jvm_layout_field fields[] = {\n";
  unsigned referenceSize = 0;
  for (const PlacedField &placed : layout.fields) {
    const Primitive *primitive = getPrimitive(placed.field->descriptor);
    if (!primitive)
      referenceSize = placed.size;
    if (isSeenFromJava(placed, *mirror.vms.front()))
      out << "      {" << placed.offset << ", \"" << (primitive ? primitive->name : "") << "\", "
          << jniLiteral(placed.field->name) << "},\n";
  }
  out << "      {0, \"\", \"\"}};\n"
      << "  const struct jvm_layout_object expected = {"
      << jniLiteral(withSlashes(layout.javaClass->name)) << ", fields, " << layout.header << ", "
      << referenceSize << ", " << layout.contentEnd << ", " << layout.size << "};\n"
      << "  return jvm_layout_ask(env, expected);\n}\n"
      << "JVM_LAYOUT_FUNCTION int " << mirror.matchesFunction() << "(JNIEnv *env) {\n"
      << "  return !" << mirror.mismatchFunction() << "(env);\n}\n";
}

} // namespace

void writeProbes(llvm::raw_ostream &out, ArrayRef<PlannedMirror> mirrors) {
  // The questions go through parts of the JDK that Android lacks or hides.
  auto asked = llvm::make_filter_range(mirrors, [](const PlannedMirror &mirror) {
    return llvm::any_of(mirror.vms, [](const Vm *vm) { return !vm->isArt(); });
  });
  if (asked.empty())
    return;
  out << Opening << LintOff << SharedCode;
  for (const PlannedMirror &mirror : asked)
    writeProbe(out, mirror);
  out << LintOn << "#endif\n";
}

} // namespace jvmlayout
