#include "native/clang/Records.h"

#include "native/clang/Types.h"
#include "native/clang/uses/Uses.h"

#include "clang/AST/Attr.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/RecordLayout.h"
#include "llvm/ADT/StringExtras.h"

namespace jvmlayout {

using namespace clang;

namespace {

std::string displayName(const RecordDecl &record) {
  const NamedDecl *named = record.getTypedefNameForAnonDecl();
  named = named ? named : &record;
  if (!named->getIdentifier())
    return "(unnamed struct)";
  std::string name;
  llvm::raw_string_ostream stream(name);
  named->getNameForDiagnostic(stream, record.getASTContext().getPrintingPolicy(), false);
  return name;
}

/// Finds `a::b::C` by look-up, which reaches system headers and a preamble at no cost. A template
/// stands for its instantiations, or for the one whose `arguments` follow its name.
void lookUpRecords(ASTContext &context, const DeclContext &scope, StringRef name,
                   StringRef arguments, llvm::SetVector<const RecordDecl *> &records) {
  auto squeezed = [](StringRef text) { return llvm::join(splitList(text, ' '), ""); };
  const auto [head, tail] = name.split("::");
  for (const NamedDecl *found : scope.lookup(&context.Idents.get(head.trim()))) {
    found = found->getUnderlyingDecl();
    const RecordDecl *record = definitionNamedBy(*found);
    const DeclContext *inner = record ? record : dyn_cast<DeclContext>(found);
    if (!tail.empty()) {
      if (inner && !isa<FunctionDecl>(inner))
        lookUpRecords(context, *inner, tail, arguments, records);
    } else if (const auto *pattern = dyn_cast<ClassTemplateDecl>(found)) {
      for (const NamedDecl *each : pattern->specializations())
        if (const RecordDecl *instance = definitionNamedBy(*each);
            instance && (arguments.empty() ||
                         squeezed(displayName(*instance)) == squeezed(concat(head, arguments))))
          records.insert(instance);
    } else if (record && arguments.empty()) {
      records.insert(record);
    }
  }
  if (scope.isFileContext())
    for (const UsingDirectiveDecl *directive : scope.using_directives())
      if (directive->getNominatedNamespace()->isAnonymousNamespace())
        lookUpRecords(context, *directive->getNominatedNamespace(), name, arguments, records);
}

uint64_t getOwnStart(const ASTContext &context, const RecordDecl &record) {
  const auto *cxxRecord = dyn_cast<CXXRecordDecl>(&record);
  if (!cxxRecord)
    return 0;
  CharUnits start = cxxRecord->isDynamicClass() ? context.getTypeSizeInChars(context.VoidPtrTy)
                                                : CharUnits::Zero();
  for (const CXXBaseSpecifier &base : cxxRecord->bases())
    if (const CXXRecordDecl *type = base.getType()->getAsCXXRecordDecl();
        !base.isVirtual() && !type->isEmpty())
      start = std::max(start, context.getASTRecordLayout(&record).getBaseClassOffset(type) +
                                  context.getASTRecordLayout(type).getNonVirtualSize());
  return start.getQuantity();
}

class MemberCollector {
public:
  using Bound = llvm::MapVector<const RecordDecl *, RecordFact>;

  MemberCollector(const ASTContext &context, const Bindings &bindings, const Bound &bound,
                  LocationMapper &locations)
      : context(context), bindings(bindings), bound(bound), locations(locations) {}

  struct Position {
    uint64_t bitOffset = 0;
    bool isOwn = true;
    bool inUnion = false;
    /// Virtual bases belong to the complete object, and not to each base that names them.
    bool isComplete = true;
  };

  void collect(const RecordDecl &record, Position at, std::vector<MemberFact> &members) {
    const ASTRecordLayout &layout = context.getASTRecordLayout(&record);
    at.inUnion |= record.isUnion();
    auto addBase = [&](const CXXRecordDecl &base, CharUnits offset) {
      collect(base, {at.bitOffset + context.toBits(offset), false, at.inUnion, false}, members);
    };
    const auto *cxxRecord = dyn_cast<CXXRecordDecl>(&record);
    if (cxxRecord)
      for (const CXXBaseSpecifier &base : cxxRecord->bases())
        if (const CXXRecordDecl *type = base.getType()->getAsCXXRecordDecl(); !base.isVirtual())
          addBase(*type, layout.getBaseClassOffset(type));
    for (const FieldDecl *field : record.fields()) {
      const uint64_t offset = at.bitOffset + layout.getFieldOffset(field->getFieldIndex());
      if (field->isAnonymousStructOrUnion())
        collect(*field->getType()->getAsRecordDecl(), {offset, false, at.inUnion, true}, members);
      else if (!field->isUnnamedBitField() && !field->isZeroSize(context))
        members.push_back(describe(*field, {offset, at.isOwn, at.inUnion, true}, layout));
    }
    if (cxxRecord && at.isComplete)
      for (const CXXBaseSpecifier &base : cxxRecord->vbases())
        addBase(*base.getType()->getAsCXXRecordDecl(),
                layout.getVBaseClassOffset(base.getType()->getAsCXXRecordDecl()));
  }

  llvm::DenseSet<const FieldDecl *> visited;

private:
  MemberFact describe(const FieldDecl &field, Position at, const ASTRecordLayout &layout) {
    visited.insert(&field);
    MemberFact member;
    member.name = field.getNameAsString();
    member.location = locations.of(field.getLocation());
    member.type = describeType(context, field.getType());
    member.bitOffset = at.bitOffset;
    member.isOwn = at.isOwn;
    member.inUnion = at.inUnion;
    member.isBitField = field.isBitField();
    if (member.isBitField)
      member.type.bits = field.getBitWidth()->EvaluateKnownConstInt(context).getZExtValue();
    const bool isPacked = field.hasAttr<PackedAttr>() || field.getParent()->hasAttr<PackedAttr>();
    const uint64_t natural = isPacked ? 8 : context.getTypeAlign(field.getType());
    member.alignment = std::min<uint64_t>(std::max<uint64_t>(natural, field.getMaxAlignment()) / 8,
                                          layout.getAlignment().getQuantity());
    if (const auto directive = bindings.members.find(&field); directive != bindings.members.end())
      member.field = directive->second;

    const RecordDecl *inner = field.getType()->getAsRecordDecl();
    if (member.type.kind == NativeType::Record && inner && field.getFieldIndex() == 0) {
      member.embedsBoundRecord = bound.count(inner->getDefinition()) > 0;
      collect(*inner->getDefinition(), {at.bitOffset, false, at.inUnion, true}, member.embedded);
    }
    return member;
  }

  const ASTContext &context;
  const Bindings &bindings;
  const Bound &bound;
  LocationMapper &locations;
};

} // namespace

void collectRecords(ASTContext &context, const UserCode &code, const InactiveCode &inactiveCode,
                    const Bindings &bindings, ArrayRef<std::string> specNames,
                    LocationMapper &locations, UnitFacts &facts) {
  MemberCollector::Bound bound;
  for (const auto &[record, directives] : bindings.records)
    bound[record].directives = directives;
  for (const std::string &written : specNames) {
    StringRef name = written;
    for (const StringRef prefix : {"struct ", "class ", "union ", "::"})
      name.consume_front(prefix);
    const StringRef path = name.split('<').first;
    llvm::SetVector<const RecordDecl *> records;
    lookUpRecords(context, *context.getTranslationUnitDecl(), path, name.substr(path.size()),
                  records);
    for (const RecordDecl *record : records)
      bound[record].specNames.push_back(written);
  }

  MemberCollector collector(context, bindings, bound, locations);
  llvm::DenseMap<const RecordDecl *, RecordFact *> byDeclaration;
  for (auto &[record, fact] : bound) {
    const ASTRecordLayout &layout = context.getASTRecordLayout(record);
    fact.name = displayName(*record);
    fact.location = locations.of(record->getLocation());
    fact.size = layout.getSize().getQuantity();
    fact.alignment = layout.getAlignment().getQuantity();
    fact.ownStart = getOwnStart(context, *record);
    collector.collect(*record, {}, fact.members);
    collectRecordText(*record, locations, fact);
    byDeclaration[record] = &fact;
  }
  if (!bound.empty()) {
    for (const NamedDecl *declaration : code.declarations)
      if (RecordFact *fact = byDeclaration.lookup(definitionNamedBy(*declaration));
          fact && declaration->getIdentifier())
        fact->identifiers.push_back(declaration->getNameAsString());
    Uses uses(context, code, locations, std::move(byDeclaration));
    findCompiledUses(uses);
    findTemplateUses(uses);
    findUnparsedUses(uses, bindings.preprocessed);
    findLayoutUses(uses, inactiveCode);
  }
  for (auto &entry : bound)
    facts.records.push_back(std::move(entry.second));

  for (const auto &[member, directive] : bindings.members)
    if (!collector.visited.contains(member))
      facts.looseFieldDirectives.push_back(directive.location);
  llvm::sort(facts.looseFieldDirectives);
}

} // namespace jvmlayout
