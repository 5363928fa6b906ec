#include "sources/Obstacles.h"

#include "output/Terminal.h"

#include "llvm/ADT/StringExtras.h"

namespace jvmlayout {
namespace {

constexpr size_t MaxErrors = 20;

std::string adviceFor(StringRef header, StringRef directory) {
  if (isOneOf(header, {"jni.h", "jni_md.h"}))
    return "install a JDK, or name one with --java-home";
  if (!directory.empty())
    return concat("to use the one in ", quote(displayPath(directory)), ", add '-- -I",
                  displayPath(directory), "'");
  return "install or generate it, add its directory with '-- -I DIRECTORY', or list the file under "
         "'exclude' in the spec";
}

/// By convention, an identifier in capitals is a macro.
std::string adviseOnMacro(StringRef message) {
  if (!message.consume_front("use of undeclared identifier '") || !message.consume_back("'") ||
      llvm::any_of(message, llvm::isLower))
    return "";
  return concat("; if the build defines it, add '-- -D", message, "=VALUE'");
}

} // namespace

std::vector<DiagnosticNote> explainErrors(const ParsedUnit &unit, SourcePlan &plan) {
  std::vector<DiagnosticNote> errors;
  for (const DiagnosticNote &error : unit.errors) {
    const auto header = llvm::find_if(unit.missingHeaders, [&](StringRef name) {
      return error.message == quote(name) + " file not found";
    });
    if (errors.size() == MaxErrors)
      break;
    if (header != unit.missingHeaders.end())
      errors.push_back(
          {error.location,
           concat(error.message, "; ",
                  adviceFor(*header, plan.findHeaderDirectory(*header, error.location.file)))});
    else if (unit.missingHeaders.empty())
      errors.push_back({error.location, error.message + adviseOnMacro(error.message)});
  }
  return errors;
}

std::vector<DiagnosticNote> listUncompiled(const std::string &file, const ParsedUnit &unit,
                                           bool matters) {
  std::string reason = "it does not compile";
  if (!unit.missingHeaders.empty())
    reason += " without " + formatQuotedList(unit.missingHeaders);
  if (!matters)
    return {
        {{file},
         concat(reason, unit.missingHeaders.empty() ? " (" + unit.errors.front().message + ")" : "",
                "; list it under 'exclude' to leave it out")}};
  std::vector<DiagnosticNote> listed = unit.spoilt;
  listed.push_back({{file}, reason + ", so only those of its functions that do are checked"});
  return listed;
}

std::vector<DiagnosticNote> listAssumedHeaders(const ParseJob &job, const UnitFacts &facts) {
  std::vector<DiagnosticNote> unchecked;
  for (const SuppliedHeader &header : job.supplied)
    if (header.assumption && !facts.inactiveCode.isEmpty())
      unchecked.push_back(
          {header.assumption->location,
           concat(quote(header.name), " is missing, and was taken for the 'javac -h' header of ",
                  formatList(header.classNames),
                  "; branches of '#if' that its macros would turn on are not checked")});
  return unchecked;
}

} // namespace jvmlayout
