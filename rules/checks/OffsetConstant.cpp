#include "checks/Checks.h"
#include "jni/LiteralOffsets.h"
#include "mirrors/BoundConstants.h"

#include "llvm/ADT/StringExtras.h"

namespace jvmlayout {
namespace {

void checkBoundConstants(Context &context) {
  const std::vector<BoundConstant> &constants = context.shared<BoundConstants>().all;
  std::map<TextRange, std::set<int64_t>> expectedValues;
  for (const BoundConstant &constant : constants)
    for (const auto &[jvm, value] : constant.expected)
      expectedValues[constant.fact->literal].insert(value);
  std::map<TextRange, int64_t> maxValues;
  for (const UnitFacts &unit : context.units)
    for (const ConstantFact &fact : unit.constants) {
      int64_t &maxValue = maxValues.try_emplace(fact.literal, INT64_MAX).first->second;
      maxValue = std::min(maxValue, fact.maxValue);
    }

  for (const BoundConstant &constant : constants) {
    const ConstantFact &fact = *constant.fact;
    if (!fact.value) {
      context.unchecked(fact.location, concat(quote(fact.name), " is not an integer constant"));
      continue;
    }
    context.count(CheckCounts::Constants, fact.location);
    PerVm right;
    for (const auto &[jvm, value] : constant.expected)
      if (value != *fact.value)
        right.add(*jvm, concat(value), value);
    if (right.empty())
      continue;
    Finding &finding =
        context.reportOnLayout(fact.location,
                               concat(quote(fact.name), " is ", *fact.value, ", but ",
                                      constant.meaning, " is ", right.text()),
                               right);
    finding.actual = fact.value;
    const std::string value = fact.isHexadecimal ? "0x" + llvm::utohexstr(*right.firstValue())
                                                 : concat(*right.firstValue());
    if (!fact.literal)
      finding.rejectFix("its value is not one literal that only it uses");
    else if (expectedValues[fact.literal].size() > 1)
      finding.rejectFix(constant.expected.size() > 1
                            ? "the VMs need different values; narrow the directive with 'vm='"
                            : "its directives, or its uses, need different values");
    else if (*right.firstValue() > maxValues.at(fact.literal))
      finding.rejectFix(concat(value,
                               " does not fit a type in which the constant is stored, whose "
                               "maximum is ",
                               maxValues.at(fact.literal)));
    else
      // The directive states what every use of the constant means, in every branch of `#if`.
      finding.setFix({.title = concat("set ", quote(fact.name), " to ", value),
                      .edits = {{fact.literal, value}},
                      .names = {fact.name},
                      .unsafeReason = ""});
  }
}

} // namespace

void checkOffsetConstant(Context &context) {
  checkBoundConstants(context);
  checkLiteralOffsets(context);
}

} // namespace jvmlayout
