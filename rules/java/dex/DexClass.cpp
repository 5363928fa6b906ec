#include "java/dex/DexClass.h"
#include "java/classes/KotlinMetadata.h"
#include "model/Descriptor.h"

namespace jvmlayout::dex {

DexClass::DexClass(Tables view, uint32_t index) : tables(view) {
  ByteReader definition = tables.row(Tables::Classes, index);
  javaClass.isFromDex = true;
  javaClass.name = tables.className(definition.u4());
  javaClass.flags = definition.u4();
  if (const uint32_t super = definition.u4(); super != NoIndex)
    javaClass.superName = tables.className(super);
  if (javaClass.superName.empty() != (javaClass.name == ObjectClass))
    throw InputError("only java.lang.Object has no superclass");
  for (const uint16_t type : tables.typeList(definition.u4()))
    javaClass.interfaces.push_back(tables.className(type));
  if (const uint32_t source = definition.u4(); source != NoIndex)
    javaClass.sourceFile = tables.text(source);

  Annotated onFields;
  Annotated onMethods;
  if (const uint32_t offset = definition.u4())
    readAnnotations(offset, onFields, onMethods);
  if (const uint32_t offset = definition.u4())
    readMembers(offset, onFields, onMethods);
  readStaticValues(definition.u4());
  // Each later question gets the whole budget.
  tables = view;
}

void DexClass::readAnnotations(uint32_t offset, Annotated &onFields, Annotated &onMethods) {
  ByteReader directory = tables.at(offset);
  for (Annotation &annotation : tables.annotationSet(directory.u4())) {
    if (annotation.descriptor == KotlinMetadata)
      javaClass.kotlinNames =
          readKotlinNames(annotation.elements["k"].bits.value_or(1),
                          annotation.elements["d1"].texts, annotation.elements["d2"].texts);
    javaClass.annotations.push_back(std::move(annotation.descriptor));
  }
  const uint32_t fieldCount = directory.u4();
  const uint64_t total = uint64_t{fieldCount} + directory.u4();
  // The count of methods with annotated parameters.
  directory.u4();
  for (uint64_t entry = 0; entry < total; ++entry) {
    tables.spend(0);
    const uint32_t member = directory.u4();
    (entry < fieldCount ? onFields : onMethods)[member] = directory.u4();
  }
}

void DexClass::readMembers(uint32_t offset, const Annotated &onFields, const Annotated &onMethods) {
  ByteReader data = tables.at(offset);
  // Static and instance fields, then direct and virtual methods.
  const std::array counts{readUleb(data), readUleb(data), readUleb(data), readUleb(data)};
  for (const auto &[list, count] : llvm::enumerate(counts)) {
    const bool isField = list < 2;
    const Annotated &annotated = isField ? onFields : onMethods;
    uint32_t index = 0;
    for (uint32_t left = count; left > 0; --left) {
      index += readUleb(data);
      bytecode::Reference reference = isField ? tables.field(index) : tables.method(index);
      Member &member = isField ? javaClass.fields.emplace_back() : javaClass.methods.emplace_back();
      tables.spend(sizeof(Field));
      member.name = std::move(reference.name);
      member.descriptor = std::move(reference.descriptor);
      member.flags = readUleb(data);
      Method details{isField ? 0 : readUleb(data)};
      const auto set = annotated.find(index);
      for (Annotation &annotation :
           tables.annotationSet(set == annotated.end() ? 0 : set->second)) {
        if (annotation.descriptor == "Ldalvik/annotation/Throws;")
          for (const std::string &type : annotation.elements["value"].texts)
            details.exceptions.push_back(withDots(classNameIn(type)));
        member.annotations.push_back(std::move(annotation.descriptor));
      }
      if (!isField)
        methods[member.name + member.descriptor] = std::move(details);
    }
  }
}

/// The values of the static fields, in their order, but for any zeros at the end.
void DexClass::readStaticValues(uint32_t offset) {
  ByteReader values = tables.at(offset);
  const uint32_t count = offset == 0 ? 0 : readUleb(values);
  for (auto [index, field] : llvm::enumerate(javaClass.fields)) {
    const std::optional<uint64_t> bits = index < count ? tables.readConstant(values).bits : 0;
    if (field.isStatic() && (field.flags & access::Final) && getPrimitive(field.descriptor))
      field.constant = bits;
  }
}

std::vector<Step> DexClass::getSteps(const Member &method) const {
  const auto found = methods.find(method.name + method.descriptor);
  return found == methods.end() || found->second.code == 0 ? std::vector<Step>()
                                                           : readSteps(tables, found->second.code);
}

std::vector<std::string> DexClass::declaredExceptions(const Member &method) const {
  const auto found = methods.find(method.name + method.descriptor);
  return found == methods.end() ? std::vector<std::string>() : found->second.exceptions;
}

} // namespace jvmlayout::dex
