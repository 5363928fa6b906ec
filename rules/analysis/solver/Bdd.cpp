#include "analysis/solver/Bdd.h"

#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/STLExtras.h"

namespace jvmlayout {
namespace {

constexpr uint32_t True = 0, False = 1;
/// Cache codes for the binary operations. They are larger than any edge.
constexpr uint32_t Both = UINT32_MAX, Overlap = UINT32_MAX - 1, Restrict = UINT32_MAX - 2;

size_t computeHash(uint32_t first, uint32_t second, uint32_t third) {
  // The multiplier for Fibonacci hashing: 2^64 divided by the golden ratio.
  constexpr uint64_t Golden = 0x9E3779B97F4A7C15;
  return ((uint64_t{first} << 32 | second) + (third * Golden)) * Golden >> 32;
}

} // namespace

std::pair<BddManager::Edge, BddManager::Edge> BddManager::split(Edge edge,
                                                                VariableLevel level) const {
  const Node &node = nodes[edge >> 1];
  if (node.level != level)
    return {edge, edge};
  return {node.low ^ (edge & 1), node.high ^ (edge & 1)};
}

Bdd BddManager::addAtom() {
  const uint32_t rank = insertionLevel == 0 ? ranks.size() : ranks[insertionLevel];
  if (insertionLevel != 0)
    for (uint32_t &other : ranks)
      other += other >= rank;
  ranks.push_back(rank);
  return atom(ranks.size() - 2);
}

uint32_t &BddManager::getChain(const Node &node) {
  return chains[computeHash(node.low, node.high, node.level) & (chains.size() - 1)];
}

void BddManager::grow() {
  const size_t size = llvm::NextPowerOf2((nodes.size() * 4) + 64);
  chains.assign(size, 0);
  nodes.reserve((size / 2) + 1);
  for (uint32_t index = 1; index < nodes.size(); ++index)
    nodes[index].next = std::exchange(getChain(nodes[index]), index);
  // Beyond the size of the CPU cache, a larger operation cache costs more than it saves.
  constexpr size_t MaxCacheResidentEntries = 8192;
  const size_t entries = std::max(std::min(size / 2, MaxCacheResidentEntries), size / 16);
  if (entries == cache.size())
    return;
  for (const Cached &old : std::exchange(cache, std::vector<Cached>(entries)))
    if (old.first != True)
      cacheAt(computeHash(old.first, old.second, old.third)) = old;
}

BddManager::Edge BddManager::make(VariableLevel level, Edge low, Edge high) {
  if (low == high)
    return low;
  if (chains.size() < nodes.size() * 2)
    grow();
  // A node's high edge is never complemented, which makes the representation canonical.
  const Edge negation = high & 1;
  Node made{level, low ^ negation, high ^ negation};
  uint32_t &chain = getChain(made);
  // The newest node has no parent yet, so a lookup for one, with its cache misses, is skipped.
  if (std::max(low, high) >> 1 != nodes.size() - 1)
    for (uint32_t index = chain; index != 0; index = nodes[index].next)
      if (const Node &node = nodes[index];
          node.low == made.low && node.high == made.high && node.level == level)
        return (index * 2) ^ negation;
  made.next = std::exchange(chain, nodes.size());
  nodes.push_back(made);
  return (chain * 2) ^ negation;
}

void BddManager::consumeStep() {
  if (stepsLeft == 0)
    throw BudgetExceeded();
  --stepsLeft;
}

void BddManager::freeze() {
  chains = decltype(chains)();
  cache = decltype(cache)();
  lastWalks = decltype(lastWalks)();
  nodes.shrink_to_fit();
}

template <typename Compute>
BddManager::Edge BddManager::cached(Edge first, Edge second, Edge third, Compute compute) {
  if (cache.empty()) [[unlikely]]
    grow();
  const size_t hash = computeHash(first, second, third);
  if (const Cached &known = cacheAt(hash);
      known.first == first && known.second == second && known.third == third)
    return known.result;
  consumeStep();
  const Edge result = compute();
  cacheAt(hash) = {first, second, third, result};
  return result;
}

template <typename Visit>
bool BddManager::walk(Edge edge, Visit visit) {
  ++walks;
  lastWalks.resize(nodes.size());
  for (llvm::SmallVector<uint32_t, 32> pending{edge >> 1}; !pending.empty();)
    for (uint32_t index = pending.pop_back_val();
         index != 0 && std::exchange(lastWalks[index], walks) != walks;
         index = nodes[index].high >> 1) {
      if (!visit(nodes[index].level))
        return false;
      pending.push_back(nodes[index].low >> 1);
    }
  return true;
}

BddManager::Edge BddManager::conjoin(Edge left, Edge right) {
  if (left > right)
    std::swap(left, right);
  if (left == True || left == right)
    return right;
  if (left == False || left == (right ^ 1))
    return False;
  return cached(left, right, Both, [&] {
    const VariableLevel level = getTopLevel(getLevel(left), getLevel(right));
    const auto [leftLow, leftHigh] = split(left, level);
    const auto [rightLow, rightHigh] = split(right, level);
    const Edge low = conjoin(leftLow, rightLow);
    const Edge high = conjoin(leftHigh, rightHigh);
    // One operand often implies the other, which avoids a lookup in the unique table.
    if (low == leftLow && high == leftHigh)
      return left;
    return low == rightLow && high == rightHigh ? right : make(level, low, high);
  });
}

BddManager::Edge BddManager::ite(Edge test, Edge yes, Edge no) {
  if (test <= False || yes == no)
    return test == True ? yes : no;
  if (yes <= False)
    return yes == True ? disjoin(test, no) : conjoin(test ^ 1, no);
  if (no <= False)
    return no == True ? disjoin(test ^ 1, yes) : conjoin(test, yes);
  return cached(test, yes, no, [&] {
    const VariableLevel level =
        getTopLevel(getLevel(test), getTopLevel(getLevel(yes), getLevel(no)));
    const auto [testLow, testHigh] = split(test, level);
    const auto [yesLow, yesHigh] = split(yes, level);
    const auto [noLow, noHigh] = split(no, level);
    const Edge low = ite(testLow, yesLow, noLow);
    return make(level, low, ite(testHigh, yesHigh, noHigh));
  });
}

bool BddManager::overlap(Edge left, Edge right) {
  if (left > right)
    std::swap(left, right);
  if (right == False || left == False || left == (right ^ 1))
    return false;
  if (left == True || left == right)
    return true;
  return cached(left, right, Overlap, [&] {
    const VariableLevel level = getTopLevel(getLevel(left), getLevel(right));
    const auto [leftLow, leftHigh] = split(left, level);
    const auto [rightLow, rightHigh] = split(right, level);
    return overlap(leftLow, rightLow) || overlap(leftHigh, rightHigh);
  });
}

BddManager::Edge BddManager::rebuild(Edge edge, llvm::function_ref<bool(AtomId)> isQuantified,
                                     llvm::function_ref<std::optional<bool>(AtomId)> getValue,
                                     Memo &memo) {
  const VariableLevel level = getLevel(edge);
  if (level == 0)
    return edge;
  if (const auto known = memo.find(edge); known != memo.end())
    return known->second;
  consumeStep();
  const auto [low, high] = split(edge, level);
  const std::optional<bool> value = getValue ? getValue(level - 1) : std::nullopt;
  const bool isAny = isQuantified && isQuantified(level - 1);
  if (isAny && (low == True || high == True))
    return True;
  Edge result = rebuild(value == true ? high : low, isQuantified, getValue, memo);
  if (!value && !(result == True && isAny)) {
    const Edge other = rebuild(high, isQuantified, getValue, memo);
    result = isAny ? disjoin(result, other) : make(level, result, other);
  }
  return memo[edge] = result;
}

/// Coudert and Madre's `restrict`.
BddManager::Edge BddManager::restrict(Edge edge, Edge care) {
  if (edge <= False || care <= False)
    return edge;
  if (edge >> 1 == care >> 1)
    return edge == care ? True : False;
  return cached(edge, care, Restrict, [&] {
    const VariableLevel level = getTopLevel(getLevel(edge), getLevel(care));
    const auto [low, high] = split(edge, level);
    const auto [careLow, careHigh] = split(care, level);
    if (careLow == False || careHigh == False)
      return careLow == False ? restrict(high, careHigh) : restrict(low, careLow);
    if (low == high)
      return restrict(edge, disjoin(careLow, careHigh));
    const Edge first = restrict(low, careLow);
    return make(level, first, restrict(high, careHigh));
  });
}

bool Bdd::overlaps(Bdd other) const {
  BddManager *shared = owner ? owner : other.owner;
  return shared ? shared->overlap(edge, other.edge) : isAlways() && other.isAlways();
}

Bdd Bdd::operator&(Bdd other) const {
  if (isNever() || other.isAlways())
    return *this;
  if (isAlways() || other.isNever())
    return other;
  return {owner, owner->conjoin(edge, other.edge)};
}

Bdd Bdd::ite(Bdd yes, Bdd no) const {
  if (edge <= False)
    return isAlways() ? yes : no;
  return {owner, owner->ite(edge, yes.edge, no.edge)};
}

Bdd Bdd::exists(llvm::function_ref<bool(AtomId)> isQuantified) const {
  Memo memo;
  return exists(isQuantified, memo);
}

Bdd Bdd::exists(llvm::function_ref<bool(AtomId)> isQuantified, Memo &memo) const {
  return edge <= False ? *this : Bdd(owner, owner->rebuild(edge, isQuantified, nullptr, memo));
}

Bdd Bdd::cofactor(llvm::function_ref<std::optional<bool>(AtomId)> getValue) const {
  Memo memo;
  return edge <= False ? *this : Bdd(owner, owner->rebuild(edge, nullptr, getValue, memo));
}

Bdd Bdd::restrict(Bdd care) const {
  return edge <= False ? *this : Bdd(owner, owner->restrict(edge, care.edge));
}

llvm::SmallVector<AtomId> Bdd::atoms() const {
  if (edge <= False)
    return {};
  llvm::BitVector seen(owner->ranks.size());
  owner->walk(edge, [&](VariableLevel level) {
    seen.set(level - 1);
    return true;
  });
  llvm::SmallVector<AtomId> found;
  llvm::copy(seen.set_bits(), std::back_inserter(found));
  return found;
}

VariableLevel Bdd::getLowestTopLevel() const {
  // Enough atoms for the binary encoding of a switch case or of a call's outcome.
  constexpr uint32_t Near = 8;
  if (edge <= False)
    return 0;
  const std::vector<uint32_t> &ranks = owner->ranks;
  const VariableLevel top = owner->getLevel(edge);
  VariableLevel lowest = top;
  size_t nodes = 0;
  owner->walk(edge, [&](VariableLevel level) {
    if (ranks[level] + Near > ranks[top] && ranks[level] < ranks[lowest])
      lowest = level;
    return ++nodes < Near * Near;
  });
  return lowest;
}

uint32_t Bdd::fold(uint32_t ifTrue, uint32_t ifFalse,
                   llvm::function_ref<uint32_t(AtomId, uint32_t, uint32_t)> combine) const {
  Memo results{{True, ifTrue}, {False, ifFalse}};
  auto visit = [&](const auto &self, uint32_t current) -> uint32_t {
    if (const auto known = results.find(current); known != results.end())
      return known->second;
    const VariableLevel level = owner->getLevel(current);
    const auto [low, high] = owner->split(current, level);
    const uint32_t highResult = self(self, high);
    const uint32_t result = combine(level - 1, highResult, self(self, low));
    return results[current] = result;
  };
  return visit(visit, edge);
}

Bdd Bdd::translate(llvm::function_ref<Bdd(AtomId)> translateAtom, Translated &done) const {
  if (edge <= False)
    return isAlways();
  auto known = done.find(edge >> 1);
  if (known == done.end()) {
    const BddManager::Node node = owner->nodes[edge >> 1];
    const Bdd test = translateAtom(node.level - 1);
    const Bdd low = test.isAlways() ? false : Bdd(owner, node.low).translate(translateAtom, done);
    const Bdd high = test.isNever() ? false : Bdd(owner, node.high).translate(translateAtom, done);
    known = done.try_emplace(edge >> 1, test.ite(high, low)).first;
  }
  return edge & 1 ? !known->second : known->second;
}

} // namespace jvmlayout
