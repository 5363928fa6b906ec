#include "checks/Checks.h"
#include "foreign/Report.h"

#include "llvm/ADT/DenseSet.h"

namespace jvmlayout {
namespace {

using namespace foreign;

std::string getObstacle(const CFunction &function) {
  switch (function.linkage) {
  case CFunction::Inline:
    return "the headers define it inline, so its symbol may be another function";
  case CFunction::Renamed:
    return "the headers give it another symbol, so the one that Java finds may differ";
  case CFunction::Mangled:
    return "it has C++ linkage, so the symbol that Java finds is another function";
  default:
    return "";
  }
}

void compare(const Pairing &pairing, const FunctionDeclaration &java,
             const Ties::Prototype &prototype, Report &report) {
  Verdict verdict = pairing.calls().compare(java, prototype);
  if (!java.defect.empty())
    verdict.faults.push_back({{Level::Error, "makes FFM throw, as " + java.defect},
                              java.site,
                              java.id,
                              prototype.location,
                              quote(prototype.name) + " is declared here"});
  report.add(pairing, java, verdict);
}

class FunctionCheck {
public:
  FunctionCheck(const Pairing &pairing, Report &report) : pairing(pairing), report(report) {
    for (const FunctionDeclaration &java : pairing.declarations.functions)
      if (const CFunction *found = pairing.ties.getFunction(java))
        usesSystemHeaders[java.site.className] |= found->isInSystemHeader;
  }

  void check(const FunctionDeclaration &java) {
    const CFunction *found = pairing.ties.getFunction(java);
    if (java.names.empty())
      report.add(pairing, java, {{}, java.inconclusiveReason});
    else if (!found)
      reportLack(java);
    else if (const std::string obstacle = getObstacle(*found); !obstacle.empty())
      report.add(pairing, java, {{}, obstacle});
    else
      compare(pairing, java, Ties::getPrototype(*found, pairing.library), report);
  }

private:
  /// The lack is a fault only where the headers are known to be the class's library, and all of it.
  void reportLack(const FunctionDeclaration &java) {
    const std::string &name = java.names.back();
    const auto others = usesSystemHeaders.find(java.site.className);
    const bool isThisLibrary = others != usesSystemHeaders.end();
    if (isOtherName(name)) {
      report.add(pairing, java,
                 {{}, concat("in the headers, ", quote(name), " is a macro or variable")});
      return;
    }
    const std::string reason =
        concat("the headers do not declare ", quote(name), "; add the one that does");
    std::optional<Fault> fault;
    if (isThisLibrary && !others->second)
      fault = describeMissing(java, name);
    // Any other function is sought only when it is called, so it is enough that some target has it.
    if (java.isRequired && isThisLibrary)
      report.add(pairing, java, fault ? Verdict{{*fault}} : Verdict{{}, reason});
    else
      report.addUntied(pairing, java, reason, fault);
  }

  Fault describeMissing(const FunctionDeclaration &java, StringRef name) const {
    std::vector<std::string> names;
    for (const CFunction &function : pairing.library.facts.functions)
      if (!function.isInSystemHeader && function.linkage != CFunction::Typedef)
        names.push_back(function.name);
    Fault fault{{Level::Warning, concat("calls ", quote(name), ", which the headers lack")},
                java.site,
                java.id};
    fault.hint = StringRef(didYouMean(name, names)).ltrim("; ");
    return fault;
  }

  bool isOtherName(StringRef name) {
    if (otherNames.empty())
      otherNames.insert(pairing.library.facts.otherNames.begin(),
                        pairing.library.facts.otherNames.end());
    return otherNames.contains(name);
  }

  const Pairing &pairing;
  Report &report;
  /// For each class that has a function in the headers.
  llvm::StringMap<bool> usesSystemHeaders;
  llvm::DenseSet<StringRef> otherNames;
};

void checkSignature(const Pairing &pairing, const FunctionDeclaration &java, Report &report) {
  const ArrayRef<Ties::Prototype> prototypes = pairing.ties.getPrototypes(java);
  for (const Ties::Prototype &prototype :
       java.result || java.api == Api::Jna ? prototypes : ArrayRef<Ties::Prototype>())
    compare(pairing, java, prototype, report);
  if (prototypes.empty() || (!java.result && java.api == Api::Ffm))
    report.addUntied(pairing, java,
                     java.inconclusiveReason.empty()
                         ? "no name, signature or member ties it to a C function "
                           "type; name one under 'bind'"
                         : java.inconclusiveReason);
}

} // namespace

void checkForeignFunction(Context &context) {
  if (context.options.foreignHeaders.empty())
    return;
  Report report(context, CheckCounts::Functions);
  for (const Pairing &pairing : context.shared<Analysis>().pairings) {
    FunctionCheck check(pairing, report);
    for (const FunctionDeclaration &java : pairing.declarations.functions)
      check.check(java);
    for (const FunctionDeclaration &java : llvm::make_second_range(pairing.declarations.signatures))
      if (java.isSubject)
        checkSignature(pairing, java, report);
  }
  report.finish();
}

} // namespace jvmlayout
