// Symbolic execution of textual IR. Each function throws, and then makes a JNI call under some
// condition; the verdict says whether that call can run with the exception pending.

#include "analysis/symbolic/Slice.h"
#include "analysis/symbolic/SummaryScheduler.h"
#include "ir/Parse.h"
#include "jni/checkers/Checkers.h"

#include <gtest/gtest.h>

namespace jvmlayout {
namespace {

enum class Outcome : uint8_t { Clean, Inconclusive, Reported };

/// No JNI call fails, and nothing is known of tables or indirect calls.
class EmptyOracle : public Oracle {
public:
  explicit EmptyOracle(const ir::CallGraph &graph)
      : programSlice(graph, false, [](const ir::Procedure &) { return false; }) {}

  const Slice &slice() override { return programSlice; }
  FailurePolicy getFailurePolicy(TraceId /*call*/, EntryKind /*role*/) override {
    return FailurePolicy::None;
  }
  Targets getTargets(const ir::Point & /*call*/) override { return {}; }
  std::optional<uint64_t> getTestedApiLevels(const ir::Point & /*condition*/) override {
    return {};
  }
  bool testsRow(const ir::Point & /*condition*/) override { return false; }
  bool iteratesOverTable(const ir::Procedure & /*procedure*/, ir::LoopId /*loop*/) override {
    return false;
  }

private:
  Slice programSlice;
};

/// Executes the last function of `source` as an entry point.
Outcome analyze(const std::string &source) {
  const ir::Module module = ir::parseModule(source);
  const ir::CallGraph graph({&module}, limits::HelperSize);
  EmptyOracle oracle(graph);
  Traces traces;
  ProgramContext program{graph, oracle, traces};
  SummaryScheduler paths(
      program, [](State &state) { state.checkers.push_back(createExceptionChecker(state)); },
      false);
  paths.runEntry(*graph.find(module.functions.back().key), EntryKind::Unknown);
  Outcome outcome = Outcome::Clean;
  for (const BugReport &bugReport : program.bugReports)
    outcome =
        std::max(outcome, bugReport.isInconclusive ? Outcome::Inconclusive : Outcome::Reported);
  return outcome;
}

/// `instructions` compute `%first` and `%second`, and the call runs if both are true.
Outcome analyzeGuards(const std::string &instructions, const std::string &helpers = "") {
  return analyze(helpers + R"(
    function entry(env: pointer, a: i32, b: i32)
    b0:
      intrinsic Throw env, @error
      )" + instructions +
                 R"(
      branch %first b1 b3
    b1:
      branch %second b2 b3
    b2:
      intrinsic GetVersion env
      jump b3
    b3:
      return)");
}

/// The call follows a loop that counts `%i` from 0 to `bound`, and runs if `condition` holds.
Outcome analyzeLoop(const std::string &bound, const std::string &condition) {
  return analyze(R"(
    function entry(env: pointer, a: i32)
    b0:
      intrinsic Throw env, @error
      store $i, 0
      jump b1
    b1:
      %i: i32 = load $i
      %more: bool = %i < )" +
                 bound + R"(
      branch %more b2 b3
    b2:
      %next: i32 = %i + 1
      store $i, %next
      jump b1
    b3:
      %runs: bool = )" +
                 condition + R"(
      branch %runs b4 b5
    b4:
      intrinsic GetVersion env
      jump b5
    b5:
      return)");
}

TEST(Executor, RefutesContradictoryArithmetic) {
  const std::string sum = "%sum: i32 = a + b\n %first: bool = %sum < a\n";
  EXPECT_EQ(analyzeGuards(sum + "%second: bool = 0 < b"), Outcome::Clean);
  EXPECT_EQ(analyzeGuards(sum + "%second: bool = b < 0"), Outcome::Reported);
}

TEST(Executor, ModelsCasts) {
  const std::string low = "%low: u8 = cast a\n %first: bool = %low == 0\n";
  EXPECT_EQ(analyzeGuards(low + "%second: bool = a == 256"), Outcome::Reported);
  EXPECT_EQ(analyzeGuards(low + "%second: bool = a == 255"), Outcome::Clean);
}

TEST(Executor, ComparesUnsignedValues) {
  EXPECT_EQ(analyzeGuards("%first: bool = a u< 16\n %second: bool = a < 0"), Outcome::Clean);
  EXPECT_EQ(analyzeGuards("%first: bool = 16 u< a\n %second: bool = a < 0"), Outcome::Reported);
}

TEST(Executor, ProvesNothingFromAnImpreciseValue) {
  EXPECT_EQ(analyzeGuards("%first: bool = opaque\n %second: bool = a == 1"), Outcome::Inconclusive);
}

TEST(Executor, AllowsOneTestOfAnUninterpretedValue) {
  const std::string test = "%first: bool = a uninterpreted 1\n";
  EXPECT_EQ(analyzeGuards(test + "%second: bool = b == 1"), Outcome::Reported);
  EXPECT_EQ(analyzeGuards(test + "%second: bool = a == 1"), Outcome::Inconclusive);
}

TEST(Store, ReadsAnElementAtASymbolicIndex) {
  const std::string read = R"(store $items[0], 5
                              store $items[1], 7
                              %item: i32 = load $items[a]
                              %first: bool = a == 1
                              )";
  EXPECT_EQ(analyzeGuards(read + "%second: bool = %item == 7"), Outcome::Reported);
  EXPECT_EQ(analyzeGuards(read + "%second: bool = %item == 5"), Outcome::Clean);
}

TEST(Summary, KeepsTheArithmeticOfAResult) {
  const std::string helper = "function twice(n: i32)\nb0:\n %0: i32 = n * 2\n yield %0\n return";
  const std::string call = "%value: i32 = call twice, a\n %first: bool = a < 9\n";
  EXPECT_EQ(analyzeGuards(call + "%second: bool = %value == 6", helper), Outcome::Reported);
  EXPECT_EQ(analyzeGuards(call + "%second: bool = %value == 7", helper), Outcome::Clean);
}

TEST(Loops, ReachTheCodeAfterALongLoop) {
  EXPECT_EQ(analyzeLoop("1000", "a == 1"), Outcome::Reported);
}

TEST(Loops, ProveOnlyWhatExactIterationsShow) {
  EXPECT_EQ(analyzeLoop("a", "%i == 1"), Outcome::Reported);
  EXPECT_EQ(analyzeLoop("a", "%i == 500"), Outcome::Inconclusive);
  EXPECT_EQ(analyzeLoop("a", "%i < 0"), Outcome::Clean);
}

} // namespace
} // namespace jvmlayout
