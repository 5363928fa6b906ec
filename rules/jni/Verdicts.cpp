#include "jni/Verdicts.h"

#include "model/Descriptor.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace jvmlayout {

namespace {

/// A comparison calls nothing, and each use of a constant is lowered as its value.
bool isResolved(const Procedure &procedure, const ir::Instruction &user) {
  return user.op == ir::Op::Binary ||
         (user.op == ir::Op::Store && user.is(ir::Instruction::Constant) &&
          procedure[user.operand(0)].op == ir::Op::Global);
}

} // namespace

void Verdict::fail(std::string message) { faults.push_back(std::move(message)); }
void Verdict::markInconclusive(std::string reason) {
  inconclusiveReasons.push_back(std::move(reason));
}

std::string Verdict::whyOpen() const {
  if (!inconclusiveReasons.empty())
    return inconclusiveReasons.front();
  return passed && !faults.empty()
             ? "it is right for only some of the values that can reach it: " + faults.front()
             : "";
}

void account(Context &context, CheckCounts::Kind kind, const Site &site,
             ArrayRef<std::string> reasons, StringRef subject) {
  const auto *reason =
      llvm::find_if(reasons, [](const std::string &text) { return !text.empty(); });
  if (reason == reasons.end())
    context.count(kind, site.location(), site.detail());
  else
    context.unchecked(site.location(),
                      concat(site.function().name, ": ", *reason,
                             subject.empty() || StringRef(*reason).contains(quote(subject)) ||
                                     StringRef(*reason).ends_with(withDots(subject))
                                 ? ""
                                 : concat(" (for ", quote(subject), ")")));
}

void listIndirectCalls(Context &context, bool (JniFunction::*predicate)() const) {
  for (const Procedure &procedure : context.shared<JniAnalysis>().graph.procedures())
    for (const auto &[id, user] : llvm::enumerate(procedure.function.instructions))
      for (const ir::Operand &operand :
           isResolved(procedure, user) ? ArrayRef<ir::Operand>() : user.operands)
        if (const Point used{&procedure, operand.value};
            used->op == ir::Op::IntrinsicAddress && (jniFunctionNamed(used.text()).*predicate)())
          context.unchecked(Point{&procedure, static_cast<ValueId>(id)}.location(),
                            concat(used.text(), ": it is called through a pointer"));
}

void listUnreadCode(Context &context) {
  for (const Procedure &procedure : context.shared<JniAnalysis>().graph.procedures()) {
    const ir::Function &function = procedure.function;
    if (function.isIncomplete && function.isRelevant)
      context.unchecked(function.location,
                        concat("part of ", quote(function.name),
                               " is nested too deeply, or is of a form that is not followed"));
    for (ValueId id = 0; id < function.instructions.size(); ++id)
      if (const Point call{&procedure, id};
          call->op == ir::Op::Call && call.operand(0)->is(ir::Instruction::LibraryBody) &&
          llvm::any_of(call->operands,
                       [](const ir::Operand &each) { return each.is(ir::Operand::ReachesEnv); }))
        context.unchecked(call.location(),
                          concat(quote(call.operand(0).text()),
                                 " gets the JNIEnv, and its code in a system header is not read"));
  }
}

} // namespace jvmlayout
