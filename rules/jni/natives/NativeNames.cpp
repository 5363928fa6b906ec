#include "jni/natives/NativeNames.h"

#include "model/Descriptor.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"

namespace jvmlayout {
namespace {

/// `_1`, `_2` and `_3` stand for these.
constexpr StringRef Escaped = "_;[";

std::string mangle(StringRef text) {
  llvm::SmallVector<llvm::UTF16> units;
  llvm::convertUTF8ToUTF16String(text, units);
  std::string mangled;
  for (const llvm::UTF16 unit : units) {
    const char character = unit < 0x80 ? static_cast<char>(unit) : '\0';
    if (llvm::isAlnum(character))
      mangled += character;
    else if (character == '/' || character == '.')
      mangled += '_';
    else if (const size_t escape = Escaped.find(character); escape != StringRef::npos)
      mangled += concat("_", escape + 1);
    else
      mangled += "_0" + llvm::utohexstr(unit, true, 4);
  }
  return mangled;
}

/// With `/` for each plain underscore.
std::optional<std::string> unmangle(StringRef text) {
  llvm::SmallVector<llvm::UTF16> units;
  while (!text.empty()) {
    llvm::UTF16 unit = static_cast<unsigned char>(text.front());
    size_t length = 1;
    if (text.starts_with("_0")) {
      length = 6;
      if (text.size() < length || text.substr(2, 4).getAsInteger(16, unit))
        return std::nullopt;
    } else if (text.size() > 1 && text[0] == '_' && text[1] >= '1' && text[1] <= '3') {
      length = 2;
      unit = static_cast<unsigned char>(Escaped[text[1] - '1']);
    } else if (unit == '_') {
      unit = '/';
    } else if (!llvm::isAlnum(text.front())) {
      return std::nullopt;
    }
    units.push_back(unit);
    text = text.drop_front(length);
  }
  std::string plain;
  return llvm::convertUTF16ToUTF8String(units, plain) ? std::optional(plain) : std::nullopt;
}

} // namespace

std::optional<NativeName> decodeNativeName(StringRef function) {
  const std::optional<std::string> plain =
      function.consume_front("Java_") ? unmangle(function) : std::nullopt;
  if (!plain)
    return std::nullopt;
  const auto [path, parameters] = StringRef(*plain).split("//");
  const auto [className, method] = path.rsplit('/');
  if (method.empty() || !isInternalName(path))
    return std::nullopt;
  return NativeName{withDots(className), method.str(),
                    path.size() < plain->size() ? std::optional(parameters.str()) : std::nullopt};
}

std::string getNativeName(StringRef className, const Member &method, bool withParameters) {
  const StringRef parameters = StringRef(method.descriptor).substr(1).split(')').first;
  return concat("Java_", mangle(className), "_", mangle(method.name),
                withParameters ? "__" + mangle(parameters) : "");
}

std::vector<StringRef> findNativeNames(StringRef sourceText) {
  auto isIdentifierCharacter = [](char c) { return llvm::isAlnum(c) || c == '_'; };
  std::vector<StringRef> names;
  for (size_t index = sourceText.find("Java_"); index != StringRef::npos;
       index = sourceText.find("Java_", index + 1))
    if (index == 0 || !isIdentifierCharacter(sourceText[index - 1]))
      names.push_back(sourceText.substr(index).take_while(isIdentifierCharacter));
  return names;
}

std::string getRightName(const JavaClass &owner, const Member &method) {
  const bool isOverloaded = llvm::any_of(owner.methods, [&](const Member &other) {
    return other.isNative() && other.name == method.name && &other != &method;
  });
  return getNativeName(owner.name, method, isOverloaded);
}

std::string asIdentifier(StringRef text) {
  std::vector<std::string> parts;
  for (const StringRef part : llvm::split(text, '_'))
    parts.push_back(mangle(part));
  return llvm::join(parts, "_");
}

std::string blurEscapes(StringRef function) {
  std::string blurred;
  while (!function.empty()) {
    if (function.consume_front("_00024") || function.consume_front("_1") ||
        function.consume_front("$")) {
      blurred += '_';
    } else if (function.starts_with("_0")) {
      blurred += function.take_front(6).lower();
      function = function.substr(6);
    } else {
      blurred += function.front();
      function = function.drop_front();
    }
  }
  return blurred;
}

} // namespace jvmlayout
