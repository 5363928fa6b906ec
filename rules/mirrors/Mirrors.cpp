#include "mirrors/Mirrors.h"

#include "support/Files.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Path.h"

#include <algorithm>

namespace jvmlayout {
namespace {

using SpecDirectives = llvm::StringMap<std::vector<Directive>>;

SpecDirectives directivesInSpec(const Spec &spec) {
  SpecDirectives directives;
  for (const SpecClass &entry : spec.classes)
    for (const SpecBinding &binding : entry.bindings)
      directives[binding.record.text].push_back(
          {binding.isCopy ? Directive::Copy : Directive::Mirror,
           entry.name,
           {},
           binding.record.location});
  return directives;
}

const FileFact *findFile(const UnitFacts &unit, StringRef path) {
  const auto file = llvm::find_if(unit.files, [&](const FileFact &f) { return f.path == path; });
  return file == unit.files.end() ? nullptr : &*file;
}

/// C and C++ spell one type differently, as `_Bool` and `bool`, so spellings do not count.
bool sameMembers(ArrayRef<MemberFact> first, ArrayRef<MemberFact> second) {
  auto key = [](const MemberFact &m) {
    return std::tie(m.name, m.location, m.type.kind, m.type.bits, m.bitOffset, m.alignment, m.field,
                    m.embedsBoundRecord);
  };
  return std::ranges::equal(first, second, [&](const MemberFact &a, const MemberFact &b) {
    return key(a) == key(b) && sameMembers(a.embedded, b.embedded);
  });
}

/// A unit gives the uses of a struct only if it sees the struct bound.
std::string getExternalUsers(const RecordFact &record, const UnitFacts &unit,
                             const Context &context) {
  const std::string &file = record.location.file;
  if (!context.options.wholeProgram && (file != unit.mainFile || isHeader(file)))
    return "the struct is in a header, and only 'check .' or 'check -p BUILD', with every file "
           "compiling, finds all its uses";
  for (const UnitFacts &other : context.units)
    if ((findFile(other, file) || llvm::is_contained(other.unreadFiles, file)) &&
        llvm::none_of(other.records,
                      [&](const RecordFact &bound) { return bound.location == record.location; }))
      return concat(llvm::sys::path::filename(other.mainFile),
                    " includes the struct without its binding, so its uses there are unknown");
  return "";
}

void checkVmsOfFields(ArrayRef<MemberFact> members, const UnitFacts &unit, Context &context,
                      std::vector<BindingFault> &faults) {
  for (const MemberFact &member : members) {
    if (member.field)
      forEachVmOf(*member.field, unit, context, faults, [](Jvm &) {});
    checkVmsOfFields(member.embedded, unit, context, faults);
  }
}

void markSuppressed(Match &match, const UnitFacts &unit) {
  if (match.verdict != Match::WrongType && match.verdict != Match::WrongOffset)
    return;
  const FileLocation &location = match.member->location;
  const FileFact *file = findFile(unit, location.file);
  match.isSuppressed =
      file &&
      isSuppressed(file->suppressions, location.line,
                   match.verdict == Match::WrongType ? "jvm-mirror-type" : "jvm-mirror-offset");
}

/// A parent's faulty member is the parent's finding, and not again that of each child.
void markRepeats(std::vector<Mirror> &mirrors) {
  std::set<std::tuple<FileLocation, StringRef, const Jvm *>> reported;
  for (const bool own : {true, false})
    for (Mirror &mirror : mirrors)
      for (MirrorOnVm &on : mirror.vms)
        for (Match &match : on.matches)
          if (match.verdict > Match::Right && match.member->isOwn == own)
            match.isRepeat =
                !reported.emplace(match.member->location, match.member->name, on.jvm).second &&
                !own;
}

void addOnVm(std::vector<Mirror> &mirrors, Mirror blank, const UnitFacts &unit, Jvm &jvm,
             const Layout &layout) {
  auto mirror = llvm::find_if(mirrors, [&](const Mirror &other) {
    return other.isCopy == blank.isCopy && other.className() == layout.javaClass->name;
  });
  if (mirror == mirrors.end())
    mirror = mirrors.insert(mirror, std::move(blank));
  if (llvm::any_of(mirror->vms, [&](const MirrorOnVm &on) { return on.jvm == &jvm; }))
    return;
  mirror->vms.push_back(
      {&jvm, &layout, matchMembers(mirror->record(), layout, mirror->isCopy, jvm.name())});
  for (Match &match : mirror->vms.back().matches)
    markSuppressed(match, unit);
}

} // namespace

Mirrors::Mirrors(Context &context) {
  const SpecDirectives inSpec = directivesInSpec(context.project.spec());
  struct Variant {
    std::shared_ptr<SharedRecord> shared;
    const UnitFacts *unit;
  };
  std::map<FileLocation, std::vector<Variant>> variants;
  for (const UnitFacts &unit : context.units) {
    for (const RecordFact &record : unit.records) {
      std::vector<Variant> &known = variants[record.location];
      auto same = llvm::find_if(known, [&](const Variant &variant) {
        const RecordFact &other = *variant.shared->fact;
        return variant.unit->pointerSize == unit.pointerSize &&
               sameMembers(other.members, record.members) &&
               other.directives == record.directives && other.specNames == record.specNames;
      });
      if (same == known.end())
        same = known.insert(same, {std::make_shared<SharedRecord>(SharedRecord{&record}), &unit});
      llvm::append_range(same->shared->uses, record.uses);
    }
  }

  for (const auto &[location, known] : variants) {
    const size_t first = all.size();
    for (const Variant &variant : known) {
      const RecordFact &record = *variant.shared->fact;
      variant.shared->externalUsers = getExternalUsers(record, *variant.unit, context);
      checkVmsOfFields(record.members, *variant.unit, context, faults);
      std::vector<Directive> directives = record.directives;
      for (const std::string &name : record.specNames)
        llvm::append_range(directives, inSpec.lookup(name));
      std::vector<Mirror> mirrors;
      for (const Directive &directive : directives)
        forEachVmOf(directive, *variant.unit, context, faults, [&](Jvm &jvm) {
          const Layout &layout = layoutNamed(jvm, directive.subject);
          addOnVm(mirrors,
                  {variant.shared, directive.kind == Directive::Copy, directive.location, {}},
                  *variant.unit, jvm, layout);
          context.count(CheckCounts::Mirrors, record.location, record.name);
          context.count(CheckCounts::Classes, record.location, layout.javaClass->name);
        });
      llvm::move(mirrors, std::back_inserter(all));
    }
    for (const Variant &variant : known)
      variant.shared->bindings = all.size() - first;
  }
  markRepeats(all);
}

std::vector<FaultyMember> membersWith(const Mirror &mirror, Match::Verdict verdict) {
  llvm::MapVector<const MemberFact *, FaultyMember> members;
  for (const MirrorOnVm &on : mirror.vms)
    for (const Match &match : on.matches)
      if (match.verdict == verdict && !match.isRepeat && !match.isSuppressed)
        members.insert({match.member, {match.member, {}}})
            .first->second.vms.emplace_back(&on, &match);
  llvm::DenseSet<const MemberFact *> worse;
  for (const MirrorOnVm &on : mirror.vms)
    for (const Match &match : on.matches)
      if (match.verdict > verdict)
        worse.insert(match.member);
  std::vector<FaultyMember> result;
  for (auto &[member, faulty] : members)
    if (!worse.contains(member))
      result.push_back(std::move(faulty));
  return result;
}

} // namespace jvmlayout
