#include "foreign/compare/StructComparer.h"

#include "foreign/compare/Values.h"
#include "support/Errors.h"

#include <set>

namespace jvmlayout::foreign {
namespace {

/// Such a struct tells C which version of it the caller has.
bool startsWithItsSize(const Type &group, const CRecord &record) {
  const std::string first = record.members.empty() ? "" : folded(record.members.front().name);
  return group.statesItsSize || isOneOf(first, {"cb", "cbsize", "dwsize", "structsize"});
}

Level levelOfSize(const Type &group, const CRecord &record, const Uses &uses) {
  if (uses.isCopied)
    return Level::Error;
  // Where it is nested, the outer struct shows whether any harm is done.
  const bool isOnlyRead = !uses.isPassed && (uses.isReceived || uses.isNested);
  return group.size > record.size || isOnlyRead || startsWithItsSize(group, record) ? Level::Remark
                                                                                    : Level::Error;
}

} // namespace

/// One comparison, member by member.
class StructComparer::Walk {
public:
  Walk(StructComparer &comparer, const Type &group, const CRecord &record, Comparison &result)
      : comparer(comparer), library(comparer.library), group(group), record(record), result(result),
        declaration(comparer.declarations.findStruct(group.origin)),
        pairs(result.pairs.counterparts) {}

  void run() {
    result.pairs = pairMembers(group, record, library);
    shift = result.pairs.inherited ? group.members[result.pairs.inherited].offset : 0;
    for (size_t index = 0; index < pairs.size(); ++index)
      if (pairs[index])
        result.counterparts[getSubject(index)] = &library.type(pairs[index].member->type);
    result.isFlexible = !record.isUnion && !record.members.empty() &&
                        isFlexible({&record.members.back(), 0, record.members.size() - 1}) &&
                        group.size - shift >= record.members.back().bitOffset / 8;
    for (size_t index = result.pairs.inherited; index < pairs.size() && !result.isShifted;
         ++index) {
      if (pairs[index])
        checkPair(index);
      else
        checkBytes(index);
    }
  }

private:
  uint64_t getOffset(size_t index) const { return group.members[index].offset - shift; }

  std::string getSubject(size_t index) const {
    const Slot &slot = group.members[index];
    if (!slot.site.member.empty())
      return concat(slot.site.className, ".", slot.name);
    return concat(slot.name.empty() ? concat("member ", index + 1) : quote(slot.name), " of ",
                  declaration ? declaration->id : "a nested layout");
  }

  Fault faultAt(size_t index, Difference difference, const CMember *member) const {
    const std::string name = CLibrary::getName(record);
    return {std::move(difference), group.members[index].site, getSubject(index),
            member ? member->location : record.location,
            concat(member && !member->name.empty() ? quote(member->name) + " of " : "", quote(name),
                   " is declared here")};
  }

  void add(size_t index, Difference difference, const CMember *member, bool shifts) {
    Fault &fault = result.faults.emplace_back(faultAt(index, std::move(difference), member));
    if (shifts && group.size - shift != record.size && !result.isFlexible)
      fault.clause +=
          concat(", which makes ", group.size - shift, " bytes in all against C's ", record.size);
    result.isShifted |= shifts;
  }

  /// `[1]` is how headers spelt a flexible array before C99.
  bool isFlexible(const CField &field) const {
    const CType &type = library.type(field.member->type);
    return field.top + 1 == record.members.size() && type.kind == CType::Array &&
           type.size <= library.inner(type).size;
  }

  bool isInPlace(size_t index) const {
    const CField &field = pairs[index];
    return field.member->bitWidth == 0
               ? field.offset() == getOffset(index)
               : field.offset() - getOffset(index) < group.members[index].type->size;
  }

  bool movesNext(size_t index) const {
    for (size_t next = index + 1; next < pairs.size() && group.kind == Type::Struct; ++next)
      if (pairs[next])
        return !isInPlace(next);
    return false;
  }

  /// Whether the Java members after this one, which C lacks, fill the rest of C's member.
  bool isSplit(size_t index, uint64_t end) const {
    for (size_t next = index + 1; next < pairs.size() && !pairs[next]; ++next) {
      const Type &type = *group.members[next].type;
      if (type.kind == Type::Padding ||
          getOffset(next) != getOffset(next - 1) + group.members[next - 1].type->size)
        return false;
      if (getOffset(next) + type.size == end)
        return true;
    }
    return false;
  }

  /// The Java member before this one, padding aside, plus one.
  size_t endOfPredecessor(size_t index) const {
    while (index > 0 && group.members[index - 1].type->kind == Type::Padding)
      --index;
    return index;
  }

  /// Whether the same member comes before it on both sides.
  bool followsItsPredecessor(size_t index) const {
    const size_t end = endOfPredecessor(index);
    if (end == 0)
      return pairs[index].top == 0;
    return pairs[end - 1] && pairs[index].top - pairs[end - 1].top <= 1;
  }

  std::string hintForOffset(size_t index) const {
    const CField &field = pairs[index];
    const size_t end = endOfPredecessor(index);
    if (field.top == 0 || (end > 0 && !pairs[end - 1]))
      return "";
    if (!followsItsPredecessor(index)) {
      const std::string &name = record.members[field.top - 1].name;
      return name.empty() ? "" : "in C it comes after " + quote(name);
    }
    // FFM's members are no fields, and it pads nothing by itself.
    if (group.members[index].site.member.empty())
      return "the padding before it must make up the difference";
    return field.offset() % group.members[index].type->alignment != 0 &&
                   field.offset() < getOffset(index)
               ? "C packs it there, as ALIGN_NONE would"
               : "";
  }

  void checkPair(size_t index) {
    const CField &field = pairs[index];
    const Type &java = *group.members[index].type;
    const CType &c = library.type(field.member->type);
    const Type &element = java.innermost();
    const CType &cElement = library.innermost(c);
    const bool isOpen = checkNested(index, element, cElement);
    if (result.isShifted)
      return;
    // A member of the wrong width may be aligned elsewhere too, and the width is then the cause.
    if (!isInPlace(index) && java.isScalar() && java.size != c.size &&
        field.member->bitWidth == 0 && followsItsPredecessor(index)) {
      add(index, getDifference(Level::Error, java, c), field.member, true);
      return;
    }
    if (!isInPlace(index)) {
      add(index,
          {Level::Error,
           concat("is at offset ", getOffset(index), ", but in C it is at ", field.offset()),
           Difference::None, field.offset(), getOffset(index), hintForOffset(index)},
          field.member, true);
      return;
    }
    if (field.member->bitWidth > 0)
      return;
    if (isFlexible(field) || isOpen) {
      result.isFlexible = true;
      if (isOpen || java.kind != Type::Array || element.size == 1 || cElement.size == 1)
        return;
      if (element.size != cElement.size)
        add(index, getDifference(Level::Error, element, cElement), field.member, false);
    } else if (java.isOpenEnded) {
      result.isFlexible = true;
      result.inconclusiveReason =
          concat("the length of ", quote(group.members[index].name), " is set at run time");
    } else if (java.size != c.size) {
      checkSize(index, java, c);
    } else if (!isSameKind(index, java, c)) {
      add(index, getDifference(Level::Error, java, c), field.member, false);
    } else if (java.kind == Type::Pointer && c.kind == CType::Pointer) {
      if (std::optional<Difference> difference = comparePointees(java, c, library))
        add(index, std::move(*difference), field.member, false);
    }
  }

  /// Gives whether the member is the last, and ends in a flexible array itself.
  bool checkNested(size_t index, const Type &java, const CType &c) {
    const CRecord *inner = java.isGroup() ? library.getRecord(c) : nullptr;
    if (!inner)
      return false;
    const Comparison &nested = comparer.compare(java, *inner);
    if (!nested.pairs.namesAgree && !nested.pairs.areComplete && java.size != inner->size)
      return false;
    if (!nested.pairs.namesAgree && comparer.agreeInBytes(java, *inner))
      return false;
    for (const Fault &fault : nested.faults)
      if (reported.emplace(fault.subject, fault.clause).second)
        result.faults.push_back(fault);
    result.counterparts.insert(nested.counterparts.begin(), nested.counterparts.end());
    if (!nested.inconclusiveReason.empty())
      result.inconclusiveReason = nested.inconclusiveReason;
    if (nested.isShifted && java.size != inner->size) {
      result.isShifted = true;
      result.inconclusiveReason =
          concat("what follows ", getSubject(index), " is moved by a fault inside it");
    }
    return nested.isFlexible && pairs[index].top + 1 == record.members.size() && !record.isUnion;
  }

  bool isSameKind(size_t index, const Type &java, const CType &c) const {
    const Type &element = java.innermost();
    const CType &cElement = library.innermost(c);
    if (!element.isScalar() || element.size == 1 || cElement.kind == CType::Other)
      return true;
    if (java.kind == Type::Pointer && c.kind == CType::Array)
      return cElement.kind == CType::Pointer;
    if (cElement.kind == CType::Record)
      return fitsBytes(java, getOffset(index), group, record, library);
    if (element.kind == Type::Floating && cElement.kind == CType::Floating)
      return element.size == cElement.size;
    return (element.kind != Type::Floating && cElement.kind != CType::Floating) ||
           cElement.size == 1;
  }

  void checkSize(size_t index, const Type &java, const CType &c) {
    const CMember *member = pairs[index].member;
    if (java.size < c.size && isSplit(index, getOffset(index) + c.size))
      return;
    const bool moves = movesNext(index);
    const bool areAggregates =
        !java.isScalar() && (c.kind == CType::Array || c.kind == CType::Record);
    if (areAggregates && !moves && java.innermost().size == library.innermost(c).size) {
      result.looseEnd = faultAt(index, getDifference(Level::Error, java, c), member);
    } else if (!areAggregates || moves || (java.kind == Type::Array && c.kind == CType::Array)) {
      const bool shifts = moves || group.size - shift != record.size;

      add(index, getDifference(shifts ? Level::Error : Level::Warning, java, c), member,
          moves || (shifts &&
                    (group.kind == Type::Union || index + 1 == pairs.size() || !pairs[index + 1])));
    }
  }

  void checkBytes(size_t index) {
    const Slot &slot = group.members[index];
    const uint64_t offset = getOffset(index);
    if (isFiller(slot.name) ||
        (result.isFlexible && offset >= record.members.back().bitOffset / 8) ||
        fitsBytes(*slot.type, slot.offset - shift, group, record, library))
      return;
    const CMember *there = nullptr;
    for (const CMember &member : record.members)
      if (!there || (!record.isUnion && member.bitOffset / 8 <= offset))
        there = &member;
    const CType &c = library.type(there->type);
    add(index,
        {Level::Error,
         concat("is ", quote(slot.type->spelling), " (", formatCount(slot.type->size, "byte"),
                ") at offset ", offset, ", where C has ", quote(c.spelling), " (",
                formatCount(c.size, "byte"), ") at ", there->bitOffset / 8)},
        there, true);
  }

  StructComparer &comparer;
  const CLibrary &library;
  const Type &group;
  const CRecord &record;
  Comparison &result;
  const StructDeclaration *declaration;
  const std::vector<CField> &pairs;
  uint64_t shift = 0;
  std::set<std::pair<std::string, std::string>> reported;
};

const Comparison &StructComparer::compare(const Type &group, const CRecord &record) {
  const auto [entry, isNew] = done.try_emplace({&group, &record});
  try {
    if (isNew)
      Walk(*this, group, record, entry->second).run();
  } catch (const Undecided &reason) {
    entry->second.inconclusiveReason = reason.what();
    entry->second.isShifted = true;
  }
  return entry->second;
}

bool StructComparer::agreeInBytes(const Type &group, const CRecord &record) const {
  try {
    return group.size == record.size && fitsBytes(group, 0, group, record, library);
  } catch (const Undecided &) {
    return false;
  }
}

Verdict StructComparer::judge(const StructDeclaration &declaration, const CRecord &record,
                              const Uses &uses) {
  const Type &group = *declaration.type;
  const Comparison &comparison = compare(group, record);
  Verdict verdict = comparison;
  const size_t inherited = comparison.pairs.inherited;
  const uint64_t size = group.size - (inherited ? group.members[inherited].offset : 0);
  if (comparison.isShifted || comparison.isFlexible || size == record.size)
    return verdict;
  if (group.isOpenEnded) {
    verdict.inconclusiveReason = "the length of its last array is set at run time";
    return verdict;
  }
  const std::string name = quote(CLibrary::getName(record));
  Fault fault{{levelOfSize(group, record, uses),
               concat("takes ", formatCount(size, "byte"), ", but ", name, " takes ", record.size),
               Difference::None, record.size, size},
              declaration.site,
              declaration.id,
              record.location,
              name + " is declared here"};
  const auto lacking = llvm::find_if(record.members, [&](const CMember &member) {
    return member.bitOffset / 8 + library.type(member.type).size > size && member.bitWidth == 0;
  });
  if (comparison.looseEnd)
    fault.hint = concat(comparison.looseEnd->subject, " ", comparison.looseEnd->clause);
  else if (lacking != record.members.end() && !lacking->name.empty())
    fault.hint = "it has no room for " + quote(lacking->name);
  else if (size < record.size && lacking == record.members.end() && declaration.api == Api::Ffm)
    fault.hint = concat("end it with paddingLayout(", record.size - size, ")");
  verdict.faults.push_back(std::move(fault));
  return verdict;
}

} // namespace jvmlayout::foreign
