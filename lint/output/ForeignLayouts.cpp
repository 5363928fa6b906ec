#include "output/ForeignLayouts.h"

#include "output/Html.h"
#include "output/Json.h"
#include "output/Table.h"
#include "output/Terminal.h"

namespace jvmlayout {
namespace {

using namespace foreign;
using llvm::json::OStream;

const CRecord *getRecord(const ForeignLayout &layout) {
  const Ties::Tie *tie = layout.pairing->ties.of(*layout.java);
  return tie ? tie->record : nullptr;
}

std::string getHeading(const ForeignLayout &layout) {
  const StructDeclaration &java = *layout.java;
  const std::string start = concat(java.id, " on ", layout.pairing->target.name, ": ");
  if (!java.type)
    return concat(start, "not known, as ", java.inconclusiveReason);
  const CRecord *record = getRecord(layout);
  return concat(start, java.type->isOpenEnded ? "at least " : "",
                formatCount(java.type->size, "byte"),
                record ? concat("; ", quote(CLibrary::getName(*record)), " has ", record->size)
                       : "; tied to no C type");
}

/// Members that stand for each other share a row.
Table getTable(const ForeignLayout &layout) {
  const CLibrary &library = layout.pairing->library;
  const Type &group = *layout.java->type;
  const CRecord *record = getRecord(layout);
  const ArrayRef<CMember> members = record ? ArrayRef(record->members) : ArrayRef<CMember>();
  std::vector<CField> fields(group.members.size());
  if (record)
    fields = layout.pairing->structs.compare(group, *record).pairs.counterparts;
  std::vector<bool> isShown(members.size());
  for (const CField &field : fields)
    if (field)
      isShown[field.top] = true;

  Table table{
      {{"Java", 2}, {"C", 2}}, {"offset", "size", "offset", "size", "", "Java", "C"}, {}, 3};
  auto addRow = [&](const Slot *slot, const CField &field) {
    std::vector<std::string> &row = table.rows.emplace_back(table.headings.size());
    if (slot) {
      row[0] = concat(slot->offset);
      row[1] = concat(slot->type->size);
      row[5] = StringRef(concat(slot->type->spelling, " ", slot->name)).rtrim();
    }
    if (field) {
      const CType &type = library.type(field.member->type);
      const uint32_t bits = field.member->bitWidth;
      row[2] = concat(field.offset());
      row[3] = bits ? formatCount(bits, "bit") : concat(type.size);
      row[6] = StringRef(concat(type.spelling, " ", field.member->name)).rtrim();
      row[4] = slot && !bits && (row[0] != row[2] || row[1] != row[3]) ? "!=" : "";
    }
  };
  size_t next = 0;
  auto addLoneMembers = [&](size_t end) {
    for (; next < end; ++next)
      if (!isShown[next])
        addRow(nullptr, {&members[next], members[next].bitOffset, next});
  };
  for (const auto [slot, field] : llvm::zip(group.members, fields)) {
    addLoneMembers(field ? field.top : 0);
    addRow(&slot, field);
  }
  addLoneMembers(members.size());
  return table;
}

void writeMember(OStream &json, StringRef name, StringRef type, uint64_t offset, uint64_t size) {
  json.attribute("name", jsonText(name));
  json.attribute("type", jsonText(type));
  json.attribute("offset", offset);
  json.attribute("size", size);
}

void writeJava(OStream &json, const Type &group) {
  json.attribute("size", group.size);
  json.attribute("alignment", group.alignment);
  if (group.isOpenEnded)
    json.attribute("open-ended", true);
  if (!group.defect.empty())
    json.attribute("refused", jsonText(group.defect));
  json.attributeArray("members", [&] {
    for (const Slot &slot : group.members)
      json.object(
          [&] { writeMember(json, slot.name, slot.type->spelling, slot.offset, slot.type->size); });
  });
}

void writeC(OStream &json, const CRecord &record, const CLibrary &library) {
  json.attribute("name", jsonText(CLibrary::getName(record)));
  json.attribute("size", record.size);
  json.attributeArray("members", [&] {
    for (const CMember &member : record.members)
      json.object([&] {
        const CType &type = library.type(member.type);
        writeMember(json, member.name, type.spelling, member.bitOffset / 8, type.size);
        if (member.bitWidth > 0)
          json.attribute("bits", member.bitWidth);
      });
  });
}

} // namespace

void writeForeignLayoutsAsText(llvm::raw_ostream &out, ArrayRef<ForeignLayout> layouts) {
  for (const ForeignLayout &layout : layouts) {
    out << (&layout == layouts.data() ? "" : "\n") << printable(getHeading(layout)) << "\n";
    if (layout.java->type)
      getTable(layout).writeText(out);
  }
}

void writeForeignLayoutsAsJson(llvm::raw_ostream &out, ArrayRef<ForeignLayout> layouts) {
  writeJsonDocument(out, [&](OStream &json) {
    json.attributeArray("foreign", [&] {
      for (const ForeignLayout &layout : layouts)
        json.object([&] {
          const StructDeclaration &java = *layout.java;
          json.attribute("name", jsonText(java.id));
          json.attribute("target", jsonText(layout.pairing->target.name));
          if (java.type)
            json.attributeObject("java", [&] { writeJava(json, *java.type); });
          else
            json.attribute("unchecked", jsonText(java.inconclusiveReason));
          if (const CRecord *record = getRecord(layout))
            json.attributeObject("c", [&] { writeC(json, *record, layout.pairing->library); });
        });
    });
  });
}

void writeForeignLayoutsAsHtml(llvm::raw_ostream &out, ArrayRef<ForeignLayout> layouts) {
  writeHtmlPage(out, "Java and C layouts", [&] {
    for (const ForeignLayout &layout : layouts) {
      out << "<h2>" << htmlText(getHeading(layout)) << "</h2>\n";
      if (layout.java->type)
        getTable(layout).writeHtml(out);
    }
  });
}

} // namespace jvmlayout
