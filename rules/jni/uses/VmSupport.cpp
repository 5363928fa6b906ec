#include "jni/uses/VmSupport.h"

#include "jni/Verdicts.h"
#include "jni/probes/ReachabilityQuery.h"

#include "llvm/Support/Format.h"

namespace jvmlayout {
namespace {

/// The versions that jni.h defines, oldest first.
constexpr std::array JniVersions{makeJniVersion(1, 1), makeJniVersion(1, 2), makeJniVersion(1, 4),
                                 makeJniVersion(1, 6), makeJniVersion(1, 8), makeJniVersion(9),
                                 makeJniVersion(10),   makeJniVersion(19),   makeJniVersion(20),
                                 makeJniVersion(21),   makeJniVersion(24),   makeJniVersion(28)};

bool isJniVersion(int64_t number) { return llvm::is_contained(JniVersions, number); }

std::string formatVersion(int64_t version) {
  if (!isJniVersion(version))
    return concat(version);
  return version < makeJniVersion(2) ? concat("JNI_VERSION_1_", version & 0xFFFF)
                                     : concat("JNI_VERSION_", version >> 16);
}

std::string formatNewestVersion(const JniRules &rules) {
  return formatVersion(*std::prev(llvm::upper_bound(JniVersions, rules.newestVersion)));
}

struct VersionUse {
  Point point;
  /// Absent if it is not a constant.
  std::optional<int64_t> version;
};

std::vector<VersionUse> findReturnedVersions(Interpreter &interpreter, const Procedure &procedure) {
  std::vector<VersionUse> uses;
  for (ValueId id = 0; id < procedure.function.instructions.size(); ++id) {
    const Point point{&procedure, id};
    if (point->op != ir::Op::SetResult)
      continue;
    if (const Point operand = point.operand(0); operand->op == ir::Op::Integer) {
      uses.push_back({point, operand->number});
      continue;
    }
    Values values;
    if (procedure.isAnalyzed)
      for (const Frame &frame : interpreter.getFrames(interpreter.entry(procedure), id))
        values.add(interpreter.operand(frame, 0));
    for (const Value &value : values)
      uses.push_back(
          {point, value.kind == Value::Integer ? std::optional(value.number) : std::nullopt});
    if (values.empty())
      uses.push_back({point, std::nullopt});
  }
  return uses;
}

/// Code that also has a version which the VM accepts is taken to choose that one there. Beside a
/// version, any other number is a failure code.
void checkVersions(Context &context, const Procedure &procedure, ArrayRef<VersionUse> uses,
                   StringRef subject, bool mustBeVersion) {
  const std::vector<Jvm *> jvms = context.shared<JniAnalysis>().jvmsFor(procedure);
  const bool hasUnknown = llvm::any_of(uses, [](const VersionUse &use) { return !use.version; });
  const bool hasVersion = llvm::any_of(
      uses, [](const VersionUse &use) { return isJniVersion(use.version.value_or(0)); });
  if (!hasVersion && mustBeVersion && !hasUnknown && !uses.empty()) {
    const VersionUse &use = *std::ranges::max_element(uses, {}, &VersionUse::version);
    PerVm all;
    for (const Jvm *jvm : jvms)
      all.add(*jvm, "");
    context.report(
        use.point.location(),
        concat(subject, " ", *use.version,
               ", which is no JNI version, so the library does not load; return JNI_VERSION_1_6"),
        all);
  }
  for (const VersionUse &use : uses) {
    PerVm rejections;
    for (const Jvm *jvm : jvms) {
      const JniRules rules = jvm->vm().jni();
      auto isAccepted = [&](const VersionUse &other) {
        return isJniVersion(other.version.value_or(0)) && *other.version <= rules.newestVersion &&
               (!mustBeVersion || *other.version >= rules.oldestVersion);
      };
      if (isJniVersion(use.version.value_or(0)) && llvm::none_of(uses, isAccepted))
        rejections.add(*jvm,
                       concat(subject, " the JNI version ", llvm::format_hex(*use.version, 0),
                              ", which ",
                              jvm->vm().isArt() ? "ART" : jvm->vm().runtime().getName(jvm->vm()),
                              " refuses; its ",
                              *use.version > rules.newestVersion
                                  ? "newest is " + formatNewestVersion(rules)
                                  : "oldest is " + formatVersion(rules.oldestVersion)));
    }
    if (!rejections.empty() && hasUnknown)
      context.unchecked(use.point.location(), "the code may choose another version at run time: " +
                                                  rejections.text(jvms.size()));
    else if (!rejections.empty())
      context.report(use.point.location(), rejections.text(jvms.size()), rejections);
  }
}

void checkNewFunctions(Context &context) {
  JniAnalysis &jni = context.shared<JniAnalysis>();
  for (const Site *site :
       jni.select([](const JniFunction &function) { return function.getFirstRelease() != 0; })) {
    const unsigned release = site->function().getFirstRelease();
    PerVm missing;
    for (const Jvm *jvm : jni.jvmsFor(*site)) {
      if (makeJniVersion(release) <= jvm->vm().jni().newestVersion)
        continue;
      const std::string message =
          concat(site->function().name, " was added in JDK ", release, ", and is missing");
      if (context.shared<ReachabilityQuery>().isGuardedByVersionTest(*site, jvm->vm()))
        context.unchecked(site->call().location(),
                          concat("the call depends on a test of the version: ", message, " on ",
                                 quote(jvm->name())));
      else
        missing.add(*jvm, message);
    }
    if (!missing.empty())
      context.report(site->call().location(),
                     missing.text() + "; call it only after a test of the result of GetVersion",
                     missing);
  }
}

void checkDefineClass(Context &context, const Point &call) {
  PerVm failures;
  for (const Jvm *jvm : context.shared<JniAnalysis>().jvmsFor(*call.procedure))
    if (!jvm->vm().jni().definesClasses)
      failures.add(*jvm,
                   concat(call.text(), " always fails; ART loads classes only from DEX files"));
  if (!failures.empty())
    context.report(call.location(), failures.text(), failures);
}

} // namespace

void checkUnsupportedCalls(Context &context) {
  checkNewFunctions(context);
  JniAnalysis &jni = context.shared<JniAnalysis>();
  for (const Procedure &procedure : jni.graph.procedures()) {
    if (procedure.function.isUnusedInline || !procedure.reachesIntrinsic)
      continue;
    std::vector<VersionUse> requests;
    for (ValueId id = 0; id < procedure.function.instructions.size(); ++id) {
      const Point call{&procedure, id};
      const JniFunction::Kind kind = jniFunctionAt(call).kind;
      if (kind == JniFunction::Define)
        checkDefineClass(context, call);
      else if (kind == JniFunction::GetEnvironment)
        requests.push_back({call, call.operand(2)->op == ir::Op::Integer
                                      ? std::optional(call.operand(2)->number)
                                      : std::nullopt});
    }
    if (!requests.empty())
      checkVersions(context, procedure, requests,
                    concat(requests.front().point.text(), " asks for"), false);
  }
}

void checkRequestedVersions(Context &context) {
  JniAnalysis &jni = context.shared<JniAnalysis>();
  for (const Procedure &procedure : jni.graph.procedures()) {
    const std::string &symbol = procedure.function.symbol();
    // Another file may call a function such as JNI_OnLoad_codec as a mere helper.
    if (isLoadHook(symbol) && procedure.callers.empty())
      checkVersions(context, procedure, findReturnedVersions(jni.interpreter, procedure),
                    quote(symbol) + " returns", symbol == "JNI_OnLoad");
  }
}

} // namespace jvmlayout
