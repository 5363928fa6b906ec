#include "jni/fixes/AccessorFixes.h"

#include "model/Descriptor.h"

#include "llvm/Support/MathExtras.h"

namespace jvmlayout {
namespace {

bool isSigned(const Primitive &primitive) { return !isOneOf(primitive.name, {"boolean", "char"}); }

bool isSameType(const NativeType &type, const Primitive &primitive) {
  if (type.bytes() != primitive.size)
    return false;
  return primitive.isFloating()
             ? type.kind == NativeType::Floating
             : type.kind == NativeType::Integer && type.isSigned == isSigned(primitive);
}

bool canRepresent(const Primitive &primitive, int64_t value) {
  const unsigned bits = primitive.name == "boolean" ? 1 : primitive.size * 8;
  return !primitive.isFloating() &&
         (isSigned(primitive) ? llvm::isIntN(bits, value) : llvm::isUIntN(bits, value));
}

} // namespace

std::string findUnsafeRenameReason(const Site &site, const JniFunction &replacement) {
  const Point call = site.call();
  const bool isSetter = replacement.kind == JniFunction::SetField;
  if (!isSetter && call->is(ir::Instruction::Discarded))
    return replacement.givesReference() ? "the call would create a local reference" : "";
  const Primitive *primitive = getPrimitive(replacement.type);
  const std::optional<uint32_t> typeIndex = call.findAnnotation(ir::Annotation::ValueType);
  if (primitive && typeIndex) {
    const Point value = call.operand(call->operands.size() - 1);
    // 256 as a jbyte is 0, so the constant must also be one that the old accessor left as it was.
    const NativeType &type = call.procedure->module.types[*typeIndex];
    if (isSameType(type, *primitive) ||
        (isSetter && value->op == ir::Op::Integer && canRepresent(*primitive, value->number) &&
         type.bits <= call.typeOfOperand(call->operands.size() - 1).bits))
      return "";
  }
  return isSetter
             ? concat("the value may not fit the type ", quote(getJavaType(replacement.type)))
             : concat("the code may depend on the type that ", site.function().name, " returns");
}

} // namespace jvmlayout
