#include "java/classes/ConstantPool.h"
#include "java/classes/Jimage.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Compression.h"
#include "llvm/Support/Error.h"

namespace jvmlayout {
namespace {

using StringTable = llvm::function_ref<StringRef(uint64_t)>;

constexpr uint32_t LayerMagic = 0xCAFEFAFA;
constexpr unsigned MaxLayers = 4;
constexpr uint8_t SharedTextTag = 23;
constexpr uint8_t SharedDescriptorTag = 25;
constexpr size_t LongestText = 65535;

uint32_t readNumber(ByteReader &reader) {
  const uint8_t first = reader.u1();
  const bool isShort = first & 0x80;
  const unsigned following = isShort ? std::max(first >> 5 & 3, 1) - 1 : 3;
  const uint32_t high = isShort ? first & 0x1F : first;
  return high << (8 * following) | reader.bigEndian(following);
}

std::string readSharedDescriptor(ByteReader &reader, StringTable stringAt) {
  const StringRef skeleton = stringAt(readNumber(reader));
  ByteReader names(reader.take(readNumber(reader)));
  std::string descriptor;
  for (const char character : skeleton) {
    descriptor += character;
    if (character != 'L' || descriptor.size() > LongestText)
      continue;
    const StringRef package = stringAt(readNumber(names));
    descriptor += concat(package, package.empty() ? "" : "/", stringAt(readNumber(names)));
  }
  return descriptor;
}

std::string expandSharedStrings(StringRef payload, uint64_t size, StringTable stringAt) {
  ByteReader reader(payload);
  std::string result = reader.take(10).str();
  const unsigned count = ByteReader(payload.substr(8)).u2();
  for (unsigned index = 1; index < count;) {
    const size_t start = reader.offset();
    const uint8_t tag = reader.u1();
    index += ConstantPool::indicesTakenBy(tag);
    if (tag != SharedTextTag && tag != SharedDescriptorTag) {
      ConstantPool::readPayload(reader, tag);
      result += payload.slice(start, reader.offset());
      continue;
    }
    const std::string text = tag == SharedTextTag ? stringAt(readNumber(reader)).str()
                                                  : readSharedDescriptor(reader, stringAt);
    if (text.size() > LongestText || result.size() > size)
      throw InputError("it expands to more than its stated size");
    result += {ConstantPool::Utf8Tag, static_cast<char>(text.size() >> 8),
               static_cast<char>(text.size())};
    result += text;
  }
  return result += reader.rest();
}

std::string inflate(StringRef payload, uint64_t size) {
  llvm::SmallVector<uint8_t, 0> result;
  if (llvm::Error error =
          llvm::compression::zlib::decompress(llvm::arrayRefFromStringRef(payload), result, size))
    throw InputError(llvm::toString(std::move(error)));
  return llvm::toStringRef(result).str();
}

} // namespace

std::string expandResource(std::string bytes, llvm::endianness order, StringTable stringAt) {
  for (unsigned layer = 0; layer < MaxLayers; ++layer) {
    ByteReader reader(bytes, order);
    if (bytes.size() < 4 || reader.u4() != LayerMagic)
      return bytes;
    const uint64_t payloadSize = reader.u8();
    const uint64_t size = reader.u8();
    const StringRef method = stringAt(reader.u4());
    reader.take(5);
    const StringRef payload = reader.take(payloadSize);
    if (size > LargestClassFile)
      throw InputError(
          concat("it inflates to more than the limit of ", LargestClassFile >> 20, " MiB"));
    if (method == "zip")
      bytes = inflate(payload, size);
    else if (method == "compact-cp")
      bytes = expandSharedStrings(payload, size, stringAt);
    else
      throw InputError(concat("unknown compression method ", quote(method)));
  }
  throw InputError(concat("it is compressed more than ", MaxLayers - 1, " times over"));
}

} // namespace jvmlayout
