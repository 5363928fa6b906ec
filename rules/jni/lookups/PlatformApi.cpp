#include "jni/lookups/PlatformApi.h"
#include "jni/lookups/Resolver.h"
#include "model/Descriptor.h"

#include "llvm/ADT/StringExtras.h"

namespace jvmlayout {
namespace {

using android::Span;

constexpr StringRef OwnedByOpenJdk = "; OpenJDK has one, but Android's java.* is not OpenJDK's";

bool isPlatforms(const JavaClass &type) { return type.origin == ClassOrigin::Jdk; }

bool swapsTwoLetters(StringRef written, StringRef name) {
  const size_t first = std::ranges::mismatch(written, name).in1 - written.begin();
  std::string swapped = written.str();
  if (first + 1 >= swapped.size())
    return false;
  std::swap(swapped[first], swapped[first + 1]);
  return swapped == name;
}

/// Much stricter than a suggestion, as it turns a warning into an error. Names that differ in a
/// number, or by the `I` of a binder's interface, are often both real.
bool isSlipFor(StringRef written, StringRef name) {
  auto withoutDigits = [](StringRef text) { return text.rtrim("0123456789"); };
  const unsigned limit = written.size() < 4 ? 0 : written.size() < 12 ? 1 : 2;
  return withoutDigits(written) != withoutDigits(name) && written != concat("I", name) &&
         (written.edit_distance_insensitive(name, true, limit + 1) <= limit ||
          (limit > 0 && swapsTwoLetters(written, name)));
}

std::vector<std::string> classesMeantBy(Classes &classes, StringRef name) {
  std::vector<std::string> meant;
  const StringRef own = name.substr(name.rfind('.') + 1);
  for (const StringRef known : classes.jdkNames()) {
    const StringRef other = known.substr(known.rfind('.') + 1);
    // A class that was sought in the wrong public package.
    const bool isMoved = own == other &&
                         (name.starts_with("java.") || name.starts_with("android.")) &&
                         name.split('.').first == known.split('.').first;
    if (meant.size() < 3 &&
        (isMoved || (getPackage(known) == getPackage(name) && isSlipFor(own, other))))
      meant.push_back(withSlashes(known));
  }
  return meant;
}

/// Hidden overloads mostly take further parameters, and hidden constructors any at all.
bool isNearMiss(const Member &member, const Lookup &lookup) {
  if (member.name != lookup.name)
    return member.descriptor == lookup.descriptor && isSlipFor(lookup.name, member.name);
  const std::optional<MethodType> own = parseMethodDescriptor(member.descriptor);
  const std::optional<MethodType> expected = parseMethodDescriptor(lookup.descriptor);
  if (!own || !expected)
    return true;
  return own->parameters.size() == expected->parameters.size() &&
         (lookup.name != "<init>" || lookup.descriptor.edit_distance(member.descriptor) <= 2);
}

bool hasMember(const JavaClass &type, bool isField,
               llvm::function_ref<bool(const Member &)> predicate) {
  return isField ? llvm::any_of(type.fields, predicate) : llvm::any_of(type.methods, predicate);
}

/// The platform's types that the class is, or that the app's part of its hierarchy names.
std::vector<StringRef> getEntryTypes(const Supertypes &all) {
  if (isPlatforms(*all.types.front()))
    return {all.types.front()->name};
  std::vector<StringRef> names;
  for (const JavaClass *type : all.types) {
    if (!isPlatforms(*type)) {
      names.emplace_back(type->superName);
      llvm::append_range(names, type->interfaces);
    }
  }
  return names;
}

/// Whether the look-up could be meant for a member of the platform's that android.jar leaves out.
bool canMeanPlatform(Classes &classes, const Supertypes &all, const Lookup &lookup,
                     const Resolution &plain) {
  const JavaClass &type = *all.types.front();
  if (isPlatforms(type))
    return type.name != ObjectClass;
  auto isOwnClass = [&](const std::string &name) { return !classes.wouldBePlatforms(name); };
  return lookup.name != "<init>" && !plain.hasNearName &&
         llvm::none_of(classesInDescriptor(lookup.descriptor), isOwnClass) &&
         llvm::none_of(all.types,
                       [&](const JavaClass *level) {
                         return !isPlatforms(*level) &&
                                hasMember(*level, lookup.isField, [&](const Member &member) {
                                  return member.name.starts_with(lookup.name);
                                });
                       }) &&
         llvm::any_of(all.types, [](const JavaClass *level) {
           return isPlatforms(*level) && !level->isInterface() &&
                  !isOneOf(level->name, {ObjectClass, "java.lang.Enum"});
         });
}

Resolution open(Resolution known, std::string reason) {
  known.outcome = Resolution::Open;
  known.text = std::move(reason);
  return known;
}

/// `known` has the class or the member, where android.jar does.
Resolution judgeByLevel(Jvm &jvm, StringRef what, const std::optional<Span> &span, Resolution known,
                        StringRef ifHidden) {
  android::Platform &platform = *jvm.classes().platform();
  const unsigned level = std::max(jvm.vm().apiLevel, known.firstLevel);
  known.isAboutJdk = true;
  if (span && span->since > level) {
    known.outcome = Resolution::Missing;
    known.since = span->since;
    known.text = concat(what, " dates from API level ", span->since);
    return known;
  }
  if (span && span->removed <= level) {
    known.mayBeHidden = true;
    return open(known, concat(what, " left the public API at level ", span->removed,
                              ", and may be hidden since"));
  }
  if (known.owner) {
    if (span || level >= platform.level() || platform.versions().newestLevel >= platform.level())
      return known;
    return open(
        known, concat("the platform has no api-versions.xml that says since when there is ", what));
  }
  if (span)
    return open(
        known, concat(what, " is public at some levels, but is not in the platform's android.jar"));
  if (level > platform.newestLevel() && platform.newestLevel() != 0)
    return open(known, concat(what, " is not public up to API level ", platform.newestLevel(),
                              ", and the platform knows no later one"));
  known.mayBeHidden = true;
  return open(known, concat(what, " is not in Android's public API, and may be hidden", ifHidden,
                            "; a device may lack it or deny it"));
}

} // namespace

std::optional<JavaClass> PlatformApi::inOpenJdk(StringRef binaryName) {
  if (!binaryName.starts_with("java."))
    return std::nullopt;
  if (!openJdk) {
    const JavaHome home = project.javaHomes().defaultHome().value_or(JavaHome());
    openJdk.emplace(home.classFiles, home.version.release);
  }
  return openJdk->load(binaryName);
}

Resolution PlatformApi::judgeClass(Jvm &jvm, const std::string &binaryName,
                                   const JavaClass *found) {
  if (binaryName == ObjectClass)
    return {Resolution::Found, {}, found};
  const std::string name = quote(withSlashes(binaryName));
  const std::optional<Span> span = jvm.classes().platform()->versions().ofClass(binaryName);
  const bool isUnknown = !found && !span;
  const bool isOpenJdks = isUnknown && inOpenJdk(binaryName);
  if (isUnknown && !isOpenJdks)
    if (const std::vector<std::string> meant = classesMeantBy(jvm.classes(), binaryName);
        !meant.empty())
      return {.outcome = Resolution::Missing,
              .text = concat("there is no class ", name, didYouMean(meant)),
              .isAboutJdk = true};
  return judgeByLevel(jvm, "the class " + name, span, {Resolution::Found, {}, found},
                      isOpenJdks ? OwnedByOpenJdk : "");
}

Resolution PlatformApi::judgeMember(Jvm &jvm, const Supertypes &all, const Lookup &lookup,
                                    Resolution plain) {
  Classes &classes = jvm.classes();
  if (!classes.platform() ||
      (plain.owner ? !isPlatforms(*plain.owner) || plain.owner->name == ObjectClass
                   : !canMeanPlatform(classes, all, lookup, plain)))
    return plain;

  const android::ApiVersions &versions = classes.platform()->versions();
  const JavaClass &type = *all.types.front();
  const std::string key = concat(lookup.name, lookup.isField ? "" : lookup.descriptor);
  std::optional<Span> span;
  for (const StringRef name : getEntryTypes(all))
    if (const std::optional<Span> own = versions.ofMember(name, key);
        own && (!span || own->since < span->since))
      span = own;

  auto isAny = [&](llvm::function_ref<bool(const Member &)> predicate) {
    return llvm::any_of(
        ArrayRef(all.types).take_front(lookup.name == "<init>" ? 1 : all.types.size()),
        [&](const JavaClass *level) { return hasMember(*level, lookup.isField, predicate); });
  };
  const std::optional<JavaClass> twin = plain.owner ? std::nullopt : inOpenJdk(type.name);
  const bool isOpenJdks =
      twin && hasMember(*twin, lookup.isField, [&](const Member &member) {
        return member.name == lookup.name && member.descriptor == lookup.descriptor;
      });
  // A later level may have added an overload, but hardly a name that is a slip away from an old
  // one.
  const bool isLater = jvm.vm().apiLevel > classes.platform()->newestLevel();
  if (!plain.owner && isAny([&](const Member &member) {
        const bool isSame = member.name == lookup.name;
        if (isSame && (lookup.isField || member.descriptor == lookup.descriptor))
          return true;
        return !span && !isOpenJdks && !(isSame && isLater) && isNearMiss(member, lookup);
      }))
    return plain;

  const std::string what =
      lookup.name == "<init>"
          ? concat("the constructor ", quote(lookup.descriptor), " of ", type.name)
          : concat("the ", lookup.isField ? "field " : "method ", quote(lookup.name),
                   plain.hasOtherDescriptor ? " of type " + quote(lookup.descriptor) : "", " of ",
                   type.name);
  if (!plain.owner && !isPlatforms(type) && !span) {
    Resolution hidden = judgeByLevel(jvm, what, span, {}, "");
    if (hidden.mayBeHidden)
      hidden.text =
          concat(plain.text, ", unless it is a hidden one of the platform's classes above it");
    return hidden;
  }
  Resolution known{Resolution::Found, {}, plain.owner, plain.member};
  known.firstLevel = versions.ofClass(type.name).value_or(Span()).since;
  const StringRef overloads =
      plain.hasOtherDescriptor ? StringRef(plain.text).split("; ").second : "";
  return judgeByLevel(
      jvm, what, span, known,
      concat(isOpenJdks ? OwnedByOpenJdk : "", overloads.empty() ? "" : "; ", overloads));
}

} // namespace jvmlayout
