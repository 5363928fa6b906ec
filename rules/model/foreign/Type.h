#pragma once

// What a JNA or FFM declaration makes of native memory on one target.

#include "model/JavaSite.h"
#include "support/Text.h"

#include <memory>

namespace jvmlayout::foreign {

struct Type;
using TypeRef = std::shared_ptr<const Type>;

struct Slot {
  std::string name;
  TypeRef type;
  JavaSite site;
  uint64_t offset = 0;
};

struct Type {
  enum Kind : uint8_t { Void, Integer, Floating, Pointer, Array, Struct, Union, Padding };
  /// What Java keeps behind a pointer.
  enum Pointee : uint8_t { Anything, OneValue, Elements, Characters, Structure, Callback };

  Kind kind = Void;
  uint64_t size = 0;
  uint64_t alignment = 1;
  /// As Java code names it.
  std::string spelling;

  /// Of an array, or behind a pointer to values, elements or characters.
  TypeRef element;
  uint64_t count = 0;
  Pointee pointee = Anything;
  /// Identifies the declaration of a struct or union, or of the one or the callback pointed to.
  std::string origin;
  std::vector<Slot> members;
  /// How many levels of members and elements it has.
  unsigned depth = 0;

  /// FFM's `withName`, and where that was called or the layout made.
  std::string name;
  JavaSite site;
  /// FFM's `withOrder` has given it the byte order that the target does not have.
  bool hasForeignByteOrder = false;
  /// Why JNA or FFM throws when it meets this type.
  std::string defect;
  /// Its constructor stores its size in its first member.
  bool statesItsSize = false;
  /// An array whose length is chosen at run time, or a struct that ends in one. It counts as one
  /// element.
  bool isOpenEnded = false;

  bool isGroup() const { return kind == Struct || kind == Union; }
  const Type &innermost() const { return kind == Array ? element->innermost() : *this; }
  bool isScalar() const { return kind == Integer || kind == Floating || kind == Pointer; }
};

inline TypeRef share(Type type) { return std::make_shared<const Type>(std::move(type)); }

/// Aligned to its size.
Type scalar(Type::Kind kind, uint64_t size, StringRef spelling);

/// Whether two groups have the same size, and members of the same sizes in the same places.
bool placesAlike(const Type &a, const Type &b);

/// These throw Undecided for a type that is too large or too deeply nested.
Type getArray(const TypeRef &element, uint64_t count);
/// Adds a member that starts at `member.offset`.
void addMember(Type &group, Slot member);

} // namespace jvmlayout::foreign
