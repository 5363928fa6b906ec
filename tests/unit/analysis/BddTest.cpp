// The expected values are truth tables, worked out bit by bit.

#include "analysis/solver/Bdd.h"

#include "llvm/ADT/STLExtras.h"

#include <gtest/gtest.h>

#include <bitset>
#include <random>

namespace jvmlayout {
namespace {

constexpr unsigned Atoms = 7, Rows = 1U << Atoms;
using Table = std::bitset<Rows>;

Table getTable(Bdd condition) {
  Table table;
  for (unsigned row = 0; row < Rows; ++row)
    table[row] = condition.cofactor([&](AtomId atom) { return (row >> atom & 1) != 0; }).isAlways();
  return table;
}

Table withFlipped(const Table &table, AtomId atom) {
  Table flipped;
  for (unsigned row = 0; row < Rows; ++row)
    flipped[row] = table[row ^ (1U << atom)];
  return flipped;
}

class RandomConditions : public testing::TestWithParam<unsigned> {
protected:
  struct Known {
    Bdd condition;
    Table table;
  };

  Known any() { return known[random() % known.size()]; }

  void addAtom() {
    bdds.insertionLevel = random() % (atoms + 1);
    Table table;
    for (unsigned row = 0; row < Rows; ++row)
      table[row] = (row >> atoms & 1) != 0;
    known.push_back({bdds.addAtom(), table});
    ++atoms;
  }

  void combine() {
    const Known a = any();
    const Known b = any();
    const Known c = any();
    EXPECT_EQ(a.condition == b.condition, a.table == b.table);
    EXPECT_EQ(a.condition.overlaps(b.condition), (a.table & b.table).any());
    EXPECT_EQ(getTable(a.condition.restrict(b.condition)) & b.table, a.table & b.table);
    const AtomId atom = random() % atoms;
    const Table flipped = withFlipped(a.table, atom);
    EXPECT_EQ(llvm::is_contained(a.condition.atoms(), atom), flipped != a.table);
    for (const Known &made :
         {Known{a.condition & !b.condition, a.table & ~b.table},
          Known{a.condition | b.condition, a.table | b.table},
          Known{a.condition.ite(b.condition, !c.condition),
                (a.table & b.table) | (~a.table & ~c.table)},
          Known{a.condition.exists([&](AtomId id) { return id == atom; }), a.table | flipped}}) {
      EXPECT_EQ(getTable(made.condition), made.table);
      if (made.table.any() && !made.table.all())
        known.push_back(made);
    }
  }

  std::mt19937 random{GetParam()};
  BddManager bdds;
  std::vector<Known> known;
  unsigned atoms = 0;
};

TEST_P(RandomConditions, AgreeWithTruthTablesWhereverAtomsArePut) {
  bdds.setStepBudget(SIZE_MAX);
  while (atoms < Atoms) {
    addAtom();
    for (unsigned count = 0; count < 30; ++count)
      combine();
    if (atoms % 3 == 0)
      bdds.freeze();
  }
}

INSTANTIATE_TEST_SUITE_P(Seeds, RandomConditions, testing::Range(0U, 8U));

TEST(BddManager, StopWhenTheirStepsAreSpent) {
  BddManager bdds;
  const Bdd first = bdds.addAtom();
  const Bdd second = bdds.addAtom();
  EXPECT_THROW(static_cast<void>(first & second), BudgetExceeded);
  bdds.addStepBudget(1);
  EXPECT_FALSE((first & second).isNever());
}

} // namespace
} // namespace jvmlayout
