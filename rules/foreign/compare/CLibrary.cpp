#include "foreign/compare/CLibrary.h"

#include "llvm/ADT/StringExtras.h"

namespace jvmlayout::foreign {
namespace {

std::string getStem(StringRef name) {
  name.consume_back_insensitive("_t");
  return folded(name);
}

} // namespace

std::string folded(StringRef name) {
  std::string text = name.lower();
  std::erase(text, '_');
  return text;
}

bool isFiller(StringRef name) {
  const std::string text = folded(name);
  const StringRef stem = StringRef(text).rtrim("0123456789");
  return stem.contains("reserved") || stem.contains("unused") || stem.ends_with("spare") ||
         isOneOf(stem, {"pad", "padding", "fill", "filler"});
}

StringRef withoutKeyword(StringRef name) { return name.substr(name.rfind(' ') + 1); }

CLibrary::CLibrary(const HeaderFacts &facts) : facts(facts), functions(facts.functions.size()) {
  for (const CFunction &function : facts.functions)
    if (const CFunction *&slot = functions[function.name];
        !slot || slot->linkage == CFunction::Typedef)
      slot = &function;
  for (const CFunction &function : facts.functions)
    if (function.linkage == CFunction::Typedef)
      foldedTypedefs.try_emplace(getStem(function.name), &function);
  for (const CRecord &record : facts.records)
    for (const std::string &name :
         record.isComplete ? ArrayRef(record.names) : ArrayRef<std::string>()) {
      records[name].push_back(&record);
      foldedRecords[getStem(name)].push_back(&record);
    }
}

const CType &CLibrary::innermost(const CType &outer) const {
  const CType *element = &outer;
  while (element->kind == CType::Array)
    element = &inner(*element);
  return *element;
}

const CRecord *CLibrary::getRecord(const CType &type) const {
  return type.kind == CType::Record && facts.records[type.inner].isComplete
             ? &facts.records[type.inner]
             : nullptr;
}

bool CLibrary::isPointerWrapper(const CType &wrapper) const {
  const CRecord *record = getRecord(wrapper);
  return record && llvm::any_of(record->members, [&](const CMember &member) {
           const CType &inner = type(member.type);
           return inner.size == wrapper.size &&
                  (inner.kind == CType::Pointer || isPointerWrapper(inner));
         });
}

const CSignature *CLibrary::getCallee(const CType &type) const {
  return type.kind == CType::Pointer && inner(type).kind == CType::Function
             ? &facts.signatures[inner(type).inner]
             : nullptr;
}

std::vector<const CRecord *> CLibrary::recordsLike(StringRef name) const {
  return foldedRecords.lookup(getStem(name));
}

const CFunction *CLibrary::typedefLike(StringRef name) const {
  return foldedTypedefs.lookup(getStem(name));
}

FileLocation CLibrary::getFileLocation(const CLocation &location) const {
  if (location.line == 0)
    return {};
  return {facts.files[location.file], location.line, location.column};
}

std::string CLibrary::getName(const CRecord &record) {
  if (record.names.empty())
    return record.isUnion ? "union {...}" : "struct {...}";
  // A tag is often a decorated form of the typedef that people use.
  const std::string &first = record.names.front();
  return record.names.size() > 1 && record.names[1].size() <= first.size() ? record.names[1]
                                                                           : first;
}

} // namespace jvmlayout::foreign
