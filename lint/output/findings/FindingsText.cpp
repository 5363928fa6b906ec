#include "output/findings/FindingsText.h"

#include "output/SourceText.h"
#include "output/Terminal.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Unicode.h"
#include "llvm/Support/WithColor.h"

namespace jvmlayout {
namespace {

using llvm::HighlightColor;
using llvm::WithColor;

constexpr size_t LongestExcerpt = 400;

HighlightColor getColour(Level level) {
  if (level == Level::Remark)
    return HighlightColor::Remark;
  return level == Level::Warning ? HighlightColor::Warning : HighlightColor::Error;
}

void printHeading(llvm::raw_ostream &out, const FileLocation &location, StringRef label,
                  HighlightColor colour, StringRef message) {
  WithColor(out, llvm::raw_ostream::SAVEDCOLOR, true) << formatLocationForDisplay(location) << ": ";
  WithColor(out, colour) << label << ": ";
  WithColor(out, llvm::raw_ostream::SAVEDCOLOR, colour != HighlightColor::Note)
      << printable(message);
  out << "\n";
}

std::string shown(StringRef code) {
  std::string text;
  llvm::ListSeparator tab("    ");
  for (const StringRef part : llvm::split(code, '\t'))
    text += concat(StringRef(tab), printable(part));
  return text;
}

void printExcerpt(llvm::raw_ostream &out, const FileLocation &location, SourceText &sources) {
  const StringRef line = sources.lineAt(location);
  if (line.empty() || line.size() > LongestExcerpt)
    return;
  const std::string before = shown(line.take_front(location.column - 1));
  const int width = llvm::sys::unicode::columnWidthUTF8(before);
  out << llvm::formatv("{0,5} | {1}\n      | ", location.line, shown(line));
  out.indent(width < 0 ? before.size() : width);
  WithColor(out, llvm::raw_ostream::GREEN, true) << "^";
  out << "\n";
}

} // namespace

void printFindings(llvm::raw_ostream &out, ArrayRef<Finding> findings) {
  SourceText sources;
  for (const Finding &finding : findings) {
    printHeading(out, finding.location, getName(finding.level), getColour(finding.level),
                 concat(finding.message, " [", finding.check, "]"));
    printExcerpt(out, finding.location, sources);
    for (const DiagnosticNote &note : finding.notes)
      printHeading(out, note.location, "note", HighlightColor::Note, note.message);
  }
}

void printCompileErrors(llvm::raw_ostream &out, ArrayRef<DiagnosticNote> errors) {
  SourceText sources;
  for (const DiagnosticNote &error : errors) {
    printHeading(out, error.location, "error", HighlightColor::Error, error.message);
    printExcerpt(out, error.location, sources);
  }
}

void printUnchecked(llvm::raw_ostream &out, ArrayRef<DiagnosticNote> unchecked) {
  for (const DiagnosticNote &item : unchecked)
    printHeading(out, item.location, "unchecked", HighlightColor::Note, item.message);
}

std::string getSummary(const Results &results, bool uncheckedAreListed) {
  std::vector<std::string> found;
  for (const Level level : {Level::Error, Level::Warning, Level::Remark})
    if (const size_t count =
            llvm::count_if(results.findings, [&](auto &f) { return f.level == level; }))
      found.push_back(formatCount(count, getName(level)));

  constexpr std::array<StringRef, CheckCounts::KindCount> Singular{
      "class", "mirror", "constant", "lookup", "access", "native", "operand", "struct", "function"};
  std::vector<std::string> checked;
  for (const auto &[kind, count] : llvm::enumerate(results.checked.counts))
    if (count > 0)
      checked.push_back(formatCount(count, Singular[kind],
                                    CheckCounts::getName(static_cast<CheckCounts::Kind>(kind))));

  std::string summary = checked.empty() ? "nothing was checked" : "checked " + formatList(checked);
  if (checked.empty() && found.empty() && results.unchecked.empty())
    return summary +
           (results.allChecksOff
                ? ": every check is turned off"
                : ": no class in the spec, no mirror or constant bound, and no JNI code found");
  summary += concat("; ", results.unchecked.size(), " unchecked");
  if (!results.unchecked.empty() && !uncheckedAreListed)
    summary += " (--verbose says why)";
  return concat(summary, "; ", found.empty() ? "no findings" : formatList(found));
}

} // namespace jvmlayout
