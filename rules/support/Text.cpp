#include "support/Text.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

#include <algorithm>

namespace jvmlayout {

std::string quote(StringRef name) { return concat("'", name, "'"); }

std::string formatCount(uint64_t count, StringRef singular, StringRef plural) {
  if (count == 1)
    return concat("1 ", singular);
  return plural.empty() ? concat(count, " ", singular, "s") : concat(count, " ", plural);
}

std::string formatList(ArrayRef<std::string> items, StringRef conjunction) {
  if (items.size() < 2)
    return llvm::join(items, "");
  return concat(llvm::join(items.drop_back(), ", "), " ", conjunction, " ", items.back());
}

std::string formatQuotedList(ArrayRef<std::string> items, StringRef conjunction) {
  std::vector<std::string> quoted;
  for (const std::string &item : items)
    quoted.push_back(quote(item));
  return formatList(quoted, conjunction);
}

std::vector<std::string> splitList(StringRef text, char separator) {
  std::vector<std::string> parts;
  for (StringRef part : llvm::split(text, separator))
    if (!part.trim().empty())
      parts.push_back(part.trim().str());
  return parts;
}

std::vector<std::string> nearestNames(StringRef name, ArrayRef<std::string> candidates,
                                      size_t most) {
  const auto limit = static_cast<unsigned>(std::clamp<size_t>((name.size() + 2) / 3, 1, 4));
  std::vector<std::pair<unsigned, StringRef>> near;
  for (const std::string &candidate : candidates) {
    // A shared start, such as a package, adds nothing to the distance and most of the work.
    const size_t shared = std::ranges::mismatch(name, candidate).in1 - name.begin();
    const unsigned distance = name.drop_front(shared).edit_distance_insensitive(
        StringRef(candidate).drop_front(shared), true, limit);
    if (distance <= limit && distance < name.size() && candidate != name)
      near.emplace_back(distance, candidate);
  }
  llvm::sort(near);
  near.erase(llvm::unique(near), near.end());
  std::vector<std::string> names;
  for (const auto &entry : ArrayRef(near).take_front(most))
    names.push_back(entry.second.str());
  return names;
}

std::string didYouMean(ArrayRef<std::string> names) {
  return names.empty() ? "" : concat("; did you mean ", formatQuotedList(names, "or"), "?");
}

std::string didYouMean(StringRef name, ArrayRef<std::string> candidates) {
  return didYouMean(nearestNames(name, candidates));
}

StringRef getLine(StringRef text, unsigned number) {
  for (unsigned line = 1; line < number && !text.empty(); ++line)
    text = text.split('\n').second;
  return text.split('\n').first.rtrim('\r');
}

} // namespace jvmlayout
