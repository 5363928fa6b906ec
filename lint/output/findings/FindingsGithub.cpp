#include "output/findings/FindingsGithub.h"

#include "output/Terminal.h"

#include "llvm/ADT/StringExtras.h"

namespace jvmlayout {
namespace {

// The runner decodes these characters and no others.
constexpr StringRef SpecialInMessage = "%\r\n";
constexpr StringRef SpecialInProperty = "%\r\n:,";

std::string escaped(StringRef text, StringRef special) {
  std::string result;
  for (const char character : text) {
    const StringRef one(&character, 1);
    result += special.contains(character) ? "%" + llvm::toHex(one) : printable(one);
  }
  return result;
}

void annotate(llvm::raw_ostream &out, Level level, const FileLocation &location, StringRef title,
              StringRef message) {
  out << "::" << (level == Level::Remark ? "notice" : getName(level))
      << " file=" << escaped(displayPath(location.file), SpecialInProperty);
  if (location.line > 0)
    out << ",line=" << location.line << ",col=" << location.column;
  // GitHub shows ten annotations of a level, and of the rest it logs the message alone.
  const std::string whole =
      concat(message, "\nat ", formatLocationForDisplay(location), " [", title, "]");
  out << ",title=" << escaped(title, SpecialInProperty) << "::" << escaped(whole, SpecialInMessage)
      << "\n";
}

} // namespace

void printAnnotations(llvm::raw_ostream &out, ArrayRef<Finding> findings) {
  for (const Finding &finding : findings) {
    std::string message = printable(finding.message);
    for (const DiagnosticNote &note : finding.notes)
      message += concat("\n", formatLocationForDisplay(note.location),
                        ": note: ", printable(note.message));
    annotate(out, finding.level, finding.location, finding.check, message);
  }
}

void printAnnotations(llvm::raw_ostream &out, ArrayRef<DiagnosticNote> remarks, Level level,
                      StringRef title) {
  for (const DiagnosticNote &remark : remarks)
    annotate(out, level, remark.location, title, printable(remark.message));
}

} // namespace jvmlayout
