#include "jni/lookups/Resolver.h"

#include "java/bytecode/Linking.h"
#include "jni/lookups/Kotlin.h"
#include "model/Descriptor.h"

#include "llvm/ADT/STLExtras.h"

namespace jvmlayout {
namespace {

struct Declared {
  const JavaClass *owner;
  const Member *member;
};

/// The members that the look-up can see, in the order in which the JVM searches them.
std::vector<Declared> visibleMembers(const Supertypes &all, const Lookup &lookup) {
  std::vector<Declared> visible;
  for (const JavaClass *type : all.types) {
    const bool isOwn = type == all.types.front();
    if (lookup.isField)
      for (const Field &field : type->fields)
        visible.push_back({type, &field});
    else
      for (const Member &method : type->methods)
        if (method.name.starts_with("<")
                ? isOwn && !lookup.owner.text.starts_with("[")
                : isOwn || !type->isInterface() ||
                      (method.flags & (access::Static | access::Private)) == 0)
          visible.push_back({type, &method});
  }
  return visible;
}

bool hasDescriptor(const Declared &declared, StringRef descriptor) {
  const StringRef own = declared.member->descriptor;
  if (declared.owner->origin != ClassOrigin::Spec)
    return own == descriptor;
  // The spec does not say what a type variable's bound is.
  const StringRef typed = own.ltrim('[');
  const bool mayBeVariable =
      typed.starts_with("L") && (typed.upper() == typed || typed.ends_with("T;"));
  return canNameType(own, descriptor) ||
         (mayBeVariable && descriptor.starts_with(own.drop_back(typed.size() - 1)));
}

bool isMethodOfObject(StringRef name) {
  return isOneOf(name, {"<init>", "clone", "equals", "finalize", "getClass", "hashCode", "notify",
                        "notifyAll", "toString", "wait"});
}

/// Why a member that was not found may exist all the same.
std::string findInconclusiveReason(const Supertypes &all, const Lookup &lookup, bool nameExists) {
  const JavaClass &type = *all.types.front();
  if (lookup.name == "<init>" && type.origin != ClassOrigin::Spec)
    return "";
  if (lookup.isField && (!lookup.isStatic || nameExists))
    return all.missingSuperclass;
  if (!lookup.isField && isMethodOfObject(lookup.name) && all.missingInterface.empty())
    for (const JavaClass *level : all.types)
      if (level->origin == ClassOrigin::Spec)
        return "the methods of java.lang.Object must come from a JDK of the VM's release, and none "
               "was found";
  return all.missingInterface;
}

Resolution describeMissing(const JavaClass &type, const Lookup &lookup, StringRef name,
                           ArrayRef<Declared> visible) {
  const StringRef kind = lookup.isField ? "field" : "method";
  Resolution missing{Resolution::Missing};
  missing.isAboutJdk = type.origin == ClassOrigin::Jdk;
  std::vector<std::string> names;
  std::vector<std::string> descriptors;
  for (const Declared &declared : visible) {
    const Member &member = *declared.member;
    names.push_back(member.name);
    if (member.name != name)
      continue;
    if (hasDescriptor(declared, fromModifiedUtf8(lookup.descriptor))) {
      missing.hasOtherDescriptor = false;
      missing.text = concat(declared.owner->name, ".", name, " is ",
                            member.isStatic() ? "a static " : "an instance ", kind, "; use ",
                            lookupFunctionFor(lookup.isField, member.isStatic()).name);
      return missing;
    }
    missing.hasOtherDescriptor = true;
    if (declared.owner->origin == ClassOrigin::Spec && isReference(member.descriptor)) {
      missing.text =
          concat(type.name, " has no field ", quote(name), " of type ", quote(lookup.descriptor),
                 "; the spec declares it as ", quote(getJavaType(member.descriptor)));
      return missing;
    }
    if (!llvm::is_contained(descriptors, member.descriptor))
      descriptors.push_back(member.descriptor);
  }
  if (name == "<init>")
    missing.text =
        concat(lookup.owner.text.starts_with("[") ? displayClass(lookup.owner.text) : type.name,
               " has no constructor ", quote(lookup.descriptor));
  else
    missing.text = concat(type.name, " has no ", kind, " ", quote(name),
                          descriptors.empty() ? didYouMean(name, names)
                                              : concat(" of type ", quote(lookup.descriptor)));
  missing.hasNearName = descriptors.empty() && !nearestNames(name, names).empty();
  if (descriptors.size() == 1)
    missing.correction = descriptors.front();
  constexpr size_t MaxListed = 3;
  if (descriptors.size() > MaxListed) {
    llvm::stable_sort(descriptors, [&](StringRef a, StringRef b) {
      return lookup.descriptor.edit_distance(a) < lookup.descriptor.edit_distance(b);
    });
    missing.text += concat("; the nearest of its ", descriptors.size(), " descriptors are ",
                           formatQuotedList(ArrayRef(descriptors).take_front(MaxListed)));
  } else if (!descriptors.empty()) {
    missing.text +=
        concat(descriptors.size() == 1 ? "; its descriptor is " : "; its descriptors are ",
               formatQuotedList(descriptors));
  }
  return missing;
}

std::optional<Resolution> findMember(ArrayRef<Declared> visible, const Lookup &lookup) {
  const std::string name = fromModifiedUtf8(lookup.name);
  const std::string descriptor = fromModifiedUtf8(lookup.descriptor);
  for (const Declared &declared : visible) {
    if (declared.member->name != name || !hasDescriptor(declared, descriptor))
      continue;
    if (declared.member->isStatic() == lookup.isStatic)
      return Resolution{Resolution::Found, {}, declared.owner, declared.member};
    // The JVM settles on the first method that matches, and only then asks whether it is static.
    if (!lookup.isField)
      break;
  }
  return std::nullopt;
}

/// Nothing where no superclass has one either.
std::optional<Resolution> findInheritedConstructor(const Supertypes &all, const Lookup &lookup) {
  for (const JavaClass *super : llvm::drop_begin(all.types))
    if (std::optional<Resolution> found = findMember(visibleMembers({{super}}, lookup), lookup))
      return found;
  if (all.missingSuperclass.empty())
    return std::nullopt;
  return Resolution{Resolution::Open, all.missingSuperclass};
}

/// A dot may stand for the `$` of a nested class.
std::string asLoaded(Classes &classes, const std::string &name) {
  try {
    const JavaClass *found = isInternalName(name) ? classes.resolve(name) : nullptr;
    return found ? withSlashes(found->name) : name;
  } catch (const Undecided &) {
    return name;
  }
}

Resolution undecided(const Undecided &reason) {
  return {.outcome = Resolution::Open,
          .text = reason.what(),
          .isAboutJdk = dynamic_cast<const MissingJdk *>(&reason) != nullptr};
}

Resolution notModifiedUtf8(StringRef what) {
  return {Resolution::Malformed, concat(what, NotModifiedUtf8)};
}

Resolution malformedClassName(Classes &classes, StringRef name) {
  std::string right = withSlashes(name);
  if (right.starts_with("L") && right.ends_with(";"))
    right = right.substr(1, right.size() - 2);
  else if (right.ends_with("[]"))
    right = getDescriptor(right);
  else if (right.starts_with("[L") && !right.ends_with(";"))
    right += ";";
  right = asLoaded(classes, right);
  const bool mended = right.starts_with("[") ? isFieldDescriptor(right) : isInternalName(right);
  return {Resolution::Malformed,
          concat(quote(name), " is not a class name as FindClass takes it",
                 mended ? "; it should be " + quote(right) : ""),
          nullptr, nullptr, mended ? right : ""};
}

/// Another library may well have a class of the same name. So in a package that the class path
/// lacks, a namesake must be tied to native code, or lie in much the same package.
bool isLikelyMeant(const JavaClass &namesake, StringRef name) {
  const StringRef package = getPackage(name);
  const StringRef own = namesake.name;
  return package.empty() || own.ends_with(concat(".", name)) ||
         (own.contains('.') && name.ends_with(concat(".", own))) ||
         (package.size() > 3 && package.edit_distance(getPackage(own)) <= 1) ||
         llvm::any_of(namesake.methods, [](const Member &method) { return method.isNative(); });
}

/// What a name stands for whose package was renamed or left out.
std::vector<std::string> classesMeantBy(Classes &classes, StringRef name) {
  std::vector<std::string> meant;
  for (const JavaClass *namesake : classes.findSameNamed(name))
    if (isLikelyMeant(*namesake, name))
      meant.push_back(withSlashes(namesake->name));
  if (meant.empty() && getPackage(name).empty() && classes.hasClassPath() && classes.hasJdk())
    for (const StringRef known : classes.jdkNames())
      if (known.starts_with("java.") && known.rsplit('.').second == name)
        meant.push_back(withSlashes(known));
  meant.resize(std::min<size_t>(meant.size(), 3));
  return meant;
}

} // namespace

std::string descriptorProblem(StringRef descriptor, bool isField) {
  if (isField ? isFieldDescriptor(descriptor) : parseMethodDescriptor(descriptor).has_value())
    return "";
  return concat(quote(descriptor), " is not a ", isField ? "field" : "method", " descriptor");
}

Resolution Resolver::resolveClass(Jvm &jvm, StringRef name) {
  if (!isModifiedUtf8(name))
    return notModifiedUtf8("the class's name");
  if (const StringRef inner = classNameIn(name);
      inner != name && isInternalName(inner) && !resolveClass(jvm, inner).isFault())
    return {.outcome = Resolution::Malformed,
            .text = concat(quote(name),
                           " is a descriptor, which HotSpot accepts with a warning under "
                           "-Xcheck:jni, and Android refuses; it should be ",
                           quote(inner)),
            .correction = inner.str(),
            .isTolerated = jvm.vm().jni().takesDescriptorAsClass};
  if (const std::string slashed = withSlashes(name);
      slashed != name && jvm.vm().jni().takesDottedClass && !resolveClass(jvm, slashed).isFault())
    return {.outcome = Resolution::Malformed,
            .text = concat(quote(name),
                           " has dots, which ART accepts until CheckJNI is on; it should be ",
                           quote(slashed)),
            .correction = slashed,
            .isTolerated = true};
  if (name.starts_with("[") ? !isFieldDescriptor(name) : !isInternalName(name))
    return malformedClassName(jvm.classes(), name);
  if (name.starts_with("[")) {
    const StringRef element = name.ltrim('[');
    if (getPrimitive(element))
      return {};
    name = element.drop_front().drop_back();
  }
  if (primitiveNamed(name))
    return {Resolution::Missing,
            concat(quote(name), " is a primitive type, which FindClass cannot find")};
  return resolveWellFormed(jvm, name);
}

Resolution Resolver::resolveWellFormed(Jvm &jvm, StringRef name) {
  Classes &classes = jvm.classes();
  const std::string dotted = withDots(fromModifiedUtf8(name));
  try {
    if (const JavaClass *found = classes.find(dotted))
      return classes.platform() && found->origin == ClassOrigin::Jdk
                 ? platformApi.judgeClass(jvm, dotted, found)
                 : Resolution{Resolution::Found, {}, found};
    if (const JavaClass *nested = classes.resolve(dotted))
      return nested->origin == ClassOrigin::Spec && !StringRef(nested->name).contains('$')
                 ? Resolution{Resolution::Found, {}, nested}
                 : Resolution{Resolution::Missing, concat("there is no class ", quote(name),
                                                          didYouMean({withSlashes(nested->name)}))};
    if (classes.wouldBePlatforms(dotted))
      return platformApi.judgeClass(jvm, dotted, nullptr);
    if (!classes.coversPackage(getPackage(dotted))) {
      if (const std::vector<std::string> meant = classesMeantBy(classes, dotted); !meant.empty())
        return {Resolution::Missing, concat("there is no class ", quote(name), didYouMean(meant))};
      return {Resolution::Open, concat("the class path does not cover the package of ", dotted)};
    }
    const JavaClass *file = kotlinFileClass(classes, dotted);
    Resolution missing{Resolution::Missing, concat("there is no class ", quote(name),
                                                   file ? concat("; ", causeOfFileClass(*file))
                                                        : withSlashes(classes.suggestFor(dotted)))};
    missing.isAboutJdk =
        !classes.hasClassPath() || llvm::none_of(classes.ownNames(), [&](StringRef own) {
          return getPackage(own) == getPackage(dotted);
        });
    return missing;
  } catch (const Undecided &reason) {
    return undecided(reason);
  }
}

const std::vector<const JavaClass *> &Resolver::getSubtypes(Classes &classes,
                                                            const JavaClass &bound) {
  const auto [entry, isNew] = subtypes.try_emplace(&bound);
  if (!isNew || bound.isFinal() || bound.name == ObjectClass)
    return entry->second;
  std::vector<std::string> names = classes.ownNames();
  if (bound.origin == ClassOrigin::Jdk)
    llvm::append_range(names, classes.jdkNames());
  for (const std::string &name : names) {
    try {
      const JavaClass *type = classes.resolve(name);
      if (type && type != &bound && llvm::is_contained(getSupertypes(classes, *type).types, &bound))
        entry->second.push_back(type);
    } catch (const Undecided &) {
      // A class that cannot be loaded is no known subtype.
      continue;
    }
  }
  return entry->second;
}

bool Resolver::isInSomeSubtype(Classes &classes, const JavaClass &bound, const Lookup &lookup) {
  // With interfaces about, a subtype may also inherit it from a type that is no subtype.
  bool mayBeInherited = false;
  auto hasIt = [&](const JavaClass *type) {
    const Supertypes all = type ? getSupertypes(classes, *type) : Supertypes();
    const bool isSubtype = llvm::is_contained(all.types, &bound);
    const bool counts = isSubtype || (type && (bound.isInterface() || type->isInterface()));
    const bool has = counts && findMember(visibleMembers(all, lookup), lookup);
    mayBeInherited |= has;
    return has && isSubtype;
  };
  // Those that declare it can be found with no need to parse all the JDK's classes.
  if (bound.origin == ClassOrigin::Jdk && !bound.isFinal() && bound.name != ObjectClass &&
      !subtypes.contains(&bound)) {
    const StringRef clue =
        lookup.descriptor.size() > lookup.name.size() ? lookup.descriptor : lookup.name;
    auto isInClass = [&](const std::string &name) {
      return hasIt(bytecode::findIfInView(classes, name));
    };
    if (llvm::any_of(classes.ownNames(), isInClass) ||
        llvm::any_of(classes.jdkNames(), [&](const std::string &name) {
          return classes.jdkClassMentions(name, clue) && isInClass(name);
        }))
      return true;
    if (!mayBeInherited && ++searches <= MaxSearches)
      return false;
  }
  return llvm::any_of(getSubtypes(classes, bound), hasIt);
}

Resolution Resolver::resolveIn(Jvm &jvm, const Lookup &lookup) {
  Classes &classes = jvm.classes();
  const bool isArray = lookup.owner.text.starts_with("[");
  const JavaClass *type = classNamed(classes, isArray ? "java/lang/Object" : lookup.owner.text);
  if (!type && classes.wouldBePlatforms(withDots(lookup.owner.text)))
    return {.outcome = Resolution::Open,
            .text =
                concat(displayClass(lookup.owner.text), " is not in the platform's android.jar"),
            .isAboutJdk = true};
  if (!type)
    return {Resolution::Open, concat(displayClass(lookup.owner.text), " is not on the class path")};
  const Supertypes all = getSupertypes(classes, *type);
  const std::vector<Declared> visible = visibleMembers(all, lookup);
  if (const std::optional<Resolution> found = findMember(visible, lookup))
    return platformApi.judgeMember(jvm, all, lookup, *found);
  if (lookup.name == "<init>" && jvm.vm().jni().inheritsConstructors && !isArray)
    if (const std::optional<Resolution> inherited = findInheritedConstructor(all, lookup))
      return *inherited;

  if (!lookup.owner.isExact && !isArray) {
    if (isInSomeSubtype(classes, *type, lookup))
      return {.owner = type, .isInSubtype = true};
    if (type->name == ObjectClass || type->isAbstract() || type->isInterface())
      return {Resolution::Open, concat("the object is only known to be ", withArticle(type->name),
                                       ", and a subtype may have ", quote(lookup.name))};
  }
  const std::string name = fromModifiedUtf8(lookup.name);
  const bool nameExists = llvm::any_of(
      visible, [&](const Declared &declared) { return declared.member->name == name; });
  if (std::string inconclusiveReason = findInconclusiveReason(all, lookup, nameExists);
      !inconclusiveReason.empty())
    return {Resolution::Open, std::move(inconclusiveReason)};
  Resolution missing = describeMissing(*type, lookup, name, visible);
  if (const std::string cause = explainLookup(classes, *type, lookup, missing.correction);
      !cause.empty())
    missing.text = concat(StringRef(missing.text).split("; did you mean ").first, "; ", cause);
  return platformApi.judgeMember(jvm, all, lookup, std::move(missing));
}

const Resolution &Resolver::resolveMember(Jvm &jvm, const Lookup &lookup) {
  const auto [entry, isNew] = members[&jvm.classes()].try_emplace(lookup);
  Resolution &result = entry->second;
  if (!isNew)
    return result;
  if (lookup.owner.kind != Value::Class) {
    result = {Resolution::Open,
              concat("its class ", lookup.owner.text.empty() ? "is not known" : lookup.owner.text)};
  } else if (const Resolution owner =
                 lookup.owner.isExact ? resolveClass(jvm, lookup.owner.text) : Resolution();
             owner.isFault() && owner.since == 0 && !owner.isTolerated) {
    result = {Resolution::NoClass};
  } else {
    try {
      Lookup spelt = lookup;
      if (owner.isTolerated)
        spelt.owner.text = owner.correction;
      result = resolveIn(jvm, spelt);
    } catch (const Undecided &reason) {
      result = undecided(reason);
    }
  }
  if (const std::string problem = descriptorProblem(lookup.descriptor, lookup.isField);
      !problem.empty())
    result = {Resolution::Malformed,
              concat(problem, result.correction.empty() ? ""
                                                        : concat("; that of ", quote(lookup.name),
                                                                 " is ", quote(result.correction))),
              nullptr, nullptr, result.correction};
  else if (!isModifiedUtf8(lookup.name) || !isModifiedUtf8(lookup.descriptor))
    result = notModifiedUtf8(isModifiedUtf8(lookup.name) ? "the descriptor" : "the member's name");
  else if (lookup.name.find_first_of(lookup.isField ? "./;[" : "./;[()") != StringRef::npos)
    result = {Resolution::Malformed, concat(quote(lookup.name), " is not a member's name")};
  return result;
}

} // namespace jvmlayout
