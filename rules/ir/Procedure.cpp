#include "ir/Procedure.h"

namespace jvmlayout::ir {

const NativeType &Point::typeOfOperand(size_t index) const {
  return procedure->module.types[(**this).operands[index].type];
}

StringRef Point::text() const { return procedure->module.texts[(**this).text]; }

FileLocation Point::location() const {
  const Position &position = (**this).position;
  return position.line == 0 ? procedure->function.location
                            : procedure->module.getFileLocation(position);
}

TextRange Point::range() const {
  const Key packed = (**this).key();
  if (packed == 0)
    return {};
  return {location().file, static_cast<uint32_t>(packed >> 32), static_cast<uint32_t>(packed)};
}

std::optional<uint32_t> Point::findAnnotation(Annotation::Kind kind) const {
  for (const Annotation &annotation : procedure->function.annotations)
    if (annotation.instruction == id && annotation.kind == kind)
      return annotation.value;
  return std::nullopt;
}

ArrayRef<const Procedure *> Procedure::getCallees(ValueId call) const {
  const auto found = callees.find(call);
  return found == callees.end() ? ArrayRef<const Procedure *>() : found->second;
}

bool Procedure::isRedundantSynthetic(ValueId id) const {
  if (!(*this)[id].is(Instruction::Synthetic))
    return false;
  while ((*this)[id].op != Op::Call)
    --id;
  return !getCallees(id).empty();
}

const Dominators &Procedure::dominators() const {
  if (!cachedDominators)
    cachedDominators = std::make_unique<Dominators>(function);
  return *cachedDominators;
}

const Definitions &Procedure::definitions() const {
  if (!cachedDefinitions)
    cachedDefinitions = std::make_unique<Definitions>(function, dominators());
  return *cachedDefinitions;
}

} // namespace jvmlayout::ir
