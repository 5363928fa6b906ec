#include "output/HeapReport.h"

#include "output/Html.h"
#include "output/LayoutHtml.h"
#include "output/LayoutRuns.h"
#include "output/Table.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/FormatVariadic.h"

#include <map>

namespace jvmlayout {
namespace {

constexpr size_t MaxByteMaps = 20;

struct Section {
  StringRef heading;
  Table table;
};

std::string figure(uint64_t number, bool isEstimate = false) {
  return concat(isEstimate ? "~" : "", llvm::formatv("{0:N}", number));
}

std::string formatPercent(double part, uint64_t whole, const char *form = "%.1f%%") {
  return concat(llvm::format(form, whole == 0 ? 0.0 : 100 * part / whole));
}

/// A table with the bytes and padding of each VM between the given columns and the class.
Table costTable(const HeapCosts &costs, std::vector<std::string> counts) {
  Table table{{{"", counts.size()}}, std::move(counts)};
  for (const Jvm *jvm : costs.jvms) {
    table.groups.push_back({jvm->name(), 2});
    table.headings.insert(table.headings.end(), {"bytes", "padding"});
  }
  table.headings.emplace_back("class");
  return table;
}

template <typename Costs>
void addCostRow(Table &table, std::vector<std::string> row, const Costs &byVm, StringRef name) {
  for (const Cost &cost : byVm)
    for (const uint64_t number : {cost.bytes, cost.padding})
      row.push_back(figure(number, cost.estimated > 0));
  row.push_back(name.str());
  table.rows.push_back(std::move(row));
}

Table classTable(const HeapCosts &costs, size_t top) {
  Table table = costTable(costs, {"instances"});
  for (const ClassCost &row : ArrayRef(costs.classes).take_front(top))
    addCostRow(table, {figure(row.instances)}, row.byVm, row.name);
  addCostRow(table, {figure(costs.instances)}, costs.totalByVm,
             concat("(all ", formatCount(costs.classes.size(), "class", "classes"), ")"));
  return table;
}

Table totalTable(const HeapCosts &costs) {
  Table table{{}, {"bytes", "change", "padding", "estimated", "VM"}};
  const uint64_t first = costs.totalByVm.front().bytes;
  for (const auto &[jvm, total] : llvm::zip(costs.jvms, costs.totalByVm))
    table.rows.push_back(
        {figure(total.bytes),
         table.rows.empty() ? "" : formatPercent(1.0 * total.bytes - 1.0 * first, first, "%+.1f%%"),
         formatPercent(total.padding, total.bytes), formatPercent(total.estimated, total.bytes),
         isMeasured(jvm->vm()) ? jvm->name() : concat(jvm->name(), " (", NeverMeasured, ")")});
  return table;
}

Table deepTable(const HeapCosts &costs) {
  Table table = costTable(costs, {"instances", "objects"});
  for (const DeepCost &deep : costs.deep)
    addCostRow(table, {figure(deep.instances), figure(deep.objects)}, deep.byVm, deep.name);
  return table;
}

Table gapTable(const HeapCosts &costs, size_t top) {
  Table table{{}, {"bytes", "instances", "each", "VM", "class and gap"}, {}, 2};
  for (const HierarchyCost &cost : ArrayRef(costs.hierarchyGaps).take_front(top)) {
    std::vector<std::string> gaps;
    gaps.reserve(cost.gaps.size());
    for (const Gap &gap : cost.gaps)
      gaps.push_back(concat(formatCount(gap.size, "byte"), " after ", gap.before->qualifiedName()));
    table.rows.push_back({figure(cost.bytes(), cost.isEstimate), figure(cost.instances),
                          figure(cost.perInstance), cost.subject.jvm->name(),
                          concat(cost.subject.name(), ": ", formatList(gaps))});
  }
  return table;
}

Table estimateTable(const HeapCosts &costs) {
  Table table{{}, {"bytes", "classes", "VM", "reason"}, {}, 2};
  for (const auto &[index, jvm] : llvm::enumerate(costs.jvms)) {
    std::map<StringRef, std::pair<uint64_t, uint64_t>> byReason;
    for (const ClassCost &row : costs.classes) {
      if (const ClassOnVm &cost = row.byVm[index]; cost.estimated > 0) {
        byReason[cost.estimate].first += cost.estimated;
        ++byReason[cost.estimate].second;
      }
    }
    for (const auto &[reason, sum] : byReason)
      table.rows.push_back({figure(sum.first), figure(sum.second), jvm->name(), reason.str()});
  }
  return table;
}

/// All but the list of classes.
std::vector<Section> getSummary(const HeapCosts &costs, size_t top) {
  std::vector<Section> sections{{"Totals", totalTable(costs)},
                                {"Reachable from a class's instances", deepTable(costs)},
                                {"Hierarchy gaps, by cost in this heap", gapTable(costs, top)},
                                {"Estimates, marked ~", estimateTable(costs)}};
  llvm::erase_if(sections, [](const Section &section) { return section.table.rows.empty(); });
  return sections;
}

} // namespace

void writeHeapAsText(llvm::raw_ostream &out, const HeapCosts &costs, size_t top) {
  out << "Classes\n";
  classTable(costs, top).writeText(out);
  for (const Section &section : getSummary(costs, top)) {
    out << "\n" << section.heading << "\n";
    section.table.writeText(out);
  }
}

void writeHeapAsHtml(llvm::raw_ostream &out, const HeapCosts &costs, size_t top) {
  auto writeSection = [&](const Section &section) {
    out << "<h2>" << htmlText(section.heading) << "</h2>\n";
    section.table.writeHtml(out);
  };
  writeHtmlPage(out, "Heap costs", [&] {
    llvm::for_each(getSummary(costs, top), writeSection);
    const size_t drawn = top == SIZE_MAX ? MaxByteMaps : top;
    out << "<h2>The costliest classes</h2>\n<p class=\"faint\">An array is drawn at the mean "
           "length of its class.</p>\n";
    for (const ClassCost &row : ArrayRef(costs.classes).take_front(drawn)) {
      std::vector<Subject> samples;
      samples.reserve(row.byVm.size());
      for (const ClassOnVm &cost : row.byVm)
        samples.push_back(cost.sample);
      writeByteMaps(out, samples);
    }
    writeSection({"Classes", classTable(costs, top)});
  });
}

} // namespace jvmlayout
