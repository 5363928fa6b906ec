#include "model/Descriptor.h"
#include <bit>

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/JSON.h"

#include <algorithm>
#include <array>

namespace jvmlayout {
namespace {

constexpr auto Primitives = std::to_array<Primitive>({{"Z", "boolean", 1},
                                                      {"B", "byte", 1},
                                                      {"C", "char", 2},
                                                      {"S", "short", 2},
                                                      {"I", "int", 4},
                                                      {"F", "float", 4},
                                                      {"J", "long", 8},
                                                      {"D", "double", 8}});

constexpr size_t MaxDimensions = 255;

/// The length of the field descriptor that starts `text`, or 0 if there is none.
size_t descriptorLength(StringRef text) {
  const size_t dimensions = text.find_first_not_of('[');
  if (dimensions > MaxDimensions)
    return 0;
  if (getPrimitive(text.substr(dimensions, 1)))
    return dimensions + 1;
  const size_t end = text.find(';');
  if (text[dimensions] != 'L' || end == StringRef::npos ||
      !isInternalName(text.slice(dimensions + 1, end)))
    return 0;
  return end + 1;
}

std::string replaced(StringRef text, char from, char to) {
  std::string result = text.str();
  std::ranges::replace(result, from, to);
  return result;
}

} // namespace

ArrayRef<Primitive> primitives() { return Primitives; }

const Primitive *getPrimitive(StringRef descriptor) {
  if (descriptor.size() == 1)
    for (const Primitive &primitive : Primitives)
      if (primitive.descriptor.front() == descriptor.front())
        return &primitive;
  return nullptr;
}

const Primitive *primitiveNamed(StringRef name) {
  for (const Primitive &primitive : Primitives)
    if (primitive.name == name)
      return &primitive;
  return nullptr;
}

bool isInternalName(StringRef name) {
  char previous = '/';
  for (const char character : name) {
    if (character == '.' || character == ';' || character == '[' ||
        (character == '/' && previous == '/'))
      return false;
    previous = character;
  }
  return previous != '/';
}

bool isFieldDescriptor(StringRef descriptor) {
  return !descriptor.empty() && descriptorLength(descriptor) == descriptor.size();
}

std::optional<MethodType> parseMethodDescriptor(StringRef descriptor) {
  if (!descriptor.consume_front("("))
    return std::nullopt;
  MethodType type;
  while (!descriptor.consume_front(")")) {
    const size_t length = descriptorLength(descriptor);
    if (length == 0)
      return std::nullopt;
    type.parameters.push_back(descriptor.take_front(length).str());
    descriptor = descriptor.drop_front(length);
  }
  if (descriptor != "V" && !isFieldDescriptor(descriptor))
    return std::nullopt;
  type.result = descriptor.str();
  return type;
}

std::vector<std::string> classesInDescriptor(StringRef descriptor) {
  std::vector<std::string> names;
  while (descriptor.contains('L')) {
    const auto [name, rest] = descriptor.split('L').second.split(';');
    names.push_back(withDots(name));
    descriptor = rest;
  }
  return names;
}

std::string withDots(StringRef name) { return replaced(name, '/', '.'); }
std::string withSlashes(StringRef name) { return replaced(name, '.', '/'); }

StringRef getPackage(StringRef binaryName) {
  return binaryName.contains('.') ? binaryName.rsplit('.').first : "";
}

StringRef getSimpleName(StringRef binaryName) {
  return binaryName.substr(binaryName.find_last_of(".$") + 1);
}

std::string getDescriptor(StringRef javaType) {
  std::string descriptor;
  while (javaType.consume_back("[]"))
    descriptor += '[';
  const Primitive *primitive = primitiveNamed(javaType);
  return descriptor + (primitive ? primitive->descriptor.str() : "L" + withSlashes(javaType) + ";");
}

std::string getJavaType(StringRef descriptor) {
  const StringRef element = descriptor.ltrim('[');
  std::string type = "void";
  if (const Primitive *primitive = getPrimitive(element))
    type = primitive->name.str();
  else if (element.starts_with("L"))
    type = withDots(element.drop_front().rtrim(';'));
  for (size_t dimension = element.size(); dimension < descriptor.size(); ++dimension)
    type += "[]";
  return type;
}

bool canNameType(StringRef typed, StringRef descriptor) {
  while (typed.starts_with("[") && descriptor.consume_front("["))
    typed = typed.drop_front();
  if (!typed.consume_front("L") || !descriptor.consume_front("L"))
    return typed == descriptor && getPrimitive(typed);
  return ("/" + replaced(descriptor, '$', '/')).ends_with("/" + replaced(typed, '$', '/'));
}

bool isModifiedUtf8(StringRef bytes, bool takesFourBytes) {
  while (!bytes.empty()) {
    const size_t ones = std::countl_one(static_cast<uint8_t>(bytes.front()));
    const StringRef rest = bytes.slice(1, std::max<size_t>(ones, 1));
    if (ones == 1 || ones > (takesFourBytes ? 4 : 3) || ones > bytes.size() ||
        llvm::any_of(rest, [](uint8_t byte) { return std::countl_one(byte) != 1; }))
      return false;
    bytes = bytes.drop_front(rest.size() + 1);
  }
  return true;
}

std::string fromModifiedUtf8(StringRef bytes) {
  if (llvm::isASCII(bytes))
    return bytes.str();
  auto isSurrogatePair = [](StringRef rest) {
    return rest.size() >= 6 && rest[0] == '\xED' && (rest[1] & 0xF0) == 0xA0 && rest[3] == '\xED' &&
           (rest[4] & 0xF0) == 0xB0;
  };
  std::string text;
  while (!bytes.empty()) {
    if (bytes.consume_front("\xC0\x80")) {
      text += '\0';
    } else if (isSurrogatePair(bytes)) {
      const unsigned high = (bytes[1] & 0x0F) << 6 | (bytes[2] & 0x3F);
      const unsigned low = (bytes[4] & 0x0F) << 6 | (bytes[5] & 0x3F);
      std::array<char, UNI_MAX_UTF8_BYTES_PER_CODE_POINT> encoded{};
      char *end = encoded.data();
      llvm::ConvertCodePointToUTF8(0x10000 + (high << 10 | low), end);
      text.append(encoded.data(), end);
      bytes = bytes.drop_front(6);
    } else {
      text += bytes.front();
      bytes = bytes.drop_front();
    }
  }
  return llvm::json::isUTF8(text) ? text : llvm::json::fixUTF8(text);
}

} // namespace jvmlayout
