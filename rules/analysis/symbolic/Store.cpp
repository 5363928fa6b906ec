#include "analysis/symbolic/Store.h"

#include "analysis/Limits.h"

#include "llvm/Support/SaveAndRestore.h"

namespace jvmlayout {

using ir::Location;

/// Invalidates the elements that may alias `location`: a symbolic index may equal any other.
void Store::invalidateAliases(LocationId location, Bdd when) {
  for (LocationId part = location; terms.locations[part].isStep();
       part = terms.locations[part].parent) {
    const Location step = terms.locations[part];
    // The first element has the array's own location.
    const LocationId array = step.isElement() ? step.parent : part;
    if (step.kind == Location::Indexed) {
      if (std::exchange(lastIndexed[array], part) != part)
        overwrite(array, {Overwrite::Imprecise, when});
    } else if (const LocationId indexed = lastIndexed.lookup(array)) {
      overwrite(indexed, {Overwrite::Imprecise, when});
      lastIndexed.erase(array);
    }
    part = array;
  }
}

void Store::write(LocationId location, Bdd when, const GuardedValueSet &value, TraceId trace) {
  if (when.isNever())
    return;
  invalidateAliases(location, when);
  Cell &cell = cells[location];
  cell.writes.push_back({clock++, when, value});
  cell.trace = trace;
  for (const GuardedValue &guardedValue : value)
    if (terms[guardedValue.term].kind >= Term::Address &&
        terms.locations[location].kind != Location::Trait)
      holders[terms.getBase(guardedValue.term)].insert(location);
}

bool Store::isCopiedOver(LocationId location) const {
  for (; location != 0 && !copies.empty(); location = terms.locations[location].parent)
    if (copies.contains(location))
      return true;
  return false;
}

bool Store::mayHold(LocationId location, llvm::function_ref<bool(TermId)> predicate) {
  const auto cell = cells.find(location);
  if (cell == cells.end())
    return false;
  if (isCopiedOver(location) ||
      (terms.isInput(location) && predicate(terms.initial(location, ir::Type::Pointer))))
    return true;
  // `predicate` may read the cell, which can add to its writes.
  llvm::SmallSetVector<TermId, 8> held;
  for (const Write &write : cell->second.writes)
    for (const GuardedValue &guardedValue : write.value)
      held.insert(guardedValue.term);
  return llvm::any_of(held, predicate);
}

llvm::SmallVector<LocationId> Store::getPossibleHolders(TermId term) const {
  llvm::SmallSetVector<LocationId, 2> found = holders.lookup(term);
  for (const LocationId copy : copies)
    for (const LocationId part : terms.locations.getSubtree(copy))
      if (isWritten(part))
        found.insert(part);
  llvm::SmallVector<LocationId> ordered(found.begin(), found.end());
  llvm::sort(ordered, [&](LocationId a, LocationId b) { return cells.find(a) < cells.find(b); });
  return ordered;
}

void Store::overwrite(LocationId location, Overwrite how) {
  how.time = clock++;
  if (how.when.isNever())
    return;
  objects[location].push_back(how);
  if (how.kind == Overwrite::Copy)
    copies.insert(location);
}

GuardedValueSet Store::readOverwritten(const Overwrite &how, LocationId object, LocationId location,
                                       ir::Type type, Bdd care) {
  bool isFixed = true;
  for (LocationId part = location; part != object; part = terms.locations[part].parent)
    if (const Location step = terms.locations[part];
        step.kind == Location::Indexed ||
        (step.kind == Location::Member && step.key == ir::ContainerItems))
      isFixed = false;
  if (how.kind == Overwrite::Zeros && isFixed)
    return 0;
  if (how.kind == Overwrite::Copy)
    return read(terms.locations.rebase(location, object, how.source), type, care, how.time);
  const auto [entry, isNew] = unknowns.try_emplace({how.time, location});
  const bool isImprecise = how.kind == Overwrite::Imprecise || how.kind == Overwrite::Zeros;
  if (isNew)
    entry->second = terms.createOutput(type, isImprecise ? Term::Imprecise : 0, how.call);
  return entry->second;
}

std::vector<LocationId> Store::findTestedOutputs() const {
  llvm::SetVector<LocationId> found;
  for (const auto &[key, term] : unknowns)
    if (terms.isTested(term) && !isWritten(key.second))
      found.insert(key.second);
  return {found.begin(), found.end()};
}

GuardedValueSet Store::readAliased(LocationId location, ir::Type type, Bdd care,
                                   std::optional<Time> before) {
  const Location step = terms.locations[location];
  if (step.kind != Location::Indexed || lastIndexed.lookup(step.parent) == location)
    return read(location, type, care, before);
  llvm::SmallVector<LocationId> elements;
  for (const LocationId part : terms.locations.getChildren(step.parent))
    if (terms.locations[part].kind == Location::Element && isWritten(part))
      elements.push_back(part);
  if (isWritten(step.parent))
    elements.push_back(step.parent);
  if (elements.empty())
    return read(location, type, care, before);
  if (elements.size() > limits::MaxBoundsBeforeSwitch || type == ir::Type::Pointer)
    return terms.fresh(type, Term::Imprecise);
  GuardedValueSet value;
  Bdd rest = true;
  for (const LocationId element : elements) {
    const TermId index = terms.constant(
        element == step.parent ? 0 : static_cast<int64_t>(terms.locations[element].key));
    const Bdd isSelected = terms.test(ir::Operator::Equal, step.key, index);
    value.add(isSelected, read(element, type, care & isSelected, before));
    rest &= !isSelected;
  }
  value.add(rest, read(location, type, care & rest, before));
  return terms.widenValueSet(value, limits::GuardedValues);
}

GuardedValueSet Store::readIgnoringOverwrites(LocationId location, Bdd care) {
  const llvm::SaveAndRestore passing(skipsHarmlessOverwrites, true);
  return read(location, ir::Type::Pointer, care, clock);
}

GuardedValueSet Store::read(LocationId location, ir::Type type, Bdd care,
                            std::optional<Time> before) {
  auto earlier = [&](const auto &all) {
    return ArrayRef(all).take_front(
        llvm::partition_point(
            all, [&](const auto &each) { return each.time < before.value_or(clock); }) -
        all.begin());
  };
  const auto cell = cells.find(location);
  ArrayRef<Write> writes = cell == cells.end() ? ArrayRef<Write>() : earlier(cell->second.writes);
  llvm::SmallVector<std::pair<LocationId, ArrayRef<Overwrite>>, 2> enclosingOverwrites;
  const bool isTrait = terms.locations[location].kind == Location::Trait;
  for (LocationId object = location; object != 0 && !isTrait;
       object = terms.locations[object].parent)
    if (const auto found = objects.find(object); found != objects.end())
      enclosingOverwrites.emplace_back(object, earlier(found->second));

  GuardedValueSet result;
  // `rest` is not conjoined with `care`, so reads on other paths can reuse cached BDD operations.
  Bdd rest = !care.isNever();
  unsigned passed = 0;
  for (; !rest.isNever(); ++passed) {
    auto getTime = [](const auto &list) { return list.empty() ? 0 : list.back().time; };
    auto *whole = llvm::max_element(enclosingOverwrites, [&](auto &a, auto &b) {
      return getTime(a.second) < getTime(b.second);
    });
    const bool isWhole =
        whole != enclosingOverwrites.end() && getTime(whole->second) > getTime(writes);
    if (!isWhole && writes.empty()) {
      result.add(rest, isTrait && !terms.isInput(location) ? 0 : terms.initial(location, type));
      break;
    }
    const bool isPassed =
        isWhole && skipsHarmlessOverwrites &&
        llvm::is_contained({Overwrite::Plain, Overwrite::Imprecise}, whole->second.back().kind);
    const Bdd when = isPassed ? false : isWhole ? whole->second.back().when : writes.back().when;
    if (care.overlaps(when) && care.overlaps(rest & when)) {
      const bool coversRest = care.implies(when) || !care.overlaps(rest & !when);
      const Bdd taken = coversRest ? rest : rest & when;
      const GuardedValueSet value = isWhole ? readOverwritten(whole->second.back(), whole->first,
                                                              location, type, care & taken)
                                            : writes.back().value;
      for (const GuardedValue &guardedValue : value)
        if (value.size() == 1 || care.overlaps(taken & guardedValue.when))
          result.add(value.size() == 1 ? taken : taken & guardedValue.when, guardedValue.term);
      rest = coversRest ? false : rest & !when;
    }
    if (isWhole)
      whole->second = whole->second.drop_back();
    else
      writes = writes.drop_back();
  }
  if (result.size() == 1)
    result.front().when = true;
  result = terms.widenValueSet(result, limits::GuardedValues);
  // Cache the result as a write, which shortens the next read's search.
  constexpr unsigned LongSearch = 6;
  if (passed > LongSearch && cell != cells.end() && enclosingOverwrites.empty())
    if (const Time last = cell->second.writes.back().time; last < before.value_or(clock)) {
      cell->second.writes.push_back({last, care, result});
      slowToRead.insert({location, type});
    }
  return result;
}

void Store::refreshSlowCells(Bdd care) {
  for (const auto &[location, type] : slowToRead.takeVector())
    read(location, type, care);
  slowToRead.clear();
}

} // namespace jvmlayout
