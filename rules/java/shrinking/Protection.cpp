#include "java/shrinking/Protection.h"
#include "java/bytecode/Steps.h"
#include "java/shrinking/Patterns.h"
#include "model/Descriptor.h"

namespace jvmlayout {

using bytecode::findIfInView;
using bytecode::Linked;

bool Protection::matchesSuper(const KeepRule &rule, const JavaClass &javaClass) {
  const std::vector<std::string> names = bytecode::getSupertypes(classes, javaClass.name);
  return llvm::any_of(llvm::drop_begin(names), [&](const std::string &name) {
    const JavaClass *super = findIfInView(classes, name);
    if (!super)
      return reading == Generous ||
             (rule.super.annotations.empty() && matchesNames(rule.superNames, name));
    return matchesNames(rule.superNames, name) &&
           matchesQualifiers(rule.super, super->flags, super->annotations);
  });
}

void Protection::apply(const KeepRule &rule, const JavaClass &javaClass) {
  std::vector<const Member *> members;
  const std::vector<std::string> lineage = bytecode::getSupertypes(classes, javaClass.name);
  for (const MemberPattern &pattern : rule.members) {
    bool isOwn = false;
    for (const std::string &name : lineage) {
      const JavaClass *level = findIfInView(classes, name);
      if (!level || level->origin != ClassOrigin::ClassPath)
        continue;
      auto take = [&](const Member &member) {
        const bool isInherited = !(member.flags & access::Private) && !member.name.starts_with("<");
        if ((level == &javaClass || isInherited) && matchesMember(pattern, member)) {
          members.push_back(&member);
          isOwn |= level == &javaClass;
        }
      };
      llvm::for_each(level->fields, take);
      llvm::for_each(level->methods, take);
    }
    if (rule.needsAllMembers && !isOwn)
      return;
  }
  // ProGuard keeps the plain constructor with its class. R8 does so only in some modes, and never
  // for a rule that lists members.
  if (rule.keepsClass && (!classes.platform() || (reading == Generous && rule.members.empty())))
    for (const Member &method : javaClass.methods)
      if (method.name == "<init>" && method.descriptor == "()V")
        members.push_back(&method);

  auto keep = [&](const void *item) {
    if (!rule.allowsShrinking)
      staying.insert(item);
    if (!rule.allowsObfuscation)
      named.insert(item);
  };
  if (rule.keepsClass)
    keep(&javaClass);
  llvm::for_each(members, keep);
  if (rule.includesDescriptors && !rule.allowsObfuscation)
    llvm::append_range(namingDescriptors, members);
}

void Protection::apply(const JavaClass &javaClass) {
  if (javaClass.origin != ClassOrigin::ClassPath || !applied.insert(&javaClass))
    return;
  for (const KeepRule &rule : rules.rules)
    if ((!rule.isConditional || reading == Generous) && matchesNames(rule.names, javaClass.name) &&
        matchesQualifiers(rule, javaClass.flags, javaClass.annotations) &&
        (rule.superNames.empty() || matchesSuper(rule, javaClass)))
      apply(rule, javaClass);
}

std::vector<Linked> Protection::overriddenBy(Linked method) {
  std::vector<Linked> found;
  const Member &own = *method.member;
  if (own.isStatic() || (own.flags & access::Private) || own.name.starts_with("<") ||
      !own.descriptor.starts_with("("))
    return found;
  for (const std::string &name : bytecode::getSupertypes(classes, method.owner->name))
    if (const JavaClass *super = findIfInView(classes, name); super && super != method.owner)
      for (const Member &other : super->methods)
        if (other.name == own.name && other.descriptor == own.descriptor && !other.isStatic() &&
            !(other.flags & access::Private))
          found.push_back({super, &other});
  return found;
}

/// A native cannot be inlined, so one that kept code calls stays too, with its class.
void Protection::keepUsedNatives() {
  std::vector<Linked> pending;
  llvm::DenseSet<const Member *> seen;
  auto reach = [&](Linked method) {
    if (method.owner->origin == ClassOrigin::ClassPath && seen.insert(method.member).second)
      pending.push_back(method);
  };
  for (const JavaClass *javaClass : applied)
    for (const Member &method : javaClass->methods)
      if (staying.contains(javaClass) && staying.contains(&method))
        reach({javaClass, &method});

  llvm::DenseSet<const JavaClass *> made;
  while (!pending.empty()) {
    const Linked method = pending.back();
    pending.pop_back();
    if (method.member->isNative()) {
      staying.insert(method.owner);
      staying.insert(method.member);
    }
    // The platform may call whatever an instance overrides of its methods.
    const bool isMade = method.member->name == "<init>" && made.insert(method.owner).second;
    for (const Member &other : method.owner->methods)
      if (other.name == "<clinit>" ||
          (isMade && llvm::any_of(overriddenBy({method.owner, &other}), [](Linked above) {
             return above.owner->origin == ClassOrigin::Jdk;
           })))
        reach({method.owner, &other});
    llvm::for_each(bytecode::getCallees(classes, method), reach);
  }
}

void Protection::applyToAll() {
  if (std::exchange(isWhole, true))
    return;
  for (const std::string &name : classes.ownNames())
    if (const JavaClass *javaClass = findIfInView(classes, name))
      apply(*javaClass);
  keepUsedNatives();
  // A member that is removed protects no name.
  for (const Member *member : namingDescriptors)
    if (!rules.shrinks || staying.contains(member))
      for (const std::string &name : classesInDescriptor(member->descriptor))
        named.insert(findIfInView(classes, name));
}

bool Protection::holds(const JavaClass &javaClass, llvm::function_ref<bool()> question) {
  if (javaClass.origin != ClassOrigin::ClassPath)
    return true;
  apply(javaClass);
  if (!question())
    applyToAll();
  return question();
}

bool Protection::stays(const JavaClass &javaClass) {
  return !rules.shrinks || holds(javaClass, [&] { return staying.contains(&javaClass); });
}

bool Protection::keepsName(const JavaClass &javaClass) {
  return !rules.obfuscates || holds(javaClass, [&] { return named.contains(&javaClass); });
}

bool Protection::keepsName(const JavaClass &javaClass, Linked spelledIn) {
  return keepsName(javaClass) || llvm::is_contained(namingDescriptors, spelledIn.member);
}

bool Protection::stays(Linked member) {
  return !rules.shrinks || holds(*member.owner, [&] { return staying.contains(member.member); }) ||
         llvm::any_of(overriddenBy(member), [&](Linked above) {
           return above.owner->origin != ClassOrigin::ClassPath || staying.contains(above.member);
         });
}

bool Protection::keepsName(Linked member) {
  return !rules.obfuscates || member.member->name == "<init>" ||
         holds(*member.owner, [&] { return named.contains(member.member); }) ||
         llvm::any_of(overriddenBy(member), [&](Linked above) {
           return above.owner->origin != ClassOrigin::ClassPath || named.contains(above.member);
         });
}

} // namespace jvmlayout
