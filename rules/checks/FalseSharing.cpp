#include "checks/Checks.h"
#include "engine/Context.h"
#include "mirrors/CacheLines.h"
#include "mirrors/Matching.h"

#include "llvm/ADT/STLExtras.h"

namespace jvmlayout {
namespace {

void checkPair(Context &context, const SpecClass &entry, const SpecText &first,
               const SpecText &second) {
  const unsigned lineSize = context.project.spec().cacheLine;
  std::vector<FieldPair> pairs;
  PerVm offsets;
  PerVm holes;
  context.forEachLayout(entry, [&](Jvm &jvm, const Layout &layout) {
    const FieldPair pair{&jvm, &layout, findField(layout, first.text),
                         findField(layout, second.text)};
    if (!pair.first || !pair.second || pair.first == pair.second)
      return;
    pairs.push_back(pair);
    if (!canShareLine(pair, lineSize))
      return;
    offsets.add(jvm, concat("at ", pair.first->offset, " and ", pair.second->offset));
    if (const PlacedField *moved = movedIntoHole(pair, lineSize))
      holes.add(jvm, concat(quote(moved->field->name), " moves ahead of its padding to offset ",
                            moved->offset));
  });
  if (offsets.empty())
    return;
  Finding &finding = context.reportOnLayout(first.location,
                                            concat(quote(first.text), " and ", quote(second.text),
                                                   " of ", entry.name, " can share a ", lineSize,
                                                   "-byte cache line: they are ", offsets.text()),
                                            offsets);
  if (!holes.empty())
    finding.notes.push_back(
        {entry.location, "from JDK 15, a field may fill a hole in a superclass: " + holes.text()});
  if (const std::optional<std::string> cure = findCure(pairs, lineSize))
    finding.notes.push_back({entry.location, "to keep them apart on every VM, " + *cure});
}

void remarkOnIgnoredContended(Context &context, const SpecClass &entry) {
  const auto field =
      llvm::find_if(entry.fields, [](const SpecField &f) { return f.field.contended; });
  PerVm ignored;
  context.forEachLayout(entry, [&](Jvm &jvm, const Layout &layout) {
    const JavaClass &javaClass = *layout.javaClass;
    const bool annotated =
        javaClass.contended ||
        llvm::any_of(javaClass.fields, [](const Field &f) { return f.contended; });
    if (annotated && !honoursContended(jvm.vm(), javaClass))
      ignored.add(jvm, jvm.vm().isArt()           ? "in ART"
                       : jvm.vm().release < 8     ? "before JDK 8"
                       : jvm.vm().enableContended ? "without -XX:-RestrictContended"
                                                  : "under -XX:-EnableContended");
  });
  if (!ignored.empty())
    context
        .report(entry.contended.value_or(field == entry.fields.end() ? entry.location
                                                                     : field->location),
                concat("@Contended in ", entry.name, " has no effect ", ignored.text()), ignored)
        .level = Level::Remark;
}

} // namespace

void checkFalseSharing(Context &context) {
  for (const SpecClass &entry : context.project.spec().classes) {
    for (const std::vector<SpecText> &names : entry.apart)
      for (size_t first = 0; first < names.size(); ++first)
        for (size_t second = first + 1; second < names.size(); ++second)
          checkPair(context, entry, names[first], names[second]);
    remarkOnIgnoredContended(context, entry);
  }
}

} // namespace jvmlayout
