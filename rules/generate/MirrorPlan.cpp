#include "generate/MirrorPlan.h"

#include "generate/CText.h"
#include "model/Descriptor.h"
#include "native/Directive.h"
#include "support/Errors.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"

#include <map>

namespace jvmlayout {
namespace {

constexpr StringRef SizeSuffix = "_SIZE";
constexpr StringRef MatchesSuffix = "_matches";
constexpr StringRef MismatchSuffix = "_mismatch";
/// A VM's name may be a whole command line.
constexpr size_t LongestVmSuffix = 40;

StringRef getNativeType(const PlacedField &placed) {
  return llvm::StringSwitch<StringRef>(placed.field->descriptor)
      .Case("Z", "uint8_t")
      .Case("B", "int8_t")
      .Case("C", "uint16_t")
      .Case("S", "int16_t")
      .Case("I", "int32_t")
      .Case("J", "int64_t")
      .Case("F", "float")
      .Case("D", "double")
      .Default(placed.size == 4 ? "uint32_t" : "uint64_t");
}

bool isSameLayout(const Layout &a, const Layout &b) {
  auto getKey = [](const PlacedField &placed) {
    return std::tuple(placed.offset, getNativeType(placed), StringRef(placed.field->name),
                      StringRef(placed.owner->name));
  };
  return a.header == b.header && a.size == b.size &&
         llvm::equal(llvm::map_range(a.fields, getKey), llvm::map_range(b.fields, getKey));
}

/// Other JVM languages, and obfuscators, make names that javac would not.
bool fitsDirective(StringRef name) {
  const std::optional<ParsedDirective> read = parseDirective(concat("jvm-layout: field ", name));
  return commentText(name) == name && read && read->directive.subject == name;
}

std::string narrowingTo(ArrayRef<const Vm *> vms) {
  std::vector<std::string> names;
  for (const Vm *vm : vms) {
    const StringRef name = vm->name;
    if (!isVisible(name) || name.contains('"'))
      throw InputError(concat("a comment cannot name the VM ", quote(name),
                              "; give it a name in the spec, with no quotes or line ends"));
    const bool isPlain = llvm::all_of(name, [](char character) {
      return llvm::isAlnum(character) || StringRef("_.+-").contains(character);
    });
    names.push_back(isPlain ? name.str() : concat("\"", name, "\""));
  }
  return " vm=" + llvm::join(names, ",");
}

class MemberPlanner {
public:
  MemberPlanner(const Layout &layout, Identifiers taken) : layout(layout), names(std::move(taken)) {
    for (const PlacedField &placed : layout.fields)
      namesakes[placed.field->name].push_back(&placed);
  }

  std::vector<PlannedMember> plan() {
    // Names that can stay are claimed first. Going by name makes them the same on every VM.
    for (const bool staying : {true, false})
      for (const auto &[name, fields] : namesakes)
        for (const PlacedField *placed : fields)
          if (staying == (isFreeIdentifier(name) && !isHidden(*placed)))
            addField(*placed);
    members.push_back({names.claim("header"), 0, layout.header});
    for (const Gap &gap : getGaps(layout))
      members.push_back({names.claim(concat("padding_", gap.offset)), gap.offset, gap.size});
    llvm::sort(members,
               [](const PlannedMember &a, const PlannedMember &b) { return a.offset < b.offset; });
    return std::move(members);
  }

private:
  bool isHidden(const PlacedField &placed) const {
    return namesakes.at(placed.field->name).size() > 1 &&
           layout.find(placed.field->name) != &placed;
  }

  void addField(const PlacedField &placed) {
    const StringRef name = placed.field->name;
    const ArrayRef<const PlacedField *> sameName = namesakes.at(name);
    const std::string subject = sameName.size() > 1 ? placed.qualifiedName() : name.str();
    const bool repeatsInOwner = llvm::any_of(sameName, [&](const PlacedField *other) {
      return other != &placed && other->owner == placed.owner;
    });
    PlannedMember &member = members.emplace_back();
    member.offset = placed.offset;
    member.size = placed.size;
    member.remark =
        commentText(concat(getJavaType(placed.field->descriptor), " ", placed.qualifiedName())) +
        (placed.field->isAdded() ? " (added by the JVM)" : "");
    if (repeatsInOwner || !fitsDirective(subject)) {
      member.name = names.claim(concat("unbound_", placed.offset));
      return;
    }
    member.type = getNativeType(placed);
    member.name =
        names.claim(isHidden(placed) ? concat(getSimpleName(placed.owner->name), "_", name) : name);
    if (member.name != subject)
      member.directive = subject;
  }

  const Layout &layout;
  Identifiers names;
  std::map<StringRef, std::vector<const PlacedField *>> namesakes;
  std::vector<PlannedMember> members;
};

std::vector<PlannedMirror> distinctLayouts(Project &project, StringRef className) {
  if (className.contains('['))
    throw InputError(concat(quote(className), " is an array, and only a class has a mirror"));
  std::vector<PlannedMirror> mirrors;
  for (Jvm &jvm : project.jvms()) {
    const Layout &layout = jvm.requireLayout(className);
    auto same = llvm::find_if(
        mirrors, [&](const PlannedMirror &mirror) { return isSameLayout(*mirror.layout, layout); });
    if (same == mirrors.end())
      same = mirrors.insert(same, {"", &layout});
    if (llvm::none_of(same->vms, [&](const Vm *vm) { return vm->name == jvm.name(); }))
      same->vms.push_back(&jvm.vm());
  }
  return mirrors;
}

std::string withSuffix(StringRef name, StringRef suffix) { return concat(name.rtrim('_'), suffix); }

} // namespace

std::string PlannedMirror::sizeMacro() const { return withSuffix(name, SizeSuffix); }
std::string PlannedMirror::matchesFunction() const { return withSuffix(name, MatchesSuffix); }
std::string PlannedMirror::mismatchFunction() const { return withSuffix(name, MismatchSuffix); }

std::vector<PlannedMirror> planMirrors(Project &project, ArrayRef<std::string> classNames) {
  std::vector<PlannedMirror> plan;
  Identifiers fileScope;
  llvm::StringSet<> planned;
  for (const std::string &written : classNames) {
    std::vector<PlannedMirror> mirrors = distinctLayouts(project, written);
    const std::string &className = mirrors.front().layout->javaClass->name;
    if (!planned.insert(className).second)
      continue;
    if (!fitsDirective(className))
      throw InputError(concat("a comment cannot name the class ", quote(className)));
    for (PlannedMirror &mirror : mirrors) {
      const std::string vm = identifierPart(mirror.vms.front()->name).substr(0, LongestVmSuffix);
      mirror.name =
          fileScope.claim(identifierPart(concat(className, " ", mirrors.size() > 1 ? vm : "")),
                          {SizeSuffix, MatchesSuffix, MismatchSuffix});
      if (mirror.vms.size() < project.vmNames().size())
        mirror.narrowing = narrowingTo(mirror.vms);
      plan.push_back(std::move(mirror));
    }
  }
  // Macros reach into the structs.
  Identifiers macros;
  for (const PlannedMirror &mirror : plan)
    macros.reserve(mirror.sizeMacro());
  for (PlannedMirror &mirror : plan)
    mirror.members = MemberPlanner(*mirror.layout, macros).plan();
  return plan;
}

} // namespace jvmlayout
