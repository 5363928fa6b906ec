#include "fix/Fixer.h"

#include "fix/Refusals.h"
#include "output/Terminal.h"
#include "support/Errors.h"
#include "support/Files.h"

#include "llvm/Support/xxhash.h"

namespace jvmlayout {
namespace {

namespace tooling = clang::tooling;

/// One fix can bring another to light, as a right descriptor does a wrong accessor, and one that
/// breaks the build takes another try without it. Each costs as much as a check.
constexpr unsigned MaxCompilations = 4;

FileChange unchanged(const Program &program, const std::string &path) {
  const std::string text = readFile(path, MaxSourceSize);
  if (program.computeHash(path) != llvm::xxh3_64bits(text))
    throw InputError("the file changed while it was being checked; nothing was fixed", {path});
  return {text, text, {}};
}

FileChanges withFixes(FileChanges changes, ArrayRef<const Fix *> fixes, const Program &program) {
  std::map<std::string, tooling::Replacements> round;
  for (const Fix *fix : fixes)
    for (const Edit &edit : fix->edits)
      llvm::cantFail(round[edit.range.file].add(
          {edit.range.file, edit.range.offset, edit.range.length, edit.replacement}));
  for (const auto &[path, edits] : round) {
    if (!changes.contains(path))
      changes[path] = unchanged(program, path);
    FileChange &change = changes[path];
    change.fixed = llvm::cantFail(tooling::applyAllReplacements(change.fixed, edits));
    change.edits = change.edits.merge(edits);
  }
  return changes;
}

Overlay getOverlay(const FileChanges &changes) {
  Overlay overlay;
  for (const auto &[path, change] : changes)
    overlay[path] = change.fixed;
  return overlay;
}

/// Text that a fix moved is looked for by its line. Other text lies as far from the edits as
/// before.
void moveToOriginal(FileLocation &location, const FileChange &change) {
  const StringRef original = change.original;
  const StringRef line = getLine(change.fixed, location.line);
  const size_t offset = line.data() - change.fixed.data() + location.column - 1;
  ptrdiff_t growth = 0;
  std::optional<size_t> found;
  for (const tooling::Replacement &edit : change.edits) {
    const size_t start = edit.getOffset() + growth;
    if (offset < start)
      break;
    if (offset < start + edit.getReplacementText().size()) {
      const size_t moved = original.find(line);
      found = moved == StringRef::npos ? edit.getOffset() : moved + location.column - 1;
      break;
    }
    growth += static_cast<ptrdiff_t>(edit.getReplacementText().size()) - edit.getLength();
  }
  const StringRef before = original.take_front(found.value_or(offset - growth));
  location.line = before.count('\n') + 1;
  location.column = before.size() - before.rfind('\n');
}

} // namespace

std::vector<Finding> inOriginalText(std::vector<Finding> after, const FileChanges &changes) {
  auto move = [&](FileLocation &location) {
    if (const auto change = changes.find(location.file);
        change != changes.end() && location.line > 0)
      moveToOriginal(location, change->second);
  };
  for (Finding &finding : after) {
    move(finding.location);
    for (DiagnosticNote &note : finding.notes)
      move(note.location);
  }
  return after;
}

FileChanges fixInMemory(Program &program, Results &results, llvm::function_ref<Results()> check,
                        StringRef boundary, FixSelection selection) {
  FileChanges changes;
  Refusals refusals;
  auto withdraw = [&](bool isFinal) {
    for (Finding &finding : results.findings) {
      if (finding.fix && !isWithin(finding.fix->file(), boundary))
        finding.rejectFix(concat("the file lies outside ", boundary,
                                 "; if the project was copied, configure its build again"));
      else if (finding.fix && !refusals.reasonAgainst(*finding.fix, isFinal).empty())
        finding.rejectFix(refusals.reasonAgainst(*finding.fix, isFinal).str());
    }
  };
  for (unsigned compilations = 0; compilations < MaxCompilations; ++compilations) {
    withdraw(false);
    std::vector<const Fix *> fixes;
    const std::vector<bool> chosen = selectCompatibleFixes(results.findings, selection);
    for (size_t index = 0; index < chosen.size(); ++index)
      if (chosen[index])
        fixes.push_back(&*results.findings[index].fix);
    refusals.holdBackSuspects(fixes);
    if (fixes.empty())
      break;
    FileChanges next = withFixes(changes, fixes, program);
    const Overlay overlay = getOverlay(next);
    const std::vector<ParsedUnit> broken = program.tryOverlay(overlay);
    for (const ParsedUnit &unit : broken)
      refusals.blame(fixes, unit, overlay);
    if (broken.empty()) {
      changes = std::move(next);
      results = check();
    }
  }
  withdraw(true);
  return changes;
}

} // namespace jvmlayout
