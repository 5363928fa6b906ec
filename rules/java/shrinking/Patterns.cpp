#include "java/shrinking/Patterns.h"
#include "model/Descriptor.h"

#include "llvm/ADT/SmallBitVector.h"
#include "llvm/ADT/StringExtras.h"

namespace jvmlayout {
namespace {

/// `?` and `*` stop at a dot, and `**` does not. `<1>` repeats an earlier wildcard's match, which
/// is taken to be anything.
bool matchesWildcards(StringRef pattern, StringRef name) {
  const size_t plain = std::min(pattern.find_first_of("*?<"), pattern.size());
  if (!name.consume_front(pattern.take_front(plain)))
    return false;
  pattern = pattern.drop_front(plain);
  // The lengths of the name's starts that the pattern so far can match.
  llvm::SmallBitVector reached(name.size() + 1);
  reached.set(0);
  while (!pattern.empty() && reached.any()) {
    const bool isRepeat = pattern.size() > 2 && pattern[0] == '<' && llvm::isDigit(pattern[1]);
    const bool spansDots = isRepeat || pattern.starts_with("**");
    const char head = pattern.front();
    pattern = isRepeat ? pattern.split('>').second : pattern.drop_front(spansDots ? 2 : 1);
    if (spansDots || head == '*') {
      for (size_t at = 0; at < name.size(); ++at)
        if (reached[at] && (spansDots || name[at] != '.'))
          reached.set(at + 1);
      continue;
    }
    for (size_t at = name.size(); at-- > 0;)
      reached[at + 1] = reached[at] && (head == '?' ? name[at] != '.' : name[at] == head);
    reached.reset(0);
  }
  return reached[name.size()];
}

bool matchesType(StringRef pattern, StringRef descriptor) {
  while (pattern.consume_back("[]"))
    if (!descriptor.consume_front("["))
      return false;
  if (pattern == "***" || (pattern.starts_with("<") && pattern.ends_with(">")))
    return true;
  if (descriptor.starts_with("L"))
    return matchesWildcards(pattern, getJavaType(descriptor));
  return !descriptor.starts_with("[") &&
         ((pattern == "%" && descriptor != "V") || pattern == getJavaType(descriptor));
}

bool matchesParameters(ArrayRef<std::string> patterns, ArrayRef<std::string> descriptors) {
  llvm::SmallBitVector reached(descriptors.size() + 1);
  reached.set(0);
  for (const std::string &pattern : patterns) {
    if (reached.none())
      return false;
    if (pattern == "...") {
      reached.set(reached.find_first(), reached.size());
      continue;
    }
    for (size_t at = descriptors.size(); at-- > 0;)
      reached[at + 1] = reached[at] && matchesType(pattern, descriptors[at]);
    reached.reset(0);
  }
  return reached[descriptors.size()];
}

} // namespace

bool matchesNames(ArrayRef<std::string> patterns, StringRef className) {
  for (StringRef pattern : patterns) {
    const bool excludes = pattern.consume_front("!");
    if (pattern == "*" || matchesWildcards(pattern, className))
      return !excludes;
  }
  // A list that ends by excluding takes all the rest.
  return !patterns.empty() && patterns.back().starts_with("!");
}

bool matchesQualifiers(const Qualifiers &qualifiers, uint16_t flags,
                       ArrayRef<std::string> annotations) {
  // Of several visibilities, any one will do.
  constexpr uint16_t Visibility = access::Public | access::Private | access::Protected;
  const uint16_t visible = qualifiers.required & Visibility;
  return (visible == 0 || (flags & visible) != 0) &&
         (qualifiers.required & ~Visibility & ~flags) == 0 && (flags & qualifiers.forbidden) == 0 &&
         llvm::all_of(qualifiers.annotations, [&](ArrayRef<std::string> patterns) {
           return llvm::any_of(annotations, [&](StringRef descriptor) {
             return matchesNames(patterns, getJavaType(descriptor));
           });
         });
}

bool matchesMember(const MemberPattern &pattern, const Member &member) {
  const bool isMethod = member.descriptor.starts_with("(");
  if (!(isMethod ? pattern.takesMethods : pattern.takesFields) ||
      !matchesQualifiers(pattern, member.flags, member.annotations) ||
      pattern.isConstructor == !member.name.starts_with("<"))
    return false;
  if (pattern.name.empty())
    return true;
  // Shrinkers differ on whether a wildcard in a name stands for a constructor.
  if (member.name.starts_with("<")
          ? pattern.isNameNegated || pattern.name != member.name
          : matchesWildcards(pattern.name, member.name) == pattern.isNameNegated)
    return false;
  if (!isMethod)
    return matchesType(pattern.type, member.descriptor);
  const std::optional<MethodType> type = parseMethodDescriptor(member.descriptor);
  return type && matchesType(pattern.type, type->result) &&
         matchesParameters(pattern.parameters, type->parameters);
}

} // namespace jvmlayout
