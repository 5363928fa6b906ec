#include "output/DiffOutput.h"

#include "model/Descriptor.h"
#include "output/Json.h"
#include "output/Terminal.h"

#include "llvm/ADT/StringExtras.h"

namespace jvmlayout {
namespace {

using llvm::json::OStream;

std::optional<ByteRange> getRange(const PlacedField *placed) {
  return placed ? std::optional(ByteRange{placed->offset, placed->size}) : std::nullopt;
}

std::string describeSizes(uint64_t from, uint64_t to) {
  if (from == to)
    return concat(from, " bytes on both");
  return concat(from, " -> ", to, " bytes (", to > from ? "+" : "-",
                std::max(from, to) - std::min(from, to), ")");
}

std::string describeMove(std::optional<ByteRange> from, std::optional<ByteRange> to) {
  if (!from || !to)
    return to ? concat("new, at offset ", to->offset) : concat("gone, from offset ", from->offset);
  std::vector<std::string> parts;
  if (from->offset != to->offset)
    parts.push_back(concat("offset ", from->offset, " -> ", to->offset));
  if (from->size != to->size)
    parts.push_back(concat("size ", from->size, " -> ", to->size));
  return parts.empty() ? "unchanged" : llvm::join(parts, ", ");
}

void writeRange(OStream &json, StringRef key, std::optional<ByteRange> range) {
  if (range)
    json.attributeObject(key, [&] {
      json.attribute("offset", range->offset);
      json.attribute("size", range->size);
    });
}

void writeSide(OStream &json, StringRef key, const Subject &subject) {
  json.attributeObject(key, [&] {
    json.attribute("size", subject.size());
    json.attribute("header",
                   subject.layout ? subject.layout->header : getFirstElement(subject).offset);
    if (!subject.layout)
      json.attribute("element_size", getFirstElement(subject).size);
  });
}

void writeChange(OStream &json, const ClassChange &change) {
  json.attribute("class", jsonText(change.from.name()));
  writeSide(json, "from", change.from);
  writeSide(json, "to", change.to);
  json.attributeArray("fields", [&] {
    for (const FieldChange &field : change.fields) {
      json.object([&] {
        json.attribute("name", jsonText(field.either().field->name));
        json.attribute("owner", jsonText(field.either().owner->name));
        json.attribute("type", jsonText(getJavaType(field.either().field->descriptor)));
        writeRange(json, "from", getRange(field.from));
        writeRange(json, "to", getRange(field.to));
      });
    }
  });
}

} // namespace

void writeDiffAsText(llvm::raw_ostream &out, const LayoutDiff &diff, StringRef fromVm,
                     StringRef toVm) {
  auto line = [&](const auto &...parts) { out << printable(concat(parts...)) << "\n"; };
  for (const ClassChange &change : diff.changes) {
    line(change.from.name(), ": ", describeSizes(change.from.size(), change.to.size()));
    for (const FieldChange &field : change.fields)
      line("  ", getJavaType(field.either().field->descriptor), " ", field.either().qualifiedName(),
           ": ", describeMove(getRange(field.from), getRange(field.to)));
    if (!change.from.layout)
      line("  first element: ",
           describeMove(getFirstElement(change.from), getFirstElement(change.to)));
  }
  for (const Subject &subject : diff.unpaired)
    line(subject.name(), ": only on ", quote(subject.jvm->name()));

  const DiffTotals &totals = diff.totals;
  line(formatCount(totals.compared(), "class", "classes"), " from ", quote(fromVm), " to ",
       quote(toVm), ": ", totals.larger, " larger, ", totals.smaller, " smaller, ",
       totals.rearranged, " rearranged, ", totals.unchanged, " unchanged");
  line("one instance of each: ", describeSizes(totals.bytesFrom, totals.bytesTo));
}

void writeDiffAsJson(llvm::raw_ostream &out, const LayoutDiff &diff, StringRef fromVm,
                     StringRef toVm) {
  writeJsonDocument(out, [&](OStream &json) {
    json.attribute("from", jsonText(fromVm));
    json.attribute("to", jsonText(toVm));
    json.attributeArray("changes", [&] {
      for (const ClassChange &change : diff.changes)
        json.object([&] { writeChange(json, change); });
    });
    json.attributeArray("unpaired", [&] {
      for (const Subject &subject : diff.unpaired)
        json.value(llvm::json::Object{{"class", jsonText(subject.name())},
                                      {"vm", jsonText(subject.jvm->name())}});
    });
    json.attributeObject("totals", [&] {
      json.attribute("larger", diff.totals.larger);
      json.attribute("smaller", diff.totals.smaller);
      json.attribute("rearranged", diff.totals.rearranged);
      json.attribute("unchanged", diff.totals.unchanged);
      json.attribute("bytes_from", diff.totals.bytesFrom);
      json.attribute("bytes_to", diff.totals.bytesTo);
    });
  });
}

} // namespace jvmlayout
