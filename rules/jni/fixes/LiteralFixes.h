#pragma once

#include "jni/fixes/UseTracer.h"

namespace jvmlayout {

/// Replaces a string literal, provided that all its JNI uses require the same string.
class LiteralFixes {
public:
  LiteralFixes(Context &context, UseTracer::LiteralUse use) : context(context), use(use) {}

  /// Every use of a literal must be recorded, correct ones too, before any fix is attached.
  void requireReplacement(const Values &strings, StringRef replacement);
  void requireUnchanged(const Values &strings) { requireReplacement(strings, ""); }
  void attachFix(Finding &finding, const Values &strings) const;

private:
  /// A literal from a macro has no range, and is identified by its instruction.
  using Key = std::pair<TextRange, ir::Point>;
  static Key getKey(const Value &string);

  Context &context;
  const UseTracer::LiteralUse use;
  std::map<Key, std::set<std::string>> replacements;
};

} // namespace jvmlayout
