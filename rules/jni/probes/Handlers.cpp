#include "jni/probes/Handlers.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetVector.h"

namespace jvmlayout {

using namespace ir;

namespace {

/// Returns the blocks reachable from `start` without unwinding, stopping where `isLast` is true.
std::vector<BlockId> findReachableBlocks(const Function &function, BlockId start,
                                         llvm::function_ref<bool(BlockId)> isLast) {
  llvm::SetVector<BlockId, std::vector<BlockId>> found;
  found.insert(start);
  for (size_t index = 0; index < found.size(); ++index)
    if (const Block &block = function.blocks[found[index]]; !isLast(found[index]))
      found.insert(block.successors.begin(),
                   block.successors.end() - (block.exit == Block::Invoke ? 1 : 0));
  return found.takeVector();
}

} // namespace

bool Handlers::reportsIn(const Procedure &procedure, BlockId block) {
  return llvm::any_of(procedure.function.blocks[block].body, [&](ValueId id) {
    return llvm::any_of(procedure.getCallees(id),
                        [&](const Procedure *callee) { return reports(*callee); });
  });
}

bool Handlers::reports(const Procedure &procedure) {
  if (const auto [known, isNew] = reporters.try_emplace(&procedure, false); !isNew)
    return known->second;
  const bool isReporter =
      procedure.function.takesCallersException ||
      llvm::any_of(findReachableBlocks(procedure.function, 0, [](BlockId) { return false; }),
                   [&](BlockId block) { return reportsIn(procedure, block); });
  return reporters[&procedure] = isReporter;
}

Handlers::Ends Handlers::getExitsAfter(const Point &call) {
  const Function &function = call.procedure->function;
  const Block &own = function.blocks[call->block];
  if (own.exit != Block::Invoke || own.body.back() != call.id)
    return {.unwinds = !call->is(Instruction::NoThrow)};
  auto isReported = [&](BlockId block) { return reportsIn(*call.procedure, block); };
  Ends ends;
  for (const BlockId block : findReachableBlocks(function, own.successors.back(), isReported))
    if (!isReported(block)) {
      ends.returns |= function.blocks[block].exit == Block::Return;
      ends.unwinds |= function.blocks[block].exit == Block::Unwind;
    }
  return ends;
}

bool Handlers::canResumeAfter(const Point &call) {
  if (const auto known = resumes.find(call); known != resumes.end())
    return known->second;
  std::vector<Point> pending{call};
  llvm::DenseSet<const Procedure *> left;
  for (size_t index = 0; index < pending.size(); ++index) {
    const Point next = pending[index];
    const Ends ends = getExitsAfter(next);
    if (ends.returns)
      return resumes[call] = true;
    if (ends.unwinds && left.insert(next.procedure).second)
      llvm::append_range(pending, next.procedure->callers);
  }
  for (const Point &each : pending)
    resumes[each] = false;
  return false;
}

} // namespace jvmlayout
