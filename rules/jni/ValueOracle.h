#pragma once

#include "analysis/symbolic/ProgramContext.h"
#include "jni/Analysis.h"

namespace jvmlayout {

/// Answers the paths' questions that the values settle, and leaves the risks to a subclass.
class ValueOracle : public Oracle {
public:
  ValueOracle(JniAnalysis &analysis, bool includesResults)
      : analysis(analysis), interpreter(analysis.interpreter), includesResults(includesResults) {}

  const Slice &slice() override { return analysis.slice(includesResults); }
  Targets getTargets(const Point &call) override {
    const Interpreter::Targets *seen = interpreter.getTargets(call);
    return seen ? Targets{{seen->procedures.begin(), seen->procedures.end()}, seen->isOpen}
                : Targets();
  }
  std::optional<uint64_t> getTestedApiLevels(const Point &condition) override {
    return interpreter.getTestedApiLevels(condition);
  }
  bool testsRow(const Point &condition) override { return interpreter.testsRow(condition); }
  bool iteratesOverTable(const Procedure &procedure, ir::LoopId loop) override {
    return interpreter.iteratesOverTable(procedure, loop);
  }

private:
  JniAnalysis &analysis;
  const Interpreter &interpreter;
  const bool includesResults;
};

} // namespace jvmlayout
