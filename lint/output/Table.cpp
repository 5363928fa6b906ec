#include "output/Table.h"

#include "output/Html.h"
#include "output/Terminal.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Format.h"

namespace jvmlayout {
namespace {

constexpr StringRef Gutter = "  ";

/// Where a group's columns end, and how wide they are together.
std::pair<size_t, size_t> getSpan(ArrayRef<size_t> widths, size_t first, size_t count) {
  size_t width = (count - 1) * Gutter.size();
  for (const size_t part : widths.slice(first, count))
    width += part;
  return {first + count, width};
}

} // namespace

void Table::writeText(llvm::raw_ostream &out) const {
  std::vector<size_t> widths;
  widths.reserve(headings.size());
  for (const std::string &heading : headings)
    widths.push_back(printable(heading).size());
  for (const std::vector<std::string> &row : rows)
    for (auto [width, cell] : llvm::zip(widths, row))
      width = std::max(width, printable(cell).size());

  size_t first = 0;
  for (const Group &group : groups) {
    const std::string heading = printable(group.heading);
    const auto [next, width] = getSpan(widths, first, group.columns);
    widths[first] += std::max(width, heading.size()) - width;
    out << Gutter << llvm::right_justify(heading, width) << (&group == &groups.back() ? "\n" : "");
    first = next;
  }

  auto writeRow = [&](ArrayRef<std::string> row) {
    for (const auto &[column, cell] : llvm::enumerate(row)) {
      const std::string text = printable(cell);
      const size_t width = column + 1 == row.size() && wordColumns > 0 ? 0 : widths[column];
      out << Gutter
          << (column + wordColumns < row.size() ? llvm::right_justify(text, width)
                                                : llvm::left_justify(text, width));
    }
    out << "\n";
  };
  writeRow(headings);
  llvm::for_each(rows, writeRow);
}

void Table::writeHtml(llvm::raw_ostream &out) const {
  auto writeRow = [&](ArrayRef<std::string> row, StringRef tag) {
    out << "<tr>";
    for (const auto &[column, cell] : llvm::enumerate(row))
      out << "<" << tag << (column + wordColumns < row.size() ? ">" : " class=\"words\">")
          << htmlText(cell) << "</" << tag << ">";
    out << "</tr>\n";
  };
  out << "<table>\n";
  if (!groups.empty()) {
    out << "<tr>";
    for (const Group &group : groups)
      out << "<th colspan=\"" << group.columns << "\">" << htmlText(group.heading) << "</th>";
    out << "</tr>\n";
  }
  writeRow(headings, "th");
  for (const std::vector<std::string> &row : rows)
    writeRow(row, "td");
  out << "</table>\n";
}

} // namespace jvmlayout
