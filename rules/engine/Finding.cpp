#include "engine/Finding.h"

#include "llvm/ADT/STLExtras.h"

#include <numeric>
#include <set>

namespace jvmlayout {
namespace {

constexpr StringRef SuggestionPrefix = "suggested fix: ";

} // namespace

StringRef getName(Level level) {
  if (level == Level::Remark)
    return "remark";
  return level == Level::Warning ? "warning" : "error";
}

void Finding::setFix(Fix newFix) {
  std::erase_if(notes, isSuggestionNote);
  fix = std::move(newFix);
  if (!fix->isSafe())
    notes.push_back({location, concat(SuggestionPrefix, fix->title, " (needs --unsafe-fixes, as ",
                                      fix->unsafeReason, ")")});
}

void Finding::rejectFix(const std::string &reason) {
  std::erase_if(notes, isSuggestionNote);
  fix.reset();
  if (!reason.empty())
    notes.push_back({location, "no automatic fix: " + reason});
}

void Finding::markFixUnsafe(const std::string &reason) {
  if (!fix || !fix->isSafe() || reason.empty())
    return;
  fix->unsafeReason = reason;
  setFix(*fix);
}

bool Finding::isSuggestionNote(const DiagnosticNote &note) {
  return note.message.starts_with(SuggestionPrefix);
}

StringRef CheckCounts::getName(Kind kind) {
  constexpr std::array<StringRef, KindCount> Names{"classes",  "mirrors",  "constants",
                                                   "lookups",  "accesses", "natives",
                                                   "operands", "structs",  "functions"};
  return Names[kind];
}

size_t CheckCounts::total() const { return std::reduce(counts.begin(), counts.end()); }

void Results::normalise() {
  auto identity = [](const Finding &f) { return std::tie(f.location, f.check, f.message); };
  llvm::stable_sort(findings, [&](const Finding &a, const Finding &b) {
    return a.cost != b.cost ? a.cost > b.cost : identity(a) < identity(b);
  });
  findings.erase(
      llvm::unique(findings,
                   [&](const Finding &a, const Finding &b) { return identity(a) == identity(b); }),
      findings.end());
  llvm::sort(unchecked);
  unchecked.erase(llvm::unique(unchecked), unchecked.end());
}

void Results::append(Results other) {
  allChecksOff |= other.allChecksOff;
  llvm::move(other.findings, std::back_inserter(findings));
  llvm::move(other.unchecked, std::back_inserter(unchecked));
  for (size_t kind = 0; kind < CheckCounts::KindCount; ++kind)
    checked.counts[kind] += other.checked.counts[kind];
}

std::vector<bool> selectCompatibleFixes(ArrayRef<Finding> findings, FixSelection selection) {
  std::set<TextRange> taken;
  auto overlapsTaken = [&](const Edit &edit) {
    const TextRange &range = edit.range;
    auto touches = [&](const TextRange &other) {
      return other.file == range.file && other.offset < range.offset + range.length &&
             range.offset < other.offset + other.length;
    };
    const auto next = taken.lower_bound(range);
    return (next != taken.end() && touches(*next)) ||
           (next != taken.begin() && touches(*std::prev(next)));
  };
  std::vector<bool> isSelected(findings.size());
  auto selectFixes = [&](bool isSafe) {
    for (const auto &[index, finding] : llvm::enumerate(findings)) {
      if (!finding.fix || finding.fix->isSafe() != isSafe ||
          llvm::any_of(finding.fix->edits, overlapsTaken))
        continue;
      isSelected[index] = true;
      for (const Edit &edit : finding.fix->edits)
        taken.insert(edit.range);
    }
  };
  selectFixes(true);
  if (selection == FixSelection::WithSuggestions)
    selectFixes(false);
  return isSelected;
}

} // namespace jvmlayout
