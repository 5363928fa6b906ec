#pragma once

#include "support/Text.h"

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace jvmlayout {

constexpr StringRef ObjectClass = "java.lang.Object";

/// Access flags, with the values of JVMS 4.1, 4.5 and 4.6.
namespace access {
constexpr uint16_t Public = 0x1;
constexpr uint16_t Private = 0x2;
constexpr uint16_t Protected = 0x4;
constexpr uint16_t Static = 0x8;
constexpr uint16_t Final = 0x10;
constexpr uint16_t Native = 0x100;
constexpr uint16_t Interface = 0x200;
constexpr uint16_t Abstract = 0x400;
constexpr uint16_t Synthetic = 0x1000;
constexpr uint16_t Annotation = 0x2000;
constexpr uint16_t Enum = 0x4000;
constexpr uint16_t Module = 0x8000;
} // namespace access

/// A field or a method.
struct Member {
  std::string name;
  std::string descriptor;
  uint16_t flags = 0;
  /// The descriptors of their types, whatever their retention.
  std::vector<std::string> annotations;

  bool isCriticalNative() const {
    return llvm::is_contained(annotations, "Ldalvik/annotation/optimization/CriticalNative;");
  }
  bool isStatic() const { return flags & access::Static; }
  bool isNative() const { return flags & access::Native; }
};

enum class FieldOrigin : uint8_t {
  ClassFile,
  /// Its descriptor holds the type's name as it was typed, which may lack the package.
  Spec,
  /// Added by the JVM, and hidden from Java.
  Injected,
  /// Added by the flight recorder.
  Event,
};

struct Field : Member {
  FieldOrigin origin = FieldOrigin::ClassFile;
  /// Declared with a type variable, so the descriptor is that of its bound.
  bool hasVariableType = false;
  bool contended = false;
  /// The constant pool index of the @Contended group's name, which orders groups up to JDK 14.
  uint16_t groupRank = 0;
  /// Empty for a field that is a group by itself.
  std::string group;
  /// The bits of a static field's value, if that is a constant of a primitive type.
  std::optional<uint64_t> constant;

  bool isAdded() const { return origin == FieldOrigin::Injected || origin == FieldOrigin::Event; }
};

/// A member that Kotlin compiles under another name than its source has.
struct KotlinName {
  std::string written;
  std::string compiled;
  /// `compiled` is then an accessor or a field.
  bool isProperty = false;
};

/// `Jdk` stands for Android's platform too.
enum class ClassOrigin : uint8_t { Spec, ClassPath, Jdk };

struct JavaClass {
  /// The binary name, such as `a.b.C$D`.
  std::string name;
  /// Empty for java.lang.Object.
  std::string superName;
  std::vector<std::string> interfaces;
  std::vector<Field> fields;
  /// A class from the spec lists neither methods nor interfaces.
  std::vector<Member> methods;
  uint16_t flags = 0;
  uint16_t majorVersion = 0;
  bool contended = false;
  ClassOrigin origin = ClassOrigin::ClassPath;
  /// Without its directory. Empty when the compiler did not record it.
  std::string sourceFile;
  std::vector<std::string> annotations;
  std::vector<KotlinName> kotlinNames;
  /// Its fields are then in the order of their names.
  bool isFromDex = false;

  bool isInterface() const { return flags & access::Interface; }
  bool isAbstract() const { return flags & access::Abstract; }
  bool isFinal() const { return flags & access::Final; }
  /// Only the JDK's own loaders define classes in these packages.
  bool isTrusted() const {
    return origin == ClassOrigin::Jdk || name.starts_with("java.") ||
           name.starts_with("jdk.internal.vm.");
  }
};

} // namespace jvmlayout
