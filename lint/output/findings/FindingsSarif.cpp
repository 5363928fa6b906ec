#include "output/findings/FindingsSarif.h"

#include "checks/Registry.h"
#include "output/Json.h"
#include "output/Terminal.h"
#include "output/TextIndex.h"
#include "output/findings/Fingerprints.h"
#include "support/Files.h"

#include "llvm/Support/FormatVariadic.h"

#include <map>
#include <set>

namespace jvmlayout {
namespace {

using llvm::json::Array;
using llvm::json::Object;

constexpr StringRef Schema = "https://json.schemastore.org/sarif-2.1.0.json";
constexpr StringRef Root = "%SRCROOT%";
/// A larger fix goes with the first of its findings alone, lest the log grow with its square.
constexpr size_t MaxEditsToRepeat = 32;

StringRef sarifLevel(Level level) { return level == Level::Remark ? "note" : getName(level); }

/// In a message, `{0}` would be a placeholder and `[a](b)` a link (sections 3.11.5 and 3.11.6).
Object message(StringRef text) {
  const bool mayHoldLink = text.contains("](");
  std::string escaped;
  for (const char character : text) {
    if (character == '{' || character == '}')
      escaped += character;
    else if (mayHoldLink && StringRef("[]\\").contains(character))
      escaped += '\\';
    escaped += character;
  }
  return Object{{"text", jsonText(escaped)}};
}

Object artifact(StringRef file) {
  if (!isWithin(file, rootDirectory()))
    return Object{{"uri", "file://" + uriPath(file)}};
  return Object{{"uri", uriPath(displayPath(file))}, {"uriBaseId", Root}};
}

Object region(const Span &span) {
  return Object{{"startLine", span.start.line + 1},
                {"startColumn", span.start.character + 1},
                {"endLine", span.end.line + 1},
                {"endColumn", span.end.character + 1}};
}

Object driver() {
  Array rules;
  for (const Check &check : allChecks())
    rules.push_back(
        Object{{"id", check.name},
               {"shortDescription", message(check.summary)},
               {"fullDescription", message(concat(check.summary, "."))},
               {"help", message(concat(check.summary, ". To accept one such finding, put NOLINT(",
                                       check.name, ") in a comment on its line."))},
               {"defaultConfiguration", Object{{"level", sarifLevel(check.level)}}}});
  rules.push_back(Object{{"id", UnmatchedCommentCheck},
                         {"shortDescription", message("A suppression comment lacks its partner")}});
  return Object{
      {"name", "jvm-layout"}, {"semanticVersion", JVM_LAYOUT_VERSION}, {"rules", std::move(rules)}};
}

class RunBuilder {
public:
  Array results(ArrayRef<Finding> findings) {
    Array all;
    std::map<std::string, unsigned> occurrences;
    for (const auto &[finding, fingerprint] : llvm::zip(findings, getFingerprints(findings)))
      all.push_back(result(finding, concat(fingerprint, ":", ++occurrences[fingerprint])));
    return all;
  }

  Object invocation(ArrayRef<DiagnosticNote> compileErrors, ArrayRef<DiagnosticNote> unchecked) {
    Array notifications;
    auto notify = [&](const DiagnosticNote &remark, StringRef level, StringRef prefix) {
      notifications.push_back(Object{{"level", level},
                                     {"message", message(concat(prefix, remark.message))},
                                     {"locations", Array{location(remark.location)}}});
    };
    for (const DiagnosticNote &error : compileErrors)
      notify(error, "error", "");
    for (const DiagnosticNote &item : unchecked)
      notify(item, "note", "unchecked: ");
    // Code scanning rejects a failed run whole, and the other files' results hold all the same.
    return Object{{"executionSuccessful", true},
                  {"toolExecutionNotifications", std::move(notifications)}};
  }

private:
  Object result(const Finding &finding, std::string fingerprint) {
    Array related;
    for (const DiagnosticNote &note : finding.notes) {
      Object entry = location(note.location);
      entry["id"] = related.size();
      entry["message"] = message(note.message);
      related.push_back(std::move(entry));
    }
    Array vms;
    for (const std::string &vm : finding.vms)
      vms.push_back(jsonText(vm));
    const auto *check =
        llvm::find_if(allChecks(), [&](const Check &c) { return c.name == finding.check; });
    Object result{{"ruleId", finding.check},
                  {"ruleIndex", check - allChecks().begin()},
                  {"level", sarifLevel(finding.level)},
                  {"message", message(finding.message)},
                  {"locations", Array{location(finding.location)}},
                  {"relatedLocations", std::move(related)},
                  {"partialFingerprints", Object{{"jvmLayoutLine/v1", std::move(fingerprint)}}},
                  {"properties", Object{{"vms", std::move(vms)}}}};
    if (!finding.targets.empty()) {
      Array targets;
      for (const std::string &target : finding.targets)
        targets.push_back(jsonText(target));
      (*result.getObject("properties"))["targets"] = std::move(targets);
    }
    if (finding.notesArePath && !finding.notes.empty())
      result["codeFlows"] =
          Array{Object{{"threadFlows", Array{Object{{"locations", steps(finding)}}}}}};
    if (finding.fix && (finding.fix->edits.size() <= MaxEditsToRepeat ||
                        givenFixes.insert(finding.fix->edits.begin()).second))
      result["fixes"] = Array{fix(*finding.fix)};
    return result;
  }

  Array steps(const Finding &finding) {
    std::vector<DiagnosticNote> path = finding.notes;
    path.push_back({finding.location, finding.message});
    Array all;
    for (const DiagnosticNote &step : path) {
      Object entry = location(step.location);
      entry["message"] = message(step.message);
      all.push_back(Object{{"location", std::move(entry)}});
    }
    return all;
  }

  Object fix(const Fix &fix) {
    std::map<std::string, Array> byFile;
    for (const Edit &edit : fix.edits) {
      const TextRange &range = edit.range;
      const TextIndex &text = getText(range.file);
      byFile[range.file].push_back(Object{
          {"deletedRegion",
           region({text.getPosition(range.offset), text.getPosition(range.offset + range.length)})},
          {"insertedContent", Object{{"text", jsonText(edit.replacement)}}}});
    }
    Array changes;
    for (auto &[file, replacements] : byFile)
      changes.push_back(
          Object{{"artifactLocation", artifact(file)}, {"replacements", std::move(replacements)}});
    return Object{{"description", message(fix.title)},
                  {"artifactChanges", std::move(changes)},
                  {"properties", Object{{"fix-safe", fix.isSafe()}}}};
  }

  Object location(const FileLocation &fileLocation) {
    Object physical{{"artifactLocation", artifact(fileLocation.file)}};
    if (fileLocation.line > 0)
      physical["region"] = region(getText(fileLocation.file).tokenAt(fileLocation));
    return Object{{"physicalLocation", std::move(physical)}};
  }

  const TextIndex &getText(const std::string &file) {
    if (!texts.contains(file))
      texts.emplace(file, TextIndex::ofFile(file));
    return texts.at(file);
  }

  std::map<std::string, TextIndex> texts;
  std::set<const Edit *> givenFixes;
};

} // namespace

void writeResultsAsSarif(llvm::raw_ostream &out, const Results &results,
                         ArrayRef<DiagnosticNote> compileErrors) {
  RunBuilder builder;
  const std::string root = concat("file://", uriPath(StringRef(rootDirectory()).rtrim('/')), "/");
  Object run{{"tool", Object{{"driver", driver()}}},
             {"columnKind", "utf16CodeUnits"},
             {"originalUriBaseIds", Object{{Root, Object{{"uri", root}}}}},
             {"invocations", Array{builder.invocation(compileErrors, results.unchecked)}},
             {"results", builder.results(results.findings)}};
  const llvm::json::Value log =
      Object{{"$schema", Schema}, {"version", "2.1.0"}, {"runs", Array{std::move(run)}}};
  out << llvm::formatv("{0:2}\n", log);
}

} // namespace jvmlayout
