#pragma once

// What a library's headers declare on one target. Facts refer to each other by index.

#include <cstdint>
#include <string>
#include <vector>

namespace jvmlayout {

struct CLocation {
  uint32_t file = 0;
  uint32_t line = 0;
  uint32_t column = 0;
};

struct CType {
  enum Kind : uint8_t { Void, Integer, Floating, Pointer, Array, Record, Function, Other };
  /// What an integer is declared as, where that says more than its size on one target.
  enum Family : uint8_t { Fixed, Bool, Char, WideChar, Long, PointerSized };

  Kind kind = Other;
  Family family = Fixed;
  /// 0 if it is incomplete.
  uint64_t size = 0;
  /// The type of a pointee or element, the record, or the signature.
  uint32_t inner = 0;
  std::string spelling;
};

struct CMember {
  /// Empty for an anonymous struct or union.
  std::string name;
  CLocation location;
  uint32_t type = 0;
  uint64_t bitOffset = 0;
  /// 0 unless it is a bit-field.
  uint32_t bitWidth = 0;
};

struct CRecord {
  /// Its tag, if it has one, and its typedefs.
  std::vector<std::string> names;
  CLocation location;
  uint64_t size = 0;
  bool isUnion = false;
  bool isComplete = false;
  std::vector<CMember> members;
};

struct CSignature {
  uint32_t result = 0;
  std::vector<uint32_t> parameters;
  bool isVariadic = false;
  /// False for `int f()` before C23.
  bool hasPrototype = true;
  bool isStdcall = false;
};

/// A function, or a typedef of one or of a pointer to one.
struct CFunction {
  enum Linkage : uint8_t { Exported, Inline, Renamed, Mangled, Typedef };

  std::string name;
  CLocation location;
  Linkage linkage = Exported;
  bool isInSystemHeader = false;
  uint32_t signature = 0;
  std::vector<std::string> parameterNames;
};

struct HeaderFacts {
  std::vector<std::string> files;
  std::vector<CType> types;
  std::vector<CRecord> records;
  std::vector<CSignature> signatures;
  std::vector<CFunction> functions;
  /// The macros that may stand for a function, and the variables.
  std::vector<std::string> otherNames;
};

/// The headers of one entry of the spec's `foreign`, for one of its targets.
struct ForeignHeaders {
  size_t library = 0;
  size_t target = 0;
  /// Without facts, if they do not compile.
  bool compiles = true;
  HeaderFacts facts;
};

} // namespace jvmlayout
