#include "Command.h"
#include "output/DiffOutput.h"
#include "output/LayoutHtml.h"
#include "output/Terminal.h"
#include "support/Errors.h"

namespace jvmlayout {
namespace {

namespace cl = llvm::cl;

ExitStatus runDiff();

Command diff("diff", "Show what moves or grows between two VMs",
             "jvm-layout diff --all --vm 21 --vm '25 -XX:+UseCompactObjectHeaders'", runDiff);

enum class Format : uint8_t { Text, Json, Html };

cl::list<std::string> names(cl::Positional, cl::desc("[class or array ...]"), cl::sub(diff),
                            cl::cat(optionCategory()));
cl::opt<bool> all("all", cl::desc("Every class of the spec and the class path, or of the JDK"),
                  cl::sub(diff), cl::cat(optionCategory()));
cl::opt<Format> format("format", cl::desc("Output format"),
                       cl::values(clEnumValN(Format::Text, "text", "for people (default)"),
                                  clEnumValN(Format::Json, "json", "for programs"),
                                  clEnumValN(Format::Html, "html", "a page with byte maps")),
                       cl::sub(diff), cl::cat(optionCategory()));

Selection changedIn(const LayoutDiff &difference, const Selection &selection) {
  Selection changed{{}, selection.skipped};
  for (const ClassChange &change : difference.changes)
    changed.subjects.insert(changed.subjects.end(), {change.from, change.to});
  changed.subjects.insert(changed.subjects.end(), difference.unpaired.begin(),
                          difference.unpaired.end());
  return changed;
}

ExitStatus runDiff() {
  if (all == !names.empty())
    throw InputError("name some classes, or give --all");
  const std::unique_ptr<Project> project = loadProject();
  const std::deque<Jvm> &jvms = project->jvms();
  if (jvms.size() != 2)
    throw InputError(concat("'diff' compares two VMs, not ", jvms.size(), "; give --vm twice"));
  const Selection selection = all ? selectAll(*project) : selectNamed(*project, names);
  const LayoutDiff difference = diffLayouts(selection, jvms.front());
  if (format == Format::Html)
    writeLayoutsAsHtml(llvm::outs(), all ? changedIn(difference, selection) : selection,
                       Changes::Outlined);
  else
    (format == Format::Json ? writeDiffAsJson : writeDiffAsText)(
        llvm::outs(), difference, jvms.front().name(), jvms.back().name());
  for (const Skipped &skipped : selection.skipped)
    printNotice(skipped.message());
  return Clean;
}

} // namespace
} // namespace jvmlayout
