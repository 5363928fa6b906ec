#include "java/spec/SpecWriter.h"

#include "java/spec/FieldDeclarations.h"
#include "model/Descriptor.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringSet.h"

#include <map>
#include <yaml-cpp/emitter.h>

namespace jvmlayout {
namespace {

/// Nothing for a field that Java source cannot declare.
std::optional<std::string> getDeclaration(const Field &field) {
  std::string text;
  if (field.contended)
    text = field.group.empty() ? "@Contended " : concat("@Contended(\"", field.group, "\") ");
  text += concat(field.isStatic() ? "static " : "", getJavaType(field.descriptor), " ", field.name);
  try {
    const std::vector<DeclaredField> read = parseFieldDeclarations(text);
    return read.size() == 1 && sameDeclaration(read.front().field, field) ? std::optional(text)
                                                                          : std::nullopt;
  } catch (const DeclarationError &) {
    return std::nullopt;
  }
}

void writeFieldMapping(YAML::Emitter &yaml, const Field &field) {
  yaml << YAML::Flow << YAML::BeginMap;
  yaml << "name" << YAML::DoubleQuoted << field.name;
  yaml << "descriptor" << YAML::DoubleQuoted << field.descriptor;
  if (field.isStatic())
    yaml << "static" << true;
  if (field.contended)
    yaml << "contended" << (field.group.empty() ? "true" : field.group);
  yaml << YAML::EndMap;
}

/// The reader takes a name with a space for a slip, unless it is quoted.
void writeClassName(YAML::Emitter &yaml, const std::string &name) {
  yaml << (StringRef(name).contains(' ') ? YAML::DoubleQuoted : YAML::Auto) << name;
}

void writeClass(YAML::Emitter &yaml, const JavaClass &javaClass, const JavaClass *super) {
  writeClassName(yaml, javaClass.name);
  yaml << YAML::BeginMap;
  if (super && super->name != ObjectClass)
    writeClassName(yaml << "extends", super->name);
  if (javaClass.isAbstract())
    yaml << "abstract" << true;
  if (javaClass.contended)
    yaml << "contended" << true;
  if (const std::vector<StringRef> groups = getNamedGroups(javaClass); groups.size() > 1) {
    yaml << "group-order" << YAML::Flow << YAML::BeginSeq;
    for (const StringRef group : groups)
      yaml << group.str();
    yaml << YAML::EndSeq;
  }

  yaml << "fields" << (javaClass.fields.empty() ? YAML::Flow : YAML::Block) << YAML::BeginSeq;
  llvm::StringSet<> declared;
  for (const Field &field : javaClass.fields) {
    const std::optional<std::string> declaration = getDeclaration(field);
    if (declaration && declared.insert(field.name).second)
      yaml << *declaration;
    else
      writeFieldMapping(yaml, field);
  }
  yaml << YAML::EndSeq << YAML::EndMap;
}

} // namespace

std::string writeSpec(ArrayRef<Vm> vms, ArrayRef<WrittenClass> classes) {
  YAML::Emitter yaml;
  yaml << YAML::BeginMap << "version" << 1 << "vms";
  const bool named = llvm::any_of(vms, [](const Vm &vm) { return vm.name != vm.text; });
  yaml << (named ? YAML::BeginMap : YAML::BeginSeq);
  for (const Vm &vm : vms)
    (named ? yaml << vm.name : yaml) << vm.text;
  yaml << (named ? YAML::EndMap : YAML::EndSeq) << "classes" << YAML::BeginMap;
  for (const WrittenClass &written : classes)
    writeClass(yaml, *written.javaClass, written.super);
  yaml << YAML::EndMap << YAML::EndMap;
  return concat(StringRef(yaml.c_str(), yaml.size()), "\n");
}

bool sameDeclaration(const Field &a, const Field &b) {
  return a.name == b.name && a.descriptor == b.descriptor && a.isStatic() == b.isStatic() &&
         a.contended == b.contended && a.group == b.group;
}

std::vector<StringRef> getNamedGroups(const JavaClass &javaClass) {
  std::map<uint16_t, StringRef> byRank;
  for (const Field &field : javaClass.fields)
    if (!field.group.empty())
      byRank.emplace(field.groupRank, field.group);
  const auto names = llvm::make_second_range(byRank);
  return {names.begin(), names.end()};
}

} // namespace jvmlayout
