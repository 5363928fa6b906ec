#pragma once

// Recognizes JNI functions, JNI types and strings in the AST.

#include "support/Text.h"

#include "clang/AST/Expr.h"

namespace jvmlayout {

/// Returns the name of the JNI function that `call` calls in C or C++ style, or an empty string.
StringRef getJniFunction(const clang::CallExpr &call);

/// Returns the name of `member` if it is a JNI function table slot or method, or an empty string.
StringRef getJniFunction(const clang::ValueDecl &member);

/// Whether this is JavaVM or its function table, under OpenJDK's name or Android's.
bool isJavaVm(const clang::RecordDecl &record);
bool isJvalue(clang::QualType type);

/// Whether `type` is `char *`, a `char` array, `std::string` or `std::string_view`, const or not.
bool isStringType(clang::QualType type);

clang::QualType typeOfClass(const clang::RecordDecl &record);

/// Returns the variable if `expression` is only a reference to one, or null.
const clang::VarDecl *getReferencedVariable(const clang::Expr *expression);

/// Skips wrapper nodes that do not change the value, such as parentheses.
const clang::Expr *skipWrappers(const clang::Expr *expression);

/// Returns the string that `pointer` points to, if it is a compile-time constant.
std::optional<std::string> evaluateString(const clang::Expr &pointer, clang::ASTContext &context);

} // namespace jvmlayout
