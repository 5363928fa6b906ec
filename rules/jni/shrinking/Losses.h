#pragma once

// What a shrinker does, or may do, to the things that native code relies on.

#include "jni/shrinking/NeededRules.h"

namespace jvmlayout {

/// Both texts are empty where the dependency is safe.
struct Loss {
  std::string message;
  /// Why it cannot be told.
  std::string inconclusiveReason;
  /// Whether the class or member itself needs a rule, and which other classes do.
  bool isOwn = false;
  std::vector<const JavaClass *> classes;
};

class Losses {
public:
  Losses() = default;
  Losses(const Losses &) = delete;
  Losses &operator=(const Losses &) = delete;
  virtual ~Losses() = default;

  virtual Loss of(const Dependency &dependency) = 0;
  virtual Loss of(const LayoutDependency &dependency) = 0;
};

/// By the shrinker's output, which proves a loss, and by its rules, which can only prove safety.
std::unique_ptr<Losses> lossesInShrunkCode(Context &context);
std::unique_ptr<Losses> lossesByKeepRules(Context &context);

/// "the field a.B.c", "the constructor a.B(int)".
std::string describeMember(bytecode::Linked member);

} // namespace jvmlayout
