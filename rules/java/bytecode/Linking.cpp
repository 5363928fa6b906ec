#include "java/bytecode/Linking.h"

#include "llvm/ADT/StringSet.h"

namespace jvmlayout::bytecode {
namespace {

template <typename Members>
const Member *findIn(const Members &members, const Reference &reference) {
  for (const Member &member : members)
    if (member.name == reference.name && member.descriptor == reference.descriptor)
      return &member;
  return nullptr;
}

} // namespace

const JavaClass *findIfInView(Classes &classes, StringRef name) {
  try {
    return classes.find(name);
  } catch (const Undecided &) {
    return nullptr;
  }
}

std::vector<std::string> getSupertypes(Classes &classes, StringRef name) {
  std::vector<std::string> types;
  llvm::StringSet<> seen;
  while (!name.empty() && seen.insert(name).second) {
    types.push_back(name.str());
    const JavaClass *javaClass = name == ObjectClass ? nullptr : findIfInView(classes, name);
    name = javaClass ? StringRef(javaClass->superName) : "";
  }
  for (size_t index = 0; index < types.size(); ++index)
    if (types[index] != ObjectClass)
      if (const JavaClass *javaClass = findIfInView(classes, types[index]))
        for (const std::string &interface : javaClass->interfaces)
          if (seen.insert(interface).second)
            types.push_back(interface);
  return types;
}

Linked linkMethod(Classes &classes, const Reference &method) {
  // Even an abstract one: an interface may make abstract again what one above it gave a body.
  if (const JavaClass *owner = findIfInView(classes, method.owner))
    if (const Member *member = findIn(owner->methods, method))
      return {owner, member};
  Linked abstract;
  for (const std::string &type : getSupertypes(classes, method.owner)) {
    const JavaClass *owner = findIfInView(classes, type);
    const Member *member = owner ? findIn(owner->methods, method) : nullptr;
    if (member && (!owner->isInterface() || !(member->flags & access::Abstract)))
      return {owner, member};
    if (member && !abstract)
      abstract = {owner, member};
  }
  return abstract;
}

Linked linkField(Classes &classes, const Reference &field) {
  for (const std::string &type : getSupertypes(classes, field.owner))
    if (const JavaClass *owner = type == ObjectClass ? nullptr : findIfInView(classes, type))
      if (const Member *member = findIn(owner->fields, field))
        return {owner, member};
  return {};
}

} // namespace jvmlayout::bytecode
