#include "mirrors/Matching.h"

#include "model/Descriptor.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"

namespace jvmlayout {
namespace {

/// `m_max_count`, `max_count_`, `_maxCount` and `maxCount` all give `maxcount`.
std::string looseName(StringRef name) {
  name.consume_front("m_");
  std::string loose;
  for (const char character : name)
    if (character != '_' && character != '$')
      loose += llvm::toLower(character);
  return loose;
}

bool isOwnedBy(const JavaClass &owner, StringRef written) {
  return canNameType(getDescriptor(written), getDescriptor(owner.name));
}

class Matcher {
public:
  Matcher(const Layout &layout, bool isCopy, StringRef vmName)
      : layout(layout), isCopy(isCopy), vmName(vmName) {
    std::vector<const JavaClass *> chain;
    for (const Layout *level = &layout; level; level = level->super)
      chain.push_back(level->javaClass);
    std::vector<const PlacedField *> fields(llvm::pointer_iterator(layout.fields.begin()),
                                            llvm::pointer_iterator(layout.fields.end()));
    // A name that repeats along the hierarchy is matched from the top class down.
    llvm::stable_sort(fields, [&](const PlacedField *a, const PlacedField *b) {
      return a->owner != b->owner && llvm::find(chain, a->owner) > llvm::find(chain, b->owner);
    });
    for (const PlacedField *placed : fields) {
      byName[looseName(placed->field->name)].push_back(placed);
      // `m_x` may as well stand for a Java field called `mX`.
      if (StringRef name = placed->field->name;
          name.consume_front("m") && !name.empty() && llvm::isUpper(name.front()))
        byName[looseName(name)].push_back(placed);
    }
    for (const JavaClass *owner : chain)
      for (const Field &field : owner->fields)
        if (field.isStatic())
          statics.try_emplace(looseName(field.name), owner->name + "." + field.name);
  }

  std::vector<Match> match(ArrayRef<MemberFact> members) {
    outermost = members;
    addMembers(members);
    for (Match &match : matches)
      if (getDirective(*match.member))
        claim(match, findField(layout, getDirective(*match.member)->subject));
    for (const bool fits : {true, false})
      for (const bool exactly : {true, false})
        for (Match &match : matches)
          if (!match.field && !getDirective(*match.member))
            claim(match, choose(*match.member, exactly, fits));
    for (Match &match : matches)
      judge(match);
    return std::move(matches);
  }

private:
  const Directive *getDirective(const MemberFact &member) const {
    const bool applies = member.field && (member.field->vms.empty() ||
                                          llvm::is_contained(member.field->vms, vmName));
    return applies ? &*member.field : nullptr;
  }

  bool namesAField(const MemberFact &member) const {
    return getDirective(member) || byName.contains(looseName(member.name)) ||
           isParentMirror(member);
  }

  bool isParentMirror(const MemberFact &member) const {
    if (member.embedded.empty() || getDirective(member))
      return false;
    if (byName.contains(looseName(member.name)))
      return member.embedsBoundRecord && !isCopy && member.offset() == 0;
    // A struct for the header may well have a member called `hash`, and mean no field by it.
    return member.embedsBoundRecord || llvm::any_of(member.embedded, [&](const MemberFact &inner) {
             return isCopy || inner.offset() >= layout.header ? namesAField(inner)
                                                              : standsForInheritedField(inner);
           });
  }

  bool standsForInheritedField(const MemberFact &member) const {
    return layout.super && layout.super->find(member.name) &&
           member.type.kind != NativeType::Array && member.offset() > 0 &&
           llvm::none_of(outermost, [&](const MemberFact &other) {
             return looseName(other.name) == looseName(member.name);
           });
  }

  void addMembers(ArrayRef<MemberFact> members) {
    for (const MemberFact &member : members) {
      if (isParentMirror(member))
        addMembers(member.embedded);
      else
        matches.push_back({&member});
    }
  }

  /// Of several fields with one name, the one that the member `fits` comes first.
  const PlacedField *choose(const MemberFact &member, bool exactly, bool fits) const {
    const auto candidates = byName.find(looseName(member.name));
    // `char header[12]` means the object's header, even in a class with a field of that name.
    if (candidates == byName.end() ||
        (!isCopy && member.type.kind == NativeType::Array && member.offset() == 0))
      return nullptr;
    // Otherwise two members for fields `x` and `x_` could change places unnoticed.
    exactly |= fits && llvm::any_of(candidates->second, [&](const PlacedField *placed) {
                 return placed->field->name == member.name;
               });
    for (const PlacedField *placed : candidates->second)
      if (!claimed.contains(placed) && (!exactly || placed->field->name == member.name) &&
          (!fits ||
           (isCopy ? typeFits(member.type, *placed, true) : placed->offset == member.offset())))
        return placed;
    return nullptr;
  }

  void claim(Match &match, const PlacedField *field) {
    match.field = field;
    if (field)
      claimed.insert(field);
  }

  /// Another view of bytes that a member of the same union mirrors properly.
  bool isAlias(const MemberFact &member) const {
    return member.inUnion && llvm::any_of(matches, [&](const Match &other) {
             return other.field && other.member->inUnion && other.member->offset() < member.end() &&
                    member.offset() < other.member->end();
           });
  }

  void judge(Match &match) const {
    const MemberFact &member = *match.member;
    if (match.field) {
      if (!isCopy && member.bitOffset != uint64_t{match.field->offset} * 8)
        match.verdict = Match::WrongOffset;
      else
        match.verdict =
            typeFits(member.type, *match.field, isCopy) ? Match::Right : Match::WrongType;
      return;
    }
    const bool isFiller = member.type.kind == NativeType::Array ||
                          (!isCopy && member.offset() < layout.header) || isAlias(member);
    const StringRef named =
        getDirective(member) ? StringRef(getDirective(member)->subject) : member.name;
    match.staticField = statics.lookup(looseName(named.substr(named.rfind('.') + 1)));
    if (!match.staticField.empty() && (getDirective(member) || !isFiller))
      match.verdict = Match::Static;
    else if (getDirective(member))
      match.verdict = Match::UnknownField;
    else if (!isFiller &&
             (isCopy ||
              !layout.overlapping(member.offset(), member.end() - member.offset()).empty()))
      match.verdict = Match::Stray;
  }

  const Layout &layout;
  bool isCopy;
  StringRef vmName;
  ArrayRef<MemberFact> outermost;
  llvm::StringMap<std::vector<const PlacedField *>> byName;
  llvm::StringMap<std::string> statics;
  llvm::DenseSet<const PlacedField *> claimed;
  std::vector<Match> matches;
};

} // namespace

std::vector<Match> matchMembers(const RecordFact &record, const Layout &layout, bool isCopy,
                                StringRef vmName) {
  return Matcher(layout, isCopy, vmName).match(record.members);
}

bool typeFits(const NativeType &type, const PlacedField &field, bool isCopy) {
  const Primitive *primitive = getPrimitive(field.field->descriptor);
  if (!primitive && isCopy)
    return true;
  if (type.bits != uint64_t{field.size} * 8)
    return false;
  if (!primitive)
    return type.kind == NativeType::Integer || type.kind == NativeType::Pointer;
  return type.kind == (primitive->isFloating() ? NativeType::Floating : NativeType::Integer);
}

const PlacedField *findField(const Layout &layout, StringRef name) {
  if (!name.contains('.'))
    return layout.find(name);
  const auto [owner, simpleName] = name.rsplit('.');
  for (const Layout *level = &layout; level; level = level->super)
    if (isOwnedBy(*level->javaClass, owner))
      if (const PlacedField *found = level->find(simpleName))
        return &layout.overlapping(found->offset, 1).front();
  return nullptr;
}

std::string hintForField(const Layout &layout, StringRef name) {
  for (const Layout *level = &layout; level; level = level->super)
    for (const Field &field : level->javaClass->fields)
      if (field.isStatic() && field.name == name)
        return "; it is static, and takes no room in an instance";
  std::vector<std::string> names;
  names.reserve(layout.fields.size());
  for (const PlacedField &placed : layout.fields)
    names.push_back(placed.field->name);
  return didYouMean(name, names);
}

} // namespace jvmlayout
