#include "foreign/compare/Members.h"

#include "support/Errors.h"

namespace jvmlayout::foreign {
namespace {

void listFields(const CRecord &record, const CLibrary &library, const CField &holder,
                std::vector<CField> &fields) {
  for (const auto &[index, member] : llvm::enumerate(record.members)) {
    const CField field{&member, holder.bitOffset + member.bitOffset, holder ? holder.top : index};
    if (const CRecord *inner = library.getRecord(library.type(member.type));
        inner && member.name.empty())
      listFields(*inner, library, field, fields);
    else if (!isFiller(member.name))
      fields.push_back(field);
  }
}

size_t pairByName(const Type &group, ArrayRef<CField> fields, std::vector<CField> &counterparts) {
  size_t count = 0;
  std::vector<bool> taken(fields.size());
  for (const bool isExact : {true, false}) {
    llvm::StringMap<size_t> byName;
    for (const auto &[index, field] : llvm::enumerate(fields))
      if (!taken[index])
        byName.try_emplace(isExact ? field.member->name : folded(field.member->name), index);
    for (auto [slot, counterpart] : llvm::zip(group.members, counterparts)) {
      const auto found = byName.find(isExact ? slot.name : folded(slot.name));
      if (counterpart || found == byName.end() || taken[found->second] ||
          slot.type->kind == Type::Padding)
        continue;
      counterpart = fields[found->second];
      taken[found->second] = true;
      ++count;
    }
  }
  return count;
}

void pairByPosition(const Type &group, const CRecord &record, MemberPairs &pairs) {
  std::vector<bool> taken(record.members.size());
  for (const CField &field : pairs.counterparts)
    if (field)
      taken[field.top] = true;
  std::vector<size_t> run;
  size_t first = 0;
  auto closeRun = [&](size_t end) {
    bool isPlain = first + run.size() == end;
    for (size_t step = 0; isPlain && step < run.size(); ++step) {
      const CMember &member = record.members[first + step];
      isPlain = !taken[first + step] && member.bitWidth == 0 &&
                isFiller(member.name) == isFiller(group.members[run[step]].name);
    }
    for (size_t step = 0; isPlain && step < run.size(); ++step)
      if (const CMember &member = record.members[first + step]; !isFiller(member.name))
        pairs.counterparts[run[step]] = {&member, member.bitOffset, first + step};
    pairs.areComplete &= isPlain || (run.empty() && end < first);
    run.clear();
    first = end + 1;
  };
  pairs.areComplete = true;
  for (size_t index = pairs.inherited; index < group.members.size(); ++index) {
    if (pairs.counterparts[index])
      closeRun(pairs.counterparts[index].top);
    else if (group.members[index].type->kind != Type::Padding)
      run.push_back(index);
  }
  closeRun(record.members.size());
}

class ByteMatcher {
public:
  ByteMatcher(const Type &group, const CLibrary &library) : group(group), library(library) {}

  bool fits(const Type &value, uint64_t offset, const CRecord &record) {
    spend(1);
    if (value.isScalar())
      return fitsMembers(value, offset, record, 0);
    if (value.kind == Type::Array && value.element->size > 1 && value.count > 0)
      return fits(*value.element, offset, record) &&
             fits(*value.element, offset + value.size - value.element->size, record);
    return llvm::all_of(value.members, [&](const Slot &member) {
      return isFiller(member.name) || fits(*member.type, offset + member.offset, record);
    });
  }

private:
  void spend(size_t work) {
    constexpr size_t MaxSteps = 1'000'000;
    steps += work;
    if (steps > MaxSteps)
      throw Undecided("it has too many members to compare");
  }

  bool isCoveredByJava(uint64_t begin, uint64_t end) {
    spend(group.members.size());
    for (const Slot &member : group.members)
      if (member.type->kind != Type::Padding && member.offset <= begin)
        begin = std::max(begin, member.offset + member.type->size);
    return begin >= end;
  }

  bool fitsMembers(const Type &value, uint64_t offset, const CRecord &record, uint64_t base) {
    spend(record.members.size());
    bool someFit = false;
    bool allFit = true;
    for (const CMember &member : record.members) {
      const CType &type = library.type(member.type);
      const uint64_t start = base + member.bitOffset / 8;
      const uint64_t size =
          member.bitWidth ? (member.bitOffset % 8 + member.bitWidth + 7) / 8 : type.size;
      if (size == 0 || start >= offset + value.size || start + size <= offset)
        continue;
      const bool fits =
          member.bitWidth || isFiller(member.name) || fitsType(value, offset, type, start);
      someFit |= fits;
      allFit &= fits;
    }
    return allFit || (record.isUnion && someFit);
  }

  bool fitsType(const Type &value, uint64_t offset, const CType &type, uint64_t start) {
    if (const CRecord *record = library.getRecord(type))
      return fitsMembers(value, offset, *record, start);
    const uint64_t end = offset + value.size;
    if (type.kind == CType::Array) {
      const CType &element = library.inner(type);
      const uint64_t skipped = offset > start ? (offset - start) / element.size : 0;
      return element.size == 1 || fitsType(value, offset, element, start + skipped * element.size);
    }
    if (value.kind == Type::Floating || type.kind == CType::Floating)
      return value.kind == Type::Floating && type.kind == CType::Floating && start == offset &&
             type.size == value.size;
    // One integer may stand for several, and several for one.
    return (offset <= start && end >= start + type.size) ||
           (value.kind == Type::Integer && offset >= start && end <= start + type.size &&
            isCoveredByJava(start, start + type.size));
  }

  const Type &group;
  const CLibrary &library;
  size_t steps = 0;
};

} // namespace

MemberPairs pairMembers(const Type &group, const CRecord &record, const CLibrary &library) {
  std::vector<CField> fields;
  listFields(record, library, {}, fields);
  MemberPairs pairs{std::vector<CField>(group.members.size())};
  const size_t named = pairByName(group, fields, pairs.counterparts);

  const size_t first = llvm::find_if(pairs.counterparts, [](const CField &f) { return bool(f); }) -
                       pairs.counterparts.begin();
  if (named > 0 && first > 0 && pairs.counterparts[first].bitOffset == 0 &&
      group.members[first].site.line == 0 &&
      group.members[first].site.className != group.members[first - 1].site.className)
    pairs.inherited = first;
  const size_t own =
      llvm::count_if(llvm::drop_begin(group.members, pairs.inherited), [](auto &slot) {
        return slot.type->kind != Type::Padding && !isFiller(slot.name);
      });
  pairs.namesAgree = 2 * named > own;
  if (group.kind == Type::Struct && !record.isUnion)
    pairByPosition(group, record, pairs);
  return pairs;
}

bool fitsBytes(const Type &value, uint64_t offset, const Type &group, const CRecord &record,
               const CLibrary &library) {
  return ByteMatcher(group, library).fits(value, offset, record);
}

} // namespace jvmlayout::foreign
