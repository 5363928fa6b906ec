#include "foreign/compare/Ties.h"

namespace jvmlayout::foreign {
namespace {

const CFunction *getTypedef(const FunctionDeclaration &signature, const CLibrary &library) {
  for (const std::string &name : signature.names) {
    if (const CFunction *found = library.findFunction(name);
        found && found->linkage == CFunction::Typedef)
      return found;
    if (const CFunction *found = library.typedefLike(name);
        found &&
        library.facts.signatures[found->signature].parameters.size() == signature.parameters.size())
      return found;
  }
  return nullptr;
}

/// A struct of one pointer stands for the `T *` in `T **`, and one of an `int` for an enum.
bool wraps(const Type &group, const CType &c) {
  if (group.members.size() != 1 || group.size != c.size)
    return false;
  const Type::Kind kind = group.members.front().type->kind;
  return (kind == Type::Pointer && c.kind == CType::Pointer) ||
         (kind == Type::Integer && c.kind == CType::Integer) ||
         (kind == Type::Floating && c.kind == CType::Floating);
}

/// Bytes that Java never looks into, such as a hash's state.
bool isOpaque(const Type &group) {
  return group.members.size() == 1 && group.members.front().type->kind == Type::Array;
}

} // namespace

Ties::Prototype Ties::getPrototype(const CFunction &function, const CLibrary &library) {
  return {&library.facts.signatures[function.signature], function.name, function.location,
          function.parameterNames};
}

Ties::Ties(const Declarations &declarations, const CLibrary &library, StructComparer &comparer,
           const std::map<std::string, std::string> &bound)
    : declarations(declarations), library(library), comparer(comparer) {
  for (const FunctionDeclaration &function : declarations.functions)
    if (const CFunction *found = getFunction(function))
      offerSignature(function, getPrototype(*found, library));
  for (const FunctionDeclaration &signature : llvm::make_second_range(declarations.signatures))
    if (const auto name = bound.find(signature.id); name != bound.end())
      if (const CFunction *found = library.findFunction(name->second))
        addPrototype(signature, getPrototype(*found, library));
  for (const StructDeclaration &declaration : llvm::make_second_range(declarations.structs))
    offerNames(declaration);
  waiting.clear();
  adopt(bound);

  for (const Source weakest : {Name, Member, LikeName}) {
    for (const StructDeclaration &declaration : llvm::make_second_range(declarations.structs))
      choose(declaration, weakest);
    settle();
  }
  for (const FunctionDeclaration &signature : llvm::make_second_range(declarations.signatures))
    if (const CFunction *found =
            prototypes.contains(&signature) ? nullptr : getTypedef(signature, library))
      addPrototype(signature, getPrototype(*found, library));
  settle();
}

void Ties::adopt(const std::map<std::string, std::string> &names) {
  for (const StructDeclaration &declaration : llvm::make_second_range(declarations.structs))
    if (const auto name = names.find(declaration.id); name != names.end())
      if (const std::vector<const CRecord *> records = library.recordsNamed(name->second);
          !records.empty() && declaration.type && !ties.contains(&declaration))
        tie(declaration, *records.front());
  settle();
}

const Ties::Tie *Ties::of(const StructDeclaration &declaration) const {
  const auto found = ties.find(&declaration);
  return found == ties.end() ? nullptr : &found->second;
}

const CRecord *Ties::rejectedFor(const StructDeclaration &declaration) const {
  const auto found = candidates.find(&declaration);
  return found == candidates.end() || found->second.empty() ? nullptr
                                                            : found->second.front().record;
}

const CFunction *Ties::getFunction(const FunctionDeclaration &function) const {
  for (const std::string &name : function.names)
    if (const CFunction *found = library.findFunction(name);
        found && found->linkage != CFunction::Typedef)
      return found;
  return nullptr;
}

ArrayRef<Ties::Prototype> Ties::getPrototypes(const FunctionDeclaration &signature) const {
  const auto found = prototypes.find(&signature);
  return found == prototypes.end() ? ArrayRef<Prototype>() : ArrayRef(found->second);
}

void Ties::offer(const Type &java, const CType &c, Direction direction, const Prototype &holder) {
  const Type &value = java.innermost();
  const CType &cValue = library.innermost(c);
  if (value.pointee == Type::Callback) {
    const auto callback = declarations.signatures.find(value.origin);
    if (callback != declarations.signatures.end() && library.getCallee(cValue))
      addPrototype(callback->second, {library.getCallee(cValue), holder.name, holder.location});
    return;
  }
  const bool isPointer = cValue.kind == CType::Pointer;
  const CType &target = isPointer ? library.innermost(library.inner(cValue)) : cValue;
  const CRecord *record = library.getRecord(target);
  const StructDeclaration *declaration =
      value.origin.empty() ? nullptr : declarations.findStruct(value.origin);
  if (value.pointee == Type::Elements && isPointer && !declaration)
    offer(*value.element, library.inner(cValue), direction, holder);
  else if (!declaration && value.isGroup() && record && !isPointer)
    offerMembers(value, *record);
  if (!declaration || !declaration->type)
    return;
  if (isPointer != value.isGroup() && wraps(*declaration->type, target)) {
    wrappers.insert(declaration);
    offer(*declaration->type->members.front().type, target, ToJava, holder);
  }
  if (!record)
    return;
  // Java's pointer has the bytes of C's union of pointers, so what it points to is their pointees.
  if (value.kind == Type::Pointer && library.isPointerWrapper(cValue)) {
    offerPointees(*declaration, *record, holder);
    return;
  }
  const bool isInline = !isPointer && value.isGroup();
  candidates[declaration].push_back(
      {record, direction == InStruct ? Member : Signature,
       Uses{isPointer && direction == ToC, isPointer && direction != ToC,
            isInline && direction != InStruct, isInline && direction == InStruct}});
  waiting.push_back(declaration);
}

void Ties::offerPointees(const StructDeclaration &declaration, const CRecord &pointers,
                         const Prototype &holder) {
  const Type &group = *declaration.type;
  if (group.kind == Type::Union && pointers.isUnion)
    wrappers.insert(&declaration);
  for (const CMember &member : pointers.members) {
    const CType &pointer = library.type(member.type);
    if (pointer.kind != CType::Pointer)
      continue;
    if (!isWrapper(declaration)) {
      if (const CRecord *pointee = library.getRecord(library.inner(pointer))) {
        candidates[&declaration].push_back({pointee, Member, Uses{.isReceived = true}});
        waiting.push_back(&declaration);
      }
      continue;
    }
    for (const Slot &variant : group.members)
      if (folded(variant.name) == folded(member.name))
        offer(*variant.type, library.inner(pointer), InStruct, holder);
  }
}

void Ties::offerSignature(const FunctionDeclaration &function, const Prototype &prototype) {
  const CSignature &signature = *prototype.signature;
  if (function.result)
    offer(*function.result, library.type(signature.result), function.isCallback ? ToC : ToJava,
          prototype);
  for (const auto [java, c] : llvm::zip(function.parameters, signature.parameters))
    if (java)
      offer(*java, library.type(c), function.isCallback ? ToJava : ToC, prototype);
}

void Ties::addPrototype(const FunctionDeclaration &signature, const Prototype &prototype) {
  std::vector<Prototype> &known = prototypes[&signature];
  if (llvm::any_of(known, [&](const Prototype &p) { return p.signature == prototype.signature; }))
    return;
  known.push_back(prototype);
  offerSignature(signature, prototype);
}

void Ties::offerNames(const StructDeclaration &declaration) {
  if (!declaration.type)
    return;
  std::vector<Candidate> &own = candidates[&declaration];
  for (const std::string &name : declaration.names) {
    // Windows has most structs twice, for wide and for narrow strings.
    for (const StringRef suffix : {"", "W", "A"})
      for (const CRecord *record : library.recordsNamed(concat(name, suffix)))
        own.push_back({record, Name});
    for (const CRecord *record : library.recordsLike(name))
      if (record->isUnion == (declaration.type->kind == Type::Union))
        own.push_back({record, LikeName});
  }
}

/// How well the members bear a tie out: 0 if they do not, and the more the better.
unsigned Ties::support(const StructDeclaration &declaration, const CRecord &record,
                       Source weakest) {
  std::array<bool, LikeName + 1> from{};
  for (const Candidate &candidate : candidates.at(&declaration))
    from[candidate.source] |= candidate.record == &record;
  const bool isDue = llvm::any_of(ArrayRef(from).take_front(weakest + 1), std::identity());
  if (!isDue && !from[LikeName])
    return 0;
  const Type &group = *declaration.type;
  const Comparison &comparison = comparer.compare(group, record);
  const bool isNamed = from[Name] || from[LikeName];
  const bool isUsed = from[Signature] || from[Member];
  const bool isSound = comparison.faults.empty() && group.size == record.size;
  // A like name that fits in every way wins over a signature that takes only its first part.
  if (!isDue && !(isSound && comparison.pairs.namesAgree))
    return 0;
  if (!comparison.pairs.namesAgree && !isSound && !(isNamed && isUsed) &&
      !(comparison.pairs.areComplete && (from[Name] || (isUsed && group.members.size() > 1))) &&
      !(isOpaque(group) && (from[Name] || isUsed)))
    return 0;
  const bool winsByName = from[Name] || (from[LikeName] && isSound && comparison.pairs.namesAgree);
  return 1 + isSound + (2 * from[Signature]) + (4 * comparison.pairs.namesAgree) + (8 * winsByName);
}

void Ties::choose(const StructDeclaration &declaration, Source weakest) {
  if (ties.contains(&declaration) || !candidates.contains(&declaration))
    return;
  const CRecord *best = nullptr;
  unsigned most = 0;
  std::set<const CRecord *> weighed;
  for (const Candidate &candidate : candidates.at(&declaration))
    if (weighed.insert(candidate.record).second)
      if (const unsigned score = support(declaration, *candidate.record, weakest); score > most) {
        most = score;
        best = candidate.record;
      }
  if (best)
    tie(declaration, *best);
}

void Ties::tie(const StructDeclaration &declaration, const CRecord &record) {
  ties[&declaration] = {&record};
  waiting.push_back(&declaration);
  offerMembers(*declaration.type, record);
}

void Ties::offerMembers(const Type &group, const CRecord &record) {
  if (!expanded.emplace(&group, &record).second)
    return;
  const std::vector<CField> &fields = comparer.compare(group, record).pairs.counterparts;
  for (const auto [slot, field] : llvm::zip(group.members, fields))
    if (field)
      offer(*slot.type, library.type(field.member->type), InStruct,
            {nullptr, field.member->name, field.member->location});
}

void Ties::settle() {
  while (!waiting.empty())
    for (const StructDeclaration *declaration : std::exchange(waiting, {}))
      choose(*declaration, Member);
  for (auto &[declaration, tie] : ties)
    for (const Candidate &candidate : candidates[declaration])
      if (candidate.record == tie.record) {
        tie.uses.isPassed |= candidate.uses.isPassed;
        tie.uses.isReceived |= candidate.uses.isReceived;
        tie.uses.isCopied |= candidate.uses.isCopied;
        tie.uses.isNested |= candidate.uses.isNested;
      }
}

} // namespace jvmlayout::foreign
