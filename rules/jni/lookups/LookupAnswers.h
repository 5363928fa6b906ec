#pragma once

#include "jni/Verdicts.h"
#include "jni/probes/ReachabilityQuery.h"

namespace jvmlayout {

/// What every look-up gives on each VM, and so which code the probes among them let run there.
class LookupAnswers {
public:
  struct Judged {
    struct OnVm {
      Verdict verdict;
      /// That of the last value that was at fault.
      Resolution fault;
      bool needsSubtype = false;

      bool isMissing() const { return verdict.isFault() && fault.outcome == Resolution::Missing; }
      bool mayBeHidden() const { return fault.mayBeHidden; }
    };

    const Site *site = nullptr;
    Values names;
    /// The literal that a correction would replace: the descriptor, or FindClass's name.
    Values correctable;
    std::map<const Jvm *, OnVm> vms;
  };

  explicit LookupAnswers(Context &context);

  ArrayRef<Judged> all() const { return lookups; }
  const Judged *find(const Site &site) const { return bySite.lookup(&site); }
  /// The IDs, less those whose look-ups the probes keep from running on this VM.
  Values withoutIdleFallbacks(const Values &ids, const Jvm &jvm);
  /// Whether the ID is looked up only when the look-up of `probe` has failed.
  bool isFallback(const Value &id, const Value &probe);
  bool isFallback(const Site &lookup, ArrayRef<const Site *> probes);

  /// Why a call that asks for something missing, by this descriptor or class name, may not be made
  /// on the VM: empty if it surely is not, else the doubt.
  std::optional<std::string> excuseByProbe(const Site &site, const Values &named, const Jvm *jvm,
                                           const Resolution &fault);

  /// The first API level at which the call can be made and fail; 0 on a VM that has none.
  std::optional<unsigned> firstFailingLevel(const Site &site, const Jvm *jvm,
                                            const Resolution &fault);
  /// Whether tests of the API level, or probes, keep the call from being made on the VM.
  bool isInfeasible(const Site &site, const Jvm *jvm) {
    return isInfeasible(site, jvm, ReachabilityQuery::Answer::Free, jvm->vm().apiLevel);
  }

private:
  Judged judge(const Site &site);
  void judgeMember(const Judged &judged, Jvm &jvm, Judged::OnVm &on);

  /// With those that cannot be decided taken to answer as `open` says.
  bool isInfeasible(const Site &site, const Jvm *jvm, ReachabilityQuery::Answer open,
                    unsigned apiLevel);
  std::vector<const Site *> getSites(const Value &id);

  Context &context;
  JniAnalysis &jni;
  std::vector<Judged> lookups;
  llvm::DenseMap<const Site *, const Judged *> bySite;
  /// By the call and the name; the FindClass calls under no call.
  std::map<std::pair<Point, StringRef>, std::vector<const Judged *>> byName;
};

} // namespace jvmlayout
