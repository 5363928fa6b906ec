#include "output/findings/Fingerprints.h"

#include "output/SourceText.h"
#include "output/Terminal.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/xxhash.h"

namespace jvmlayout {

std::vector<std::string> getFingerprints(ArrayRef<Finding> findings) {
  SourceText sources;
  std::vector<std::string> fingerprints;
  for (const Finding &finding : findings) {
    // A finding in a jar has no line to tell it from the others there.
    std::string text =
        finding.location.line == 0 ? finding.message : sources.lineAt(finding.location).str();
    std::erase_if(text, llvm::isSpace);
    const std::string identity =
        concat(finding.check, "\n", displayPath(finding.location.file), "\n", text);
    fingerprints.push_back(llvm::utohexstr(llvm::xxh3_64bits(identity), true, 16));
  }
  return fingerprints;
}

std::vector<Finding> asFindings(ArrayRef<DiagnosticNote> remarks, StringRef kind, Level level) {
  std::vector<Finding> findings;
  for (const DiagnosticNote &remark : remarks)
    findings.push_back({kind, level, remark.location, remark.message});
  return findings;
}

} // namespace jvmlayout
