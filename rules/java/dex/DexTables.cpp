#include "java/dex/DexTables.h"
#include "java/classes/ClassFile.h"
#include "model/Descriptor.h"

#include "llvm/Support/LEB128.h"
#include "llvm/Support/MathExtras.h"

namespace jvmlayout::dex {
namespace {

constexpr uint32_t FirstTable = 56;
constexpr std::array<uint32_t, 6> RowSizes{4, 4, 12, 8, 8, 32};
constexpr uint64_t MaxDecoded = 256U << 20;
/// What one entry of any kind is charged, besides its text.
constexpr uint64_t EntryCost = 32;

enum ValueType : uint8_t {
  Char = 0x03,
  Long = 0x06,
  Float = 0x10,
  Double = 0x11,
  String = 0x17,
  Type = 0x18,
  Array = 0x1c,
  Nested = 0x1d,
  Null = 0x1e,
  Boolean = 0x1f,
};

template <typename Decode>
auto readLeb(ByteReader &reader, Decode decode) {
  constexpr size_t Longest = 5;
  const StringRef rest = reader.rest().take_front(Longest);
  unsigned length = 0;
  const char *error = nullptr;
  const auto value = decode(rest.bytes_begin(), &length, rest.bytes_end(), &error);
  if (error)
    throw InputError(concat("the number at byte ", reader.offset(), " does not end"));
  reader.take(length);
  return value;
}

} // namespace

uint32_t readUleb(ByteReader &reader) { return readLeb(reader, llvm::decodeULEB128); }

int32_t readSleb(ByteReader &reader) {
  return static_cast<int32_t>(readLeb(reader, llvm::decodeSLEB128));
}

void Tables::spend(uint64_t amount) {
  spent += amount + EntryCost;
  if (spent > MaxDecoded)
    throw InputError(concat("it decodes to more than the limit of ", MaxDecoded >> 20, " MiB"));
}

ByteReader Tables::at(uint64_t offset) const {
  ByteReader reader(bytes, llvm::endianness::little);
  reader.take(offset);
  return reader;
}

uint32_t Tables::getSize(Table table) const { return at(header + FirstTable + (8 * table)).u4(); }

ByteReader Tables::row(Table table, uint32_t index) const {
  ByteReader entry = at(header + FirstTable + (8 * table));
  if (index >= entry.u4())
    throw InputError(concat("the index ", index, " lies outside its table"));
  return at(entry.u4() + (uint64_t{index} * RowSizes[table]));
}

std::string Tables::text(uint32_t index) {
  ByteReader reader = at(row(Strings, index).u4());
  readUleb(reader);
  const StringRef content = reader.take(reader.rest().find('\0'));
  spend(content.size());
  return fromModifiedUtf8(content);
}

std::string Tables::descriptor(uint32_t type) {
  std::string found = text(row(Types, type).u4());
  if (found != "V" && !isFieldDescriptor(found))
    throw InputError(concat("type ", type, " has a malformed descriptor"));
  return found;
}

std::string Tables::className(uint32_t type) {
  const std::string found = descriptor(type);
  if (!isReference(found))
    throw InputError(concat("type ", type, " is not a class"));
  return withDots(classNameIn(found));
}

std::vector<uint16_t> Tables::typeList(uint32_t offset) {
  std::vector<uint16_t> types;
  ByteReader reader = at(offset);
  for (uint32_t count = offset == 0 ? 0 : reader.u4(); count > 0; --count)
    types.push_back(reader.u2());
  return types;
}

bytecode::Reference Tables::field(uint32_t index) {
  ByteReader entry = row(Fields, index);
  bytecode::Reference found{className(entry.u2())};
  found.descriptor = descriptor(entry.u2());
  found.name = text(entry.u4());
  if (found.descriptor == "V")
    throw InputError(concat("field ", quote(found.name), " has a malformed descriptor"));
  return found;
}

bytecode::Reference Tables::method(uint32_t index) {
  ByteReader entry = row(Methods, index);
  bytecode::Reference found{className(entry.u2())};
  ByteReader prototype = row(Prototypes, entry.u2());
  found.name = text(entry.u4());
  prototype.u4();
  const std::string result = descriptor(prototype.u4());
  found.descriptor = "(";
  for (const uint16_t parameter : typeList(prototype.u4()))
    found.descriptor += descriptor(parameter);
  found.descriptor += ")" + result;
  return found;
}

Constant Tables::readConstant(ByteReader &reader, unsigned depth) {
  if (depth > DeepestAnnotation)
    throw InputError(concat("annotations nest deeper than the limit of ", DeepestAnnotation));
  spend(depth);
  const uint8_t head = reader.u1();
  const uint8_t type = head & 0x1f;
  const unsigned argument = head >> 5;
  Constant constant;
  if (type == Array) {
    for (uint32_t count = readUleb(reader); count > 0; --count)
      llvm::move(readConstant(reader, depth + 1).texts, std::back_inserter(constant.texts));
  } else if (type == Nested) {
    readAnnotation(reader, depth + 1);
  } else if (type == Boolean) {
    constant.bits = argument;
  } else if (type != Null) {
    const unsigned width = 8 * (argument + 1);
    const uint64_t bits = llvm::byteswap(reader.bigEndian(argument + 1)) >> (64 - width);
    if (type == String || type == Type)
      constant.texts.push_back(type == String ? text(bits) : descriptor(bits));
    else if (type <= Long)
      constant.bits = type == Char ? bits : llvm::SignExtend64(bits, width);
    else if (type == Float || type == Double)
      // Only the high bytes of a floating number are written.
      constant.bits = bits << (64 - width) >> (type == Float ? 32 : 0);
  }
  return constant;
}

Annotation Tables::readAnnotation(ByteReader &reader, unsigned depth) {
  Annotation annotation{descriptor(readUleb(reader))};
  for (uint32_t count = readUleb(reader); count > 0; --count) {
    const std::string name = text(readUleb(reader));
    annotation.elements[name] = readConstant(reader, depth);
  }
  return annotation;
}

std::vector<Annotation> Tables::annotationSet(uint32_t offset) {
  std::vector<Annotation> annotations;
  ByteReader set = at(offset);
  for (uint32_t count = offset == 0 ? 0 : set.u4(); count > 0; --count) {
    ByteReader item = at(set.u4());
    // Its visibility.
    item.u1();
    annotations.push_back(readAnnotation(item, 0));
  }
  return annotations;
}

} // namespace jvmlayout::dex
