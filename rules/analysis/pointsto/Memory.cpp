#include "analysis/pointsto/Memory.h"

#include "analysis/Limits.h"

#include "llvm/ADT/STLExtras.h"

namespace jvmlayout {

using ir::Location;

LocationId Memory::local(unsigned callContext, bool isPrivate, uint64_t key) {
  const LocationId frame =
      locations.make(Location::Local, 0, (uint64_t{callContext} * 2) + isPrivate);
  return locations.make(Location::Local, frame, key);
}

bool Memory::isPrivate(LocationId location) const {
  const Location root = locations.getRoot(location);
  return root.kind == Location::Local
             ? locations[root.parent].key % 2 == 1
             : root.kind == Location::Global && privateGlobals.contains(root.key);
}

std::optional<unsigned> Memory::getOwner(LocationId location) const {
  const Location root = locations.getRoot(location);
  return root.kind == Location::Local ? std::optional<unsigned>(locations[root.parent].key / 2)
                                      : std::nullopt;
}

bool Memory::isExact(LocationId location) const {
  for (; locations[location].isStep(); location = locations[location].parent)
    if (locations[location].kind == Location::Indexed)
      return false;
  return location != unknownObject;
}

LocationId Memory::getFieldSummary(LocationId location) const {
  const Location step = locations[location];
  if (step.kind == Location::Member)
    return names().member(unknownObject, step.key);
  const LocationId array = step.isElement() ? getFieldSummary(step.parent) : 0;
  return array == 0 ? 0 : names().make(Location::Indexed, array, 0);
}

llvm::SmallVector<LocationId, 2> Memory::getNestedFieldSummaries(LocationId location) const {
  llvm::SmallVector<LocationId, 2> found;
  for (LocationId part = location;
       locations[part].kind == Location::Member && found.size() < limits::NestedMembers;
       part = locations[part].parent)
    found.push_back(names().rebase(location, locations[part].parent, unknownObject));
  return found;
}

LocationId Memory::getSummaryIfUnknownBase(LocationId location) const {
  const LocationId contextTreeRoot =
      locations[location].root == unknownObject ? getFieldSummary(location) : 0;
  return contextTreeRoot == 0 ? location : contextTreeRoot;
}

Value Memory::member(const Value &object, ir::Key key) {
  // Limit the depth, as a linked structure would produce unbounded access paths.
  const Location outer = locations[object.kind == Value::Address ? object.location : unknownObject];
  const bool isKnown = outer.root != unknownObject
                           ? outer.depth < limits::MemoryDepth
                           : outer.kind == Location::Member && outer.depth < limits::NestedMembers;
  return Value::address(locations.member(isKnown ? object.location : unknownObject, key), 0,
                        object.dependsOnCaller());
}

Value Memory::array(const Value &address, int64_t length) {
  const auto known = slots.find(address.location);
  if (length == ir::DynamicLength || known != slots.end())
    markReadSetPartial();
  const bool hasOrder = locations[address.location].root != unknownObject &&
                        (known == slots.end() || known->second.isOrdered);
  return Value::address(locations.make(hasOrder ? Location::Element : Location::Indexed,
                                       getSummaryIfUnknownBase(address.location), 0),
                        length, address.isOpen);
}

std::optional<Value> Memory::element(const Value &start, std::optional<int64_t> index) {
  const Location step = locations[start.location];
  if (start.number == 0 || !step.isElement())
    return index == 0 ? start : Value::unknown("lies past a pointer whose array is not known");
  Value result = start;
  if (!index || step.kind == Location::Indexed || *index > INT32_MAX) {
    result.location = locations.make(Location::Indexed, step.parent, 0);
    return result;
  }
  const int64_t position = static_cast<int64_t>(step.key) + *index;
  if (position < 0 || (start.number > 0 && position >= start.number))
    return std::nullopt;
  result.location = locations.make(Location::Element, step.parent, position);
  return result;
}

llvm::SmallSetVector<LocationId, 4> Memory::getAliases(LocationId location) const {
  Matches ignored;
  llvm::SmallSetVector<LocationId, 4> aliases;
  addAliases(location, aliases, ignored);
  return aliases;
}

int64_t Memory::getLength(LocationId container) const {
  const auto aliases = getAliases(container);
  int64_t length = 0;
  for (const LocationId alias : aliases)
    if (const auto own = slots.find(alias); own != slots.end())
      length = std::max<int64_t>(length, own->second.first + own->second.indices.size());
  return length;
}

bool Memory::isOpenEnded(const Value &start) const {
  if (start.number != ir::DynamicLength)
    return false;
  markReadSetPartial();
  if (openEnded.empty())
    return false;
  const auto aliases = getAliases(locations[start.location].parent);
  return llvm::any_of(aliases, [&](LocationId alias) { return openEnded.contains(alias); });
}

bool Memory::isCopyOfCallers(LocationId location) const {
  markReadSetPartial();
  const auto aliases = getAliases(location);
  return llvm::any_of(aliases, [&](LocationId alias) { return copiesOfCallers.contains(alias); }) ||
         (locations[location].isStep() && isCopyOfCallers(locations[location].parent));
}

int64_t Memory::countRowsFrom(const Value &start) const {
  const Location step = locations[start.location];
  if (start.kind != Value::Address || !step.isElement() || !isExact(step.parent))
    return 0;
  if (start.number == ir::DynamicLength || start.number == ir::UnknownLength)
    markReadSetPartial();
  if (start.number == ir::DynamicLength)
    return getLength(step.parent) - static_cast<int64_t>(step.key);
  if (step.kind == Location::Indexed)
    return 0;
  int64_t length = start.number;
  if (length == ir::UnknownLength) {
    // A heap array's length is inferred from the last element that was written.
    length = 0;
    for (const LocationId row : locations.getChildren(step.parent))
      if (locations[row].kind == Location::Element &&
          llvm::any_of(locations.getSubtree(row), [&](LocationId part) {
            return cells.contains(part) || copiedFrom.contains(part);
          }))
        length = std::max(length, static_cast<int64_t>(locations[row].key) + 1);
  }
  return std::max<int64_t>(length - static_cast<int64_t>(step.key), 0);
}

Value Memory::slot(const Value &container, const std::string &key, unsigned callContext,
                   bool follows) {
  markReadSetPartial();
  LocationId location =
      locations.make(Location::Indexed, getSummaryIfUnknownBase(container.location), 0);
  if (!key.empty() && isExact(container.location)) {
    const int64_t copied = slots.contains(container.location) ? 0 : getLength(container.location);
    Slots &own =
        slots.try_emplace(container.location, Slots{{}, copied, callContext}).first->second;
    if (static_cast<int64_t>(own.indices.size()) < limits::TableRows || own.indices.contains(key)) {
      const auto [entry, isNew] = own.indices.try_emplace(key, own.first + own.indices.size());
      own.isOrdered &= !isNew || (follows && own.callContext == callContext);
      changed |= isNew;
      location = locations.make(Location::Element, container.location, entry->second);
    }
  }
  return Value::address(location, ir::DynamicLength, container.isOpen);
}

void Memory::store(LocationId location, const Values &values, const Procedure &writer,
                   bool isConstant) {
  auto addTo = [&](Cell &cell) {
    bool grew = !llvm::all_of(values, std::mem_fn(&Value::isNull)) && cell.writers.insert(&writer);
    for (const Value &value : values)
      grew |= cell.values.add(value.isNull() ? Value{Value::Null} : value);
    changed |= grew;
    cell.change = grew ? ++changes : cell.change;
    cell.isConstant = isConstant;
  };
  addTo(cells[getSummaryIfUnknownBase(location)]);
  if (locations[location].root == unknownObject)
    addTo(unknownBaseStores[location]);
  if (isPrivate(location))
    return;
  for (const LocationId contextTreeRoot : getNestedFieldSummaries(location))
    if (locations[contextTreeRoot].depth > 1)
      addTo(fieldSummaries[contextTreeRoot]);
  if (const LocationId contextTreeRoot = getFieldSummary(location); contextTreeRoot != 0)
    addTo(fieldSummaries[contextTreeRoot]);
}

void Memory::copy(const Value &target, const Value &source, std::optional<int64_t> count,
                  const Procedure &writer) {
  if (!count) {
    if (const Location step = locations[target.location]; step.kind == Location::Member)
      changed |= copiedMembers.insert(step.key).second;
    changed |= copiedFrom[getSummaryIfUnknownBase(target.location)].insert(
        source.kind == Value::Address ? getSummaryIfUnknownBase(source.location) : unknownObject);
    if (source.dependsOnCaller() && isPrivate(target.location))
      copiesOfCallers.insert(target.location);
    if (source.kind != Value::Address)
      store(target.location, derivedFrom(source), writer, false);
    return;
  }
  for (int64_t index = 0; index < std::min(*count, limits::TableRows); ++index)
    if (const auto to = element(target, index), from = element(source, index);
        to && from && to->kind == Value::Address)
      copy(*to, *from, std::nullopt, writer);
}

void Memory::clear(LocationId location, bool isConstant) {
  changed |= cleared.try_emplace(getSummaryIfUnknownBase(location), isConstant).second;
}

void Memory::patch(LocationId location, const Procedure &writer) {
  const Location step = locations[location];
  if (step.isElement())
    location = locations.make(Location::Indexed, step.parent, 0);
  store(location, Value::unknown("is not a compile-time constant"), writer, false);
  cells[getSummaryIfUnknownBase(location)].isPatched = true;
}

void Memory::addAliases(LocationId location, llvm::SmallSetVector<LocationId, 4> &found,
                        Matches &matches) const {
  const Location step = locations[location];
  llvm::SmallSetVector<LocationId, 4> parents;
  if (step.isStep())
    addAliases(step.parent, parents, matches);
  else
    found.insert(location);
  for (const LocationId parent : parents) {
    if (locations[parent].root == unknownObject) {
      found.insert(step.isElement() ? names().make(Location::Indexed, parent, 0)
                                    : getFieldSummary(location));
    } else if (step.kind == Location::Indexed) {
      for (const LocationId child : locations.getChildren(parent))
        if (locations[child].isElement())
          found.insert(child);
    } else {
      // The location may not exist yet if its parent was copied, so create it.
      found.insert(names().make(step.kind, parent, step.key));
      if (const LocationId any =
              step.isElement() ? locations.find(Location::Indexed, parent, 0) : 0)
        found.insert(any);
    }
  }
  for (size_t index = 0; index < found.size(); ++index) {
    if (const auto zeros = cleared.find(found[index]); zeros != cleared.end()) {
      matches.isCleared = true;
      matches.isConstant |= zeros->second;
    }
    if (const auto sources = copiedFrom.find(found[index]); sources != copiedFrom.end()) {
      matches.isCopied = true;
      found.insert(sources->second.begin(), sources->second.end());
    }
  }
}

Memory::Matches Memory::findMatches(LocationId location) const {
  Matches matches;
  llvm::SmallSetVector<LocationId, 4> aliases;
  addAliases(location, aliases, matches);
  auto add = [&](const llvm::DenseMap<LocationId, Cell> &map, LocationId key) {
    if (const auto found = map.find(key); found != map.end())
      matches.cells.push_back(&found->second);
  };
  bool isNested = locations[location].root == unknownObject &&
                  locations[location].kind == Location::Member && !matches.isCopied &&
                  location != getFieldSummary(location);
  for (LocationId part = location; isNested && part != unknownObject; part = locations[part].parent)
    isNested = !copiedMembers.contains(locations[part].key);
  // If the nested member has no known writer, fall back to the summary of its last member.
  if (const auto own = isNested ? fieldSummaries.find(location) : fieldSummaries.end();
      own != fieldSummaries.end() && !own->second.writers.empty()) {
    add(fieldSummaries, location);
    for (const LocationId shorter : getNestedFieldSummaries(location))
      add(unknownBaseStores, shorter);
    return matches;
  }
  for (const LocationId alias : aliases)
    add(locations[alias].root == unknownObject ? fieldSummaries : cells, alias);
  if (!matches.cells.empty())
    matches.isConstant =
        locations[location].root != unknownObject &&
        llvm::all_of(matches.cells, [](const Cell *cell) { return cell->isConstant; });
  // A store through an unknown pointer is assumed to target only objects with no known writer.
  if (!matches.isConstant && locations[location].root != unknownObject &&
      llvm::all_of(matches.cells, [](const Cell *cell) { return cell->writers.empty(); }) &&
      includesUnknownBaseStores)
    add(cells, getFieldSummary(location));
  return matches;
}

size_t Memory::getDigest(const Matches &matches) const {
  size_t digest = matches.isCopied + (2 * matches.isCleared) + (4 * matches.isConstant);
  for (const Cell *cell : matches.cells)
    digest = llvm::hash_combine(digest, cell->change, cell->isPatched);
  return digest;
}

Memory::Matches Memory::getMatches(LocationId location) const {
  Matches matches = findMatches(location);
  if (readSet && !readSet->digests.contains(location))
    readSet->digests[location] = getDigest(matches);
  return matches;
}

bool Memory::isUnchanged(const ReadSet &earlier) const {
  return !earlier.isPartial && !(earlier.hasEmptyRead && isFinalPhase) &&
         llvm::all_of(earlier.digests, [&](const auto &read) {
           return getDigest(findMatches(read.first)) == read.second;
         });
}

Values Memory::getContents(LocationId location) const {
  const Matches matches = getMatches(location);
  Values values;
  for (const Cell *cell : matches.cells)
    values.add(cell->values);
  if (values.empty() && matches.isCleared)
    values.add(Value{Value::Null});
  if (matches.isConstant && isExact(location)) {
    values = values.map([](const Value &held) { return held.isNull() ? Value::integer(0) : held; });
    values.isConstant = true;
  }
  return values;
}

/// Whether `location` is in a row after the first, and the first row has a non-null value there.
bool Memory::endsTable(LocationId location) const {
  for (LocationId row = location; locations[row].isStep(); row = locations[row].parent)
    if (locations[row].kind == Location::Element && locations[row].key > 0) {
      const LocationId first = names().make(Location::Element, locations[row].parent, 0);
      return !getContents(names().rebase(location, row, first)).withoutNulls().empty();
    }
  return false;
}

Values Memory::load(LocationId location) const {
  Values values = getContents(location);
  // Code that does not use JNI, and so is not analyzed, may also assign such a string member.
  if (locations[location].root == unknownObject && values.has(Value::String))
    values.add(Value::unknown("is not a compile-time constant"));
  // A null in a table is its terminator. Any other null means that the location is unassigned.
  if (!values.isConstant && llvm::all_of(values, std::mem_fn(&Value::isNull)) && staysEmpty() &&
      (values.empty() || !endsTable(location)))
    values.add(Value::unknown("is not assigned anywhere in view"));
  return values;
}

bool Memory::mayChange(LocationId location, const Procedure &reader,
                       llvm::function_ref<bool(const Procedure &)> isCalled) const {
  const Matches matches = getMatches(location);
  return matches.isCopied || llvm::any_of(matches.cells, [&](const Cell *cell) {
           return cell->isPatched || llvm::any_of(cell->writers, [&](const Procedure *writer) {
                    return writer != &reader && isCalled(*writer);
                  });
         });
}

} // namespace jvmlayout
