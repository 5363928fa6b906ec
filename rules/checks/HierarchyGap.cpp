#include "checks/Checks.h"
#include "java/Subjects.h"
#include "mirrors/Mirrors.h"

#include "llvm/ADT/MapVector.h"

namespace jvmlayout {
namespace {

/// The gaps of one class, over all VMs, by the other class that borders them.
class GapsOfClass {
public:
  void add(const Jvm &jvm, const Layout &layout) {
    llvm::MapVector<const JavaClass *, std::vector<std::string>> gaps;
    for (const Gap &gap : getGaps(layout)) {
      if (gap.kind != GapKind::Hierarchy || layout.javaClass->origin == ClassOrigin::Jdk)
        continue;
      const bool ownIsAfter = gap.after->owner == layout.javaClass;
      if (ownIsAfter || gap.before->owner == layout.javaClass)
        gaps[(ownIsAfter ? gap.before : gap.after)->owner].push_back(
            concat(formatCount(gap.size, "byte"), " at offset ", gap.offset));
    }
    if (gaps.empty())
      return;
    const uint32_t flat = std::min(flattenedSize(jvm.vm(), layout), layout.size);
    const uint32_t cost = layout.size - flat;
    const std::string saving =
        cost == 0 ? "nothing"
                  : concat(formatCount(cost, "byte"), " (", flat, " instead of ", layout.size, ")");
    className = layout.javaClass->name;
    for (const auto &[other, locations] : gaps) {
      Border &border = borders[other->name];
      border.clauses.add(jvm, concat(formatList(locations),
                                     ", where one class with the same fields would save ", saving));
      border.cost = std::max(border.cost, cost);
    }
  }

  bool empty() const { return borders.empty(); }

  void report(Context &context, const FileLocation &location, bool isAudit = false) const {
    for (const auto &[other, border] : borders) {
      if (isAudit && border.cost == 0)
        continue;
      Finding &finding =
          context.reportOnLayout(location,
                                 concat("a gap lies between the fields of ", other, " and ",
                                        className, ": ", border.clauses.text()),
                                 border.clauses);
      finding.level = border.cost > 0 ? Level::Warning : Level::Remark;
      finding.cost = context.options.auditClassPath ? border.cost : 0;
    }
  }

private:
  struct Border {
    PerVm clauses;
    uint32_t cost = 0;
  };

  std::string className;
  std::map<std::string, Border> borders;
};

void auditClassPath(Context &context, const llvm::StringSet<> &reported) {
  if (!context.project.jvms().front().classes().hasClassPath())
    return;
  const Selection selection = selectAll(context.project, true);
  auto getFileLocation = [&](StringRef name) {
    return FileLocation{context.project.jvms().front().classes().getFile(name)};
  };
  for (const Skipped &skipped : selection.skipped)
    context.unchecked(getFileLocation(skipped.className), skipped.reason);
  for (ArrayRef<Subject> rest = selection.subjects; !rest.empty();) {
    const std::string name = rest.front().name();
    GapsOfClass gaps;
    for (; !rest.empty() && rest.front().name() == name; rest = rest.drop_front())
      gaps.add(*rest.front().jvm, *rest.front().layout);
    context.count(CheckCounts::Classes, {context.project.classpath().front()}, name);
    if (!gaps.empty() && !reported.contains(name) && !context.project.specClasses().find(name))
      gaps.report(context, getFileLocation(name), true);
  }
}

} // namespace

void checkHierarchyGap(Context &context) {
  for (const SpecClass &entry : context.project.spec().classes) {
    GapsOfClass gaps;
    context.forEachLayout(entry, [&](Jvm &jvm, const Layout &layout) { gaps.add(jvm, layout); });
    gaps.report(context, entry.location);
  }

  // A class with several mirrors, one for each VM say, is reported at the first.
  llvm::MapVector<StringRef, std::pair<FileLocation, GapsOfClass>> mirrored;
  for (const Mirror &mirror : context.shared<Mirrors>().all) {
    if (mirror.isCopy || context.project.specClasses().find(mirror.className()))
      continue;
    auto &[location, gaps] =
        mirrored.insert({mirror.className(), {mirror.record().location, {}}}).first->second;
    for (const MirrorOnVm &on : mirror.vms)
      gaps.add(*on.jvm, *on.layout);
  }
  llvm::StringSet<> reported;
  for (const auto &[name, found] : mirrored) {
    found.second.report(context, found.first);
    reported.insert(name);
  }
  if (context.options.auditClassPath)
    auditClassPath(context, reported);
}

} // namespace jvmlayout
