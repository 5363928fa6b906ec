#pragma once

#include "native/clang/LocationMapper.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/Stmt.h"

namespace jvmlayout {

/// The declarations outside system headers, with local ones and template instantiations.
///
/// Declarations that a precompiled preamble holds are left out, as loading them would undo its
/// gain. Their facts are collected when the preamble is built.
struct UserCode {
  UserCode(const clang::ASTContext &context, const LocationMapper &locations);

  std::vector<const clang::NamedDecl *> declarations;
  /// Those with a body.
  std::vector<const clang::FunctionDecl *> functions;
  /// Variables with static storage and an initializer, outside functions.
  std::vector<const clang::VarDecl *> globals;
};

/// Visits parents before children. It keeps its own stack, as expressions can nest very deeply.
/// A lambda's body is left out: it is a function of its own.
void forEachStatement(const clang::Stmt *root, llvm::function_ref<void(const clang::Stmt &)> visit);

/// The body and a constructor's initializers.
void forEachStatement(const clang::FunctionDecl &function,
                      llvm::function_ref<void(const clang::Stmt &)> visit);

} // namespace jvmlayout
