#include "java/shrinking/Shrinking.h"
#include "jni/lookups/JavaTypes.h"
#include "jni/natives/Implementations.h"
#include "jni/shrinking/Losses.h"
#include "model/Descriptor.h"

namespace jvmlayout {
namespace {

using bytecode::findIfInView;

constexpr StringRef NeedsMapping =
    "; name its mapping.txt under 'mapping' to follow what was renamed";

bool declares(const JavaClass &type, const Member &expected) {
  auto isSame = [&](const Member &member) {
    return member.name == expected.name && member.descriptor == expected.descriptor &&
           member.isStatic() == expected.isStatic();
  };
  return llvm::any_of(type.fields, isSame) || llvm::any_of(type.methods, isSame);
}

/// What no renaming changes of a descriptor.
std::string getShape(StringRef descriptor) {
  std::string shape;
  for (; descriptor.contains('L'); descriptor = descriptor.split(';').second)
    shape += concat(descriptor.split('L').first, "L");
  return concat(shape, descriptor);
}

class ShrunkLosses : public Losses {
public:
  explicit ShrunkLosses(Context &context)
      : shrinking(*context.project.shrinking()), mapping(shrinking.mapping),
        resolver(context.shared<JniAnalysis>().resolver),
        before(context.shared<Dependencies>().jvm.classes()),
        after(shrinking.after(context.shared<Dependencies>().jvm).classes()) {}

  Loss of(const Dependency &dependency) override {
    if (dependency.kind == Dependency::MemberOfAny)
      return {.inconclusiveReason = "which class must have it in the shrunk code is not known"};
    const JavaClass &owner = dependency.member ? *dependency.member.owner : *dependency.type;
    if (!wasShrunk(owner))
      return {.inconclusiveReason =
                  concat("nothing of the jar or directory that holds ", owner.name,
                         " is in the shrunk code, so it may be shipped beside it")};
    if (dependency.kind == Dependency::Class)
      return keepsName(owner) ? Loss() : Loss{getOutcome(owner), "", true};
    return dependency.kind == Dependency::NamedNative ? ofNamedNative(dependency)
                                                      : ofMember(dependency);
  }

  Loss of(const LayoutDependency &dependency) override {
    Jvm &jvm = shrinking.after(*dependency.jvm);
    const Layout &old = *dependency.layout;
    const std::string &name = old.javaClass->name;
    const JavaClass *type = findIfInView(jvm.classes(), getNewName(name));
    if (!type)
      return {.inconclusiveReason =
                  concat("the shrunk code lacks ", name, mapping ? "" : NeedsMapping)};
    try {
      const Layout &layout = jvm.getLayout(*type);
      if (dependency.fields.empty() && layout.size != old.size)
        return {concat("the shrinker changes the size of ", name, " from ", old.size, " to ",
                       layout.size)};
      for (const PlacedField *field : dependency.fields) {
        const StringRef newName = mapping ? mapping->getNewName(field->owner->name, *field->field)
                                                .value_or(field->field->name)
                                          : StringRef(field->field->name);
        const auto moved = llvm::find_if(layout.fields, [&](const PlacedField &placed) {
          return placed.field->name == newName &&
                 placed.owner->name == getNewName(field->owner->name);
        });
        if (moved == layout.fields.end() && !mapping)
          return {.inconclusiveReason =
                      concat("the shrunk code lacks ", field->qualifiedName(), NeedsMapping)};
        if (moved == layout.fields.end())
          return {concat("the shrinker removes the field ", field->qualifiedName())};
        if (moved->offset != field->offset)
          return {concat("the shrinker moves ", field->qualifiedName(), " from offset ",
                         field->offset, " to ", moved->offset)};
      }
    } catch (const Undecided &reason) {
      return {.inconclusiveReason = reason.what()};
    }
    return {};
  }

private:
  StringRef getNewName(StringRef className) const {
    return mapping ? mapping->getNewName(className).value_or(className) : className;
  }

  /// Another class may have been given its name.
  bool keepsName(const JavaClass &type) {
    return getNewName(type.name) == type.name && findIfInView(after, type.name);
  }

  /// An APK holds all of an app. A jar leaves out the libraries that were not given to the
  /// shrinker.
  bool wasShrunk(const JavaClass &type) {
    if (findIfInView(after, getNewName(type.name)) ||
        llvm::any_of(shrunkClasses(), [](const JavaClass *each) { return each->isFromDex; }))
      return true;
    auto getEntry = [&](const std::string &name) {
      const std::string file = before.getFile(name);
      return file.ends_with(".class") ? file.substr(0, file.size() - entryOfClassName(name).size())
                                      : file;
    };
    if (shrunkEntries.empty())
      for (const std::string &name : before.ownNames())
        if (findIfInView(after, getNewName(name)))
          shrunkEntries.insert(getEntry(name));
    return shrunkEntries.contains(getEntry(type.name));
  }

  std::string getOutcome(const JavaClass &type) {
    const StringRef name = getNewName(type.name);
    if (name != type.name && findIfInView(after, name))
      return concat("the shrinker renames the class ", type.name, " to ", quote(name));
    return concat("the shrinker removes ", mapping ? "" : "or renames ", "the class ", type.name);
  }

  /// The message for a member that is not there as it was.
  Loss getLoss(const Dependency &dependency) {
    const auto [owner, member] = dependency.member;
    const std::string what = describeMember(dependency.member);
    Loss loss{concat("the shrinker removes ",
                     mapping || member->name == "<init>" ? "" : "or renames ", what),
              "", true};
    llvm::copy_if(dependency.spelt, std::back_inserter(loss.classes),
                  [&](const JavaClass *type) { return !keepsName(*type); });

    const JavaClass *shrunk = findIfInView(after, getNewName(owner->name));
    const StringRef name = mapping
                               ? mapping->getNewName(owner->name, *member).value_or(member->name)
                               : StringRef(member->name);
    auto isKin = [&](const Member &other) {
      return other.name == name && getShape(other.descriptor) == getShape(member->descriptor);
    };
    if (!shrunk || (llvm::none_of(shrunk->fields, isKin) && llvm::none_of(shrunk->methods, isKin)))
      return loss;
    if (name != member->name) {
      loss.message = concat("the shrinker renames ", what, " to ", quote(name));
    } else if (!loss.classes.empty()) {
      loss.message =
          concat(getOutcome(*loss.classes.front()), ", which changes the descriptor of ", what);
      loss.isOwn = false;
    }
    return loss;
  }

  bool hasMember(const JavaClass &type, const Member &member) {
    return member.name == "<init>"
               ? declares(type, member)
               : llvm::any_of(getSupertypes(after, type).types,
                              [&](const JavaClass *level) { return declares(*level, member); });
  }

  Loss ofMember(const Dependency &dependency) {
    const Member &member = *dependency.member.member;
    // On ART, a constructor may be a superclass's.
    const JavaClass &sought = member.name == "<init>" ? *dependency.member.owner : *dependency.type;
    const JavaClass *type = findIfInView(after, getNewName(sought.name));
    if (type && hasMember(*type, member))
      return {};
    if (type && (dependency.isExact || !type->isAbstract()))
      return getLoss(dependency);

    // An object's own class may still have what its interface or superclass has lost.
    llvm::SetVector<const JavaClass *> subtypes;
    if (type)
      subtypes.insert(resolver.getSubtypes(after, *type).begin(),
                      resolver.getSubtypes(after, *type).end());
    if (!dependency.isExact)
      for (const JavaClass *subtype : resolver.getSubtypes(before, sought))
        subtypes.insert(findIfInView(after, getNewName(subtype->name)));
    subtypes.remove_if([](const JavaClass *subtype) { return !subtype || subtype->isAbstract(); });
    const size_t having = llvm::count_if(
        subtypes, [&](const JavaClass *subtype) { return hasMember(*subtype, member); });
    if (having > 0 && having == subtypes.size())
      return {};
    if (having > 0)
      return {.inconclusiveReason = concat("only some subtypes of ", sought.name, " keep ",
                                           quote(member.name), " in the shrunk code")};
    if (type || !subtypes.empty() || !isAnywhere(member))
      return getLoss(dependency);
    return {.inconclusiveReason =
                concat("the shrunk code lacks ", sought.name, mapping ? "" : NeedsMapping)};
  }

  ArrayRef<const JavaClass *> shrunkClasses() {
    if (allAfter.empty())
      for (const std::string &name : after.ownNames())
        if (const JavaClass *type = findIfInView(after, name))
          allAfter.push_back(type);
    return allAfter;
  }

  bool isAnywhere(const Member &member) {
    return llvm::any_of(shrunkClasses(),
                        [&](const JavaClass *type) { return declares(*type, member); });
  }

  /// It is lost if the shrunk code has it under another name, and not if it lacks it altogether.
  Loss ofNamedNative(const Dependency &dependency) {
    const auto [owner, member] = dependency.member;
    auto isKin = [&](const Member &other) {
      return other.isNative() && other.isStatic() == member->isStatic() &&
             getShape(other.descriptor) == getShape(member->descriptor);
    };
    const JavaClass *type = findIfInView(after, getNewName(owner->name));
    const StringRef name = mapping
                               ? mapping->getNewName(owner->name, *member).value_or(member->name)
                               : StringRef(member->name);
    if (type && llvm::any_of(type->methods, [&](const Member &other) {
          return isKin(other) && other.name == name;
        })) {
      if (!keepsName(*owner))
        return {concat(getOutcome(*owner), ", so that its natives are not found"), "", true};
      const Loss loss = getLoss(dependency);
      return name != member->name || !loss.classes.empty() ? loss : Loss();
    }
    if (mapping)
      return {};
    for (const JavaClass *shrunk : type ? ArrayRef(type) : shrunkClasses()) {
      const JavaClass *original = findIfInView(before, shrunk->name);
      for (const Member &other : shrunk->methods)
        if (isKin(other) && (!original || llvm::none_of(original->methods, [&](const Member &old) {
              return old.name == other.name;
            })))
          return type || other.name == member->name
                     ? Loss{concat("the shrinker renames ", describeMember(dependency.member),
                                   type ? "" : ", or its class"),
                            "", true}
                     : Loss{.inconclusiveReason = concat(
                                "the shrunk code has a native that may be this one", NeedsMapping)};
    }
    return {};
  }

  Shrinking &shrinking;
  const std::optional<Mapping> &mapping;
  Resolver &resolver;
  Classes &before;
  Classes &after;
  std::vector<const JavaClass *> allAfter;
  std::set<std::string> shrunkEntries;
};

} // namespace

std::string describeMember(bytecode::Linked linked) {
  const auto [owner, member] = linked;
  if (!member->descriptor.starts_with("("))
    return concat("the field ", owner->name, ".", member->name);
  const std::string method = displayMethod(*owner, *member);
  return member->name == "<init>"
             ? concat("the constructor ", owner->name, method.substr(method.rfind('(')))
             : "the method " + method;
}

std::unique_ptr<Losses> lossesInShrunkCode(Context &context) {
  return std::make_unique<ShrunkLosses>(context);
}

} // namespace jvmlayout
