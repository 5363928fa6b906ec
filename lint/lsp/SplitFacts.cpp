#include "lsp/SplitFacts.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

#include <set>

namespace jvmlayout {
namespace {

bool anyMemberIn(ArrayRef<MemberFact> members, const std::set<FileLocation> &locations) {
  return llvm::any_of(members, [&](const MemberFact &member) {
    return locations.contains(member.location) || anyMemberIn(member.embedded, locations);
  });
}

} // namespace

std::vector<unsigned> preambleChoices(StringRef text) {
  unsigned number = 0;
  unsigned allIncludes = 0;
  std::optional<unsigned> systemIncludes;
  for (StringRef line : llvm::split(text, '\n')) {
    ++number;
    // A directive may bind, or a bound macro name, what comes later in the file.
    if (mayHoldDirective(line))
      break;
    line = line.ltrim();
    if (!line.consume_front("#") || !line.ltrim().starts_with("include"))
      continue;
    if (!systemIncludes && line.contains('"'))
      systemIncludes = allIncludes;
    allIncludes = number;
  }
  std::vector<unsigned> choices{allIncludes, systemIncludes.value_or(0), 0};
  choices.erase(llvm::unique(choices), choices.end());
  return choices;
}

bool standsAlone(const UnitFacts &headers) {
  auto isTemplate = [](const RecordFact &record) { return StringRef(record.name).contains('<'); };
  return headers.unchecked.empty() && headers.looseFieldDirectives.empty() &&
         llvm::none_of(headers.records, isTemplate) &&
         llvm::all_of(headers.constants, [](const ConstantFact &c) { return c.value.has_value(); });
}

std::optional<UnitFacts> joinHalves(const UnitFacts &headers, UnitFacts rest) {
  std::set<FileLocation> boundMembers;
  for (const RecordFact &record : headers.records)
    for (const MemberFact &member : record.members)
      boundMembers.insert(member.location);

  std::vector<RecordFact> records = headers.records;
  for (RecordFact &record : rest.records) {
    // Both halves find a struct that the spec names.
    const auto known = llvm::find_if(records, [&](const RecordFact &other) {
      return other.location == record.location && other.name == record.name;
    });
    if (known != records.end()) {
      llvm::append_range(known->uses, record.uses);
      llvm::append_range(known->directives, record.directives);
    } else if (anyMemberIn(record.members, boundMembers)) {
      return std::nullopt;
    } else {
      records.push_back(std::move(record));
    }
  }
  rest.records = std::move(records);
  for (const FileFact &file : headers.files)
    if (file.path != rest.mainFile)
      rest.files.push_back(file);
  llvm::append_range(rest.unreadFiles, headers.unreadFiles);
  llvm::append_range(rest.constants, headers.constants);
  llvm::append_range(rest.code, headers.code);
  llvm::append_range(rest.badDirectives, headers.badDirectives);
  llvm::append_range(rest.inactiveCode.identifierHashes, headers.inactiveCode.identifierHashes);
  llvm::sort(rest.inactiveCode.identifierHashes);
  rest.inactiveCode.hasUnknownIdentifiers |= headers.inactiveCode.hasUnknownIdentifiers;
  return rest;
}

} // namespace jvmlayout
