#include "checks/Checks.h"
#include "jni/DeclaredTypes.h"
#include "mirrors/BoundConstants.h"
#include "mirrors/Mirrors.h"

#include "llvm/ADT/STLExtras.h"

namespace jvmlayout {
namespace {

void reportFaults(Context &context, ArrayRef<BindingFault> faults) {
  for (const BindingFault &fault : faults) {
    const size_t vms = fault.message.agree() ? context.project.jvms().size() : 0;
    context.report(fault.location, fault.message.text(vms), fault.message);
  }
}

void checkMembers(Context &context, const Mirror &mirror) {
  for (const FaultyMember &faulty : membersWith(mirror, Match::UnknownField)) {
    const Directive &directive = *faulty.member->field;
    PerVm message;
    for (const auto &[on, match] : faulty.vms)
      message.add(*on->jvm,
                  concat(mirror.className(), " has no instance field ", quote(directive.subject),
                         hintForField(*on->layout, directive.subject)));
    context.report(directive.location, message.text(mirror.vms.size()), message);
  }
  // A copy that matches nothing is told which fields it lacks instead.
  const bool allFiller = llvm::all_of(mirror.vms, [&](const MirrorOnVm &on) {
    return !on.layout->fields.empty() && llvm::all_of(on.matches, [](const Match &match) {
      return match.verdict == Match::Filler;
    });
  });
  if (allFiller && !mirror.isCopy)
    context.report(mirror.boundAt,
                   concat("no member of ", quote(mirror.record().name), " names a field of ",
                          mirror.className(), ", so nothing is checked"));
}

void collectFieldDirectives(ArrayRef<MemberFact> members, std::set<FileLocation> &locations) {
  for (const MemberFact &member : members) {
    if (member.field)
      locations.insert(member.field->location);
    collectFieldDirectives(member.embedded, locations);
  }
}

void checkForLooseEnds(Context &context) {
  std::set<FileLocation> usedDirectives;
  llvm::StringSet<> foundRecords;
  for (const UnitFacts &unit : context.units) {
    for (const RecordFact &record : unit.records) {
      collectFieldDirectives(record.members, usedDirectives);
      foundRecords.insert(record.specNames.begin(), record.specNames.end());
    }
  }
  // A struct in a header may be the base of a mirror in a file that is not in view.
  for (const UnitFacts &unit : context.units)
    for (const FileLocation &location : unit.looseFieldDirectives)
      if (!usedDirectives.contains(location) &&
          (context.options.wholeProgram || location.file == unit.mainFile))
        context.report(location,
                       "'field' binds nothing: its struct has no 'mirror' or 'copy' directive");
  if (!context.options.wholeProgram)
    return;
  for (const SpecClass &entry : context.project.spec().classes)
    for (const SpecBinding &binding : entry.bindings)
      if (!foundRecords.contains(binding.record.text))
        context.report(binding.record.location,
                       concat("no file of the compile database defines a struct ",
                              quote(binding.record.text)));
}

/// A template that one file never instantiates is checked all the same if another does.
void reportUnchecked(Context &context) {
  std::set<FileLocation> bound;
  for (const UnitFacts &unit : context.units) {
    for (const RecordFact &record : unit.records)
      for (const Directive &directive : record.directives)
        bound.insert(directive.location);
    for (const ConstantFact &constant : unit.constants)
      bound.insert(constant.directive.location);
  }
  for (const UnitFacts &unit : context.units)
    for (const DiagnosticNote &reason : unit.unchecked)
      if (!bound.contains(reason.location))
        context.unchecked(reason.location, reason.message);
}

void checkApartNames(Context &context, const SpecClass &entry) {
  for (const std::vector<SpecText> &names : entry.apart) {
    for (const SpecText &name : names) {
      PerVm message;
      context.forEachLayout(entry, [&](Jvm &jvm, const Layout &layout) {
        if (!findField(layout, name.text))
          message.add(jvm, concat(entry.name, " has no instance field ", quote(name.text),
                                  hintForField(layout, name.text)));
      });
      if (!message.empty())
        context.report(name.location, message.text(context.project.jvms().size()), message);
    }
  }
}

} // namespace

void checkBinding(Context &context) {
  for (const UnitFacts &unit : context.units)
    for (const DiagnosticNote &problem : unit.badDirectives)
      context.report(problem.location, problem.message);
  reportUnchecked(context);
  reportFaults(context, context.shared<Mirrors>().faults);
  reportFaults(context, context.shared<BoundConstants>().faults);
  for (const Mirror &mirror : context.shared<Mirrors>().all)
    checkMembers(context, mirror);
  checkForLooseEnds(context);
  checkDeclaredTypes(context);
  for (const SpecClass &entry : context.project.spec().classes)
    checkApartNames(context, entry);
}

} // namespace jvmlayout
