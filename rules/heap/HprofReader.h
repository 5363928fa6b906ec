#pragma once

#include "heap/DumpClasses.h"

#include "llvm/Support/Endian.h"

namespace jvmlayout {

/// An instance or an array. Class objects are not among these: a dump has them as classes.
struct HeapObject {
  uint64_t id = 0;
  ClassIndex classIndex = 0;
  /// Of an array.
  uint32_t length = 0;
  /// The bytes that its fields or elements take in the dump.
  uint64_t contentBytes = 0;
};

/// Reads an HPROF heap dump in one pass, an object at a time. Throws InputError, with the byte
/// offset, for a dump that is cut short or corrupt.
class HprofReader {
public:
  explicit HprofReader(std::string path);

  /// False at the end of the dump.
  bool next(HeapObject &object);
  /// The reference at `position` in the current object's content. Positions must rise.
  uint64_t referenceAt(uint64_t position);
  /// Once `next` has returned false.
  std::vector<DumpClass> takeClasses() { return classes.finish(idBytes); }

  unsigned idSize() const { return idBytes; }
  [[noreturn]] void fail(StringRef fault) const { stream.fail(recordStart, fault); }

private:
  bool enterSegment();
  void readName(uint32_t length);
  void readClass();
  bool readHeapRecord(HeapObject &object);
  void readInstance(HeapObject &object);
  void readArray(HeapObject &object, bool ofReferences);

  template <typename T>
  T read() {
    return llvm::support::endian::read<T, llvm::endianness::big>(stream.take(sizeof(T)));
  }
  uint64_t readId() { return idBytes == 8 ? read<uint64_t>() : read<uint32_t>(); }

  struct ValueType {
    StringRef descriptor;
    unsigned size;
    /// The class of an array of such primitives.
    ClassIndex arrayClass;
  };
  const ValueType &readType();

  DumpStream stream;
  DumpClasses classes;
  unsigned idBytes = 8;
  /// By type code. A code that means nothing has size 0.
  std::vector<ValueType> types;
  uint64_t recordStart = 0;
  uint64_t contentStart = 0;
  uint64_t contentEnd = 0;
  uint64_t segmentEnd = 0;
  bool isComplete = false;
};

} // namespace jvmlayout
