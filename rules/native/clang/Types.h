#pragma once

#include "native/NativeType.h"
#include "support/Text.h"

#include "clang/AST/ASTContext.h"

namespace jvmlayout {

NativeType describeType(const clang::ASTContext &context, clang::QualType type);

bool isJniReference(clang::QualType type);

/// Whether this is `void *`, and not a JNI reference that is defined as one.
bool isUntypedPointer(clang::QualType type);

/// Whether this is JNIEnv or its function table, under OpenJDK's name or Android's.
bool isJniEnvironment(const clang::RecordDecl &record);

/// Whether this is JNINativeMethod.
bool isNativeRow(const clang::RecordDecl &record);

/// The name of a declaration that has a plain one, else nothing.
inline StringRef getIdentifier(const clang::NamedDecl &declaration) {
  return declaration.getIdentifier() ? declaration.getName() : StringRef();
}

} // namespace jvmlayout
