#include "analysis/pointsto/Effects.h"
#include "jni/api/ApiLevelSources.h"
#include "jni/api/JniFunction.h"

namespace jvmlayout {
namespace {

using namespace ir;

bool isLocalAddress(Point address) {
  while (llvm::is_contained({Op::Member, Op::Array, Op::Element}, address->op))
    address = address.operand(0);
  return address->op == Op::Local || address->op == Op::Unknown || address->op == Op::Integer;
}

llvm::SmallDenseSet<int64_t, 8> parametersUsedBy(const Procedure &procedure) {
  llvm::SmallDenseSet<int64_t, 8> used;
  auto note = [&](ValueId value) {
    if (procedure[value].op == Op::Parameter)
      used.insert(procedure[value].number);
  };
  for (const auto &[id, user] : llvm::enumerate(procedure.function.instructions)) {
    const bool isExternalCall = user.op == Op::Call &&
                                procedure[user.operand(0)].op == Op::Function &&
                                procedure.getCallees(id).empty();
    for (const Operand &each : user.operands)
      if (!isExternalCall || each.is(Operand::Settable) || each.is(Operand::IsMemberId))
        note(each.value);
  }
  for (const Block &block : procedure.function.blocks)
    note(block.condition);
  return used;
}

} // namespace

bool namesVersion(StringRef text) {
  return isOneOf(text, {"java/lang/Runtime$Version", "android/os/Build$VERSION"}) ||
         (text.starts_with("java.") && text.ends_with("version"));
}

bool Effects::isRelevantStore(const Point &store) const {
  return readsHandles ||
         (store.operand(1)->type == Type::Pointer && !store->is(Instruction::StoresNoJniData)) ||
         (store->is(Instruction::Constant) && !store->is(Instruction::StoresNoJniData)) ||
         store->is(Instruction::Character) ||
         (readsVersion(*store.procedure) && store.operand(1)->isOrdered());
}

bool Effects::ignoresParameter(const Procedure &procedure, size_t parameter) {
  if (readsHandles || readsVersion(procedure) || procedure.function.isVariadic)
    return false;
  const auto [used, isNew] = usedParameters.try_emplace(&procedure);
  if (isNew)
    used->second = parametersUsedBy(procedure);
  return !used->second.contains(static_cast<int64_t>(parameter));
}

bool Effects::isEffect(const Point &point) const {
  if (point->op == Op::Store || point->op == Op::Copy)
    return (point->op == Op::Copy || isRelevantStore(point)) && !isLocalAddress(point.operand(0));
  if (point->op != Op::Intrinsic && !point->isCall())
    return false;
  if (point->isCall() ? point.operand(0)->op != Op::Function && point.operand(0)->op != Op::Method
                      : jniFunctionAt(point).kind == JniFunction::RegisterNatives)
    return true;
  return point->isCall() && point.procedure->getCallees(point.id).empty() &&
         llvm::any_of(point->operands, [&](const Operand &each) {
           return each.is(Operand::IsMemberId) ||
                  (each.is(Operand::Settable) && !isLocalAddress({point.procedure, each.value}));
         });
}

/// Propagates `versionReaders` through return values and globals.
void Effects::findVersionReaders(const CallGraph &graph) {
  auto collectGlobals = [](const Procedure &procedure, Op op) {
    std::vector<Key> keys;
    for (const Instruction &each : procedure.function.instructions)
      if (const Instruction &address = procedure[each.operand(0)];
          each.op == op && address.op == Op::Global &&
          (op == Op::Load ? each : procedure[each.operand(1)]).type != Type::Pointer)
        keys.push_back(address.key());
    return keys;
  };
  llvm::DenseSet<Key> globals;
  for (size_t done = 0; done < versionReaders.size();) {
    for (; done < versionReaders.size(); ++done) {
      const Procedure &reader = *versionReaders[done];
      for (const Key key : collectGlobals(reader, Op::Store))
        globals.insert(key);
      for (const Point &call : reader.callers)
        if (call->type != Type::Void)
          versionReaders.insert(call.procedure);
    }
    for (const Procedure &procedure : graph.procedures())
      if (llvm::any_of(collectGlobals(procedure, Op::Load),
                       [&](Key key) { return globals.contains(key); }))
        versionReaders.insert(&procedure);
  }
}

Effects::Effects(const CallGraph &graph) {
  auto forEachPoint = [&](auto visit) {
    for (const Procedure &procedure : graph.procedures())
      for (ValueId id = 0; procedure.isAnalyzed && id < procedure.function.instructions.size();
           ++id)
        visit(Point{&procedure, id});
  };
  forEachPoint([&](const Point &point) {
    const JniFunction::Kind kind = jniFunctionAt(point).kind;
    readsHandles |= kind == JniFunction::ReadHandle;
    if (kind == JniFunction::Version || readsApiLevel(point) ||
        (point->op == Op::String && namesVersion(point.text())))
      versionReaders.insert(point.procedure);
  });
  findVersionReaders(graph);
  std::vector<const Procedure *> pending;
  forEachPoint([&](const Point &point) {
    if (!hasSideEffects(*point.procedure) && isEffect(point) &&
        sideEffectProcedures.insert(point.procedure).second)
      pending.push_back(point.procedure);
  });
  for (size_t index = 0; index < pending.size(); ++index)
    for (const Point &call : pending[index]->allCallers)
      if (sideEffectProcedures.insert(call.procedure).second)
        pending.push_back(call.procedure);
}

} // namespace jvmlayout
