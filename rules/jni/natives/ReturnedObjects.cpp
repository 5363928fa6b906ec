#include "jni/Verdicts.h"
#include "jni/lookups/JavaTypes.h"
#include "jni/natives/Implementations.h"
#include "model/Descriptor.h"

namespace jvmlayout {
namespace {

Verdict judge(Classes &classes, const Values &returned, ArrayRef<std::string> results) {
  Verdict verdict;
  for (const Value &value : returned) {
    const bool fits = llvm::any_of(results, [&](StringRef result) {
      return !isReference(result) || canBeInstanceOf(classes, value, classNameIn(result));
    });
    verdict.judge(fits ? ""
                       : concat("it returns ",
                                withArticle(value.kind == Value::Class ? "java.lang.Class"
                                                                       : displayClass(value.text)),
                                ", but its Java method returns ",
                                withArticle(getJavaType(results.front()))));
  }
  return verdict;
}

} // namespace

void checkReturnedObjects(Context &context) {
  JniAnalysis &jni = context.shared<JniAnalysis>();
  for (const Procedure &native : jni.graph.procedures()) {
    if (!native.hasBody() || !jni.interpreter.isNative(native) ||
        jni.interpreter.getResults(native).empty())
      continue;
    const std::string name =
        native.function.name == "operator()" ? "the lambda" : quote(native.function.name);
    for (ValueId id = 0; id < native.function.instructions.size(); ++id) {
      if (native[id].op != ir::Op::SetResult)
        continue;
      Values returned;
      for (const Frame &frame : jni.interpreter.getFrames(jni.interpreter.entry(native), id))
        returned.add(jni.interpreter.operand(frame, 0).withoutNulls());
      const FileLocation location = Point{&native, id}.location();
      const std::vector<Jvm *> jvms = jni.jvmsFor(native);
      PerVm faults;
      for (Jvm *jvm : jvms) {
        const Verdict verdict = judge(jvm->classes(), returned, jni.interpreter.getResults(native));
        if (verdict.isFault())
          faults.add(*jvm, name + verdict.fault().substr(strlen("it")));
        else if (verdict.isMixed())
          context.unchecked(location, concat(name, ": ", verdict.whyOpen()));
      }
      if (!faults.empty())
        context.report(location, faults.text(jvms.size()), faults);
    }
  }
}

} // namespace jvmlayout
