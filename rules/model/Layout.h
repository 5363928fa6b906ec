#pragma once

#include "model/JavaClass.h"
#include "model/Vm.h"

#include <cstdint>
#include <string>
#include <vector>

namespace jvmlayout {

struct PlacedField {
  const Field *field = nullptr;
  const JavaClass *owner = nullptr;
  uint32_t offset = 0;
  uint32_t size = 0;

  uint32_t end() const { return offset + size; }
  std::string qualifiedName() const { return owner->name + "." + field->name; }
};

struct ByteRange {
  uint32_t offset = 0;
  uint32_t size = 0;

  uint32_t end() const { return offset + size; }
};

/// Where one VM puts the instance fields of one class. It points into the classes that it was
/// computed from, which must outlive it.
struct Layout {
  const JavaClass *javaClass = nullptr;
  const Layout *super = nullptr;
  uint32_t header = 0;
  uint32_t size = 0;
  /// Inherited and own, by offset.
  std::vector<PlacedField> fields;
  /// The bytes that @Contended keeps empty, by offset.
  std::vector<ByteRange> padding;
  /// Where the last field or padding ends.
  uint32_t contentEnd = 0;
  /// Whether this class or an ancestor has a @Contended that counts.
  bool hasContention = false;
  bool isEvent = false;

  /// The field that Java would mean by this name: that of the most derived class.
  const PlacedField *find(StringRef name) const;
  /// The fields that share a byte with the range.
  ArrayRef<PlacedField> overlapping(uint64_t offset, uint64_t size) const;
  /// The bytes that hold neither the header nor a field.
  uint32_t unusedBytes() const;
};

/// `super` is the superclass's layout on the same VM, or null for java.lang.Object.
Layout layOut(const Vm &vm, const JavaClass &javaClass, const Layout *super);

/// The size of one class that declares all the fields of `layout`.
uint32_t flattenedSize(const Vm &vm, const Layout &layout);

bool honoursContended(const Vm &vm, const JavaClass &javaClass);

enum class GapKind : uint8_t { Alignment, Hierarchy, Contended, Tail };
StringRef getName(GapKind kind);

struct Gap : ByteRange {
  GapKind kind = GapKind::Alignment;
  /// The nearest fields on either side, where there are any.
  const PlacedField *before = nullptr;
  const PlacedField *after = nullptr;
};

std::vector<Gap> getGaps(const Layout &layout);

} // namespace jvmlayout
