#pragma once

#include "analysis/pointsto/Interpreter.h"

namespace jvmlayout {

/// A JNI call with its call chain, starting at the innermost function in which all relevant
/// operands are known. Findings are reported in that function.
struct Site {
  /// A call's object operands often come from a more distant caller than its ID or its names do.
  enum Aspect : uint8_t { Main, Objects };

  Aspect aspect = Main;
  /// Outermost first.
  std::vector<Frame> frames;

  /// The operands are unknown for every caller, so this site represents them all at the JNI call.
  bool representsAllCallers = false;

  const Frame &leaf() const { return frames.back(); }
  Point call() const { return leaf().point(); }
  const JniFunction &function() const { return jniFunctionAt(call()); }
  FileLocation location() const {
    return (representsAllCallers ? leaf() : frames.front()).point().location();
  }
  bool hasRow() const {
    return llvm::any_of(frames, [](const Frame &frame) { return bool(frame.row); });
  }
  /// Whether the same code also runs with other names or IDs.
  bool isShared() const { return frames.size() > 1 || leaf().row; }
  /// A key that distinguishes sites at the same source location.
  std::string detail() const;
};

/// Finds the JNI calls whose operands can mismatch Java, and the possible raw object accesses.
std::vector<Site> findSites(const ir::CallGraph &graph, Interpreter &interpreter);

} // namespace jvmlayout
