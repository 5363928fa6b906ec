#include "heap/DumpClasses.h"

#include "java/Classes.h"
#include "model/Descriptor.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace jvmlayout {
namespace {

/// Each class's layout holds a copy of the fields that it inherits.
constexpr uint64_t MaxFieldsOverAllClasses = 20'000'000;

} // namespace

DumpClasses::DumpClasses(const DumpStream &stream) : stream(stream) {
  for (const Primitive &primitive : primitives()) {
    DumpClass &array = entries.emplace_back().described;
    array.name = concat(primitive.name, "[]");
    array.elementDescriptor = primitive.descriptor.str();
  }
}

ClassIndex DumpClasses::add(uint64_t id, uint64_t offset) {
  Entry &entry = entries.emplace_back();
  entry.described.id = id;
  entry.firstMention = offset;
  return indexes[id] = entries.size() - 1;
}

void DumpClasses::addString(uint64_t id, StringRef text, uint64_t offset) {
  checkId(id, offset);
  if (const auto [slot, isNew] = strings.try_emplace(id); isNew)
    slot->second = llvm::StringSaver(stringBytes).save(text);
}

std::optional<StringRef> DumpClasses::findString(uint64_t id) const {
  const auto found = id > HighestId ? strings.end() : strings.find(id);
  return found == strings.end() ? std::nullopt : std::optional(found->second);
}

StringRef DumpClasses::requireString(uint64_t id, uint64_t offset) const {
  const std::optional<StringRef> text = findString(id);
  if (!text)
    stream.fail(offset, "the record uses a name that the dump lacks");
  return *text;
}

void DumpClasses::resolveNames(Entry &entry) const {
  DumpClass &described = entry.described;
  // The JVM names classes that are still loading, but describes only those that can have objects.
  const bool isUsed = entry.firstInstance || entry.firstArray || entry.describedAt;
  if (!entry.namedAt || (entry.firstInstance && !entry.describedAt))
    stream.fail(entry.firstInstance ? entry.firstInstance : entry.firstMention,
                concat("the dump lacks the class 0x", llvm::utohexstr(described.id, true)));
  if (!isUsed)
    return;

  const std::string name = fromModifiedUtf8(requireString(entry.nameId, entry.namedAt));
  const bool isArray = name.starts_with("[");
  if (isArray ? !isFieldDescriptor(name) : !isInternalName(name))
    stream.fail(entry.namedAt, concat(quote(StringRef(name).take_front(80)), " is no class name"));
  described.name = isArray ? getJavaType(name) : withDots(name);
  if (isArray)
    described.elementDescriptor = name.substr(1);
  // Inside the JVM, the slash of a hidden class's name is a plus sign.
  if (const size_t plus = described.name.rfind("+0x"); plus != std::string::npos)
    described.name[plus] = '/';
  described.isHidden =
      StringRef(described.name).contains('/') || StringRef(name).contains("$$Lambda");

  if (entry.firstInstance && isArray)
    stream.fail(entry.firstInstance, concat("an instance has the array class ", described.name));
  if (entry.firstArray && !isReference(described.elementDescriptor))
    stream.fail(entry.firstArray, concat("an array of references has the class ", described.name));
  for (const RawField &field : entry.fields)
    described.fields.push_back(
        {fromModifiedUtf8(requireString(field.nameId, entry.describedAt)), field.descriptor.str()});
}

void DumpClasses::checkInstances(unsigned idSize) const {
  uint64_t allFields = 0;
  for (const Entry &entry : entries) {
    if (!entry.describedAt)
      continue;
    uint64_t bytes = 0;
    size_t depth = 0;
    for (const Entry *level = &entry; level;
         level = level->described.super ? &entries[*level->described.super] : nullptr) {
      if (!level->describedAt || (level != &entry && level->described.isArray()))
        stream.fail(entry.describedAt,
                    concat("the dump lacks a superclass of ", entry.described.name));
      if (++depth > DeepestHierarchy)
        stream.fail(entry.describedAt,
                    concat("the hierarchy of ", entry.described.name,
                           " is a cycle, or deeper than the limit of ", DeepestHierarchy));
      allFields += level->fields.size();
      if (allFields > MaxFieldsOverAllClasses)
        stream.fail(entry.describedAt, concat("the classes have more than the limit of ",
                                              MaxFieldsOverAllClasses, " fields"));
      for (const RawField &field : level->fields)
        bytes += isReference(field.descriptor) ? idSize : getPrimitive(field.descriptor)->size;
    }
    if (entry.firstInstance && bytes != entry.instanceBytes)
      stream.fail(entry.firstInstance, concat("an instance of ", entry.described.name, " has ",
                                              formatCount(entry.instanceBytes, "byte"),
                                              ", but its fields take ", bytes));
  }
}

std::vector<DumpClass> DumpClasses::finish(unsigned idSize) {
  for (Entry &entry : llvm::drop_begin(entries, primitives().size()))
    resolveNames(entry);
  checkInstances(idSize);
  std::vector<DumpClass> classes;
  classes.reserve(entries.size());
  for (Entry &entry : entries)
    classes.push_back(std::move(entry.described));
  return classes;
}

} // namespace jvmlayout
