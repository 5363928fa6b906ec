#pragma once

// What a configuration of ProGuard or R8 keeps.

#include "support/Text.h"

namespace jvmlayout {

/// The annotations and modifiers that a class or a member must have, or must not.
struct Qualifiers {
  /// Each is a list of patterns, as `names` is.
  std::vector<std::vector<std::string>> annotations;
  uint16_t required = 0;
  uint16_t forbidden = 0;
};

struct MemberPattern : Qualifiers {
  bool takesFields = false;
  bool takesMethods = false;
  /// Empty where any member of those kinds will do.
  std::string name;
  bool isNameNegated = false;
  /// From the modifier `constructor` or `!constructor`.
  std::optional<bool> isConstructor;
  std::string type;
  std::vector<std::string> parameters;
};

struct KeepRule : Qualifiers {
  bool keepsClass = true;
  /// It applies only to a class in which every pattern finds a member.
  bool needsAllMembers = false;
  bool allowsShrinking = false;
  bool allowsObfuscation = false;
  bool includesDescriptors = false;
  /// It follows an `-if`, and so may not apply.
  bool isConditional = false;
  /// The first that matches decides, and one that starts with `!` excludes.
  std::vector<std::string> names;
  std::vector<std::string> superNames;
  Qualifiers super;
  std::vector<MemberPattern> members;
};

struct KeepRules {
  /// Both add to the rules, follow includes, and throw InputError with the place of a fault.
  void read(const std::string &file, unsigned depth = 0);
  void parse(StringRef text, const std::string &file, unsigned depth = 0);

  /// R8 takes the type `*` for any class, and ProGuard for one in no package. Set it first.
  bool isForR8 = false;
  std::vector<KeepRule> rules;
  bool shrinks = true;
  bool obfuscates = true;
  /// Those that were read, each once.
  std::vector<std::string> files;
};

} // namespace jvmlayout
