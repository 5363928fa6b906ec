#include "output/LayoutHtml.h"

#include "output/Html.h"
#include "output/LayoutRuns.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetVector.h"

#include <map>

namespace jvmlayout {
namespace {

constexpr uint64_t RowBytes = 8;
/// A run of more whole rows than this is drawn as one tall row.
constexpr uint64_t MaxRowsInRun = 2;

/// The colours and outlines that the maps of one class share.
class Key {
public:
  Key(ArrayRef<Subject> subjects, Changes changes) : maps(subjects.size()), changes(changes) {
    for (const Subject &subject : subjects) {
      if (!subject.layout)
        continue;
      std::vector<const JavaClass *> hierarchy;
      for (const Layout *level = subject.layout; level; level = level->super)
        if (level->fields.size() > (level->super ? level->super->fields.size() : 0))
          hierarchy.push_back(level->javaClass);
      for (const JavaClass *owner : llvm::reverse(hierarchy))
        owners.insert(owner->name);
      for (const PlacedField &placed : subject.layout->fields)
        ++placements[getPlacement(placed)];
    }
  }

  std::string getStyle(const ByteRun &run) const {
    if (run.kind == ByteRun::Kind::Header)
      return "header";
    if (run.kind == ByteRun::Kind::Gap)
      return run.gap == GapKind::Hierarchy ? "gap hierarchy" : "gap";
    if (!run.field)
      return ownerStyle(0);
    const bool changed =
        changes == Changes::Outlined && placements.at(getPlacement(*run.field)) < maps;
    return ownerStyle(llvm::find(owners, run.field->owner->name) - owners.begin()) +
           (changed ? " changed" : "");
  }

  void writeLegend(llvm::raw_ostream &out) const {
    auto item = [&](StringRef style, StringRef meaning) {
      out << "<span><i class=\"" << style << "\"></i>" << htmlText(meaning) << "</span>\n";
    };
    out << "<p class=\"legend faint\">\n";
    for (const auto &[index, owner] : llvm::enumerate(owners))
      item(ownerStyle(index), owner);
    item("header", "header");
    item("gap", "gap");
    if (owners.size() > 1)
      item("gap hierarchy", "gap between two classes' fields");
    if (changes == Changes::Outlined)
      item("changed", "differs");
    out << "</p>\n";
  }

private:
  using Placement = std::tuple<StringRef, StringRef, uint32_t, uint32_t>;

  static Placement getPlacement(const PlacedField &placed) {
    return {placed.owner->name, placed.field->name, placed.offset, placed.size};
  }
  static std::string ownerStyle(size_t index) {
    return concat("owned owner", index % OwnerColours);
  }

  size_t maps;
  Changes changes;
  llvm::SetVector<StringRef> owners;
  /// In how many of the maps each is found.
  std::map<Placement, size_t> placements;
};

void writeRun(llvm::raw_ostream &out, const ByteRun &run, const Key &key) {
  const std::string title = htmlText(
      concat(run.description(), ": ", formatCount(run.size, "byte"), " at offset ", run.offset));
  const uint64_t end = run.offset + run.size;
  for (uint64_t offset = run.offset; offset < end;) {
    const uint64_t column = offset % RowBytes;
    const uint64_t width = std::min(RowBytes - column, end - offset);
    const uint64_t wholeRows = column == 0 ? (end - offset) / RowBytes : 0;
    const bool isLong = wholeRows > MaxRowsInRun;
    if (column == 0)
      out << "<div class=\"offset\">" << offset << "</div>";

    StringRef label = run.label;
    if (run.kind == ByteRun::Kind::Gap && !isLong)
      label = width > 2 ? getName(run.gap) : "";
    out << "<div class=\"" << key.getStyle(run) << (isLong ? " long" : "")
        << "\" style=\"grid-column:span " << width << "\" title=\"" << title << "\">"
        << htmlText(isLong ? concat(label, ", ", run.size, " bytes") : label) << "</div>\n";
    offset += isLong ? wholeRows * RowBytes : width;
  }
}

void writeMap(llvm::raw_ostream &out, const Subject &subject, const Key &key) {
  const std::vector<ByteRun> runs = getRuns(subject);
  out << "<figure>\n<figcaption><b>" << htmlText(subject.jvm->name()) << "</b><br>"
      << subject.size() << " bytes";
  if (subject.deepSize)
    out << ", " << *subject.deepSize << " deep";
  out << "<br><span class=\"faint\">lost: " << getLoss(runs);
  if (const std::string &fromHome = subject.jvm->vm().fromHome; !fromHome.empty())
    out << "; " << htmlText(fromHome);
  if (!isMeasured(subject.jvm->vm()))
    out << "; " << NeverMeasured;
  out << "</span></figcaption>\n<div class=\"map\">\n";
  for (const ByteRun &run : runs)
    writeRun(out, run, key);
  out << "</div>\n</figure>\n";
}

} // namespace

void writeByteMaps(llvm::raw_ostream &out, ArrayRef<Subject> subjects, Changes changes) {
  const Key key(subjects, changes);
  out << "<section>\n<h2>" << htmlText(subjects.front().name()) << "</h2>\n";
  key.writeLegend(out);
  out << "<div class=\"maps\">\n";
  for (const Subject &subject : subjects)
    writeMap(out, subject, key);
  out << "</div>\n</section>\n";
}

void writeLayoutsAsHtml(llvm::raw_ostream &out, const Selection &selection, Changes changes) {
  writeHtmlPage(out, changes == Changes::Outlined ? "Layout differences" : "Object layouts", [&] {
    if (selection.subjects.empty())
      out << "<p>There is nothing to show.</p>\n";
    for (ArrayRef<Subject> rest = selection.subjects; !rest.empty();) {
      const std::string name = rest.front().name();
      const ArrayRef<Subject> group =
          rest.take_while([&](const Subject &subject) { return subject.name() == name; });
      writeByteMaps(out, group, changes);
      rest = rest.drop_front(group.size());
    }
    if (!selection.skipped.empty())
      out << "<h2>Skipped</h2>\n";
    for (const Skipped &skipped : selection.skipped)
      out << "<p>"
          << htmlText(concat(skipped.className, " on ", quote(skipped.vm), ": ", skipped.reason))
          << "</p>\n";
  });
}

} // namespace jvmlayout
