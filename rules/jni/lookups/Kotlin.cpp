#include "jni/lookups/Kotlin.h"
#include "java/bytecode/Linking.h"
#include "java/classes/KotlinMetadata.h"
#include "model/Descriptor.h"

#include "llvm/ADT/StringExtras.h"

namespace jvmlayout {
namespace {

using bytecode::findIfInView;

constexpr StringRef Continuation = "Lkotlin/coroutines/Continuation;)Ljava/lang/Object;";

/// A shrinker drops the annotation.
bool isKotlins(const JavaClass &javaClass) {
  return llvm::is_contained(javaClass.annotations, KotlinMetadata) ||
         javaClass.sourceFile.ends_with(".kt");
}

bool isField(const Member &member) { return !member.descriptor.starts_with("("); }

bool holdsInstanceOf(const JavaClass &holder, const JavaClass &object, StringRef fieldName) {
  return llvm::any_of(holder.fields, [&](const Field &field) {
    return field.isStatic() && field.name == fieldName &&
           field.descriptor == getDescriptor(object.name);
  });
}

/// A companion may have any name. Its class keeps it in a static field of that name.
const JavaClass *getCompanion(Classes &classes, const JavaClass &outer) {
  for (const Field &field : outer.fields)
    if (const std::string name = concat(outer.name, "$", field.name);
        field.isStatic() && field.descriptor == getDescriptor(name))
      return findIfInView(classes, name);
  return nullptr;
}

const JavaClass *outerOfCompanion(Classes &classes, const JavaClass &inner) {
  const auto [outerName, own] = StringRef(inner.name).rsplit('$');
  const JavaClass *outer = own.empty() ? nullptr : findIfInView(classes, outerName);
  return outer && holdsInstanceOf(*outer, inner, own) ? outer : nullptr;
}

/// Why a member that is written as `written` would be compiled as this one; empty if it would not.
std::string causeOfName(const JavaClass &owner, const Member &member, StringRef written) {
  StringRef suffix = member.name;
  if (suffix.consume_front(written) && !suffix.empty()) {
    if (suffix == "$delegate")
      return "Kotlin gives a delegated property, such as one that is 'by lazy', no field for its "
             "value";
    if (suffix.starts_with("-") && !suffix.ends_with("$default") &&
        !suffix.ends_with("$annotations"))
      return "Kotlin adds a suffix to the name of a function that takes or returns a value class, "
             "and uses its underlying type";
    if (suffix.consume_front("$") && !suffix.contains('$') && !isField(member) &&
        !(member.flags & (access::Synthetic | access::Private)))
      return "Kotlin adds the module's name to that of an internal member";
  }
  for (const StringRef verb : {"get", "set"})
    if (StringRef rest = member.name;
        !isField(member) && !written.empty() && rest.consume_front(verb) &&
        !(member.flags & access::Synthetic) &&
        rest.substr(0, rest.find_first_of("-$")) ==
            concat(llvm::toUpper(written.front()), written.drop_front()))
      return "Kotlin compiles a property to accessors";
  for (const KotlinName &name : owner.kotlinNames)
    if (name.written == written && name.compiled == member.name)
      return llvm::is_contained(member.annotations, "Lkotlin/jvm/JvmName;") || !name.isProperty
                 ? "its @JvmName renames it"
                 : "Kotlin compiles a property to accessors";
  return "";
}

std::string describe(const KotlinMember &found, const JavaClass &asked) {
  const Member &member = *found.member;
  return concat("the ", member.isStatic() ? "static " : "", isField(member) ? "field " : "method ",
                quote(member.name), " of type ", quote(member.descriptor),
                found.owner == &asked ? "" : " in " + quote(withSlashes(found.owner->name)));
}

} // namespace

std::vector<KotlinMember> compiledByKotlin(Classes &classes, const JavaClass &javaClass,
                                           StringRef name) {
  std::vector<KotlinMember> found;
  auto search = [&](const JavaClass *owner, StringRef whyThere) {
    if (!owner || !isKotlins(*owner))
      return;
    auto consider = [&](const Member &member) {
      std::string cause = causeOfName(*owner, member, name);
      if (!whyThere.empty() && (!cause.empty() || member.name == name))
        cause = concat(whyThere, cause.empty() ? "" : ", and ", cause);
      if (!cause.empty() && !member.name.starts_with("<"))
        found.push_back({owner, &member, std::move(cause)});
    };
    llvm::for_each(owner->fields, consider);
    llvm::for_each(owner->methods, consider);
  };
  for (const std::string &level : bytecode::getSupertypes(classes, javaClass.name))
    search(findIfInView(classes, level), "");
  search(getCompanion(classes, javaClass),
         "Kotlin keeps a companion's functions in its own class unless they are @JvmStatic");
  search(outerOfCompanion(classes, javaClass),
         "Kotlin puts a companion's fields, and its @JvmStatic natives, in the class around it");
  return found;
}

std::string explainLookup(Classes &classes, const JavaClass &javaClass, const Lookup &lookup,
                          StringRef onlyDescriptor) {
  if (!isKotlins(javaClass))
    return "";
  if (onlyDescriptor.ends_with(Continuation) && !lookup.descriptor.contains("Continuation;"))
    return "Kotlin gives a suspend function a last Continuation, and makes it return Object";
  const auto own = llvm::find_if(javaClass.fields,
                                 [&](const Field &field) { return field.name == lookup.name; });
  if (lookup.isField && own != javaClass.fields.end())
    return own->isStatic() && !lookup.isStatic
               ? "Kotlin makes the fields of an object or a companion static"
               : "";

  std::vector<KotlinMember> found = compiledByKotlin(classes, javaClass, lookup.name);
  // A class that has the name itself needs another descriptor, unless an overload was renamed.
  if (!onlyDescriptor.empty())
    llvm::erase_if(found,
                   [&](const KotlinMember &each) { return each.member->name == lookup.name; });
  if (found.empty())
    return "";
  auto getRank = [&](const KotlinMember &each) {
    return std::tuple(
        each.member->name.ends_with("$delegate"), isField(*each.member) != lookup.isField,
        each.member->descriptor != lookup.descriptor, each.member->name.starts_with("set"));
  };
  const KotlinMember &best = *std::ranges::min_element(found, {}, getRank);
  const auto delegate = llvm::find_if(
      found, [](const KotlinMember &each) { return each.member->name.ends_with("$delegate"); });
  if (delegate != found.end() && lookup.isField)
    return concat(delegate->cause, ": ", quote(delegate->member->name), " holds the delegate",
                  &best == &*delegate ? "" : ", so call " + describe(best, javaClass));
  return concat(best.cause, ": look up ", describe(best, javaClass));
}

const JavaClass *kotlinFileClass(Classes &classes, StringRef binaryName) {
  const JavaClass *found = findIfInView(classes, concat(binaryName, "Kt"));
  return found && isKotlins(*found) ? found : nullptr;
}

std::string causeOfFileClass(const JavaClass &fileClass) {
  return concat("Kotlin puts the top level of a file in the class ",
                quote(withSlashes(fileClass.name)));
}

} // namespace jvmlayout
