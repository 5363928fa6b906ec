#include "generate/MirrorHeader.h"

#include "generate/CText.h"
#include "generate/Probe.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/xxhash.h"

namespace jvmlayout {
namespace {

std::string getDeclaration(const PlannedMember &member) {
  return member.type.empty() ? concat("uint8_t ", member.name, "[", member.size, "];")
                             : concat(member.type, " ", member.name, ";");
}

void writeMembers(llvm::raw_ostream &out, const PlannedMirror &mirror) {
  size_t width = 0;
  for (const PlannedMember &member : mirror.members)
    width = std::max(width, getDeclaration(member).size());
  for (const PlannedMember &member : mirror.members) {
    if (!member.directive.empty())
      out << "  // jvm-layout: field " << member.directive << "\n";
    if (member.remark.empty())
      out << "  " << getDeclaration(member) << "\n";
    else
      out << "  " << llvm::left_justify(getDeclaration(member), width) << " // " << member.remark
          << "\n";
  }
}

void writeStruct(llvm::raw_ostream &out, const PlannedMirror &mirror) {
  const std::string binding = mirror.layout->javaClass->name + mirror.narrowing;
  std::vector<std::string> vms;
  vms.reserve(mirror.vms.size());
  for (const Vm *vm : mirror.vms)
    vms.push_back(commentText(quote(vm->name)) + (isMeasured(*vm) ? "" : " (never measured)"));

  // An overlay may stop before the last field, so it takes the size to show that a class has grown.
  out << "\n// The layout on " << formatList(vms) << ".\n"
      << "// jvm-layout: size " << binding << "\n"
      << "#define " << mirror.sizeMacro() << " " << mirror.layout->size << "\n\n";
  // A mirror that is all filler would be a finding.
  if (llvm::any_of(mirror.members, [](const PlannedMember &m) { return !m.type.empty(); }))
    out << "// jvm-layout: mirror " << binding << "\n";
  out << "struct " << mirror.name << " {\n";
  writeMembers(out, mirror);
  out << "};\n";
  for (const PlannedMember &member : mirror.members)
    if (!member.remark.empty())
      out << "static_assert(offsetof(struct " << mirror.name << ", " << member.name
          << ") == " << member.offset << ", \"not the JVM's offset\");\n";
  out << "static_assert(sizeof(struct " << mirror.name << ") == " << mirror.sizeMacro()
      << ", \"not the JVM's size\");\n";
}

} // namespace

std::string mirrorHeader(ArrayRef<PlannedMirror> mirrors) {
  std::string body;
  llvm::raw_string_ostream out(body);
  for (const PlannedMirror &mirror : mirrors)
    writeStruct(out, mirror);
  writeProbes(out, mirrors);

  // The file's name is not known here, and two headers must not share a guard.
  const std::string guard = "JVM_LAYOUT_" + llvm::utohexstr(llvm::xxh3_64bits(body), false, 16);
  return concat("// Written by 'jvm-layout generate'. When 'jvm-layout check' finds it stale, "
                "generate it again.\n",
                "#ifndef ", guard, "\n#define ", guard, "\n\n",
                "#include <assert.h>\n#include <stddef.h>\n#include <stdint.h>\n", body,
                "\n#endif\n");
}

} // namespace jvmlayout
