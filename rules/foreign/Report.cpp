#include "foreign/Report.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringExtras.h"

namespace jvmlayout::foreign {
namespace {

void addOnce(std::vector<std::string> &names, const std::string &name) {
  if (!llvm::is_contained(names, name))
    names.push_back(name);
}

} // namespace

void Report::add(const Pairing &pairing, const Declaration &java, const Verdict &verdict) {
  Status &status = statuses[{java.site, java.id}];
  addOnce(status.comparedOn, pairing.target.name);
  if (!verdict.inconclusiveReason.empty())
    addOnce(status.inconclusiveReasons[verdict.inconclusiveReason], pairing.target.name);
  for (const auto &[subject, type] : verdict.counterparts)
    counterparts[subject].push_back({&pairing.target, &pairing.library, type});
  for (const Fault &fault : verdict.faults)
    addFault({&pairing, java.api, fault});
}

void Report::addUntied(const Pairing &pairing, const Declaration &java, std::string reason,
                       std::optional<Fault> fault) {
  Status &status = statuses[{java.site, java.id}];
  if (status.untiedReason.empty())
    status.untiedReason = std::move(reason);
  if (fault)
    status.untiedFaults.push_back({&pairing, java.api, std::move(*fault)});
}

void Report::addFault(Occurrence occurrence) {
  const Fault &fault = occurrence.fault;
  faults[{fault.site, fault.subject, fault.level}].push_back(std::move(occurrence));
}

FileLocation Report::getFileLocation(const JavaSite &site) {
  const FileLocation location = context.shared<Analysis>().locations.find(site);
  if (location.line > 0)
    context.adopt(location.file);
  return location;
}

std::string Report::adviceFor(ArrayRef<Occurrence> occurrences) const {
  const Fault &first = occurrences.front().fault;
  if (!first.hint.empty() || first.cure == Difference::None)
    return llvm::all_of(occurrences,
                        [&](const Occurrence &o) { return o.fault.hint == first.hint; })
               ? first.hint
               : "";
  return adviseType(occurrences.front().api, first.cure, counterparts.lookup(first.subject));
}

void Report::report(ArrayRef<Occurrence> occurrences) {
  const auto &[pairing, api, first] = occurrences.front();
  llvm::MapVector<StringRef, std::vector<std::string>> byClause;
  std::vector<std::string> targets;
  for (const Occurrence &each : occurrences) {
    addOnce(byClause[each.fault.clause], each.pairing->target.name);
    addOnce(targets, each.pairing->target.name);
  }
  std::string message = first.subject;
  llvm::ListSeparator separator("; it");
  for (const auto &[clause, names] : byClause)
    message += concat(StringRef(separator), " ", clause, ", on ", formatList(names));
  if (const std::string advice = adviceFor(occurrences); !advice.empty())
    message += "; " + advice;

  const FileLocation location = getFileLocation(first.site);
  const FileLocation cLocation =
      first.cLocation ? pairing->library.getFileLocation(*first.cLocation) : FileLocation();
  const bool pointsAtC = location.line == 0 && cLocation.line > 0;
  if (pointsAtC)
    context.adopt(cLocation.file);
  Finding &finding = context.report(pointsAtC ? cLocation : location, message);
  finding.level = first.level;
  finding.targets = std::move(targets);
  finding.expected = first.expected;
  finding.actual = first.actual;
  if (!pointsAtC && cLocation.line > 0)
    finding.notes.push_back({cLocation, first.note});
}

void Report::finish() {
  for (const ForeignHeaders &headers : context.options.foreignHeaders)
    if (const SpecText &target =
            context.project.spec().foreign[headers.library].targets[headers.target];
        !headers.compiles)
      context.unchecked(target.location, "the headers do not compile for " + target.text);
  for (auto &[key, status] : statuses) {
    const auto &[site, id] = key;
    const FileLocation location = getFileLocation(site);
    if (status.comparedOn.empty() && status.untiedFaults.empty()) {
      context.unchecked(location, concat(id, ": ", status.untiedReason));
      continue;
    }
    if (status.comparedOn.empty())
      for (Occurrence &each : status.untiedFaults)
        addFault(std::move(each));
    if (status.inconclusiveReasons.empty())
      context.count(kind, location, id);
    for (const auto &[inconclusiveReason, targets] : status.inconclusiveReasons)
      context.unchecked(
          location,
          concat(id, ": ", inconclusiveReason,
                 targets.size() < status.comparedOn.size() ? ", on " + formatList(targets) : ""));
  }
  for (const std::vector<Occurrence> &occurrences : llvm::make_second_range(faults))
    report(occurrences);
}

} // namespace jvmlayout::foreign
