#pragma once

#include <cstdint>

namespace jvmlayout::ir {

/// The type of a scalar value. `Other` covers floating-point, vector and 128-bit values.
enum class Type : uint8_t {
  Void,
  Boolean,
  Int8,
  Int16,
  Int32,
  Int64,
  UInt8,
  UInt16,
  UInt32,
  UInt64,
  Pointer,
  Other,
};

/// An inclusive interval.
struct Range {
  int64_t min = INT64_MIN, max = INT64_MAX;

  bool contains(Range other) const { return min <= other.min && other.max <= max; }
};

constexpr bool isInteger(Type type) { return type >= Type::Int8 && type <= Type::UInt64; }
constexpr bool isUnsigned(Type type) { return type >= Type::UInt8 && type <= Type::UInt64; }

/// Returns `Other` if no integer type has `bitWidth` bits.
Type getIntegerType(unsigned bitWidth, bool isSigned);
/// Returns 64 for a type that is neither an integer nor `Boolean`.
unsigned getBitWidth(Type type);
/// The values of `type`. Every value is represented as an int64_t, so a 64-bit unsigned value has
/// the range of its bit pattern.
Range getRange(Type type);
/// Converts `value` as C does: modulo 2 to the width of `type`.
int64_t convert(int64_t value, Type type);

} // namespace jvmlayout::ir
