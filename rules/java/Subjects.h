#pragma once

// What `show` and its kin are asked about: classes and arrays, on each VM.

#include "java/Project.h"

namespace jvmlayout {

struct ArrayType {
  std::string elementDescriptor;
  uint64_t length = 0;

  /// `int[3]`, or `int[3][]` for three references to `int[]`.
  std::string name() const;
};

/// Reads `int[3]`, `a.B[3][]` and `int[]`, which has no elements. Nothing when `text` names no
/// array; throws InputError for a malformed one.
std::optional<ArrayType> parseArrayType(StringRef text);

/// A class or an array on one VM.
struct Subject {
  Jvm *jvm = nullptr;
  /// Null for an array.
  const Layout *layout = nullptr;
  ArrayType array;
  /// With what the spec says that its fields hold. See addDeepSizes.
  std::optional<uint64_t> deepSize;

  std::string name() const { return layout ? layout->javaClass->name : array.name(); }
  uint64_t size() const {
    return layout ? layout->size : jvm->vm().arraySize(array.elementDescriptor, array.length);
  }
};

struct Skipped {
  std::string className;
  std::string vm;
  std::string reason;

  std::string message() const {
    return concat("skipped ", className, " on ", quote(vm), ": ", reason);
  }
};

struct Selection {
  /// Class by class, and within a class in the order of the VMs.
  std::vector<Subject> subjects;
  std::vector<Skipped> skipped;
};

/// Throws InputError for a name that is unknown or cannot be laid out.
Selection selectNamed(Project &project, ArrayRef<std::string> names);

/// Every class of the spec and the class path that is no interface, or the JDK's when there are
/// none. Those that cannot be laid out are skipped; if the cause is a missing JDK, that is thrown
/// instead unless `skipWithoutJdk`.
Selection selectAll(Project &project, bool skipWithoutJdk = false);

} // namespace jvmlayout
