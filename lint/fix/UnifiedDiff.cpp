#include "fix/Fixer.h"
#include "output/Terminal.h"

namespace jvmlayout {
namespace {

constexpr size_t ContextLines = 3;

/// Each with its line end.
std::vector<StringRef> getLines(StringRef text) {
  std::vector<StringRef> lines;
  for (; !text.empty(); text = text.drop_front(lines.back().size()))
    lines.push_back(text.take_front(std::min(text.find('\n'), text.size() - 1) + 1));
  return lines;
}

/// Lines [from, to) of the original become lines [newFrom, newTo) of the fixed text.
struct ChangedLines {
  size_t from, to, newFrom, newTo;
};

std::vector<ChangedLines> changedLines(const FileChange &change, ArrayRef<StringRef> lines) {
  auto lineAt = [&](size_t offset) -> size_t {
    const char *position = change.original.data() + offset;
    return llvm::partition_point(lines.drop_back(),
                                 [&](StringRef line) { return line.end() <= position; }) -
           lines.begin();
  };
  std::vector<ChangedLines> runs;
  ptrdiff_t shift = 0;
  for (const clang::tooling::Replacement &edit : change.edits) {
    const size_t from = lineAt(edit.getOffset());
    const size_t to = lineAt(edit.getOffset() + edit.getLength()) + 1;
    if (runs.empty() || runs.back().to < from)
      runs.push_back({from, to, from + shift, 0});
    shift += static_cast<ptrdiff_t>(edit.getReplacementText().count('\n') - (to - 1 - from));
    runs.back().to = to;
    runs.back().newTo = to + shift;
  }
  return runs;
}

void printLines(llvm::raw_ostream &out, char sign, ArrayRef<StringRef> lines, size_t from,
                size_t to) {
  for (const StringRef line : lines.slice(from, to - from))
    out << sign << line << (line.ends_with("\n") ? "" : "\n\\ No newline at end of file\n");
}

void printHunk(llvm::raw_ostream &out, ArrayRef<ChangedLines> runs, ArrayRef<StringRef> before,
               ArrayRef<StringRef> after) {
  const size_t lead = std::min(runs.front().from, ContextLines);
  const size_t trail = std::min(before.size() - runs.back().to, ContextLines);
  size_t line = runs.front().from - lead;
  out << "@@ -" << line + 1 << "," << runs.back().to + trail - line << " +"
      << runs.front().newFrom - lead + 1 << ","
      << runs.back().newTo + trail + lead - runs.front().newFrom << " @@\n";
  for (const ChangedLines &run : runs) {
    printLines(out, ' ', before, line, run.from);
    printLines(out, '-', before, run.from, run.to);
    printLines(out, '+', after, run.newFrom, run.newTo);
    line = run.to;
  }
  printLines(out, ' ', before, line, line + trail);
}

} // namespace

void printUnifiedDiff(llvm::raw_ostream &out, const FileChanges &changes) {
  for (const auto &[path, change] : changes) {
    const std::vector<StringRef> before = getLines(change.original);
    const std::vector<StringRef> after = getLines(change.fixed);
    const std::vector<ChangedLines> runs = changedLines(change, before);
    // A tab marks the end of a name that holds spaces.
    const std::string name =
        displayPath(path) + (StringRef(displayPath(path)).contains(' ') ? "\t" : "");
    // With this line, git takes the names from the repository's root in whichever directory it
    // runs.
    out << "diff --git a/" << displayPath(path) << " b/" << displayPath(path) << "\n";
    out << "--- a/" << name << "\n+++ b/" << name << "\n";
    for (ArrayRef<ChangedLines> rest = runs; !rest.empty();) {
      size_t count = 1;
      while (count < rest.size() && rest[count].from - rest[count - 1].to <= 2 * ContextLines)
        ++count;
      printHunk(out, rest.take_front(count), before, after);
      rest = rest.drop_front(count);
    }
  }
}

} // namespace jvmlayout
