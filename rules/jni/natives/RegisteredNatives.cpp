// The rows of RegisterNatives tables.

#include "jni/fixes/LiteralFixes.h"
#include "jni/lookups/LookupAnswers.h"
#include "jni/natives/Implementations.h"
#include "jni/natives/Signatures.h"

#include "llvm/ADT/STLExtras.h"

namespace jvmlayout {
namespace {

class RegisteredNatives {
public:
  RegisteredNatives(Context &context, Implementations &implementations)
      : context(context), implementations(implementations), jni(context.shared<JniAnalysis>()) {}

  void run() {
    for (const Site *site : jni.select(JniFunction::RegisterNatives))
      checkCall(*site);
    for (const auto &[finding, descriptor, function] : correctable) {
      fixes.attachFix(*finding, descriptor);
      if (finding->fix && !function)
        finding->rejectFix("the function may not suit the new descriptor");
      else if (finding->fix)
        finding->markFixUnsafe(context.shared<UseTracer>().checkInactiveCode(*function));
    }
  }

private:
  void checkCall(const Site &site) {
    const Values owners = jni.interpreter.argument(site.leaf(), 0).withoutNulls();
    const std::optional<std::vector<NativeRow>> rows = jni.interpreter.getNativeRows(site.leaf());
    bool isAnalyzed = rows.has_value();
    for (const NativeRow &row : rows.value_or(std::vector<NativeRow>())) {
      const std::optional<Value> name = row.name.only();
      const std::optional<Value> descriptor = row.descriptor.only();
      if (name && descriptor && name->kind == Value::String && descriptor->kind == Value::String &&
          name->origin)
        checkRow(site, owners, row, *name, *descriptor);
      else if (name && name->kind == Value::String && name->origin)
        listRow(owners, *name,
                whyNotKnown(row.descriptor, Value::String, "its descriptor")
                    .value_or("its descriptor can be several"));
      else if (!row.name.empty())
        isAnalyzed = false;
    }
    checkCount(site,
               isAnalyzed && rows->size() > 1 && rows->back().name.empty() ? rows->size() : 0);
    if (isAnalyzed)
      return;
    context.unchecked(site.location(),
                      "RegisterNatives: its table is built at run time, or is not in view");
    for (const Value &owner : owners)
      implementations.allowAnyIn(owner.namesClass() ? withDots(owner.text) : "");
  }

  void listRow(const Values &owners, const Value &name, StringRef reason) {
    context.unchecked(name.origin.location(),
                      concat("RegisterNatives of ", quote(name.text), ": ", reason));
    for (const Value &owner : owners)
      implementations.allowAnyIn(owner.namesClass() ? withDots(owner.text) : "");
  }

  /// `nullRow` counts from 1, and is 0 unless the last row that is passed has no name.
  void checkCount(const Site &site, size_t nullRow) {
    const std::optional<Value> table = jni.interpreter.argument(site.leaf(), 1).only();
    const std::optional<Value> count = jni.interpreter.argument(site.leaf(), 2).only();
    if (!table || !count || table->kind != Value::Address || count->kind != Value::Integer)
      return;
    const std::string lead = concat("RegisterNatives is told of ", count->number, " methods, but ");
    if (table->number > 0 && count->number > table->number)
      context.report(site.location(), concat(lead, "its table has ", table->number));
    else if (nullRow > 0)
      context.report(site.location(), concat(lead, "row ", nullRow, " of its table is null"));
  }

  /// RegisterNatives finds a method as GetMethodID and GetStaticMethodID would between them.
  Resolution resolve(Jvm &jvm, const Value &owner, const Value &name, StringRef descriptor) {
    const Resolution &asStatic =
        jni.resolver.resolveMember(jvm, Lookup::ofMethod(owner, name, descriptor, true));
    return asStatic.member
               ? asStatic
               : jni.resolver.resolveMember(jvm, Lookup::ofMethod(owner, name, descriptor));
  }

  bool isInfeasible(const Site &site, const Jvm *jvm) {
    return jvm->vm().isArt() && context.shared<LookupAnswers>().isInfeasible(site, jvm);
  }

  /// The hidden methods that such a class inherits are not its to register.
  static bool isAppClass(Jvm &jvm, const Value &owner) {
    const JavaClass *type = classNamed(jvm.classes(), owner.text);
    return type && type->origin != ClassOrigin::Jdk;
  }

  void noteImplemented(Jvm &jvm, const Value &owner, const Value &name, StringRef descriptor,
                       const Resolution &found) {
    if (found.member) {
      implementations.add(*found.owner, found.member, name.origin.location());
    } else if (found.outcome == Resolution::Open) {
      implementations.allowAnywhere(name.text, descriptor);
    } else if (!found.correction.empty()) {
      // The method that the row means is not reported as unimplemented too.
      if (const Resolution meant =
              resolve(jvm, owner, name, jni.interpreter.keep(found.correction));
          meant.member)
        implementations.add(*meant.owner, meant.member, name.origin.location());
    }
  }

  void checkRow(const Site &site, const Values &owners, const NativeRow &row, const Value &name,
                const Value &descriptor) {
    const FileLocation location = name.origin.location();
    const std::optional<Value> target = row.function.only();
    const Procedure *function =
        target && target->kind == Value::Function
            ? jni.graph.find(target->number, &site.frames.front().procedure().module)
            : nullptr;
    bool wouldMisfit = !function;
    // Nothing in a row says that its native is critical, so only the function can be at fault.
    bool isInFunction = function;
    const std::vector<Jvm *> jvms = jni.jvmsFor(site);
    PerVm faults;
    std::string whyOpen = function ? "" : "its function cannot be followed";
    for (Jvm *jvm : jvms) {
      Verdict verdict;
      StringRef signature = descriptor.text;
      const bool isFast = jvm->vm().jni().takesFastMark && signature.consume_front(FastMark);
      const std::optional<MethodType> type = parseMethodDescriptor(signature);
      for (const Value &owner : owners) {
        const Resolution found = resolve(*jvm, owner, name, signature);
        noteImplemented(*jvm, owner, name, signature, found);
        fixes.requireReplacement(
            row.descriptor,
            concat(isFast && !found.correction.empty() ? FastMark : "", found.correction));
        if (const std::optional<MethodType> right = parseMethodDescriptor(found.correction);
            right && function)
          wouldMisfit |= !signatureProblem(*jvm, function->function, *right, "", nullptr).empty();
        const std::string shown = found.member ? displayMethod(*found.owner, *found.member)
                                               : concat(name.text, signature);
        std::string problem = found.isFault() ? found.text : "";
        if (found.mayBeHidden && isAppClass(*jvm, owner))
          problem = concat(displayClass(owner.text), " has no method ", quote(name.text));
        if (found.member && !found.member->isNative())
          problem = shown + " is not declared native";
        if (problem.empty() && function && type) {
          const bool isCritical = found.member && found.member->isCriticalNative();
          // Code may have one table for the levels that heed @CriticalNative, and one for the rest.
          if (isCritical && isInfeasible(site, jvm) &&
              llvm::all_of(jvms, [&](const Jvm *each) { return isInfeasible(site, each); }))
            verdict.markInconclusive("none of the VMs makes the call");
          if (!isCritical || !isInfeasible(site, jvm))
            problem = signatureProblem(*jvm, function->function, *type, shown, found.member);
          isInFunction &= problem.empty() || (isCritical && jvm->vm().jni().hasCriticalNatives);
        } else {
          isInFunction &= problem.empty();
        }
        const std::optional<std::string> excuse =
            found.outcome == Resolution::Missing
                ? context.shared<LookupAnswers>().excuseByProbe(site, row.descriptor, jvm, found)
                : std::nullopt;
        if (excuse && !excuse->empty())
          verdict.markInconclusive(concat(*excuse, ": ", problem));
        else if (!excuse && !problem.empty())
          verdict.fail(std::move(problem));
        else if (found.outcome == Resolution::Open)
          verdict.markInconclusive(found.text);
        else
          verdict.pass();
      }
      if (verdict.isFault())
        faults.add(*jvm, verdict.fault());
      whyOpen = whyOpen.empty() ? verdict.whyOpen() : whyOpen;
    }
    if (!faults.empty() && isInFunction)
      context.report(function->function.location, faults.text(jvms.size()), faults)
          .notes.push_back({location, "it is registered here"});
    else if (!faults.empty())
      correctable.emplace_back(&context.report(location, faults.text(jvms.size()), faults),
                               row.descriptor, wouldMisfit ? nullptr : function);
    if (whyOpen.empty() || !faults.empty())
      context.count(CheckCounts::Natives, location, concat(name.text, descriptor.text));
    else
      context.unchecked(location, concat("RegisterNatives of ", quote(name.text), ": ", whyOpen));
  }

  Context &context;
  Implementations &implementations;
  JniAnalysis &jni;
  LiteralFixes fixes{context, UseTracer::LiteralUse::NativeMethodRow};
  /// With the row's descriptor, and its function if that suits the corrected descriptor.
  std::vector<std::tuple<Finding *, Values, const Procedure *>> correctable;
};

} // namespace

void checkRegisteredNatives(Context &context, Implementations &implementations) {
  RegisteredNatives(context, implementations).run();
}

} // namespace jvmlayout
