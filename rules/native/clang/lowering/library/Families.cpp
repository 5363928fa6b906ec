// Classifies standard library classes by Family.

#include "native/clang/Types.h"
#include "native/clang/lowering/library/Library.h"

#include "clang/AST/DeclTemplate.h"

namespace jvmlayout {

using namespace clang;

bool isInLibrary(const Decl &declaration) {
  const NamespaceDecl *outermost = nullptr;
  for (const DeclContext *around = declaration.getDeclContext(); around;
       around = around->getParent())
    if (const auto *space = dyn_cast<NamespaceDecl>(around))
      outermost = space;
  return outermost && isOneOf(getIdentifier(*outermost), {"std", "__gnu_cxx"});
}

Family getFamily(const RecordDecl *record) {
  static const llvm::StringMap<Family> Families{
#define CLASS(name, family) {#name, Family::family},
#include "native/clang/lowering/library/Library.def"
  };
  if (!record || !isInLibrary(*record))
    return Family::None;
  const StringRef name = getIdentifier(*record);
  if (const Family family = Families.lookup(name); family != Family::None) {
    const std::vector<QualType> types = getTypeArguments(*record);
    const bool isUnsupported = (family == Family::Text && !types.front()->isCharType()) ||
                               (family == Family::Atomic && !types.front()->isScalarType()) ||
                               (family == Family::Sequence && types.front()->isBooleanType());
    return isUnsupported ? Family::None : family;
  }
  // Iterator class names differ between library implementations.
  const bool walksForward = !name.contains("reverse") && !name.contains("stream");
  return walksForward && (name.contains_insensitive("iterator") || name == "__wrap_iter")
             ? Family::Iterator
             : Family::None;
}

Family getFamily(QualType type) {
  return type.isNull() ? Family::None : getFamily(type->getAsRecordDecl());
}

std::vector<QualType> getTypeArguments(const RecordDecl &record) {
  std::vector<QualType> types;
  if (const auto *instance = dyn_cast<ClassTemplateSpecializationDecl>(&record))
    for (const TemplateArgument &argument : instance->getTemplateArgs().asArray())
      for (const TemplateArgument &each : argument.getKind() == TemplateArgument::Pack
                                              ? argument.pack_elements()
                                              : ArrayRef(argument))
        if (each.getKind() == TemplateArgument::Type)
          types.push_back(each.getAsType());
  // A primary template has no arguments, but callers rely on a nonempty result.
  if (types.empty())
    types.push_back(record.getASTContext().VoidTy);
  return types;
}

const ConstantArrayType *getTableType(QualType type) {
  if (getFamily(type) == Family::Array && !type->getAsRecordDecl()->field_empty())
    type = type->getAsRecordDecl()->field_begin()->getType();
  return dyn_cast_or_null<ConstantArrayType>(type->getAsArrayTypeUnsafe());
}

std::vector<const CXXMethodDecl *> getCallOperators(const CXXRecordDecl &record) {
  std::vector<const CXXMethodDecl *> found;
  if (!record.hasDefinition())
    return found;
  for (const NamedDecl *each : record.getDefinition()->lookup(
           record.getASTContext().DeclarationNames.getCXXOperatorName(OO_Call))) {
    if (const auto *generic = dyn_cast<FunctionTemplateDecl>(each))
      for (const FunctionDecl *instance : generic->specializations())
        found.push_back(cast<CXXMethodDecl>(instance));
    else if (const auto *method = dyn_cast<CXXMethodDecl>(each))
      found.push_back(method);
  }
  return found;
}

} // namespace jvmlayout
