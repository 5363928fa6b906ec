#include "lsp/Hover.h"

#include "checks/Registry.h"
#include "mirrors/Mirrors.h"
#include "output/LayoutTable.h"
#include "output/Terminal.h"

#include "llvm/ADT/StringExtras.h"

namespace jvmlayout {
namespace {

using IsHere = llvm::function_ref<bool(const FileLocation &)>;

std::string fieldLine(const Jvm &jvm, const PlacedField &field) {
  return printable(concat("on ", quote(jvm.name()), ": ", field.qualifiedName(), " is at offset ",
                          field.offset, ", ", formatCount(field.size, "byte")));
}

std::vector<std::string> describeInSpec(Context &context, IsHere isHere) {
  std::vector<std::string> parts;
  for (const SpecClass &entry : context.project.spec().classes) {
    if (isHere(entry.location))
      context.forEachLayout(entry, [&](Jvm &jvm, const Layout &layout) {
        parts.push_back(layoutTable({&jvm, &layout}));
      });
    for (const SpecField &declared : entry.fields)
      if (isHere(declared.location))
        context.forEachLayout(entry, [&](Jvm &jvm, const Layout &layout) {
          if (const PlacedField *field = layout.find(declared.field.name))
            parts.push_back(fieldLine(jvm, *field));
        });
  }
  return parts;
}

std::vector<std::string> describeInSource(Context &context, IsHere isHere) {
  std::vector<std::string> parts;
  auto add = [&](std::string part) {
    if (!llvm::is_contained(parts, part))
      parts.push_back(std::move(part));
  };
  for (const Mirror &mirror : context.shared<Mirrors>().all) {
    for (const MirrorOnVm &on : mirror.vms) {
      if (isHere(mirror.record().location) || isHere(mirror.boundAt))
        add(layoutTable({on.jvm, on.layout}));
      for (const Match &match : on.matches) {
        const MemberFact &member = *match.member;
        if (!isHere(member.location))
          continue;
        add(printable(concat(quote(member.name), " is at offset ", member.offset(), ", ",
                             formatCount(member.type.bytes(), "byte"))));
        add(match.field ? fieldLine(*on.jvm, *match.field)
                        : printable(concat("on ", quote(on.jvm->name()), ": it names no field of ",
                                           mirror.className())));
      }
    }
  }
  return parts;
}

} // namespace

std::string layoutAt(Workspace &workspace, const Document &document, Position position) {
  Project *project = workspace.getProject(document);
  if (!project || document.compileError)
    return "";
  const TextIndex text = workspace.getText(document.path);
  auto isHere = [&](const FileLocation &location) {
    return location.file == document.path && location.line == position.line + 1 &&
           text.tokenAt(location).touches({position, position});
  };
  const RunOptions options;
  Context context(*project, document.facts ? ArrayRef(*document.facts) : ArrayRef<UnitFacts>(),
                  options);
  return llvm::join(
      document.isSpec ? describeInSpec(context, isHere) : describeInSource(context, isHere), "\n");
}

} // namespace jvmlayout
