#pragma once

#include "jni/Analysis.h"

namespace jvmlayout {

/// Proves that a string literal or a member ID reaches nothing but the JNI calls that it is meant
/// for, in every branch of `#if`. It follows only the steps that it lists, and any other use of the
/// value defeats the proof.
///
/// Each method returns why there is no proof, or an empty string.
class UseTracer {
public:
  explicit UseTracer(Context &context);

  enum class LiteralUse : uint8_t { Lookup, NativeMethodRow };
  std::string traceLiteral(const TextRange &literal, LiteralUse expectedUse);
  std::string traceId(const Point &lookupCall);
  /// Whether the function is the same, with the same callers, under all preprocessor conditions.
  std::string checkInactiveCode(const Procedure &procedure) const;

private:
  struct Use {
    Point user;
    size_t operandIndex = 0;
  };
  /// A variable, or one member of all objects. The procedure is null unless it is a local.
  using Cell = std::tuple<const Procedure *, ir::Op, ir::Key>;
  struct Trace;

  std::string run(Trace &trace) const;
  std::string visitUse(Trace &trace, const Use &use) const;
  std::string visitStore(Trace &trace, const Point &store) const;
  std::string visitCall(Trace &trace, const Use &use) const;
  std::string checkIdentifier(StringRef identifier) const;

  Context &context;
  std::map<Point, llvm::SmallVector<Use, 2>> usesByValue;
  std::map<Cell, std::vector<Use>> usesByCell;
  std::map<TextRange, std::vector<Point>> literals;
};

} // namespace jvmlayout
