#include "java/SpecClasses.h"

#include "model/Descriptor.h"
#include "support/Errors.h"

#include "llvm/ADT/STLExtras.h"

#include <algorithm>

namespace jvmlayout {
namespace {

std::string getKey(StringRef name) {
  std::string key = name.str();
  std::ranges::replace(key, '$', '.');
  return key;
}

/// javac writes each field's name, descriptor and group to the constant pool as it meets them.
void rankGroups(std::vector<Field> &fields, ArrayRef<std::string> givenOrder) {
  llvm::StringMap<uint16_t> pool;
  auto intern = [&](StringRef text) {
    return pool.try_emplace(text, std::min<size_t>(pool.size() + 1, UINT16_MAX)).first->second;
  };
  for (const std::string &group : givenOrder)
    intern(group);
  for (Field &field : fields) {
    intern(field.name);
    intern(field.descriptor);
    if (!field.group.empty()) {
      intern("value");
      field.groupRank = intern(field.group);
    }
  }
}

} // namespace

SpecClasses::SpecClasses(const Spec &spec) : entries(spec.classes) {
  for (const SpecClass &entry : entries)
    if (const auto [first, isNew] = byName.try_emplace(getKey(entry.name), &entry); !isNew)
      throw InputError(concat("repeated class ", entry.name, "; it is first given on line ",
                              first->second->location.line),
                       entry.location);
}

const SpecClass *SpecClasses::find(StringRef name) const {
  return byName.empty() ? nullptr : byName.lookup(getKey(name));
}

JavaClass SpecClasses::compile(const SpecClass &entry) const {
  JavaClass javaClass;
  javaClass.name = entry.name;
  if (entry.name != ObjectClass)
    javaClass.superName = entry.extends ? entry.extends->text : ObjectClass.str();
  javaClass.origin = ClassOrigin::Spec;
  javaClass.contended = entry.contended.has_value();
  javaClass.flags = entry.isAbstract ? access::Abstract : 0;
  for (const SpecField &declared : entry.fields)
    javaClass.fields.push_back(declared.field);
  rankGroups(javaClass.fields, entry.groupOrder);

  const bool listsOuterReference = llvm::any_of(
      javaClass.fields, [](const Field &field) { return field.name.starts_with("this$"); });
  if (entry.outer && !listsOuterReference) {
    // javac numbers the reference by how many inner classes enclose this one.
    size_t depth = 0;
    for (const SpecClass *outer = find(entry.outer->text); outer && outer->outer && depth < 255;
         outer = find(outer->outer->text))
      ++depth;
    Field &reference = javaClass.fields.emplace_back();
    reference.name = concat("this$", depth);
    reference.descriptor = getDescriptor(entry.outer->text);
    reference.flags = access::Synthetic;
    reference.origin = FieldOrigin::Spec;
  }
  return javaClass;
}

} // namespace jvmlayout
