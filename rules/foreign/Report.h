#pragma once

#include "foreign/Analysis.h"
#include "foreign/compare/Advice.h"

namespace jvmlayout::foreign {

/// Collects one check's verdicts on all targets, so that one finding can speak for them all.
class Report {
public:
  Report(Context &context, CheckCounts::Kind kind) : context(context), kind(kind) {}

  void add(const Pairing &pairing, const Declaration &java, const Verdict &verdict);
  /// For a declaration that this pairing has nothing for. Another target or library may have, and
  /// then this is dropped. If there is a `fault`, it is reported in place of the reason.
  void addUntied(const Pairing &pairing, const Declaration &java, std::string reason,
                 std::optional<Fault> fault = std::nullopt);

  /// Hands it all to the context.
  void finish();

private:
  struct Occurrence {
    const Pairing *pairing;
    Api api;
    Fault fault;
  };
  struct Status {
    std::vector<std::string> comparedOn;
    /// Each with its targets.
    std::map<std::string, std::vector<std::string>> inconclusiveReasons;
    std::string untiedReason;
    std::vector<Occurrence> untiedFaults;
  };

  void addFault(Occurrence occurrence);
  void report(ArrayRef<Occurrence> occurrences);
  std::string adviceFor(ArrayRef<Occurrence> occurrences) const;
  FileLocation getFileLocation(const JavaSite &site);

  Context &context;
  CheckCounts::Kind kind;
  std::map<std::pair<JavaSite, std::string>, Status> statuses;
  std::map<std::tuple<JavaSite, std::string, Level>, std::vector<Occurrence>> faults;
  /// By subject.
  llvm::StringMap<std::vector<Counterpart>> counterparts;
};

} // namespace jvmlayout::foreign
