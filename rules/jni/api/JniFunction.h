#pragma once

#include "ir/Procedure.h"

#include <array>

namespace jvmlayout {

/// A row of Functions.def.
struct JniFunction {
  enum Kind : uint8_t {
    Other,
    Version,
    FindClass,
    GetId,
    GetField,
    SetField,
    CallMethod,
    NewObject,
    RegisterNatives,
    Define,
    Superclass,
    ClassOf,
    Assignable,
    InstanceOf,
    Same,
    Allocate,
    /// It makes an object of its `type`.
    Make,
    NewArray,
    GetElement,
    SetElement,
    Throw,
    ThrowNew,
    TestException,
    DescribeException,
    ClearException,
    Fatal,
    PushFrame,
    PopFrame,
    Reserve,
    NewReference,
    DeleteLocal,
    DeleteGlobal,
    DeleteWeak,
    KindOfReference,
    Acquire,
    Release,
    EnterMonitor,
    ExitMonitor,
    GetEnvironment,
    Attach,
    Detach,

    /// `*(T **)handle`.
    ReadHandle,
    /// A cast of a handle to a pointer to a struct, which the second argument names and stands at.
    CastHandle,
    /// Gives its first argument, which a directive declares to be of the class in its second.
    DeclareType,
    AtThreadExit,
  };
  enum class Result : uint8_t {
    Nothing,
    Number,
    Count,
    Truth,
    /// Zero, or negative on failure.
    Status,
    /// These are null only on failure, unless their names say otherwise.
    Pointer,
    PointerOrNull,
    Local,
    LocalOrNull,
    Global,
    Weak,
  };
  enum class Failure : uint8_t {
    Never,
    /// Only when memory runs out, and HotSpot then leaves no exception.
    Silent,
    Memory,
    Bounds,
    Linkage,
    Lookup,
    /// Whatever the Java method throws.
    Java,
  };
  enum Trait : uint16_t {
    WhilePending = 1,
    WhileCritical = 2,
    /// The specification forbids it in a critical region, but ART allows it.
    Tolerated = 4,
    Field = 8,
    Static = 16,
    Nonvirtual = 32,
    /// The Java arguments come as a va_list, or as an array of jvalue.
    ByList = 64,
    ByArray = 128,
    Utf = 256,
    NoEnvironment = 512,
    Daemon = 1024,
  };
  enum class Role : uint8_t {
    Plain,
    // References that must not be null.
    Object,
    Class,
    Throwable,
    /// An instance of the row's `type`.
    Typed,
    AnyArray,
    PrimitiveArray,
    /// Any object will do, but only an instance of the row's `type` gives an answer.
    Tested,
    // References that may be.
    Nullable,
    /// It may be a weak one whose object has gone.
    Inspected,
    Deleted,

    Id,
    /// Modified UTF-8 that must be there, and that need not.
    Name,
    Text,
    /// Memory that it reads, and memory that it writes.
    Buffer,
    Out,
    /// What an Acquire gave.
    Pinned,
    Mode,
    /// A number or an address that Java keeps.
    Kept,
  };

  StringRef name;
  Kind kind = Other;
  Result result = Result::Nothing;
  Failure failure = Failure::Never;
  uint16_t traits = 0;
  StringRef type;
  std::array<Role, 4> roles{};

  bool is(Trait trait) const { return traits & trait; }
  bool isReal() const { return !name.empty() && kind < ReadHandle; }
  bool isLookup() const { return kind == FindClass || kind == GetId; }
  bool usesId() const { return kind >= GetField && kind <= NewObject; }
  bool testsType() const { return kind >= Assignable && kind <= Same; }
  bool packsArguments() const { return is(ByList) || is(ByArray); }
  bool givesReference() const { return result >= Result::Local; }
  /// Whether the class of one of its objects can be wrong, apart from what an ID demands.
  bool hasTypedOperand() const;
  /// The JDK release that added it, or 0 if every VM has it.
  unsigned getFirstRelease() const;
  /// Among the arguments after the JNIEnv.
  size_t idPosition() const { return is(Nonvirtual) ? 2 : 1; }
  Role getRole(size_t position) const {
    return position < roles.size() ? roles[position] : Role::Plain;
  }

  /// The function of the same family for another type and staticness. A look-up has no type.
  const JniFunction &sibling(StringRef descriptor, bool isStatic) const;
  /// The Release for an Acquire, and the other way round.
  const JniFunction &counterpart() const;
};

inline bool isReferenceRole(JniFunction::Role role) {
  return role >= JniFunction::Role::Object && role <= JniFunction::Role::Deleted;
}

/// Each gives a row with no name where there is no such function.
const JniFunction &jniFunctionNamed(StringRef name);
const JniFunction &jniFunctionAt(const ir::Point &call);
/// The first of a kind that has these traits.
const JniFunction &jniFunctionOfKind(JniFunction::Kind kind, uint16_t traits = 0);

const JniFunction &lookupFunctionFor(bool isField, bool isStatic);

/// What a type's name from jni.h, such as `jstring`, says of its object; empty if nothing.
std::string descriptorPromisedBy(StringRef jniName);

/// The functions that the JVM calls as it loads and unloads a library.
inline bool isLoadHook(StringRef name) { return name.starts_with("JNI_OnLoad"); }
inline bool isUnloadHook(StringRef name) { return name.starts_with("JNI_OnUnload"); }

/// What a row's descriptor starts with to ask ART for a fast call.
constexpr StringRef FastMark = "!";

/// The members of JNINativeMethod, by keys that need no header.
constexpr ir::Key NativeRowName = 16, NativeRowDescriptor = 17, NativeRowFunction = 18;

} // namespace jvmlayout
