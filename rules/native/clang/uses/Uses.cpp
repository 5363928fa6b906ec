#include "native/clang/uses/Uses.h"

#include "native/clang/Types.h"

#include "clang/AST/DeclTemplate.h"

namespace jvmlayout {

using namespace clang;

namespace {

/// A member that has parts of its own takes any number of values, as braces may be left out.
bool hasRoomFor(const RecordFact &record, size_t values) {
  return values <= record.members.size() || llvm::any_of(record.members, [](const MemberFact &m) {
           return m.type.kind == NativeType::Array || m.type.kind == NativeType::Record;
         });
}

} // namespace

void Uses::add(const RecordDecl *record, RecordUse::Kind kind, StringRef what,
               SourceLocation location) {
  RecordFact *fact = record ? records.lookup(record->getDefinition()) : nullptr;
  if (fact && llvm::none_of(fact->uses, [&](const RecordUse &use) {
        return use.kind == kind && use.what == what;
      }))
    fact->uses.push_back({kind, what.str(), locations.of(location)});
}

void Uses::addInitializer(ArrayRef<const RecordDecl *> targets, StringRef what,
                          SourceLocation location) {
  for (const RecordDecl *record : targets)
    if (const auto *cxxRecord = dyn_cast<CXXRecordDecl>(record);
        !cxxRecord || cxxRecord->isAggregate())
      add(record, RecordUse::DependsOnOrder, what, location);
}

void Uses::addUntypedInitializer(size_t values, StringRef what, SourceLocation location) {
  if (values >= fewestValues)
    return;
  fewestValues = values;
  for (const auto &[record, fact] : records)
    if (hasRoomFor(*fact, values))
      addInitializer(record, what, location);
}

ArrayRef<const RecordDecl *> Uses::heldBy(QualType type) {
  const RecordDecl *record =
      type.isNull() ? nullptr
                    : type.getNonReferenceType()->getBaseElementTypeUnsafe()->getAsRecordDecl();
  if (!record)
    return {};
  record = record->getDefinition() ? record->getDefinition() : record;
  const auto [entry, isNew] = held.try_emplace(record);
  if (!isNew)
    return entry->second;
  llvm::SetVector<const RecordDecl *> found;
  auto take = [&](ArrayRef<const RecordDecl *> more) { found.insert(more.begin(), more.end()); };
  if (records.contains(record))
    take(entry->second = {record});
  if (const auto *instance = dyn_cast<ClassTemplateSpecializationDecl>(record))
    take(heldBy(instance->getTemplateArgs().asArray()));
  if (record->isCompleteDefinition() && !isStandard(*record)) {
    for (const FieldDecl *field : record->fields())
      take(heldBy(field->getType()));
    if (const auto *cxxRecord = dyn_cast<CXXRecordDecl>(record))
      for (const CXXBaseSpecifier &base : cxxRecord->bases())
        take(heldBy(base.getType()));
  }
  entry->second.assign(found.begin(), found.end());
  return entry->second;
}

std::vector<const RecordDecl *> Uses::heldBy(ArrayRef<TemplateArgument> arguments) {
  std::vector<const RecordDecl *> found;
  for (const TemplateArgument &argument : arguments) {
    if (argument.getKind() == TemplateArgument::Pack)
      llvm::append_range(found, heldBy(argument.pack_elements()));
    else if (argument.getKind() == TemplateArgument::Type)
      llvm::append_range(found, heldBy(argument.getAsType()->isPointerType()
                                           ? argument.getAsType()->getPointeeType()
                                           : argument.getAsType()));
  }
  return found;
}

bool isStandard(const Decl &declaration) {
  for (const DeclContext *scope = declaration.getDeclContext(); scope; scope = scope->getParent())
    if (const auto *space = dyn_cast<NamespaceDecl>(scope);
        space && (space->isStdNamespace() || getIdentifier(*space).starts_with("__")))
      return true;
  return false;
}

} // namespace jvmlayout
