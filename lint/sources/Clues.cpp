#include "sources/Clues.h"

#include "native/Directive.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

#include <bitset>

namespace jvmlayout {
namespace {

/// The parts of an identifier grow with the square of its length. Any unit may spell a longer one.
constexpr size_t LongestIdentifier = 128;

/// Clang's dependency scanner knows only `#` as the start of a preprocessor line.
bool hasDisguisedHash(StringRef text) {
  for (size_t at = text.find("%:"); at != StringRef::npos; at = text.find("%:", at + 1))
    if (const StringRef before = text.take_front(at).rtrim(" \t");
        before.empty() || before.ends_with("\n") || before.ends_with("*/"))
      return true;
  return text.contains("?\?=");
}

bool isChainOf(StringRef identifier, const llvm::StringSet<> &tokens) {
  if (identifier.size() > LongestIdentifier)
    return true;
  std::bitset<LongestIdentifier + 1> reached(1);
  for (size_t from = 0; from < identifier.size(); ++from) {
    for (size_t to = from + 1; reached[from] && to <= identifier.size(); ++to) {
      // Digits need no token, as they may come from __LINE__ or __COUNTER__.
      const StringRef part = identifier.slice(from, to);
      if (tokens.contains(part) || llvm::all_of(part, llvm::isDigit))
        reached.set(to);
    }
  }
  return reached[identifier.size()];
}

} // namespace

bool mayMatter(StringRef text) {
  return text.contains("JNIEnv") || text.contains("JNINativeInterface") || text.contains("Java_") ||
         mayHoldDirective(text) || hasDisguisedHash(text);
}

StringRef identifierIn(StringRef specName) {
  const StringRef path = specName.split('<').first.rtrim();
  return path.substr(path.find_last_of(": \t") + 1);
}

BoundNames::BoundNames(ArrayRef<std::string> specNames) {
  for (StringRef name : specNames) {
    name = identifiers.emplace_back(identifierIn(name));
    for (size_t from = 0; name.size() <= LongestIdentifier && from < name.size(); ++from)
      for (size_t to = from + 1; to <= name.size(); ++to)
        parts.insert(name.slice(from, to));
  }
}

bool BoundNames::canBeSpelt(const llvm::StringSet<> &tokens) const {
  return llvm::any_of(identifiers, [&](StringRef name) { return isChainOf(name, tokens); });
}

} // namespace jvmlayout
