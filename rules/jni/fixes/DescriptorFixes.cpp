#include "jni/fixes/DescriptorFixes.h"
#include "jni/fixes/AccessorFixes.h"
#include "jni/fixes/UseTracer.h"
#include "jni/lookups/JavaTypes.h"
#include "jni/uses/MemberUse.h"

namespace jvmlayout {
namespace {

/// Whether code that has a `given` can pass it for a `expected`. It relies on no class that does
/// not exist.
bool serves(JniAnalysis &jni, Jvm &jvm, StringRef given, StringRef expected) {
  if (!isReference(given) || !isReference(expected))
    return true;
  return isSurelyA(jvm.classes(), classNameIn(given), classNameIn(expected)) ||
         llvm::any_of(std::array{given, expected}, [&](StringRef type) {
           return jni.resolver.resolveClass(jvm, classNameIn(type)).isFault();
         });
}

bool keepsClasses(JniAnalysis &jni, Jvm &jvm, const Site &use, StringRef old, StringRef corrected) {
  if (use.function().kind == JniFunction::SetField)
    return serves(jni, jvm, old, corrected);
  const std::optional<MethodType> before = parseMethodDescriptor(old);
  const std::optional<MethodType> after = parseMethodDescriptor(corrected);
  if (!before || !after)
    return after || serves(jni, jvm, corrected, old);
  return (use.call()->is(ir::Instruction::Discarded) ||
          serves(jni, jvm, after->result, before->result)) &&
         llvm::all_of(llvm::zip(before->parameters, after->parameters), [&](const auto &pair) {
           return serves(jni, jvm, std::get<0>(pair), std::get<1>(pair));
         });
}

} // namespace

DescriptorFixes::DescriptorFixes(Context &context)
    : context(context), jni(context.shared<JniAnalysis>()) {
  for (const Site &site : jni.sites) {
    const JniFunction &function = site.function();
    for (const Value &id :
         function.usesId()
             ? jni.interpreter.argument(site.leaf(), function.idPosition()).withoutNulls()
             : Values()) {
      if (id.kind == Value::Id)
        uses[id.lookup].push_back(&site);
      else
        hasUnknownUse[function.is(JniFunction::Field)] = true;
    }
  }
}

std::string DescriptorFixes::obstacleAt(const Site &use, const Lookup &old, const Lookup &corrected,
                                        Fix &fix) {
  const std::string name = use.function().name.str();
  for (Jvm *jvm : jni.jvmsFor(use)) {
    const MemberUse after(context, use, *jvm, corrected);
    if (!keepsClasses(jni, *jvm, use, old.descriptor, corrected.descriptor))
      return concat("the code around ", name, " relies on the old type");
    if (use.aspect == Site::Objects) {
      const Verdict packed = after.packedArguments();
      if (!after.objectProblem().empty() || packed.isFault() || !packed.whyOpen().empty())
        return concat("the arguments of ", name, " may not suit the new descriptor");
      continue;
    }
    if (after.accessorProblem().empty())
      continue;
    const std::optional<std::string> renaming = after.findReplacementAccessor();
    const TextRange range = use.call().range();
    if (!renaming || use.isShared() || range.file != fix.file() ||
        (!old.isField && old.descriptor.split(')').first != corrected.descriptor.split(')').first))
      return concat(name, " would then be wrong");
    std::set<Edit> edits(fix.edits.begin(), fix.edits.end());
    edits.insert({range, *renaming});
    fix.edits = std::vector(edits.begin(), edits.end());
    if (fix.isSafe())
      fix.unsafeReason = findUnsafeRenameReason(use, jniFunctionNamed(*renaming));
  }
  return "";
}

void DescriptorFixes::complete(Finding &finding, const LookupAnswers::Judged &lookup) {
  const Site &site = *lookup.site;
  if (!finding.fix || site.function().kind != JniFunction::GetId)
    return;
  const StringRef right =
      jni.interpreter.keep(StringRef(finding.fix->edits.front().replacement).trim('"'));
  Fix fix = *finding.fix;
  UseTracer &tracer = context.shared<UseTracer>();
  // The class and the name may come from any of these functions.
  for (const Frame &frame : site.frames)
    if (fix.isSafe())
      fix.unsafeReason = tracer.checkInactiveCode(frame.procedure());
  if (fix.isSafe())
    fix.unsafeReason = tracer.traceId(site.call());
  for (const Value &id :
       jni.interpreter.evaluate(*site.leaf().callContext, site.leaf().id, site.leaf().row)) {
    if (id.kind != Value::Id)
      continue;
    const Interpreter::Exposure exposure = jni.interpreter.getExposure(*id.lookup);
    if (exposure == Interpreter::Exposure::ExternalCode ||
        (exposure == Interpreter::Exposure::OtherFiles &&
         (!context.options.wholeProgram || hasUnknownUse[id.lookup->isField])))
      fix.unsafeReason = "code outside the analysed sources may use the ID with the old type";
    Lookup corrected = *id.lookup;
    corrected.descriptor = right;
    for (const Site *use : uses[id.lookup]) {
      if (const std::string obstacle = obstacleAt(*use, *id.lookup, corrected, fix);
          !obstacle.empty()) {
        finding.rejectFix(obstacle);
        return;
      }
    }
  }
  finding.setFix(std::move(fix));
}

} // namespace jvmlayout
