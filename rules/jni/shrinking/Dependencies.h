#pragma once

#include "java/bytecode/Linking.h"
#include "jni/Analysis.h"

namespace jvmlayout {

/// A class or a member of the class path that native code relies on, unknown to a shrinker.
struct Dependency {
  enum Kind : uint8_t {
    Class,
    /// It is looked up or registered.
    Member,
    /// The constructor that ThrowNew calls.
    ThrownConstructor,
    /// A member of an object whose class is not known. `type` is one class that has it.
    MemberOfAny,
    /// A native that is found by its function's name. It does no harm if it is removed.
    NamedNative,
  };

  Kind kind = Class;
  FileLocation location;
  /// The class as native code has it. An object's may be a subtype, unless `isExact`.
  const JavaClass *type = nullptr;
  bool isExact = true;
  bytecode::Linked member;
  /// Null for a NamedNative.
  const Site *site = nullptr;
  /// The classes of the class path whose names its descriptor, or its function's name, spells.
  std::vector<const JavaClass *> spelt;
};

/// Offsets or a size that are written into native code.
struct LayoutDependency {
  FileLocation location;
  Jvm *jvm = nullptr;
  const Layout *layout = nullptr;
  /// None where it is the size.
  std::vector<const PlacedField *> fields;
};

/// All that a shrinker must leave alone.
struct Dependencies {
  explicit Dependencies(Context &context);

  /// The VM whose classes they are. All VMs have the same but for multi-release jars.
  Jvm &jvm;
  std::vector<Dependency> named;
  std::vector<LayoutDependency> layouts;
  /// The sites that may rely on more.
  std::vector<DiagnosticNote> inconclusiveReasons;
};

} // namespace jvmlayout
