#pragma once

// The tables of a DEX file, and the encodings that its other parts share.

#include "java/bytecode/Constants.h"
#include "java/classes/ByteReader.h"

#include <map>

namespace jvmlayout::dex {

constexpr uint32_t NoIndex = UINT32_MAX;

uint32_t readUleb(ByteReader &reader);
int32_t readSleb(ByteReader &reader);

/// What a constant or an annotation's element holds, as far as it is of use here.
struct Constant {
  /// Those of a primitive value, as a class file would have them.
  std::optional<uint64_t> bits;
  /// The strings and the types' descriptors, in it or in its array.
  std::vector<std::string> texts;
};

struct Annotation {
  std::string descriptor;
  std::map<std::string, Constant> elements;
};

/// A view for reading one thing, such as a class. Parts of a file can share others without end, so
/// what each view decodes is limited. Everything throws InputError for damage.
class Tables {
public:
  /// The tables in the order in which the header lists them.
  enum Table : uint8_t { Strings, Types, Prototypes, Fields, Methods, Classes };

  Tables(StringRef bytes, uint32_t header) : bytes(bytes), header(header) {}

  ByteReader at(uint64_t offset) const;
  uint32_t getSize(Table table) const;
  ByteReader row(Table table, uint32_t index) const;

  std::string text(uint32_t index);
  std::string descriptor(uint32_t type);
  /// With dots.
  std::string className(uint32_t type);
  /// The indices in a list of types. Offset 0 stands for none.
  std::vector<uint16_t> typeList(uint32_t offset);
  bytecode::Reference field(uint32_t index);
  bytecode::Reference method(uint32_t index);

  Constant readConstant(ByteReader &reader, unsigned depth = 0);
  std::vector<Annotation> annotationSet(uint32_t offset);
  void spend(uint64_t amount);

private:
  Annotation readAnnotation(ByteReader &reader, unsigned depth);

  StringRef bytes;
  uint32_t header;
  uint64_t spent = 0;
};

} // namespace jvmlayout::dex
