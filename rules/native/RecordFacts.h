#pragma once

#include "native/Directive.h"
#include "native/NativeType.h"

namespace jvmlayout {

struct MemberFact {
  std::string name;
  FileLocation location;
  NativeType type;
  /// From the start of the outermost struct.
  uint64_t bitOffset = 0;
  /// In bytes, after packing.
  uint32_t alignment = 1;
  bool isBitField = false;
  bool inUnion = false;
  /// False for a member of a base class, or of an anonymous or embedded struct.
  bool isOwn = true;
  std::optional<Directive> field;
  /// The members of a struct that comes first, and so may be a parent's mirror.
  std::vector<MemberFact> embedded;
  bool embedsBoundRecord = false;

  uint64_t offset() const { return bitOffset / 8; }
  uint64_t end() const { return (bitOffset + type.bits + 7) / 8; }
  bool operator==(const MemberFact &) const = default;
};

/// One declaration of own members, such as `int a, b;`, with the comments that belong to it.
struct MemberDeclaration {
  /// Where `before` starts in the file.
  uint32_t offset = 0;
  /// The comments above it, up to its first token.
  std::string before;
  /// Up to and including the semicolon.
  std::string code;
  /// A comment on the rest of its line.
  std::string after;
  std::vector<std::string> names;
  /// Where each name stands in `code`.
  std::vector<uint32_t> nameOffsets;
  /// Where the type starts in `code`, after any attributes and qualifiers.
  uint32_t typeOffset = 0;
  /// The length of the white space ahead of `before`.
  uint32_t blankLength = 0;
  bool startsLine = true;
  bool endsLine = true;

  bool operator==(const MemberDeclaration &) const = default;
};

/// Something in one translation unit that a change to the struct could break.
struct RecordUse {
  enum Kind : uint8_t {
    // For these, `what` is a member's name.
    NamesMember,
    DependsOnType,
    // For these, it is a phrase such as "a positional initializer".
    DependsOnOrder,
    /// Other code may get at the struct's bytes.
    ExposesBytes,
    /// Other bytes are taken for the struct, or its size or an offset is used as a number.
    AssumesLayout,
    // For these, it is the name of a function or a variable whose type leads to the struct.
    UsesSymbol,
    DefinesSymbol,
  };

  Kind kind = NamesMember;
  std::string what;
  FileLocation location;

  bool operator==(const RecordUse &) const = default;
};

/// A struct, class or union that a directive or the spec binds.
struct RecordFact {
  std::string name;
  FileLocation location;
  uint64_t size = 0;
  uint32_t alignment = 1;
  /// The first byte that bases and a vptr leave for its own members.
  uint64_t ownStart = 0;
  std::vector<Directive> directives;
  /// The names in the spec's `mirror:` and `copy:` that mean this struct.
  std::vector<std::string> specNames;
  std::vector<MemberFact> members;

  std::vector<MemberDeclaration> declarations;
  /// What stands between two members' lines: the line end and the indentation.
  std::string separator;
  bool hasFixedWidthTypes = false;
  /// Why its members cannot be moved; empty when they can.
  std::string obstacle;
  std::vector<RecordUse> uses;
  /// Its own identifier, and those of its typedefs.
  std::vector<std::string> identifiers;
};

/// A macro, constant or enumerator that a directive binds.
struct ConstantFact {
  std::string name;
  FileLocation location;
  Directive directive;
  /// Absent when it is no integer constant.
  std::optional<int64_t> value;
  /// Its value's text, when that is a single literal.
  TextRange literal;
  bool isHexadecimal = false;
  /// The largest value that fits every type to which the constant is converted.
  int64_t maxValue = INT64_MAX;
};

} // namespace jvmlayout
