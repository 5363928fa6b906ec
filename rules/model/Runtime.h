#pragma once

#include "support/Text.h"

#include <array>

namespace jvmlayout {

struct Layout;
struct Vm;

/// The value of a JNI_VERSION macro: (1, 6) for JNI_VERSION_1_6, and 21 for JNI_VERSION_21.
constexpr int64_t makeJniVersion(int64_t major, int64_t minor = 0) { return major << 16 | minor; }

/// Where JVMs differ in what JNI does. The defaults are HotSpot's.
struct JniRules {
  /// FindClass takes `La/B;`, or `a.B`, for `a/B`.
  bool takesDescriptorAsClass = true;
  bool takesDottedClass = false;
  /// GetMethodID finds a constructor that only a superclass declares.
  bool inheritsConstructors = false;
  /// A descriptor in a RegisterNatives table may start with `!`.
  bool takesFastMark = false;
  /// A @CriticalNative gets neither a JNIEnv nor a class.
  bool hasCriticalNatives = false;
  bool linksCriticalByName = false;
  /// A text may hold standard UTF-8's four-byte form.
  bool takesFourByteText = false;
  bool definesClasses = true;
  /// The range of JNI versions that JNI_OnLoad may return. It has the functions of the newest.
  int64_t oldestVersion = makeJniVersion(1, 1);
  int64_t newestVersion = INT64_MAX;
  /// ExceptionDescribe clears the exception, as the specification says.
  bool clearsDescribedException = true;
  /// The release of a critical pointer ends its region even in the mode JNI_COMMIT.
  bool ignoresCriticalReleaseMode = true;
  bool allowsStaticFinalWrites = true;
  /// FindClass finds the application's classes on a thread that has no Java frame.
  bool showsAppToAttachedThreads = true;
  /// A handle is the address of a slot that holds the object's address.
  bool hasDirectHandles = true;
  /// The calls that only read a length or a string are allowed in a critical region.
  bool allowsReadsWhileCritical = false;
  /// It aborts, or its checker does, at breaches that HotSpot lets pass.
  bool isStrict = false;
  int64_t maxLocals = INT64_MAX;
};

/// The rules of one family of JVMs. All other code asks `Vm::runtime`.
class Runtime {
public:
  Runtime() = default;
  Runtime(const Runtime &) = delete;
  Runtime &operator=(const Runtime &) = delete;
  virtual ~Runtime() = default;

  /// "JDK 17", "Android API level 26".
  virtual std::string getName(const Vm &vm) const = 0;
  /// Empty where its layouts are known.
  virtual std::string whyUnmodelled(const Vm &vm) const = 0;
  virtual bool isMeasured(const Vm &vm) const = 0;
  /// What the header's first word holds, and what the rest of it does.
  virtual std::array<StringRef, 2> headerParts(const Vm &vm) const = 0;
  /// Whether a field's name decides its place, as its declaration's order otherwise does.
  virtual bool ordersFieldsByName() const = 0;
  /// Adds the class's own fields to a layout that holds the inherited ones, and sets `contentEnd`.
  virtual void placeFields(const Vm &vm, Layout &layout) const = 0;
  virtual JniRules jniRules(const Vm &vm) const = 0;
};

const Runtime &hotSpot();
const Runtime &art();

} // namespace jvmlayout
