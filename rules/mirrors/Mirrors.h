#pragma once

#include "mirrors/Matching.h"
#include "mirrors/Targets.h"

namespace jvmlayout {

struct MirrorOnVm {
  Jvm *jvm = nullptr;
  const Layout *layout = nullptr;
  std::vector<Match> matches;
};

/// A struct as one or more translation units see it.
struct SharedRecord {
  const RecordFact *fact = nullptr;
  std::vector<RecordUse> uses;
  /// Why there may be more uses than these; empty when there are none.
  std::string externalUsers;
  /// How many mirrors are bound to this text, over all classes and all ways of compiling it.
  unsigned bindings = 0;
};

/// A struct bound to a class.
struct Mirror {
  std::shared_ptr<SharedRecord> shared;
  bool isCopy = false;
  FileLocation boundAt;
  /// Never empty.
  std::vector<MirrorOnVm> vms;

  const RecordFact &record() const { return *shared->fact; }
  const std::string &className() const { return vms.front().layout->javaClass->name; }
};

/// A member with the VMs on which it has its most serious fault.
struct FaultyMember {
  const MemberFact *member = nullptr;
  std::vector<std::pair<const MirrorOnVm *, const Match *>> vms;
};

/// The members whose most serious fault is `verdict`, less those suppressed or reported elsewhere.
std::vector<FaultyMember> membersWith(const Mirror &mirror, Match::Verdict verdict);

/// Every mirror of the run, each once however many units include it.
struct Mirrors {
  explicit Mirrors(Context &context);

  std::vector<Mirror> all;
  std::vector<BindingFault> faults;
};

} // namespace jvmlayout
