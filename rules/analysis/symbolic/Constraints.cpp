// Translates comparisons of terms into path conditions.

#include "analysis/Limits.h"
#include "analysis/symbolic/Terms.h"
#include "jni/api/ApiLevelSources.h"
#include "model/art/ApiLevel.h"

namespace jvmlayout {

using ir::Location;
using ir::Operator;

std::optional<bool> Atom::evaluateOnRange(int64_t min, int64_t max) const {
  const auto *next = llvm::lower_bound(bounds, min);
  if (next != bounds.end() && *next < max)
    return std::nullopt;
  return (next - bounds.begin()) % 2 == 0;
}

Bdd Terms::createAtom(const Atom &atom) {
  if (atoms.size() >= limits::Tests)
    throw BudgetExceeded();
  atoms.push_back(atom);
  return bdds.addAtom();
}

/// Each new bound splits the interval between the adjacent bounds, so the results stay consistent.
Bdd Terms::atMost(TermId id, int64_t bound) {
  const Term term = terms[id];
  if (bound < term.min || bound >= term.max)
    return bound >= term.max;
  if (term.isOperation(Operator::Add) && terms[term.right].kind == Term::Constant &&
      !thresholds.contains(id))
    if (const auto shifted = ir::apply(Operator::Subtract, bound, terms[term.right].number))
      return atMost(term.left, *shifted);
  std::map<int64_t, Bdd> &known = thresholds[id];
  const auto above = known.lower_bound(bound);
  if (above != known.end() && above->first == bound)
    return above->second;
  const Bdd inRange = createAtom({Atom::InRange, isImpreciseTerm(id), id, {bound}}) &
                      (above == known.end() ? true : above->second);
  const Bdd below = above == known.begin() ? false : std::prev(above)->second;
  return known[bound] = below | inRange;
}

/// `bounds` partitions the range of `id`. Each new atom is one bit of an interval's index.
void Terms::addBounds(TermId id, ArrayRef<int64_t> bounds) {
  llvm::SmallVector<Bdd> isClear;
  for (size_t weight = 1; weight <= bounds.size(); weight *= 2) {
    Atom atom{Atom::InRange, isImpreciseTerm(id), id};
    for (size_t part = weight; part <= bounds.size(); part += weight)
      atom.bounds.push_back(bounds[part - 1]);
    isClear.push_back(createAtom(atom));
  }
  std::map<int64_t, Bdd> &known = thresholds[id];
  const std::map<int64_t, Bdd> before = known;
  for (const auto &[part, bound] : llvm::enumerate(bounds)) {
    Bdd holds = true;
    for (const auto &[bit, clear] : llvm::enumerate(isClear))
      holds = part >> bit & 1 ? clear | holds : clear & holds;
    const auto above = before.lower_bound(bound);
    known[bound] = (above == before.begin() ? false : std::prev(above)->second) |
                   (holds & (above == before.end() ? true : above->second));
  }
}

void Terms::encodeSwitchCases(const GuardedValueSet &value, ArrayRef<int64_t> cases) {
  for (const GuardedValue &guardedValue : mergeUnconstrained(value)) {
    const Term term = terms[guardedValue.term];
    const auto known = thresholds.find(guardedValue.term);
    std::vector<int64_t> bounds;
    for (const int64_t number : cases)
      for (const int64_t bound : {std::max(number, INT64_MIN + 1) - 1, number})
        if (bound >= term.min && bound < term.max &&
            (known == thresholds.end() || !known->second.contains(bound)))
          bounds.push_back(bound);
    llvm::sort(bounds);
    bounds.erase(llvm::unique(bounds), bounds.end());
    if (!bounds.empty() && bounds.size() + (known == thresholds.end() ? 0 : known->second.size()) >
                               limits::MaxBoundsBeforeSwitch)
      addBounds(guardedValue.term, bounds);
  }
}

Bdd Terms::isInRange(const GuardedValueSet &value, const Atom &atom) {
  if (atom.bounds.size() == 1)
    return atMost(value, atom.bounds.front());
  Bdd holds;
  for (const GuardedValue &guardedValue : value)
    if (atom.evaluateOnRange(terms[guardedValue.term].min, terms[guardedValue.term].max) == true)
      holds |= guardedValue.when;
  return holds;
}

Bdd Terms::getApiLevelCondition(uint64_t levels) {
  const TermId level = initial(locations.global(DeviceLevel), ir::Type::Int64);
  auto holdsAt = [&](unsigned each) { return (levels >> each & 1) != 0; };
  Bdd holds = holdsAt(android::HighestLevel);
  for (unsigned each = android::HighestLevel - 1; each > 0; --each)
    if (holdsAt(each) != holdsAt(each + 1))
      holds = holdsAt(each) ? holds | atMost(level, each) : holds & !atMost(level, each);
  return holds;
}

bool Terms::testsApiLevel(const Atom &atom) const {
  const Term &term = terms[atom.term];
  return atom.kind == Atom::InRange && term.kind == Term::Initial &&
         locations[term.location].kind == Location::Global &&
         locations[term.location].key == DeviceLevel;
}

GuardedValueSet Terms::mergeUnconstrained(const GuardedValueSet &value) {
  constexpr size_t MaxUntested = 3;
  std::vector<TermId> untested;
  Term any{.kind = Term::Fresh, .traits = Term::Imprecise, .min = 0};
  for (const GuardedValue &guardedValue :
       value.size() > MaxUntested ? ArrayRef<GuardedValue>(value) : ArrayRef<GuardedValue>()) {
    const Term &term = terms[guardedValue.term];
    if (term.min <= 0 && term.min != term.max && !thresholds.contains(guardedValue.term)) {
      untested.push_back(guardedValue.term);
      any.min = std::min(any.min, term.min);
    }
  }
  if (untested.size() <= MaxUntested)
    return value;
  llvm::sort(untested);
  TermId &mergedTerm = merged[untested];
  mergedTerm = mergedTerm == 0 ? add(any) : mergedTerm;
  GuardedValueSet fewer;
  for (const GuardedValue &guardedValue : value)
    fewer.add(guardedValue.when,
              llvm::binary_search(untested, guardedValue.term) ? mergedTerm : guardedValue.term);
  return fewer;
}

Bdd Terms::atMost(const GuardedValueSet &value, int64_t bound) {
  Bdd holds;
  for (const GuardedValue &guardedValue : mergeUnconstrained(value))
    holds |= guardedValue.when & atMost(guardedValue.term, bound);
  return holds;
}

Bdd Terms::isZero(const GuardedValueSet &value) {
  Bdd holds;
  for (const GuardedValue &guardedValue : mergeUnconstrained(value))
    holds |= guardedValue.when & isZero(guardedValue.term);
  return holds;
}

Bdd Terms::isKnownAtMost(const GuardedValueSet &value, int64_t bound) {
  Bdd holds;
  for (const GuardedValue &guardedValue : value) {
    const auto known = thresholds.find(guardedValue.term);
    if (terms[guardedValue.term].max <= bound)
      holds |= guardedValue.when;
    else if (known != thresholds.end() && known->second.begin()->first <= bound)
      holds |= guardedValue.when & std::prev(known->second.upper_bound(bound))->second;
  }
  return holds;
}

Bdd Terms::equals(TermId id, int64_t number) {
  const Bdd below = number == INT64_MIN ? false : atMost(id, number - 1);
  return atMost(id, number) & !below;
}

Bdd Terms::opaqueTest(Operator operation, TermId left, TermId right) {
  return !isZero(add({.kind = Term::Operation,
                      .number = static_cast<int64_t>(operation),
                      .left = left,
                      .right = right,
                      .min = 0,
                      .max = 1,
                      .type = ir::Type::Boolean}));
}

/// Evaluates the predicates that are false unless proven true, here or in a caller.
Bdd Terms::decide(Operator operation, TermId left, TermId right) {
  const Term a = terms[left];
  const Term b = terms[right];
  if (operation == Operator::Differs) {
    auto isKnown = [](const Term &term) { return term.isInput || term.is(Term::OwnObject); };
    if (left == right || !isKnown(a) || !isKnown(b) || (!a.isInput && !b.isInput))
      return left != right && isKnown(a) && isKnown(b);
  } else if (a.kind == Term::Constant || !a.isInput) {
    return operation == Operator::Varies ? a.kind != Term::Constant
                                         : a.kind == Term::Constant && a.number == b.number;
  }
  return opaqueTest(operation, left, right);
}

Bdd Terms::compare(Operator operation, TermId left, TermId right) {
  const Term a = terms[left];
  const Term b = terms[right];
  const bool isEquality = operation == Operator::Equal;
  if (left == right)
    return isEquality;
  // Such as `(size_t)-1` and MAP_FAILED, which are large rather than negative.
  auto isWrapped = [](const Term &number, const Term &other) {
    return number.kind <= Term::Null && number.number < 0 && other.min >= 0 &&
           (other.type == ir::Type::UInt64 || other.type == ir::Type::Pointer) &&
           other.max == INT64_MAX && other.kind >= Term::Parameter;
  };
  if (isEquality && (isWrapped(a, b) || isWrapped(b, a)))
    return opaqueTest(Operator::Uninterpreted, std::min(left, right), std::max(left, right));
  if (b.kind <= Term::Null)
    return isEquality              ? equals(left, b.number)
           : b.number != INT64_MIN ? atMost(left, b.number - 1)
                                   : false;
  if (a.kind <= Term::Null)
    return isEquality ? equals(right, a.number) : !atMost(right, a.number);
  if (isEquality && a.kind == Term::Function && b.kind == Term::Function)
    return false;

  // Splits an address into array and index. Element 0 has the array's own location.
  auto splitElementAddress = [&](TermId pointer) {
    const LocationId location = getPointeeLocation(pointer);
    const Location step = locations[location];
    if (!step.isElement())
      return std::pair(location, TermId{0});
    return std::pair(step.parent, step.kind == Location::Indexed
                                      ? static_cast<TermId>(step.key)
                                      : constant(static_cast<int64_t>(step.key)));
  };
  if (a.kind == Term::Address || b.kind == Term::Address) {
    const auto first = splitElementAddress(left);
    const auto second = splitElementAddress(right);
    if (first.first == second.first)
      return compare(operation, first.second, second.second);
    // `this != &other`, in an assignment.
    const bool areVariables = a.kind == b.kind && getBase(left) == left && getBase(right) == right;
    if (isEquality && areVariables && locations[a.location].root != locations[b.location].root)
      return false;
  }
  // A pointer from JNI or from an allocator cannot alias a variable or a string literal.
  auto areDistinctObjects = [&](TermId made, TermId own) {
    return terms[made].kind == Term::Fresh && terms[made].trace != 0 && terms[made].min > 0 &&
           (terms[own].kind == Term::String ||
            (terms[own].kind == Term::Address && getBase(own) == own));
  };
  if (isEquality && (areDistinctObjects(left, right) || areDistinctObjects(right, left)))
    return false;
  if (a.max < b.min || b.max < a.min)
    return !isEquality && a.max < b.min;
  return relate(operation, left, right);
}

/// Unsigned `left < right`. A negative value represents a large unsigned one.
Bdd Terms::compareUnsigned(TermId left, TermId right) {
  const Bdd isLeftLarge = atMost(left, -1);
  const Bdd isRightLarge = atMost(right, -1);
  const Bdd haveSameSign = isLeftLarge.ite(isRightLarge, !isRightLarge);
  return haveSameSign.isNever()
             ? isRightLarge
             : haveSameSign.ite(compare(Operator::Less, left, right), isRightLarge);
}

/// Enforces trichotomy: exactly one of `left == right`, `left < right` and `right < left` holds.
Bdd Terms::relate(Operator operation, TermId left, TermId right) {
  if (operation == Operator::Equal && left > right)
    std::swap(left, right);
  auto &comparisons = relations[std::minmax(left, right)];
  const size_t which = operation == Operator::Equal ? 0 : 1 + (left < right);
  if (!comparisons[which]) {
    const std::optional<Bdd> first = comparisons[(which + 1) % 3],
                             second = comparisons[(which + 2) % 3];
    comparisons[which] = !first.value_or(false) & !second.value_or(false) &
                         (first && second ? true : opaqueTest(operation, left, right));
  }
  return *comparisons[which];
}

Bdd Terms::test(Operator operation, TermId left, TermId right) {
  switch (operation) {
  case Operator::Equal:
  case Operator::Less:
    return compare(operation, left, right);
  case Operator::NotEqual:
    return !compare(Operator::Equal, left, right);
  case Operator::LessOrEqual:
    return !compare(Operator::Less, right, left);
  case Operator::UnsignedLess:
    return compareUnsigned(left, right);
  case Operator::UnsignedLessOrEqual:
    return !compareUnsigned(right, left);
  case Operator::IsA:
    // An exception from external code is assumed not to be `std::bad_alloc`.
    if (terms[left].kind != Term::String)
      return terms[right].text == "{std::bad_alloc}" ? false : opaqueTest(operation, left, right);
    return terms[left].text.contains(terms[right].text);
  default:
    return decide(operation, left, right);
  }
}

GuardedValueSet Terms::makeBoolean(Bdd condition) {
  GuardedValueSet truth;
  truth.add(condition, constant(1));
  truth.add(!condition, 0);
  return truth;
}

GuardedValueSet Terms::operate(Operator operation, const GuardedValueSet &left,
                               const GuardedValueSet &right, ir::Type type) {
  Bdd holds;
  GuardedValueSet result;
  // A value that many branches accumulate, such as a flag set, would double its terms at each.
  constexpr size_t MaxSums = 8;
  if (isArithmetic(operation) && std::min(left.size(), right.size()) > 1 &&
      left.size() * right.size() > MaxSums) {
    const Bdd isNone = operation == Operator::Or ? isZero(left) & isZero(right) : false;
    Term some = ofType(Term::Fresh, type);
    some.traits = Term::Imprecise;
    some.min = operation == Operator::Or ? 1 : some.min;
    result.add(isNone, 0);
    result.add(!isNone, add(some));
    return result;
  }
  const GuardedValueSet others = isTest(operation) ? mergeUnconstrained(right) : right;
  for (const GuardedValue &a : isTest(operation) ? mergeUnconstrained(left) : left) {
    for (const GuardedValue &b : others) {
      const Bdd when = a.when & b.when;
      if (when.isNever())
        continue;
      if (isTest(operation))
        holds |= when & test(operation, a.term, b.term);
      else
        result.add(when, calculate(operation, a.term, b.term, type));
    }
  }
  return isTest(operation) ? makeBoolean(holds) : widenValueSet(result, limits::GuardedValues);
}

GuardedValueSet Terms::widenValueSet(const GuardedValueSet &value, size_t max) {
  if (value.size() <= max)
    return value;
  GuardedValueSet kept;
  std::map<int64_t, TermId> typeStates;
  Bdd negative;
  Bdd large;
  Bdd any;
  for (const GuardedValue &guardedValue : value) {
    const Term term = terms[guardedValue.term];
    const bool isPointer = term.min >= 0 && term.max == INT64_MAX && term.kind != Term::Operation;
    if (term.kind == Term::TypeState) {
      kept.add(guardedValue.when,
               typeStates.try_emplace(term.number, guardedValue.term).first->second);
    } else if (isPointer && (kept.size() < max || term.kind == Term::Initial)) {
      kept.add(guardedValue.when, guardedValue.term);
      continue;
    } else if (term.min <= 0 && term.min != term.max && !thresholds.contains(guardedValue.term)) {
      any |= guardedValue.when;
    } else {
      negative |= guardedValue.when & atMost(guardedValue.term, -1);
      kept.add(guardedValue.when & equals(guardedValue.term, 0), 0);
      const bool isOne = term.min == 1 && term.max == 1;
      kept.add(isOne ? guardedValue.when : false, constant(1));
      large |= isOne ? false : guardedValue.when & !atMost(guardedValue.term, 0);
    }
    if (isPointer)
      untrackedPointers.insert(getBase(guardedValue.term));
  }
  kept.add(negative, add({.kind = Term::Fresh, .traits = Term::Imprecise, .max = -1}));
  kept.add(large, add({.kind = Term::Fresh, .traits = Term::Imprecise, .min = 1}));
  kept.add(any, fresh(ir::Type::Int64, Term::Imprecise));
  return kept;
}

} // namespace jvmlayout
