#pragma once

#include "engine/Engine.h"
#include "engine/PerVm.h"

#include "llvm/ADT/StringSet.h"

#include <deque>
#include <map>
#include <set>
#include <typeindex>

namespace jvmlayout {

/// What a check is given: the two sides of the program, and a place for its results.
class Context {
public:
  Context(Project &project, ArrayRef<UnitFacts> units, const RunOptions &options,
          ArrayRef<Check> checks = {});

  Project &project;
  const ArrayRef<UnitFacts> units;
  const RunOptions &options;

  /// An analysis that several checks share. It is made from this context when first asked for.
  template <typename Analysis>
  Analysis &shared() {
    std::shared_ptr<void> &slot = analyses[typeid(Analysis)];
    if (!slot)
      slot = std::make_shared<Analysis>(*this);
    return *static_cast<Analysis *>(slot.get());
  }

  /// The VMs that a unit's code can run in: ART and, unless it is built for Android, those of its
  /// word size. All of them if there are none such.
  std::vector<Jvm *> jvmsFor(const UnitFacts &unit) const;

  /// Calls `visit` for each VM on which the spec's class can be laid out, and counts the class.
  void forEachLayout(const SpecClass &entry, llvm::function_ref<void(Jvm &, const Layout &)> visit);

  /// A finding of the running check, at that check's level.
  Finding &report(const FileLocation &location, std::string message, const PerVm &vms);
  /// The same, for a fault that holds whatever the VM.
  Finding &report(const FileLocation &location, std::string message);
  /// For a fault that lies in where the VMs put things. Notes will say what those layouts rest on.
  Finding &reportOnLayout(const FileLocation &location, std::string message, const PerVm &vms);
  void unchecked(const FileLocation &location, std::string reason);
  /// Counts one thing, however often it is met. `detail` tells apart things at one place.
  void count(CheckCounts::Kind kind, const FileLocation &location, std::string detail = {});
  /// For a file that no unit reads, such as a Java source. Its suppression comments then count, and
  /// its findings are in focus.
  void adopt(const std::string &file);

  /// Whether that check is among those of this run.
  bool runs(void (*check)(Context &)) const;

  void runAll();
  Results takeResults();

private:
  bool isInView(const FileLocation &location);
  void noteGroundsOfLayouts(Finding &finding) const;

  ArrayRef<Check> checks;
  const Check *running = nullptr;
  std::map<std::type_index, std::shared_ptr<void>> analyses;
  std::deque<Finding> findings;
  /// Each with the check that left it so.
  std::vector<std::pair<DiagnosticNote, StringRef>> undecided;
  std::array<std::set<DiagnosticNote>, CheckCounts::KindCount> counted;
  llvm::StringSet<> filesInFocus;
  llvm::StringMap<bool> isExcluded;
  llvm::StringMap<std::vector<Suppression>> adopted;
};

} // namespace jvmlayout
