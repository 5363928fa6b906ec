#include "native/clang/Types.h"

#include "clang/AST/DeclTemplate.h"

namespace jvmlayout {

using namespace clang;

namespace {

const ClassTemplateSpecializationDecl *asStandard(QualType type, StringRef name) {
  const auto *record =
      dyn_cast_or_null<ClassTemplateSpecializationDecl>(type->getAsCXXRecordDecl());
  return record && record->isInStdNamespace() && getIdentifier(*record) == name ? record : nullptr;
}

QualType withoutAtomic(QualType type) {
  if (const auto *atomic = asStandard(type, "atomic"))
    return atomic->getTemplateArgs()[0].getAsType();
  return type.getAtomicUnqualifiedType();
}

NativeType::Kind getKind(QualType type) {
  if (type->isVoidType())
    return NativeType::Void;
  if (type->isIntegralOrEnumerationType())
    return NativeType::Integer;
  if (type->isRealFloatingType())
    return NativeType::Floating;
  if (type->isAnyPointerType() || type->isReferenceType() || type->isNullPtrType())
    return NativeType::Pointer;
  if (type->isArrayType() || asStandard(type, "array"))
    return NativeType::Array;
  return type->isRecordType() ? NativeType::Record : NativeType::Other;
}

bool isHandleName(StringRef name) {
  return isOneOf(name, {"jobject", "jclass", "jstring", "jthrowable", "jweak", "jarray", "jfieldID",
                        "jmethodID"}) ||
         (name.starts_with("j") && name.ends_with("Array"));
}

/// In C, all references are one type, and only the typedef tells them apart. Empty if it has none.
StringRef findHandleTypedef(QualType type) {
  for (const auto *alias = type->getAs<TypedefType>(); alias;
       alias = alias->desugar()->getAs<TypedefType>())
    if (isHandleName(alias->getDecl()->getName()))
      return alias->getDecl()->getName();
  return "";
}

std::string getJniName(QualType type) {
  // In C, Android's jni.h defines jobject as `void *`.
  if (type->isVoidPointerType() && !findHandleTypedef(type).empty())
    return findHandleTypedef(type).str();
  if (type->isVoidPointerType() || type->isNullPtrType())
    return NativeType::AnyPointer;
  if (!type->isPointerType())
    return "";
  QualType pointee = type->getPointeeType();
  // In C, JNIEnv is itself a pointer, to the function table.
  const RecordDecl *record =
      (pointee->isPointerType() ? pointee->getPointeeType() : pointee)->getAsRecordDecl();
  if (!record)
    return "";
  if (isJniEnvironment(*record))
    return "JNIEnv *";
  // A library may derive handle types of its own from jni.h's.
  if (const auto *derived = dyn_cast<CXXRecordDecl>(record);
      derived && derived->hasDefinition() && !pointee->isPointerType() &&
      !isHandleName(getIdentifier(*record).substr(1)))
    for (const CXXBaseSpecifier &base : derived->bases())
      if (isJniReference(record->getASTContext().getPointerType(base.getType())))
        return "jobject";
  const StringRef tag = getIdentifier(*record);
  if (pointee->isPointerType() || !tag.starts_with("_") || !isHandleName(tag.drop_front()))
    return "";
  const StringRef alias = findHandleTypedef(type);
  return (alias.empty() ? tag.drop_front() : alias).str();
}

} // namespace

bool isJniReference(QualType type) {
  return NativeType{NativeType::Pointer, 0, {}, getJniName(type)}.isJniReference();
}

bool isUntypedPointer(QualType type) { return type->isVoidPointerType() && !isJniReference(type); }

bool isJniEnvironment(const RecordDecl &record) {
  return isOneOf(getIdentifier(record),
                 {"JNIEnv_", "_JNIEnv", "JNINativeInterface_", "JNINativeInterface"});
}

bool isNativeRow(const RecordDecl &record) {
  const TypedefNameDecl *alias = record.getTypedefNameForAnonDecl();
  return alias && alias->getName() == "JNINativeMethod";
}

NativeType describeType(const ASTContext &context, QualType type) {
  NativeType result;
  PrintingPolicy policy = context.getPrintingPolicy();
  policy.AnonymousTagLocations = false;
  result.spelling = type.getAsString(policy);
  if (type->isDependentType() || type->isPlaceholderType() || type->isUndeducedType())
    return result;
  const QualType plain = withoutAtomic(type);
  result.kind = getKind(plain);
  result.jniName = getJniName(plain);
  result.isSigned = plain->isSignedIntegerType();
  const RecordDecl *record = type->getBaseElementTypeUnsafe()->getAsRecordDecl();
  if (!type->isIncompleteType() && !type->isFunctionType() && !(record && record->isInvalidDecl()))
    result.bits = context.getTypeSize(type);
  return result;
}

} // namespace jvmlayout
