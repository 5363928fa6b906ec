#include "jni/protocol/CrossEntryChecks.h"

#include "llvm/ADT/Sequence.h"

namespace jvmlayout {
namespace {

using StoredValue = CrossEntryFacts::StoredValue;
using RequiredValue = CrossEntryFacts::RequiredValue;

/// Whether external code may run, and call back, between the store and the entry point's return.
bool mayCallBack(const ProgramContext &program, const StoredValue &left) {
  auto isOpen = [](const ir::Procedure &procedure, ir::ValueId id) {
    return procedure[id].isCall() && procedure.getCallees(id).empty();
  };
  auto hasOpenCall = [&](const ir::Procedure *procedure) {
    return llvm::any_of(llvm::seq<ir::ValueId>(procedure->function.instructions.size()),
                        [&](ir::ValueId id) { return isOpen(*procedure, id); });
  };
  const ir::Procedure &entry = *left.entry;
  if (isLoadHook(entry.function.symbol()))
    return false;
  for (ir::ValueId id = program.traces.getOutermostCall(left.stored).id;
       id < entry.function.instructions.size(); ++id)
    if (isOpen(entry, id) || llvm::any_of(entry.getCallees(id), [&](const ir::Procedure *callee) {
          return hasOpenCall(callee) ||
                 llvm::any_of(program.graph.reachableFrom(*callee), hasOpenCall);
        }))
      return true;
  return false;
}

class CrossEntryChecker {
public:
  CrossEntryChecker(const ProgramContext &program, bool isWholeProgram)
      : program(program), crossEntryFacts(program.crossEntryFacts), isWholeProgram(isWholeProgram) {
  }

  std::vector<BugReport> run() {
    std::map<uint64_t, std::vector<const StoredValue *>> bySlot;
    llvm::DenseSet<ir::Key> heldMembers;
    for (const StoredValue &left : crossEntryFacts.left) {
      bySlot[left.slot.path].push_back(&left);
      heldMembers.insert(left.slot.member);
    }
    bool isAnyExited = false;
    for (const RequiredValue &expected : crossEntryFacts.expected) {
      const auto found = bySlot.find(expected.slot.path);
      if (found != bySlot.end() && expected.slot.path != 0)
        join(found->second, expected);
      const Precondition &precondition = expected.precondition;
      isAnyExited |= precondition.kind == Precondition::HeldMonitor;
      if (precondition.kind == Precondition::Deletable ||
          (precondition.kind == Precondition::Escaped &&
           precondition.detail >= Precondition::UnknownJniCallee))
        deletedMembers.insert(expected.slot.member);
      hasUnknownDelete |=
          precondition.kind == Precondition::Deletable &&
          program.traces.getFunction(precondition.trace).kind != JniFunction::DeleteLocal &&
          (expected.slot.path == 0 || !heldMembers.contains(expected.slot.member));
    }
    for (const StoredValue &left : crossEntryFacts.left)
      checkDeletable(left);
    for (BugReport lock : crossEntryFacts.locks) {
      lock.kind = program.rules.isStrict && (isAnyExited || !isWholeProgram)
                      ? BugReport::MonitorKept
                      : lock.kind;
      // Another native method may exit the monitor, but its object is unknown.
      lock.isInconclusive = lock.kind != BugReport::MonitorKept && (isAnyExited || !isWholeProgram);
      bugReports.push_back(std::move(lock));
    }
    return std::move(bugReports);
  }

private:
  void checkDeletable(const StoredValue &left) {
    if ((left.kind == StoredValue::Global || left.kind == StoredValue::Weak) && left.isOnlyCopy &&
        !left.slot.isStatic && left.role == EntryKind::Native &&
        !deletedMembers.contains(left.slot.member))
      bugReports.push_back({.kind = BugReport::GlobalUndeletable,
                            .cause = left.made,
                            .event = left.stored,
                            .isInconclusive = hasUnknownDelete || !isWholeProgram});
  }

  void join(ArrayRef<const StoredValue *> all, const RequiredValue &expected) {
    const Precondition &precondition = expected.precondition;
    const bool agree =
        llvm::all_of(all, [&](const StoredValue *left) { return left->kind == all.front()->kind; });
    for (const StoredValue *left : all) {
      BugReport bugReport{BugReport::LocalOutlives, left->made, left->stored, precondition.trace,
                          precondition.detail};
      const bool isShared = left->slot.isStatic && !left->slot.isPerThread;
      if (left->kind == StoredValue::Environment) {
        if (precondition.kind != Precondition::OwnEnvironment || left->slot.isPerThread ||
            expected.role == EntryKind::Native)
          continue;
        bugReport.kind = BugReport::ForeignEnvironment;
        bugReport.isInconclusive = expected.role != EntryKind::ThreadStart || !isShared;
      } else if (left->kind == StoredValue::Local) {
        if (left->role != EntryKind::Native || (precondition.kind != Precondition::LiveReference &&
                                                precondition.kind != Precondition::Deletable))
          continue;
        // Instances of one struct may hold references of different kinds.
        bugReport.isInconclusive =
            (!agree && !left->slot.isStatic) ||
            (expected.role == EntryKind::Unknown && mayCallBack(program, *left));
      } else if (agree && precondition.kind == Precondition::Deletable &&
                 program.traces.getFunction(precondition.trace).kind !=
                     (left->kind == StoredValue::Global ? JniFunction::DeleteGlobal
                                                        : JniFunction::DeleteWeak)) {
        bugReport.kind = BugReport::WrongDelete;
      } else if (agree && precondition.kind == Precondition::StrongReference &&
                 left->kind == StoredValue::Weak) {
        bugReport.kind = BugReport::WeakUsed;
      } else {
        continue;
      }
      bugReports.push_back(std::move(bugReport));
    }
  }

  const ProgramContext &program;
  const CrossEntryFacts &crossEntryFacts;
  const bool isWholeProgram;
  llvm::DenseSet<ir::Key> deletedMembers;
  /// Whether some call deletes an unidentified global reference.
  bool hasUnknownDelete = false;
  std::vector<BugReport> bugReports;
};

} // namespace

std::vector<BugReport> checkAcrossEntries(const ProgramContext &program, bool isWholeProgram) {
  return CrossEntryChecker(program, isWholeProgram).run();
}

} // namespace jvmlayout
