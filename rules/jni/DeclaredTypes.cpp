#include "jni/DeclaredTypes.h"
#include "jni/Verdicts.h"
#include "jni/lookups/JavaTypes.h"
#include "model/Descriptor.h"

namespace jvmlayout {
namespace {

bool declaresTypes(const UnitFacts &unit) {
  return llvm::any_of(unit.code, [](const ir::Module &module) {
    return llvm::is_contained(module.texts, jniFunctionOfKind(JniFunction::DeclareType).name);
  });
}

std::string problemOn(JniAnalysis &jni, Jvm &jvm, const Site &site) {
  const std::string name = jni.java.loadedName(site.call().operand(2).text());
  if (const Resolution found = jni.resolver.resolveClass(jvm, name); found.isFault())
    return withDots(found.text);
  const bool isClass = site.call().typeOfOperand(1).jniName == "jclass";
  const Values values = jni.interpreter.argument(site.leaf(), 0).withoutNulls();
  if (values.empty() || llvm::any_of(values, [&](const Value &value) {
        if (!isClass || value.kind != Value::Class)
          return canBeInstanceOf(jvm.classes(), value, isClass ? "java/lang/Class" : name);
        return value.isExact
                   ? value.text == name
                   : canBeInstanceOf(jvm.classes(), Value::object(name, true), value.text);
      }))
    return "";
  const Value &value = *values.begin();
  return concat("'type' declares ", displayClass(name), ", but this is ",
                value.kind == Value::Class ? "the class " + displayClass(value.text)
                                           : withArticle(displayClass(value.text)));
}

} // namespace

void checkDeclaredTypes(Context &context) {
  if (llvm::none_of(context.units, declaresTypes))
    return;
  JniAnalysis &jni = context.shared<JniAnalysis>();
  for (const Site *site : jni.select(JniFunction::DeclareType)) {
    const std::vector<Jvm *> jvms = jni.jvmsFor(*site);
    PerVm faults;
    for (Jvm *jvm : jvms)
      if (std::string problem = problemOn(jni, *jvm, *site); !problem.empty())
        faults.add(*jvm, std::move(problem));
    if (!faults.empty())
      context.report(site->call().operand(2).location(), faults.text(jvms.size()), faults);
  }
}

} // namespace jvmlayout
