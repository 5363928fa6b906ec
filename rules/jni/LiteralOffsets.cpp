#include "jni/LiteralOffsets.h"

#include "jni/Analysis.h"
#include "mirrors/Matching.h"
#include "model/Descriptor.h"

#include "llvm/ADT/STLExtras.h"

namespace jvmlayout {
namespace {

/// Reading the mark word or the class pointer is deliberate, so long as it stays within the header.
bool readsHeader(const Vm &vm, int64_t offset, const NativeType &type) {
  return offset >= 0 && offset + type.bytes() <= vm.headerSize();
}

/// With no name to go by, a signed integer is taken to mean a number, and not a reference.
bool fitsAccess(const NativeType &type, const PlacedField &field) {
  return typeFits(type, field, false) && !(type.isSigned && isReference(field.field->descriptor));
}

std::string missInArray(const Vm &vm, StringRef element, int64_t offset, const NativeType &type) {
  Field field;
  field.descriptor = element.str();
  const PlacedField placed{&field, nullptr, vm.arrayBase(element), vm.getSize(element)};
  const bool isLength =
      offset == vm.headerSize() && type.bytes() == 4 && type.kind == NativeType::Integer;
  // Bytes are often read several at a time.
  const bool fits = fitsAccess(type, placed) || element == "B";
  if (isLength || (offset >= placed.offset && (offset - placed.offset) % placed.size == 0 && fits))
    return "";
  if (offset < placed.offset)
    return concat("lies ahead of the elements, which start at ", placed.offset);
  return concat("is no ", placed.size, "-byte ", getJavaType(element), " element; those start at ",
                placed.offset);
}

std::string missInObject(const Layout &layout, bool isExact, int64_t offset,
                         const NativeType &type) {
  const ArrayRef<PlacedField> hit =
      offset < 0 ? ArrayRef<PlacedField>() : layout.overlapping(offset, type.bytes());
  if (!hit.empty() && hit.front().offset == offset && fitsAccess(type, hit.front()))
    return "";
  if (hit.empty() && offset >= layout.contentEnd && !isExact && !layout.javaClass->isFinal())
    throw Undecided(concat("offset ", offset, " lies past the fields of ", layout.javaClass->name,
                           ", where a subclass may have its own"));
  std::vector<std::string> fitting;
  for (const PlacedField &field : layout.fields)
    if (fitsAccess(type, field) && fitting.size() < 4)
      fitting.push_back(concat(quote(field.field->name), " is at ", field.offset));
  return concat(hit.empty()
                    ? "hits no field"
                    : concat("lands in the ",
                             getSimpleName(getJavaType(hit.front().field->descriptor)), " field ",
                             quote(hit.front().field->name), " at ", hit.front().offset),
                fitting.empty() ? "" : concat(" (", formatList(fitting), ")"));
}

std::string missOn(Jvm &jvm, const Value &pointer, const NativeType &type) {
  requireModelled(jvm.vm());
  if (readsHeader(jvm.vm(), pointer.number, type))
    return "";
  if (pointer.text.starts_with("["))
    return missInArray(jvm.vm(), pointer.text.drop_front(), pointer.number, type);
  const JavaClass *javaClass = classNamed(jvm.classes(), pointer.text);
  if (!javaClass)
    throw Undecided("the class of the raw object is not known");
  return missInObject(jvm.getLayout(*javaClass), pointer.isExact, pointer.number, type);
}

} // namespace

void checkLiteralOffsets(Context &context) {
  JniAnalysis &jni = context.shared<JniAnalysis>();
  for (const Site *site :
       jni.select([](const JniFunction &function) { return function.name.empty(); })) {
    const NativeType &type = site->call().typeOfOperand(0);
    const std::optional<Value> pointer = jni.interpreter.operand(site->leaf(), 0).only();
    const bool isScalar = llvm::is_contained(
        {NativeType::Integer, NativeType::Floating, NativeType::Pointer}, type.kind);
    // An offset that is asked of the running JVM is right by construction.
    if (!isScalar || !pointer || pointer->kind != Value::Raw || pointer->isOpen)
      continue;
    PerVm misses;
    for (Jvm *jvm : jni.jvmsFor(*site)) {
      try {
        if (std::string miss = missOn(*jvm, *pointer, type); !miss.empty())
          misses.add(*jvm, std::move(miss));
        context.count(CheckCounts::Constants, site->location(), site->detail());
      } catch (const Undecided &reason) {
        context.unchecked(site->location(), reason.what());
      }
    }
    if (!misses.empty())
      reportAt(context, *site,
               concat(type.describe(), " at offset ", pointer->number, " of ",
                      withArticle(displayClass(pointer->text)), " ", misses.text()),
               misses)
          .restsOnLayout = true;
  }
}

} // namespace jvmlayout
