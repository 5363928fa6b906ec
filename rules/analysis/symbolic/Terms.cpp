#include "analysis/symbolic/Terms.h"

#include "analysis/Limits.h"

namespace jvmlayout {

using ir::Location;

namespace {

/// The interning key of `term`. No kind uses more than one of `right`, `location` and `trace`.
std::pair<uint64_t, uint64_t> getKey(const Term &term) {
  return {uint64_t{term.kind} << 56 | uint64_t{term.left} << 28 | term.right | term.location |
              term.trace,
          term.kind == Term::Operation ? term.number | static_cast<uint64_t>(term.type) << 8
                                       : term.number};
}

} // namespace

void GuardedValueSet::add(Bdd when, TermId term) {
  if (when.isNever())
    return;
  for (GuardedValue &guardedValue : *this) {
    if (guardedValue.term == term) {
      guardedValue.when |= when;
      return;
    }
  }
  push_back({when, term});
}

void GuardedValueSet::add(Bdd when, const GuardedValueSet &more) {
  for (const GuardedValue &guardedValue : more)
    add(when & guardedValue.when, guardedValue.term);
}

Terms::Terms() { constant(0); }

Term Terms::ofType(Term::Kind kind, ir::Type type) {
  const ir::Range range = ir::getRange(type);
  // A symbolic size or address is assumed to be below 2^63.
  const bool isNonnegative = type == ir::Type::UInt64 || type == ir::Type::Pointer;
  const Term term{
      .kind = kind, .min = isNonnegative ? 0 : range.min, .max = range.max, .type = type};
  return term;
}

TermId Terms::add(Term term) {
  if (term.kind != Term::Fresh) {
    const auto [entry, isNew] = shared.try_emplace(getKey(term), terms.size());
    if (!isNew)
      return entry->second;
  }
  switch (term.kind) {
  case Term::Constant:
  case Term::Null:
    term.min = term.max = term.number;
    break;
  case Term::Operation:
    term.isInput = (terms[term.left].isInput || terms[term.left].kind <= Term::Function) &&
                   (terms[term.right].isInput || terms[term.right].kind <= Term::Function);
    term.depth = std::max(terms[term.left].depth, terms[term.right].depth) + 1;
    term.traits |= (terms[term.left].traits | terms[term.right].traits) & Term::Imprecise;
    break;
  case Term::Parameter:
  case Term::Fresh:
    term.isInput = term.kind == Term::Parameter;
    break;
  case Term::Initial:
  case Term::Address:
    if (const Location root = locations.getRoot(term.location); root.kind == Location::Pointee) {
      term.depth = terms[root.key].depth + 1;
      term.traits |= terms[root.key].traits & Term::Imprecise;
    }
    term.isInput = term.depth <= limits::TermDepth && isInput(term.location);
    if (const Location step = locations[term.location];
        term.kind == Term::Address && step.kind == Location::Indexed)
      term.traits |= terms[step.key].traits & Term::Imprecise;
    term.min = term.kind == Term::Address ? 1 : term.min;
    break;
  default:
    term.min = 1;
  }
  terms.push_back(term);
  return terms.size() - 1;
}

TermId Terms::fresh(ir::Type type, uint8_t traits, TraceId trace) {
  Term term = ofType(Term::Fresh, type);
  term.traits = traits;
  term.trace = trace;
  return add(term);
}

TermId Terms::createOutput(ir::Type type, uint8_t traits, TermId call) {
  const TermId id = fresh(type, traits);
  terms[id].left = call;
  return id;
}

TermId Terms::object(uint8_t traits, TraceId trace) {
  return add(
      {.kind = Term::Fresh, .traits = traits, .trace = trace, .min = 1, .type = ir::Type::Pointer});
}

TermId Terms::initial(LocationId location, ir::Type type) {
  Term term = ofType(Term::Initial, type);
  term.location = location;
  // Memory that the function has created holds no input, only a value whose write was not modeled.
  const Location root = locations.getRoot(location);
  if (isInLocal(location) ||
      (root.kind == Location::Pointee &&
       (terms[root.key].is(Term::Allocated) || terms[root.key].kind == Term::String)) ||
      (type != ir::Type::Pointer && impreciseRoots.contains(locations[location].root)))
    term.traits = Term::Imprecise;
  return add(term);
}

bool Terms::isInput(LocationId location) const {
  for (; locations[location].isStep(); location = locations[location].parent)
    if (locations[location].kind == Location::Indexed && !terms[locations[location].key].isInput)
      return false;
  const Location root = locations[location];
  if (root.kind == Location::Pointee || root.kind == Location::Trait)
    return terms[root.key].isInput || (root.kind == Location::Trait && root.key == 0);
  return root.kind != Location::Local;
}

bool Terms::isInLocal(LocationId location) const {
  const Location root = locations.getRoot(location);
  return root.kind == Location::Local ||
         (root.kind == Location::Pointee && terms[root.key].is(Term::InLocal));
}

bool Terms::isCreatedAfter(TermId id, TermId earlier) const {
  const Term &term = terms[id];
  if (id <= earlier || term.isInput)
    return false;
  if (term.kind == Term::Operation)
    return isCreatedAfter(term.left, earlier) || isCreatedAfter(term.right, earlier);
  const Location root = locations.getRoot(term.location);
  return term.kind == Term::Fresh ||
         (root.kind == Location::Pointee && isCreatedAfter(root.key, earlier));
}

TermId Terms::getAddress(LocationId location) {
  if (locations[location].kind == Location::Pointee)
    return locations[location].key;
  return add({.kind = Term::Address, .location = location});
}

LocationId Terms::getPointeeLocation(TermId pointer) {
  return terms[pointer].kind == Term::Address ? terms[pointer].location
                                              : locations.make(Location::Pointee, 0, pointer);
}

TermId Terms::getBase(TermId address) const {
  if (terms[address].kind != Term::Address)
    return address;
  const Location root = locations.getRoot(terms[address].location);
  return root.kind == Location::Pointee ? root.key : address;
}

TermId Terms::element(TermId base, TermId index) {
  // Only 0 may be added to a null pointer.
  if (terms[base].max == 0 && terms[index].kind != Term::Constant)
    return base;
  LocationId array = getPointeeLocation(base);
  if (const Location start = locations[array]; start.isElement()) {
    const TermId offset =
        start.kind == Location::Indexed ? start.key : constant(static_cast<int64_t>(start.key));
    index = calculate(ir::Operator::Add, offset, index, ir::Type::Int64);
    array = start.parent;
  }
  if (index == 0)
    return getAddress(array);
  const bool isConstant = terms[index].kind == Term::Constant;
  return getAddress(locations.make(isConstant ? Location::Element : Location::Indexed, array,
                                   isConstant ? terms[index].number : index));
}

} // namespace jvmlayout
