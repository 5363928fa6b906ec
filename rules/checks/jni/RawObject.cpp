#include "checks/Checks.h"
#include "jni/Analysis.h"
#include "jni/protocol/Protocol.h"
#include "jni/report/PathDiagnosticBuilder.h"

#include "llvm/ADT/STLExtras.h"

namespace jvmlayout {
namespace {

void checkCasts(Context &context, const JniAnalysis &jni) {
  std::set<FileLocation> mirrors;
  for (const UnitFacts &unit : context.units)
    for (const RecordFact &record : unit.records)
      mirrors.insert(record.location);
  for (const Site *site : jni.select(JniFunction::CastHandle))
    if (mirrors.contains(site->call().operand(2).location()))
      context.report(
          site->location(),
          concat("a JNI handle is cast to the mirror ", quote(site->call().operand(2).text()),
                 ", but it points to a slot that holds the object's address, not to the object"));
}

/// Only a native's own arguments point anywhere on ART, and then to a reference of 4 bytes.
void checkIndirectHandles(Context &context, const Site &site, const Values &handles) {
  PerVm indirect;
  for (const Jvm *jvm : context.shared<JniAnalysis>().jvmsFor(site))
    if (!jvm->vm().jni().hasDirectHandles)
      indirect.add(*jvm,
                   "the object's address is read from a handle that is an index into a table");
  if (indirect.empty())
    return;
  if (!handles.empty() &&
      llvm::none_of(handles, [](const Value &value) { return value.handle == Value::Local; }))
    reportAt(context, site, indirect.text(), indirect);
  else
    context.unchecked(site.location(),
                      "on ART, a local handle need not point to the object's address");
}

void checkHandleReads(Context &context, JniAnalysis &jni) {
  for (const Site *site : jni.select(JniFunction::ReadHandle)) {
    const Values handles = jni.interpreter.argument(site->leaf(), 0).withoutNulls();
    checkIndirectHandles(context, *site, handles);
    if (handles.empty() ||
        llvm::any_of(handles, [](const Value &value) { return value.handle == Value::Local; }))
      continue;
    const bool isWeak = handles.begin()->handle == Value::Weak;
    PerVm all;
    for (const Jvm *jvm : jni.jvmsFor(*site))
      if (jvm->vm().isHotSpot)
        all.add(*jvm, "");
      else if (!jvm->vm().isArt())
        context.unchecked(site->location(), jvm->vm().whyUnmodelled);
    if (all.empty())
      continue;
    reportAt(context, *site,
             concat("the object's address is read from a ", isWeak ? "weak" : "global",
                    " handle, whose low bits hold a tag", isWeak ? "" : " from JDK 21",
                    "; make a local handle with NewLocalRef first"),
             all);
  }
}

} // namespace

void checkRawObject(Context &context) {
  JniAnalysis &jni = context.shared<JniAnalysis>();
  checkCasts(context, jni);
  checkHandleReads(context, jni);
  if (!jni.select(JniFunction::ReadHandle).empty())
    emitBugReports(context, BugReport::StaleRawPointer, BugReport::StaleRawPointer);
}

} // namespace jvmlayout
