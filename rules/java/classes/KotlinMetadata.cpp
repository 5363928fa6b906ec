#include "java/classes/KotlinMetadata.h"
#include "java/classes/ByteReader.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"

#include <map>

namespace jvmlayout {
namespace {

constexpr uint64_t ClassKind = 1;
// The numbers of fields in Kotlin's protocol buffers.
constexpr unsigned ClassFunction = 9, ClassProperty = 10, FileFunction = 3, FileProperty = 4;
constexpr unsigned WrittenName = 2, JvmSignature = 100, CompiledName = 1;
constexpr unsigned BackingField = 1, Getter = 3, Setter = 4;
constexpr size_t MaxNameBytes = 4U << 20;

uint64_t readVarint(ByteReader &reader) {
  uint64_t value = 0;
  for (unsigned shift = 0; shift < 64; shift += 7) {
    const uint8_t byte = reader.u1();
    value |= uint64_t{byte & 0x7fU} << shift;
    if (byte < 0x80)
      break;
  }
  return value;
}

struct Message {
  explicit Message(StringRef bytes) {
    for (ByteReader reader(bytes); !reader.atEnd();) {
      const uint64_t key = readVarint(reader);
      const unsigned encoding = key & 7;
      if (encoding == 0)
        numbers[key >> 3] = readVarint(reader);
      else if (encoding == 2)
        parts[key >> 3].push_back(reader.take(readVarint(reader)));
      else
        reader.take(encoding == 1 ? 8 : 4);
    }
  }

  Message part(unsigned field) { return Message(parts[field].empty() ? "" : parts[field].front()); }
  StringRef text(unsigned field, ArrayRef<std::string> texts) const {
    const auto found = numbers.find(field);
    return found != numbers.end() && found->second < texts.size() ? StringRef(texts[found->second])
                                                                  : StringRef();
  }

  std::map<uint64_t, uint64_t> numbers;
  std::map<uint64_t, std::vector<StringRef>> parts;
};

} // namespace

std::vector<KotlinName> readKotlinNames(uint64_t kind, ArrayRef<std::string> data,
                                        ArrayRef<std::string> texts) {
  // Behind a first character of 0, each character stands for one byte.
  llvm::SmallVector<llvm::UTF16> units;
  if (!llvm::convertUTF8ToUTF16String(llvm::join(data, ""), units) || units.empty() ||
      units.front() != 0)
    return {};
  const std::string bytes(units.begin() + 1, units.end());

  std::vector<KotlinName> names;
  size_t total = 0;
  auto add = [&](const Message &member, const Message &signature, bool isProperty) {
    const StringRef written = member.text(WrittenName, texts);
    const StringRef compiled = signature.text(CompiledName, texts);
    total += written.size() + compiled.size();
    if (!compiled.empty() && compiled != written && total <= MaxNameBytes)
      names.push_back({written.str(), compiled.str(), isProperty});
  };
  try {
    ByteReader reader(bytes);
    // The table that says how to make class names of the texts.
    reader.take(readVarint(reader));
    Message whole(reader.rest());
    for (const StringRef part : whole.parts[kind == ClassKind ? ClassFunction : FileFunction]) {
      Message function(part);
      add(function, function.part(JvmSignature), false);
    }
    for (const StringRef part : whole.parts[kind == ClassKind ? ClassProperty : FileProperty]) {
      Message property(part);
      Message signatures = property.part(JvmSignature);
      for (const unsigned role : {BackingField, Getter, Setter})
        add(property, signatures.part(role), true);
    }
  } catch (const InputError &) {
    return {};
  }
  return names;
}

} // namespace jvmlayout
