#include "output/LayoutJson.h"

#include "model/Descriptor.h"
#include "output/Json.h"

namespace jvmlayout {
namespace {

using llvm::json::OStream;

void writeGap(OStream &json, uint64_t offset, uint64_t size, GapKind kind) {
  json.object([&] {
    json.attribute("offset", offset);
    json.attribute("size", size);
    json.attribute("kind", getName(kind));
  });
}

void writeClass(OStream &json, const Layout &layout) {
  json.attribute("header", layout.header);
  json.attributeArray("fields", [&] {
    for (const PlacedField &placed : layout.fields) {
      json.object([&] {
        json.attribute("name", StringRef(placed.field->name));
        json.attribute("owner", StringRef(placed.owner->name));
        json.attribute("type", getJavaType(placed.field->descriptor));
        json.attribute("offset", placed.offset);
        json.attribute("size", placed.size);
        if (placed.field->origin == FieldOrigin::Injected)
          json.attribute("injected", true);
      });
    }
  });
  json.attributeArray("gaps", [&] {
    for (const Gap &gap : getGaps(layout))
      writeGap(json, gap.offset, gap.size, gap.kind);
  });
}

void writeArray(OStream &json, const Subject &subject) {
  const Vm &vm = subject.jvm->vm();
  const ArrayType &array = subject.array;
  const unsigned base = vm.arrayBase(array.elementDescriptor);
  const unsigned elementSize = vm.getSize(array.elementDescriptor);
  json.attribute("header", base);
  json.attribute("length", array.length);
  json.attribute("element_size", elementSize);
  json.attributeArray("fields", [] {});
  json.attributeArray("gaps", [&] {
    if (const uint64_t end = base + array.length * elementSize; end < subject.size())
      writeGap(json, end, subject.size() - end, GapKind::Tail);
  });
}

} // namespace

void writeLayoutsAsJson(llvm::raw_ostream &out, const Selection &selection) {
  writeJsonDocument(out, [&](OStream &json) {
    json.attributeArray("layouts", [&] {
      for (const Subject &subject : selection.subjects) {
        json.object([&] {
          json.attribute("class", jsonText(subject.name()));
          json.attribute("vm", jsonText(subject.jvm->name()));
          json.attribute("size", subject.size());
          if (subject.deepSize)
            json.attribute("deep_size", *subject.deepSize);
          if (subject.layout)
            writeClass(json, *subject.layout);
          else
            writeArray(json, subject);
          if (!isMeasured(subject.jvm->vm()))
            json.attribute("measured", false);
        });
      }
    });
    if (selection.skipped.empty())
      return;
    json.attributeArray("skipped", [&] {
      for (const Skipped &skipped : selection.skipped)
        json.value(llvm::json::Object{{"class", jsonText(skipped.className)},
                                      {"vm", jsonText(skipped.vm)},
                                      {"reason", jsonText(skipped.reason)}});
    });
  });
}

} // namespace jvmlayout
