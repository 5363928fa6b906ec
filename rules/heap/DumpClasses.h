#pragma once

#include "heap/DumpStream.h"
#include "model/JavaClass.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/Support/StringSaver.h"

#include <optional>

namespace jvmlayout {

/// A position in the list of a dump's classes. The first are the arrays of `primitives()`.
using ClassIndex = uint32_t;

constexpr StringRef ClassClass = "java.lang.Class";

struct DumpClass {
  /// As in Java: `a.B$C`, `a.B[]`.
  std::string name;
  /// Empty unless this is an array class.
  std::string elementDescriptor;
  std::optional<ClassIndex> super;
  /// The class's own instance fields, in the order of their values in the dump. It gives no type
  /// for a reference, so each is an Object.
  std::vector<Member> fields;
  /// Zero for the arrays of primitives, which stand for no record.
  uint64_t id = 0;
  bool isBoot = false;
  /// Made at run time, as for a lambda, so that no class file has it.
  bool isHidden = false;
  uint32_t staticReferences = 0;
  uint32_t staticPrimitiveBytes = 0;

  bool isArray() const { return !elementDescriptor.empty(); }
};

/// Gathers what a dump's records say of its classes, in whatever order they come.
class DumpClasses {
public:
  struct RawField {
    uint64_t nameId;
    StringRef descriptor;
  };

  /// Offsets are where a record starts, and zero until there has been one.
  struct Entry {
    DumpClass described;
    uint64_t nameId = 0;
    std::vector<RawField> fields;
    uint64_t firstMention = 0;
    uint64_t namedAt = 0;
    uint64_t describedAt = 0;
    uint64_t firstArray = 0;
    uint64_t firstInstance = 0;
    uint32_t instanceBytes = 0;
  };

  explicit DumpClasses(const DumpStream &stream);

  ClassIndex getIndex(uint64_t id, uint64_t offset) {
    checkId(id, offset);
    const auto known = indexes.find(id);
    return known != indexes.end() ? known->second : add(id, offset);
  }
  Entry &operator[](ClassIndex index) { return entries[index]; }

  void addString(uint64_t id, StringRef text, uint64_t offset);
  std::optional<StringRef> findString(uint64_t id) const;

  /// Throws InputError when the records do not fit together.
  std::vector<DumpClass> finish(unsigned idSize);

private:
  /// DenseMap keeps the two highest keys for itself.
  static constexpr uint64_t HighestId = UINT64_MAX - 2;

  void checkId(uint64_t id, uint64_t offset) const {
    if (id == 0 || id > HighestId)
      stream.fail(offset, "the record has an impossible identifier");
  }
  ClassIndex add(uint64_t id, uint64_t offset);
  StringRef requireString(uint64_t id, uint64_t offset) const;
  void resolveNames(Entry &entry) const;
  void checkInstances(unsigned idSize) const;

  const DumpStream &stream;
  std::vector<Entry> entries;
  llvm::DenseMap<uint64_t, ClassIndex> indexes;
  llvm::BumpPtrAllocator stringBytes;
  llvm::DenseMap<uint64_t, StringRef> strings;
};

} // namespace jvmlayout
