#include "java/LayoutDiff.h"

#include "llvm/ADT/STLExtras.h"

#include <map>
#include <tuple>

namespace jvmlayout {
namespace {

std::vector<FieldChange> changedFields(const Layout &from, const Layout &to) {
  using Key = std::tuple<StringRef, StringRef, StringRef>;
  auto getKey = [](const PlacedField &placed) {
    // An injected pointer is the same field at either word size.
    const bool injected = placed.field->origin == FieldOrigin::Injected;
    return Key(placed.owner->name, placed.field->name,
               injected ? StringRef() : StringRef(placed.field->descriptor));
  };
  std::vector<FieldChange> changes;
  std::map<Key, size_t> getIndex;
  for (const PlacedField &placed : from.fields) {
    getIndex[getKey(placed)] = changes.size();
    changes.push_back({&placed, nullptr});
  }
  for (const PlacedField &placed : to.fields) {
    if (const auto known = getIndex.find(getKey(placed)); known != getIndex.end())
      changes[known->second].to = &placed;
    else
      changes.push_back({nullptr, &placed});
  }
  llvm::erase_if(changes, [](const FieldChange &change) {
    return change.from && change.to && change.from->offset == change.to->offset &&
           change.from->size == change.to->size;
  });
  return changes;
}

void compare(const Subject &from, const Subject &to, LayoutDiff &diff) {
  ClassChange change{from, to, {}};
  bool rearranged = false;
  if (from.layout) {
    change.fields = changedFields(*from.layout, *to.layout);
    rearranged = !change.fields.empty();
  } else {
    const ByteRange before = getFirstElement(from);
    const ByteRange after = getFirstElement(to);
    rearranged = before.offset != after.offset || before.size != after.size;
  }

  DiffTotals &totals = diff.totals;
  totals.bytesFrom += from.size();
  totals.bytesTo += to.size();
  if (from.size() != to.size())
    ++(to.size() > from.size() ? totals.larger : totals.smaller);
  else
    ++(rearranged ? totals.rearranged : totals.unchanged);
  if (rearranged || from.size() != to.size())
    diff.changes.push_back(std::move(change));
}

} // namespace

LayoutDiff diffLayouts(const Selection &selection, const Jvm &from) {
  LayoutDiff diff;
  for (ArrayRef<Subject> rest = selection.subjects; !rest.empty();) {
    const bool paired = rest.size() > 1 && rest[0].jvm == &from && rest[1].jvm != &from &&
                        rest[0].name() == rest[1].name();
    if (paired)
      compare(rest[0], rest[1], diff);
    else
      diff.unpaired.push_back(rest[0]);
    rest = rest.drop_front(paired ? 2 : 1);
  }
  return diff;
}

ByteRange getFirstElement(const Subject &array) {
  const Vm &vm = array.jvm->vm();
  return {vm.arrayBase(array.array.elementDescriptor), vm.getSize(array.array.elementDescriptor)};
}

} // namespace jvmlayout
