#include "output/findings/FindingsJson.h"

#include "output/Json.h"
#include "output/Terminal.h"

#include "llvm/ADT/STLExtras.h"

namespace jvmlayout {
namespace {

using llvm::json::OStream;

void writeLocation(OStream &json, const FileLocation &location) {
  json.attribute("file", jsonText(displayPath(location.file)));
  json.attribute("line", location.line);
  json.attribute("column", location.column);
}

void writeRemarks(OStream &json, StringRef key, ArrayRef<DiagnosticNote> remarks,
                  StringRef textKey) {
  json.attributeArray(key, [&] {
    for (const DiagnosticNote &remark : remarks) {
      json.object([&] {
        writeLocation(json, remark.location);
        json.attribute(textKey, jsonText(remark.message));
      });
    }
  });
}

void writeFinding(OStream &json, const Finding &finding) {
  json.attribute("check", finding.check);
  json.attribute("level", getName(finding.level));
  writeLocation(json, finding.location);
  json.attribute("message", jsonText(finding.message));
  json.attributeArray("vms", [&] {
    for (const std::string &vm : finding.vms)
      json.value(jsonText(vm));
  });
  if (!finding.builds.empty()) {
    json.attributeArray("builds", [&] {
      for (const std::string &build : finding.builds)
        json.value(jsonText(build));
    });
  }
  if (!finding.targets.empty()) {
    json.attributeArray("targets", [&] {
      for (const std::string &target : finding.targets)
        json.value(jsonText(target));
    });
  }
  if (finding.expected && finding.actual) {
    json.attribute("expected", *finding.expected);
    json.attribute("actual", *finding.actual);
  }
  if (!finding.isMeasured)
    json.attribute("measured", false);
  writeRemarks(json, "notes", finding.notes, "message");
  if (finding.fix) {
    json.attribute("fix", jsonText(finding.fix->title));
    json.attribute("fix-safe", finding.fix->isSafe());
  }
}

} // namespace

void writeResultsAsJson(llvm::raw_ostream &out, const Results &results) {
  writeJsonDocument(out, [&](OStream &json) {
    json.attributeArray("findings", [&] {
      for (const Finding &finding : results.findings)
        json.object([&] { writeFinding(json, finding); });
    });
    json.attributeObject("checked", [&] {
      for (size_t kind = 0; kind < CheckCounts::KindCount; ++kind)
        json.attribute(CheckCounts::getName(static_cast<CheckCounts::Kind>(kind)),
                       results.checked.counts[kind]);
    });
    writeRemarks(json, "unchecked", results.unchecked, "reason");
  });
}

} // namespace jvmlayout
