// Functions that the JVM finds by their `Java_` names.

#include "jni/lookups/Kotlin.h"
#include "jni/natives/Implementations.h"
#include "jni/natives/NativeNames.h"
#include "jni/natives/Signatures.h"
#include "model/art/ApiLevel.h"
#include "support/Files.h"

#include "llvm/ADT/STLExtras.h"

namespace jvmlayout {
namespace {

/// `method` is null for a hook.
std::string linkageProblem(const ir::Function &function, const Member *method, bool isCalled) {
  const std::string lead = concat("the JVM never finds ", quote(function.symbol()), ", as it ");
  if (function.isInternal)
    return lead + "is not visible outside its file";
  if (!function.hasCLinkage && function.unmatchedPrototype.file.empty())
    return lead + "has C++ linkage; declare it extern \"C\"";
  if (!function.hasCLinkage && function.isInNamespace)
    return lead + "is in a namespace, apart from its prototype, and so has C++ linkage";
  if (!function.hasCLinkage) {
    const StringRef receiver = method && method->isStatic() ? "jclass" : "jobject";
    const bool receiverDiffers =
        method && function.parameters.size() > 1 && function.parameters[1].jniName != receiver;
    return lead + "differs from its prototype, and so is an overload with C++ linkage" +
           (receiverDiffers
                ? concat("; the method is ", method->isStatic() ? "static" : "not static",
                         ", and the second parameter should be ", quote(receiver))
                : "");
  }
  // Another file may emit a header's inline function.
  if (function.isDiscardable && !isCalled && !isHeader(function.location.file))
    return lead + "is inline, and so is not compiled into the library";
  return function.isHidden ? lead + "is not exported; declare it JNIEXPORT" : "";
}

/// What becomes of a function among one VM's classes.
struct Outcome {
  enum Kind : uint8_t { Unused, Orphan, Misspelt, Bound };

  Kind kind = Unused;
  std::string problem;
};

class NamedNatives {
public:
  NamedNatives(Context &context, Implementations &implementations, Jvm &jvm)
      : implementations(implementations), jvm(jvm), classes(jvm.classes()) {
    for (const Procedure &procedure : context.shared<JniAnalysis>().graph.procedures())
      if (procedure.hasBody() && procedure.function.symbol().starts_with("Java_"))
        defined.insert(procedure.function.symbol());
  }

  Outcome judge(const Procedure &function) {
    const ir::Function &fact = function.function;
    const std::optional<NativeName> name = decodeNativeName(fact.symbol());
    const JavaClass *owner = name ? classes.find(name->className) : nullptr;
    if (owner && owner->origin == ClassOrigin::Spec)
      throw Undecided(concat("the spec lists only the fields of ", owner->name));
    const std::vector<const Member *> methods =
        owner ? nativesNamed(*owner, fact.symbol()) : std::vector<const Member *>();
    if (!methods.empty())
      return {Outcome::Bound, problemOfBound(function, *owner, methods)};
    // Its name is of no consequence to a table, or to its callers.
    if (function.isAddressTaken || (fact.isInternal && !function.callers.empty()))
      return {};
    if (std::string slip = name ? kotlinSlip(fact, *name, owner) : ""; !slip.empty())
      return {Outcome::Misspelt, std::move(slip)};
    std::string slip = misspelling(fact);
    if (slip.empty() && name && !owner && !classes.coversPackage(getPackage(name->className)))
      slip = wrongPackage(fact, *name);
    if (!slip.empty())
      return {Outcome::Misspelt, std::move(slip)};
    return {Outcome::Orphan, describeOrphan(fact, name, owner)};
  }

private:
  std::string problemOfBound(const Procedure &function, const JavaClass &owner,
                             ArrayRef<const Member *> methods) {
    const ir::Function &fact = function.function;
    std::string problem = function.isAddressTaken
                              ? ""
                              : linkageProblem(fact, methods.front(), !function.callers.empty());
    for (const Member *method : methods) {
      implementations.add(owner, method, fact.location);
      const std::optional<MethodType> type = parseMethodDescriptor(method->descriptor);
      const std::string mismatch =
          type ? signatureProblem(jvm, fact, *type, displayMethod(owner, *method), method) : "";
      if (mismatch.empty() || StringRef(problem).contains(';'))
        continue;
      if (!problem.empty())
        problem += "; also, " + mismatch;
      else if (methods.size() == 1)
        problem = mismatch;
      else if (!function.isAddressTaken)
        problem =
            concat(quote(fact.symbol()), " is bound to every overload of ", owner.name, ".",
                   method->name, ", even ", displayMethod(owner, *method),
                   "; give each its long name, such as ", quote(getRightName(owner, *method)));
    }
    if (const JniRules rules = jvm.vm().jni();
        problem.empty() && !function.isAddressTaken && methods.front()->isCriticalNative() &&
        rules.hasCriticalNatives && !rules.linksCriticalByName)
      return concat("the @CriticalNative ", displayMethod(owner, *methods.front()),
                    " is not found by its function's name before API level ",
                    android::CriticalByName, "; bind it with RegisterNatives");
    return problem;
  }

  /// Empty unless the name is right for the Kotlin source, and wrong for what that compiles to.
  std::string kotlinSlip(const ir::Function &fact, const NativeName &name, const JavaClass *owner) {
    const JavaClass *file = owner ? nullptr : kotlinFileClass(classes, name.className);
    if (!owner && !file)
      return "";
    std::vector<KotlinMember> found =
        compiledByKotlin(classes, owner ? *owner : *file, name.method);
    for (const Member &method : file ? ArrayRef(file->methods) : ArrayRef<Member>())
      if (method.name == name.method)
        found.push_back({file, &method, causeOfFileClass(*file)});
    for (const KotlinMember &each : found) {
      if (!each.member->isNative() || isDefined(*each.owner, *each.member))
        continue;
      implementations.add(*each.owner, each.member, fact.location);
      const std::string orphan = describeOrphan(fact, name, owner);
      return concat(StringRef(orphan).split("; ").first, "; ", each.cause, ": the native is ",
                    displayMethod(*each.owner, *each.member), ", so it should be ",
                    quote(getRightName(*each.owner, *each.member)));
    }
    return "";
  }

  /// The classes whose functions' names start as this one does, give or take an escape.
  std::vector<const JavaClass *> likelyClasses(StringRef blurred) {
    if (byBlurredName.empty())
      for (const std::string &name : classes.ownNames())
        byBlurredName[blurEscapes(getNativeName(name, {}, false))].push_back(name);
    std::vector<const JavaClass *> found;
    for (size_t end = blurred.find('_'); end != StringRef::npos; end = blurred.find('_', end + 1))
      for (const std::string &name : byBlurredName.lookup(blurred.take_front(end + 1)))
        if (const JavaClass *javaClass = classes.resolve(name))
          found.push_back(javaClass);
    return found;
  }

  /// A function is a leftover, and no slip, if the method has one of the right name too.
  bool isDefined(const JavaClass &owner, const Member &method) const {
    return defined.contains(getNativeName(owner.name, method, false)) ||
           defined.contains(getNativeName(owner.name, method, true));
  }

  /// Empty unless some of the class's natives that lack a function are meant.
  std::string adviseRightNames(const ir::Function &fact, const JavaClass &owner,
                               llvm::function_ref<bool(const Member &)> isMeant) {
    std::vector<const Member *> meant;
    std::vector<std::string> rightNames;
    for (const Member &method : owner.methods) {
      if (method.isNative() && isMeant(method) && !isDefined(owner, method)) {
        meant.push_back(&method);
        rightNames.push_back(getRightName(owner, method));
      }
    }
    if (meant.empty())
      return "";
    // The method is not reported as unimplemented too.
    implementations.add(owner, meant.size() == 1 ? meant.front() : nullptr, fact.location);
    return concat(quote(fact.symbol()), " binds to no native method; it should be ",
                  formatQuotedList(rightNames, "or"));
  }

  std::string misspelling(const ir::Function &fact) {
    const std::string blurred = blurEscapes(fact.symbol());
    for (const JavaClass *owner : likelyClasses(blurred)) {
      auto isMeant = [&](const Member &method) {
        const std::string shortName = blurEscapes(getNativeName(owner->name, method, false));
        return blurred == shortName || blurred.starts_with(shortName + "__");
      };
      if (std::string advice = adviseRightNames(fact, *owner, isMeant); !advice.empty())
        return advice;
    }
    return "";
  }

  std::string wrongPackage(const ir::Function &fact, const NativeName &name) {
    auto isMeant = [&](const Member &method) {
      return method.name == name.method &&
             (!name.parameters || getNativeName(name.className, method, true) == fact.symbol() ||
              // The types of its parameters may have moved too.
              StringRef(*name.parameters).contains(';'));
    };
    for (const JavaClass *owner : classes.findSameNamed(name.className))
      if (std::string advice = adviseRightNames(fact, *owner, isMeant); !advice.empty())
        return advice;
    return "";
  }

  std::string describeOrphan(const ir::Function &fact, const std::optional<NativeName> &name,
                             const JavaClass *owner) {
    std::string why = "its name spells no class and method";
    if (owner) {
      std::vector<std::string> natives;
      bool isMethod = false;
      for (const Member &method : owner->methods) {
        if (method.isNative())
          natives.push_back(method.name);
        isMethod |= method.name == name->method;
      }
      if (!isMethod)
        why = concat(owner->name, " has no method ", quote(name->method),
                     didYouMean(name->method, natives));
      else
        why = concat(owner->name, ".", name->method,
                     llvm::is_contained(natives, name->method) ? " is defined under another name"
                                                               : " is not declared native");
    } else if (name) {
      const std::vector<const JavaClass *> likely = likelyClasses(blurEscapes(fact.symbol()));
      if (!classes.coversPackage(getPackage(name->className)) &&
          llvm::all_of(likely, [](const JavaClass *c) { return c->origin == ClassOrigin::Spec; }))
        throw Undecided(concat("the class path does not cover the package of ", name->className));
      why = concat("there is no class ", name->className, classes.suggestFor(name->className));
    }
    return concat(quote(fact.symbol()), " binds to no native method: ", why);
  }

  llvm::StringSet<> defined;
  Implementations &implementations;
  /// The first of the VMs that share the classes, and with them the rules of JNI.
  Jvm &jvm;
  Classes &classes;
  llvm::StringMap<std::vector<std::string>> byBlurredName;
};

/// A multi-release jar may declare a native for some VMs alone, and its function is then no fault
/// on the others. So only the outcomes of the best kind count.
void conclude(Context &context, const ir::Function &fact,
              ArrayRef<std::pair<const Jvm *, Outcome>> outcomes) {
  Outcome::Kind best = Outcome::Unused;
  for (const auto &[jvm, outcome] : outcomes)
    best = std::max(best, outcome.kind);
  if (best == Outcome::Unused)
    return;
  context.count(CheckCounts::Natives, fact.location, fact.symbol());
  PerVm problems;
  for (const auto &[jvm, outcome] : outcomes)
    if (outcome.kind == best && !outcome.problem.empty())
      problems.add(*jvm, outcome.problem);
  if (problems.empty())
    return;
  Finding &finding = context.report(fact.location, problems.text(outcomes.size()), problems);
  if (best == Outcome::Orphan)
    finding.level = Level::Warning;
  if (best == Outcome::Bound && !fact.unmatchedPrototype.file.empty())
    finding.notes.push_back({fact.unmatchedPrototype, "the prototype with C linkage is here"});
}

/// A function of such a name that the program calls itself need not be one for the JVM.
void checkHook(Context &context, const Procedure &hook) {
  const bool isPlain = !StringRef(hook.function.symbol()).drop_front(strlen("JNI_")).contains('_');
  if (!hook.callers.empty() || hook.isAddressTaken ||
      (!isPlain && (!hook.function.hasCLinkage || hook.function.isHidden)))
    return;
  std::string problem = linkageProblem(hook.function, nullptr, false);
  if (problem.empty())
    problem = hookProblem(hook.function);
  if (!problem.empty())
    context.report(hook.function.location, problem);
}

} // namespace

void checkNamedNatives(Context &context, Implementations &implementations) {
  std::map<const Classes *, NamedNatives> judges;
  for (Jvm &jvm : context.project.jvms())
    judges.try_emplace(&jvm.classes(), context, implementations, jvm);
  JniAnalysis &jni = context.shared<JniAnalysis>();
  for (const Procedure &function : jni.graph.procedures()) {
    const ir::Function &fact = function.function;
    if (!function.hasBody() || fact.isInitializer)
      continue;
    if (isLoadHook(fact.symbol()) || isUnloadHook(fact.symbol()))
      checkHook(context, function);
    if (!fact.symbol().starts_with("Java_"))
      continue;
    std::vector<std::pair<const Jvm *, Outcome>> outcomes;
    for (Jvm *jvm : jni.jvmsFor(function)) {
      try {
        outcomes.emplace_back(jvm, judges.at(&jvm->classes()).judge(function));
      } catch (const Undecided &reason) {
        context.unchecked(fact.location, concat(fact.symbol(), ": ", reason.what()));
      }
    }
    conclude(context, fact, outcomes);
  }
}

} // namespace jvmlayout
