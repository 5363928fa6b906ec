#include "output/VmDetails.h"

#include "model/Descriptor.h"
#include "output/Html.h"
#include "output/Json.h"
#include "output/LayoutRuns.h"
#include "output/Table.h"
#include "output/Terminal.h"

namespace jvmlayout {
namespace {

struct ValueType {
  StringRef name;
  StringRef descriptor;
};

std::vector<ValueType> valueTypes() {
  std::vector<ValueType> types;
  for (const Primitive &primitive : primitives())
    types.push_back({primitive.name, primitive.descriptor});
  types.push_back({"reference", "Ljava/lang/Object;"});
  return types;
}

std::string getHeading(const Vm &vm) {
  return concat(quote(vm.name), vm.name == vm.text ? "" : concat(" (", vm.text, ")"), ": ",
                vm.runtime().getName(vm), vm.isArt() ? "" : concat(", ", vm.wordSize * 8, "-bit"));
}

std::vector<std::string> getFacts(const Vm &vm) {
  const auto [first, second] = vm.runtime().headerParts(vm);
  const std::string parts =
      vm.compactHeaders ? concat("mark word ", vm.wordSize, ", with the class pointer")
                        : concat(first, " ", vm.wordSize, ", ", second, " ", vm.classPointerSize());
  std::vector<std::string> facts{
      concat("header: ", vm.headerSize(), " bytes (", parts, "); an array adds 4 for its length"),
      concat("references: ", vm.referenceSize(), " bytes", vm.compressedOops ? ", compressed" : ""),
      concat("object alignment: ", vm.objectAlignment, " bytes")};
  for (const std::string &implication : vm.implications)
    facts.push_back("note: " + implication);
  if (!isMeasured(vm))
    facts.push_back(NeverMeasured.str());
  return facts;
}

Table getSizes(const Vm &vm) {
  Table table{{}, {"size", "array base", "type of field or element"}};
  for (const auto &[name, descriptor] : valueTypes())
    table.rows.push_back(
        {concat(vm.getSize(descriptor)), concat(vm.arrayBase(descriptor)), name.str()});
  return table;
}

void writeVm(llvm::json::OStream &json, const Vm &vm) {
  json.attribute("vm", jsonText(vm.name));
  json.attribute("text", jsonText(vm.text));
  json.attribute(vm.isArt() ? "api_level" : "release", vm.isArt() ? vm.apiLevel : vm.release);
  json.attribute("header", vm.headerSize());
  json.attribute("mark_word", vm.wordSize);
  json.attribute("class_pointer", vm.classPointerSize());
  json.attribute("reference", vm.referenceSize());
  json.attribute("alignment", vm.objectAlignment);
  json.attributeObject("sizes", [&] {
    for (const auto &[name, descriptor] : valueTypes())
      json.attribute(name, vm.getSize(descriptor));
  });
  json.attributeObject("array_bases", [&] {
    for (const auto &[name, descriptor] : valueTypes())
      json.attribute(name, vm.arrayBase(descriptor));
  });
  json.attributeArray("implications", [&] {
    for (const std::string &implication : vm.implications)
      json.value(jsonText(implication));
  });
  json.attribute("measured", isMeasured(vm));
}

} // namespace

void writeVmsAsText(llvm::raw_ostream &out, ArrayRef<Vm> vms) {
  for (const Vm &vm : vms) {
    out << (&vm == vms.begin() ? "" : "\n") << printable(getHeading(vm)) << "\n";
    for (const std::string &fact : getFacts(vm))
      out << "  " << printable(fact) << "\n";
    getSizes(vm).writeText(out);
  }
}

void writeVmsAsJson(llvm::raw_ostream &out, ArrayRef<Vm> vms) {
  writeJsonDocument(out, [&](llvm::json::OStream &json) {
    json.attributeArray("vms", [&] {
      for (const Vm &vm : vms)
        json.object([&] { writeVm(json, vm); });
    });
  });
}

void writeVmsAsHtml(llvm::raw_ostream &out, ArrayRef<Vm> vms) {
  writeHtmlPage(out, "VMs", [&] {
    for (const Vm &vm : vms) {
      out << "<h2>" << htmlText(getHeading(vm)) << "</h2>\n";
      for (const std::string &fact : getFacts(vm))
        out << "<p>" << htmlText(fact) << "</p>\n";
      getSizes(vm).writeHtml(out);
    }
  });
}

} // namespace jvmlayout
