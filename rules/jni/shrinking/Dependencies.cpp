#include "jni/shrinking/Dependencies.h"
#include "jni/lookups/LookupAnswers.h"
#include "jni/natives/NativeNames.h"
#include "jni/probes/TypeTests.h"
#include "mirrors/BoundConstants.h"
#include "mirrors/Mirrors.h"
#include "model/Descriptor.h"

namespace jvmlayout {
namespace {

using bytecode::findIfInView;

bool isOwn(const JavaClass *type) { return type && type->origin == ClassOrigin::ClassPath; }

class Collector {
public:
  Collector(Context &context, Dependencies &found)
      : context(context), jni(context.shared<JniAnalysis>()), found(found), jvm(found.jvm),
        classes(jvm.classes()) {}

  void run() {
    for (const Site &site : jni.sites) {
      const JniFunction &function = site.function();
      if (site.aspect == Site::Objects && function.kind == JniFunction::ThrowNew)
        addThrown(site);
      if (site.aspect != Site::Main)
        continue;
      if (function.kind == JniFunction::FindClass)
        addClasses(site, jni.interpreter.text(site.leaf(), 0), Value::String);
      else if (function.kind == JniFunction::GetId)
        addLookup(site);
      else if (function.kind == JniFunction::RegisterNatives)
        addRows(site);
    }
    // A class that is loaded by name often gets that name from further out than the method's ID.
    for (const Site *site : jni.select(JniFunction::CallMethod, Site::Objects))
      addLoaded(*site);
    for (const Procedure &procedure : jni.graph.procedures())
      if (procedure.hasBody() && !procedure.isAddressTaken)
        addNamedNative(procedure.function);
  }

private:
  void markInconclusive(const Site &site, StringRef reason) {
    found.inconclusiveReasons.push_back(
        {site.location(), concat(site.function().name, ": ", reason)});
  }

  const JavaClass *getClass(StringRef jniName) {
    return findIfInView(classes, withDots(fromModifiedUtf8(classNameIn(jniName.ltrim('[')))));
  }

  void add(Dependency dependency, StringRef descriptor) {
    for (const std::string &name : classesInDescriptor(descriptor))
      if (const JavaClass *type = findIfInView(classes, name);
          isOwn(type) && !llvm::is_contained(dependency.spelt, type))
        dependency.spelt.push_back(type);
    found.named.push_back(std::move(dependency));
  }

  void addClasses(const Site &site, const Values &names, Value::Kind kind) {
    for (const Value &name : names.withoutNulls()) {
      if (name.kind != kind || name.text.contains(Value::Placeholder))
        markInconclusive(site, "the class's name is not a compile-time constant");
      else if (const JavaClass *type = getClass(name.text); isOwn(type))
        add({.kind = Dependency::Class, .location = site.location(), .type = type, .site = &site},
            "");
      else if (const Resolution missing = jni.resolver.resolveClass(jvm, name.text);
               missing.outcome == Resolution::Open && !missing.isAboutJdk)
        markInconclusive(site, missing.text);
    }
  }

  void addLoaded(const Site &site) {
    const Frame &call = site.leaf();
    if (llvm::any_of(
            jni.interpreter.argument(call, site.function().idPosition()),
            [](const Value &id) { return id.kind == Value::Id && loadsClass(*id.lookup); }))
      addClasses(site, jni.interpreter.evaluate(*call.callContext, call.id, call.row),
                 Value::Class);
  }

  /// False if the class has no such member.
  bool addMember(Dependency dependency, const Lookup &lookup) {
    const Resolution &resolved = jni.resolver.resolveMember(jvm, lookup);
    if (!isOwn(resolved.owner) || !resolved.member)
      return resolved.member != nullptr;
    dependency.member = {resolved.owner, resolved.member};
    add(std::move(dependency), lookup.descriptor);
    return true;
  }

  /// An object whose type does not declare the member may be of any class that does.
  void addMemberOfSubtypes(const Site &site, const JavaClass *bound, Lookup lookup) {
    const bool isAny = !bound || bound->name == ObjectClass;
    if (isAny && allClasses.empty())
      for (const std::string &name : classes.ownNames())
        allClasses.push_back(findIfInView(classes, name));
    for (const JavaClass *type : isAny ? allClasses : jni.resolver.getSubtypes(classes, *bound)) {
      auto isNamed = [&](const Member &member) { return member.name == lookup.name; };
      if (!isOwn(type) ||
          (llvm::none_of(type->fields, isNamed) && llvm::none_of(type->methods, isNamed)))
        continue;
      lookup.owner = Value::type(jni.interpreter.keep(withSlashes(type->name)));
      if (addMember({.kind = isAny ? Dependency::MemberOfAny : Dependency::Member,
                     .location = site.location(),
                     .type = type,
                     .isExact = false,
                     .site = &site},
                    lookup) &&
          isAny)
        return;
    }
  }

  void addLookup(const Site &site) {
    const LookupAnswers::Judged &judged = *context.shared<LookupAnswers>().find(site);
    for (const Value &owner : context.shared<TypeTests>().getNarrowedValues(site, 0, classes)) {
      for (const Value &name : judged.names) {
        for (const Value &descriptor : judged.correctable) {
          if (name.kind != Value::String || descriptor.kind != Value::String) {
            markInconclusive(site,
                             "the member's name or descriptor is not a compile-time constant");
            continue;
          }
          const Lookup lookup = Lookup::of(site.function(), owner, name, descriptor.text);
          const JavaClass *type = owner.namesClass() ? getClass(owner.text) : nullptr;
          const bool isExact = lookup.owner.isExact;
          if (type && addMember({.kind = Dependency::Member,
                                 .location = site.location(),
                                 .type = type,
                                 .isExact = isExact,
                                 .site = &site},
                                lookup))
            continue;
          if (!isExact && (type || !owner.namesClass()))
            addMemberOfSubtypes(site, type, lookup);
          else if (const Resolution &missing = jni.resolver.resolveMember(jvm, lookup);
                   missing.outcome == Resolution::Open && !missing.isAboutJdk)
            markInconclusive(site, missing.text);
        }
      }
    }
  }

  void addThrown(const Site &site) {
    const bool hasMessage = site.call().operand(2)->op != ir::Op::Integer &&
                            jni.interpreter.argument(site.leaf(), 1).number() != 0;
    for (const Value &type : jni.interpreter.argument(site.leaf(), 0).withoutNulls()) {
      if (type.kind != Value::Class)
        markInconclusive(site, "its class cannot be followed");
      else if (const JavaClass *thrown = getClass(type.text); isOwn(thrown))
        addMember({.kind = Dependency::ThrownConstructor,
                   .location = site.location(),
                   .type = thrown,
                   .site = &site},
                  Lookup::ofMethod(type, {Value::String, "<init>"},
                                   hasMessage ? "(Ljava/lang/String;)V" : "()V"));
    }
  }

  void addRows(const Site &site) {
    const std::optional<std::vector<NativeRow>> rows = jni.interpreter.getNativeRows(site.leaf());
    if (!rows)
      markInconclusive(site, "its table is built at run time, or is not in view");
    for (const NativeRow &row : rows.value_or(std::vector<NativeRow>())) {
      const std::optional<Value> name = row.name.only();
      std::optional<Value> descriptor = row.descriptor.only();
      for (const Value &owner : jni.interpreter.argument(site.leaf(), 0).withoutNulls()) {
        const JavaClass *type = owner.namesClass() ? getClass(owner.text) : nullptr;
        if (!type || !name || !descriptor || name->kind != Value::String ||
            descriptor->kind != Value::String) {
          if (!row.name.withoutNulls().empty())
            markInconclusive(site, "a row or its class cannot be followed");
          continue;
        }
        descriptor->text.consume_front(FastMark);
        for (const bool isStatic : {false, true})
          addMember({.kind = Dependency::Member,
                     .location = name->origin ? name->origin.location() : site.location(),
                     .type = type,
                     .site = &site},
                    Lookup::ofMethod(owner, *name, descriptor->text, isStatic));
      }
    }
  }

  void addNamedNative(const ir::Function &function) {
    const std::optional<NativeName> name = decodeNativeName(function.symbol());
    const JavaClass *owner = name ? findIfInView(classes, name->className) : nullptr;
    if (name && !owner)
      found.inconclusiveReasons.push_back(
          {function.location, concat(function.symbol(), ": its class is not on the class path")});
    if (isOwn(owner))
      for (const Member *method : nativesNamed(*owner, function.symbol()))
        add({.kind = Dependency::NamedNative,
             .location = function.location,
             .type = owner,
             .member = {owner, method}},
            name->parameters.value_or(""));
  }

  Context &context;
  JniAnalysis &jni;
  Dependencies &found;
  Jvm &jvm;
  Classes &classes;
  std::vector<const JavaClass *> allClasses;
};

Jvm &findNewest(Project &project) {
  return *std::ranges::max_element(project.jvms(), {}, [](const Jvm &jvm) {
    return std::pair(jvm.vm().apiLevel, jvm.vm().release);
  });
}

} // namespace

Dependencies::Dependencies(Context &context) : jvm(findNewest(context.project)) {
  Collector(context, *this).run();
  for (const Mirror &mirror : context.shared<Mirrors>().all) {
    for (const MirrorOnVm &on : mirror.isCopy ? ArrayRef<MirrorOnVm>() : ArrayRef(mirror.vms)) {
      LayoutDependency dependency{mirror.record().location, on.jvm, on.layout};
      for (const Match &match : on.matches)
        if (match.field)
          dependency.fields.push_back(match.field);
      if (!dependency.fields.empty())
        layouts.push_back(std::move(dependency));
    }
  }
  for (const BoundConstant &constant : context.shared<BoundConstants>().all)
    for (const BoundConstant::Source &source : constant.sources)
      layouts.push_back(
          {constant.fact->location, source.jvm, source.layout,
           source.field ? std::vector{source.field} : std::vector<const PlacedField *>()});
  std::erase_if(layouts,
                [](const LayoutDependency &each) { return !isOwn(each.layout->javaClass); });
}

} // namespace jvmlayout
