#include "checks/Checks.h"
#include "foreign/Report.h"
#include "foreign/java/Reader.h"

namespace jvmlayout {
namespace {

using namespace foreign;

std::string whyUntied(const Pairing &pairing, const StructDeclaration &java) {
  if (const CRecord *record = pairing.ties.rejectedFor(java))
    return concat("its members are not those of ", quote(CLibrary::getName(*record)),
                  "; name its C type under 'bind'");
  return "no name, signature or member ties it to a C type; name one under 'bind'";
}

void checkStruct(Pairing &pairing, const StructDeclaration &java, Report &report) {
  if (!java.type) {
    report.add(pairing, java, {{}, java.inconclusiveReason});
  } else if (!java.type->defect.empty()) {
    const std::string clause =
        concat("makes ", java.api == Api::Jna ? "JNA" : "FFM", " throw, as ", java.type->defect);
    report.add(pairing, java, {{{{Level::Error, clause}, java.site, java.id}}});
  } else if (const Ties::Tie *tie = pairing.ties.of(java)) {
    report.add(pairing, java, pairing.structs.judge(java, *tie->record, tie->uses));
  } else if (pairing.ties.isWrapper(java)) {
    report.add(pairing, java, {});
  } else {
    report.addUntied(pairing, java, whyUntied(pairing, java));
  }
}

bool declaresSomething(const Declarations &all, StringRef glob) {
  auto isCovered = [&](const Declaration &each) { return coversClass(glob, each.site.className); };
  return llvm::any_of(llvm::make_second_range(all.structs), isCovered) ||
         llvm::any_of(llvm::make_second_range(all.signatures), isCovered) ||
         llvm::any_of(all.libraries, [&](StringRef name) { return coversClass(glob, name); }) ||
         llvm::any_of(all.functions, isCovered);
}

/// A slip in the spec would otherwise leave declarations unchecked without a word.
void checkEntry(Context &context, const SpecLibrary &entry, const std::deque<Pairing> &pairings) {
  auto onSomeTarget = [&](llvm::function_ref<bool(const Pairing &)> holds) {
    return llvm::any_of(pairings, [&](const Pairing &p) { return &p.entry == &entry && holds(p); });
  };
  if (!onSomeTarget([](const Pairing &) { return true; }))
    return;
  for (const SpecText &glob : entry.classes)
    if (!onSomeTarget(
            [&](const Pairing &p) { return declaresSomething(p.declarations, glob.text); }))
      context.report(glob.location,
                     quote(glob.text) + " matches no class with a JNA or FFM declaration");
  if (entry.classes.empty() &&
      !onSomeTarget([](const Pairing &p) { return declaresSomething(p.declarations, "*"); }))
    context.report(entry.location, "the class path has no JNA or FFM declaration; list the built "
                                   "classes under 'classpath'");
  for (const SpecLibrary::Binding &binding : entry.bindings) {
    const StringRef name = withoutKeyword(binding.c.text);
    if (!onSomeTarget([&](const Pairing &p) { return p.findDeclaration(binding.java.text); }))
      context.report(binding.java.location,
                     quote(binding.java.text) + " is no structure, callback, layout or descriptor");
    else if (!onSomeTarget([&](const Pairing &p) {
               return !p.library.recordsNamed(name).empty() || p.library.findFunction(name);
             }))
      context.report(binding.c.location, "the headers define no type " + quote(name));
  }
}

} // namespace

void checkForeignStruct(Context &context) {
  if (context.options.foreignHeaders.empty())
    return;
  std::deque<Pairing> &pairings = context.shared<Analysis>().pairings;
  for (const SpecLibrary &entry : context.project.spec().foreign)
    checkEntry(context, entry, pairings);
  Report report(context, CheckCounts::Structs);
  for (Pairing &pairing : pairings)
    for (const StructDeclaration &java : llvm::make_second_range(pairing.declarations.structs))
      if (java.isSubject)
        checkStruct(pairing, java, report);
  report.finish();
}

} // namespace jvmlayout
