#include "heap/HprofReader.h"

#include "model/Descriptor.h"

#include "llvm/ADT/StringExtras.h"

namespace jvmlayout {
namespace {

enum class Record : uint8_t {
  String = 0x01,
  LoadClass = 0x02,
  HeapDump = 0x0C,
  /// The highest of the records on threads, traces and profiles, which say nothing of objects.
  ControlSettings = 0x0E,
  Segment = 0x1C,
  End = 0x2C,
};

enum class HeapRecord : uint8_t {
  GlobalRoot = 0x01,
  LocalRoot = 0x02,
  FrameRoot = 0x03,
  NativeStackRoot = 0x04,
  StickyClassRoot = 0x05,
  ThreadBlockRoot = 0x06,
  MonitorRoot = 0x07,
  ThreadRoot = 0x08,
  Class = 0x20,
  Instance = 0x21,
  ReferenceArray = 0x22,
  PrimitiveArray = 0x23,
  UnknownRoot = 0xFF,
};

constexpr unsigned ReferenceCode = 2;
/// The primitives' descriptors, each at the position of its type code.
constexpr StringRef PrimitiveCodes = "....ZCFDBSIJ";
/// Serial numbers, of stack traces mostly, and time stamps.
constexpr unsigned SerialSize = 4;
constexpr uint32_t LongestName = 65535;

} // namespace

HprofReader::HprofReader(std::string path) : stream(std::move(path)), classes(stream) {
  constexpr StringRef Magic = "JAVA PROFILE 1.0.";
  const StringRef start = stream.peek(Magic.size());
  if (start.empty())
    fail("the file is empty");
  if (!Magic.starts_with(start))
    fail("this is not an HPROF heap dump, as 'jcmd PID GC.heap_dump' and jmap write them");
  stream.skip(Magic.size());
  if (const char *version = stream.take(2); (version[0] != '1' && version[0] != '2') || version[1])
    stream.fail(Magic.size(), "the HPROF version is not HotSpot's 1.0.1 or 1.0.2");
  recordStart = stream.offset();
  idBytes = read<uint32_t>();
  if (idBytes != 4 && idBytes != 8)
    fail(concat("identifiers take 4 or 8 bytes, not ", idBytes));
  stream.skip(sizeof(uint64_t));
  contentEnd = segmentEnd = stream.offset();

  types.resize(UINT8_MAX + 1);
  types[ReferenceCode] = {"Ljava/lang/Object;", idBytes, 0};
  for (const auto &[index, primitive] : llvm::enumerate(primitives()))
    types[PrimitiveCodes.find(primitive.descriptor)] = {primitive.descriptor, primitive.size,
                                                        static_cast<ClassIndex>(index)};
}

const HprofReader::ValueType &HprofReader::readType() {
  const unsigned code = read<uint8_t>();
  if (types[code].size == 0)
    stream.fail(stream.offset() - 1, concat("unknown value type ", code));
  return types[code];
}

void HprofReader::readName(uint32_t length) {
  if (length < idBytes || length > idBytes + LongestName)
    fail(concat("a name's record cannot be ", formatCount(length, "byte"), " long"));
  const uint64_t id = readId();
  length -= idBytes;
  classes.addString(id, {stream.take(length), length}, recordStart);
}

bool HprofReader::enterSegment() {
  while (!stream.peek(1).empty()) {
    recordStart = stream.offset();
    const auto tag = static_cast<Record>(read<uint8_t>());
    stream.skip(SerialSize);
    const auto length = read<uint32_t>();
    if (tag == Record::HeapDump || tag == Record::Segment) {
      if (isComplete)
        fail("a second heap dump starts here");
      isComplete = tag == Record::HeapDump;
      segmentEnd = stream.offset() + length;
      return true;
    }
    if (tag == Record::String) {
      readName(length);
    } else if (tag == Record::LoadClass) {
      if (length != 2 * (SerialSize + idBytes))
        fail(concat("a loaded class's record cannot be ", formatCount(length, "byte"), " long"));
      stream.skip(SerialSize);
      DumpClasses::Entry &entry = classes[classes.getIndex(readId(), recordStart)];
      stream.skip(SerialSize);
      entry.nameId = readId();
      entry.namedAt = recordStart;
    } else if (tag == Record::End || (tag > Record::LoadClass && tag <= Record::ControlSettings)) {
      isComplete |= tag == Record::End;
      stream.skip(length);
    } else {
      fail(concat("unknown record 0x", llvm::utohexstr(static_cast<uint8_t>(tag), true, 2)));
    }
  }
  if (!isComplete)
    stream.fail(stream.offset(), "the dump is cut short");
  return false;
}

void HprofReader::readClass() {
  const ClassIndex index = classes.getIndex(readId(), recordStart);
  DumpClass described;
  described.id = classes[index].described.id;
  stream.skip(SerialSize);
  if (const uint64_t super = readId())
    described.super = classes.getIndex(super, recordStart);
  described.isBoot = readId() == 0;
  // Signers, protection domain, two reserved identifiers, and a size that is not the JVM's.
  stream.skip(4 * idBytes + sizeof(uint32_t));
  for (unsigned constants = read<uint16_t>(); constants > 0; --constants) {
    stream.skip(sizeof(uint16_t));
    stream.skip(readType().size);
  }
  for (unsigned statics = read<uint16_t>(); statics > 0; --statics) {
    // The JVM lists some of its own references, such as <resolved_references>, as static fields.
    const bool isReal = !classes.findString(readId()).value_or("").starts_with("<");
    const ValueType &type = readType();
    stream.skip(type.size);
    if (isReference(type.descriptor))
      described.staticReferences += isReal;
    else
      described.staticPrimitiveBytes += type.size;
  }
  DumpClasses::Entry &entry = classes[index];
  entry.described = std::move(described);
  entry.describedAt = recordStart;
  entry.fields.clear();
  for (unsigned fields = read<uint16_t>(); fields > 0; --fields) {
    const uint64_t nameId = readId();
    entry.fields.push_back({nameId, readType().descriptor});
  }
}

void HprofReader::readInstance(HeapObject &object) {
  object.id = readId();
  stream.skip(SerialSize);
  object.classIndex = classes.getIndex(readId(), recordStart);
  object.length = 0;
  object.contentBytes = read<uint32_t>();
  DumpClasses::Entry &entry = classes[object.classIndex];
  if (!entry.firstInstance) {
    entry.firstInstance = recordStart;
    entry.instanceBytes = object.contentBytes;
  } else if (entry.instanceBytes != object.contentBytes) {
    fail(concat("an instance has ", formatCount(object.contentBytes, "byte"),
                ", but the first of its class has ", entry.instanceBytes));
  }
}

void HprofReader::readArray(HeapObject &object, bool ofReferences) {
  object.id = readId();
  stream.skip(SerialSize);
  object.length = read<uint32_t>();
  uint64_t elementSize = idBytes;
  if (ofReferences) {
    object.classIndex = classes.getIndex(readId(), recordStart);
    if (uint64_t &first = classes[object.classIndex].firstArray; !first)
      first = recordStart;
  } else {
    const ValueType &type = readType();
    if (&type == &types[ReferenceCode])
      fail("an array of primitives has references for elements");
    object.classIndex = type.arrayClass;
    elementSize = type.size;
  }
  object.contentBytes = elementSize * object.length;
}

bool HprofReader::readHeapRecord(HeapObject &object) {
  const auto tag = static_cast<HeapRecord>(read<uint8_t>());
  switch (tag) {
  case HeapRecord::Instance:
    readInstance(object);
    return true;
  case HeapRecord::ReferenceArray:
  case HeapRecord::PrimitiveArray:
    readArray(object, tag == HeapRecord::ReferenceArray);
    return true;
  case HeapRecord::Class:
    readClass();
    return false;
  case HeapRecord::UnknownRoot:
  case HeapRecord::StickyClassRoot:
  case HeapRecord::MonitorRoot:
    stream.skip(idBytes);
    return false;
  case HeapRecord::GlobalRoot:
    stream.skip(2 * idBytes);
    return false;
  case HeapRecord::NativeStackRoot:
  case HeapRecord::ThreadBlockRoot:
    stream.skip(idBytes + SerialSize);
    return false;
  case HeapRecord::LocalRoot:
  case HeapRecord::FrameRoot:
  case HeapRecord::ThreadRoot:
    stream.skip(idBytes + 2 * SerialSize);
    return false;
  }
  fail(concat("unknown heap record 0x", llvm::utohexstr(static_cast<uint8_t>(tag), true, 2)));
}

bool HprofReader::next(HeapObject &object) {
  stream.skip(contentEnd - stream.offset());
  for (;;) {
    while (stream.offset() == segmentEnd)
      if (!enterSegment())
        return false;
    recordStart = stream.offset();
    const bool isObject = readHeapRecord(object);
    contentStart = stream.offset();
    contentEnd = contentStart + (isObject ? object.contentBytes : 0);
    if (contentEnd > segmentEnd)
      fail(concat("the record runs past the end of its segment, at byte ", segmentEnd));
    if (isObject)
      return true;
  }
}

uint64_t HprofReader::referenceAt(uint64_t position) {
  if (contentStart + position + idBytes > contentEnd)
    fail("the object is shorter than its fields");
  stream.skip(contentStart + position - stream.offset());
  return readId();
}

} // namespace jvmlayout
