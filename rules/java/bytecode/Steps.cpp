#include "java/bytecode/Steps.h"
#include "java/bytecode/ClassCode.h"

namespace jvmlayout::bytecode {

std::vector<dex::Step> getDexSteps(Classes &classes, Linked method) {
  const ClassBytes &source = classes.getDex(*method.owner);
  try {
    return source.dex->getSteps(*method.member);
  } catch (const InputError &error) {
    throw InputError(concat("cannot read the code of ", method.owner->name, ".",
                            method.member->name, ": ", error.what()),
                     {source.file});
  }
}

std::vector<std::string> getDeclaredExceptions(Classes &classes, Linked method) {
  if (method.owner->isFromDex)
    return classes.getDex(*method.owner).dex->declaredExceptions(*method.member);
  const ClassCode *file = classes.getCode(*method.owner);
  return file ? file->declaredExceptions(*method.member) : std::vector<std::string>();
}

std::vector<Linked> getCallees(Classes &classes, Linked method) {
  std::vector<Linked> callees;
  auto add = [&](const Reference &callee) {
    if (const Linked linked = linkMethod(classes, callee))
      callees.push_back(linked);
  };
  if (method.owner->isFromDex) {
    for (const dex::Step &step : getDexSteps(classes, method))
      add(step.callee);
  } else if (const ClassCode *file = classes.getCode(*method.owner)) {
    if (const Code *code = file->getCode(*method.member))
      for (const Instruction &instruction : code->instructions)
        if (instruction.isCall())
          add(file->constants().method(instruction.operand));
  }
  return callees;
}

} // namespace jvmlayout::bytecode
