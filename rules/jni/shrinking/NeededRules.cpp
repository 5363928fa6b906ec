#include "jni/shrinking/NeededRules.h"
#include "java/shrinking/Mapping.h"

#include "llvm/ADT/StringExtras.h"

namespace jvmlayout {
namespace {

/// A class file allows names that a rule cannot spell, but for which it has a wildcard.
std::string spellable(StringRef name) {
  std::string text = name.str();
  std::ranges::replace_if(
      text,
      [](char c) {
        return llvm::isASCII(c) && !llvm::isAlnum(c) && !StringRef("_$.-").contains(c);
      },
      '?');
  return text;
}

std::string getPattern(const Member &member) {
  if (member.name == "<init>")
    return getDeclaration(member, ", ").substr(strlen("void "));
  return getDeclaration({spellable(member.name), member.descriptor}, ", ");
}

} // namespace

void NeededRules::addClass(const JavaClass &javaClass) {
  rules[spellable(javaClass.name)].keepsClass = true;
}

void NeededRules::addMember(const Dependency &dependency) {
  const auto [owner, member] = dependency.member;
  Rule &rule = rules[dependency.kind == Dependency::MemberOfAny ? "*" : spellable(owner->name)];
  (dependency.kind == Dependency::NamedNative ? rule.natives : rule.members)
      .insert(getPattern(*member));
  // A shrinker drops an interface that no Java code calls through, and its methods with it.
  rule.keepsClass |= dependency.kind == Dependency::Member && owner->isInterface();
}

void NeededRules::add(const Dependency &dependency) {
  if (dependency.kind == Dependency::Class)
    addClass(*dependency.type);
  else
    addMember(dependency);
  for (const JavaClass *type : dependency.spelt)
    addClass(*type);
}

void NeededRules::add(const LayoutDependency &dependency) {
  // Any field that goes or is renamed can move the others, and so can two classes that are merged.
  for (const PlacedField &placed : dependency.layout->fields) {
    if (placed.owner->origin == ClassOrigin::ClassPath) {
      addClass(*placed.owner);
      rules[spellable(placed.owner->name)].members.insert(getPattern(*placed.field));
    }
  }
}

std::string NeededRules::lineFor(StringRef className) const {
  const auto found = rules.find(className == "*" ? "*" : spellable(className));
  if (found == rules.end())
    return "";
  const auto &[name, rule] = *found;
  std::set<std::string> members = rule.members;
  members.insert(rule.natives.begin(), rule.natives.end());
  const bool needsOnlyNames = !rule.keepsClass && rule.members.empty();
  const StringRef option = needsOnlyNames                             ? "-keepnames"
                           : rule.keepsClass || !rule.natives.empty() ? "-keep"
                                                                      : "-keepclassmembers";
  return concat(option, " class ", name,
                members.empty() ? "" : concat(" { ", llvm::join(members, "; "), "; }"));
}

std::vector<std::string> NeededRules::lines() const {
  std::vector<std::string> all;
  for (const std::string &name : llvm::make_first_range(rules))
    all.push_back(lineFor(name));
  return all;
}

} // namespace jvmlayout
