#include "output/findings/FindingsGitlab.h"

#include "output/Json.h"
#include "output/Terminal.h"
#include "output/findings/Fingerprints.h"
#include "support/Files.h"

#include "llvm/Support/FormatVariadic.h"

#include <map>

namespace jvmlayout {
namespace {

StringRef getSeverity(Level level) {
  if (level == Level::Remark)
    return "info";
  return level == Level::Warning ? "minor" : "major";
}

} // namespace

void writeCodeQualityReport(llvm::raw_ostream &out, ArrayRef<Finding> findings,
                            ArrayRef<DiagnosticNote> unchecked,
                            ArrayRef<DiagnosticNote> compileErrors) {
  using llvm::json::Object;
  std::vector<Finding> all = findings;
  llvm::append_range(all, asFindings(unchecked, "unchecked", Level::Remark));
  llvm::append_range(all, asFindings(compileErrors, "does-not-compile", Level::Error));
  llvm::json::Array report;
  // GitLab shows one entry for each fingerprint.
  std::map<std::string, unsigned> occurrences;
  for (const auto &[finding, fingerprint] : llvm::zip(all, getFingerprints(all))) {
    const std::string &file = finding.location.file;
    const std::string builds =
        finding.builds.empty() ? "" : concat(" (in ", formatQuotedList(finding.builds), ")");
    report.push_back(Object{
        {"description", jsonText(finding.message + builds)},
        {"check_name", finding.check},
        {"fingerprint", concat(fingerprint, "-", ++occurrences[fingerprint])},
        {"severity", getSeverity(finding.level)},
        {"location",
         Object{{"path", jsonText(isWithin(file, rootDirectory()) ? displayPath(file) : file)},
                {"lines", Object{{"begin", std::max(finding.location.line, 1U)}}}}}});
  }
  out << llvm::formatv("{0:2}\n", llvm::json::Value(std::move(report)));
}

} // namespace jvmlayout
