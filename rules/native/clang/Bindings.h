#pragma once

#include "native/clang/UserCode.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"

namespace clang {
class MacroInfo;
} // namespace clang

namespace jvmlayout {

struct MacroDefinition {
  StringRef name;
  const clang::MacroInfo *info = nullptr;
};

/// What the preprocessor saw that the AST does not keep.
struct Preprocessed {
  /// Comments that may hold a directive.
  std::vector<clang::SourceRange> comments;
  /// By the location of the macro's name.
  llvm::DenseMap<clang::SourceLocation, MacroDefinition> macros;
  std::vector<clang::FileID> userFiles;
  /// The system headers with such comments.
  llvm::SetVector<clang::FileID> unreadFiles;
  /// The branches of `#if` that are not compiled.
  std::vector<clang::SourceRange> skipped;
};

/// Each directive, with the declaration that it stands above.
struct Bindings {
  /// Directives that bind nothing go to `facts`.
  Bindings(const Preprocessed &preprocessed, const UserCode &code, LocationMapper &locations,
           UnitFacts &facts);

  llvm::MapVector<const clang::RecordDecl *, std::vector<Directive>> records;
  llvm::DenseMap<const clang::FieldDecl *, Directive> members;
  std::vector<std::pair<const clang::ValueDecl *, Directive>> constants;
  std::vector<std::pair<MacroDefinition, Directive>> macros;
  /// By canonical declaration.
  llvm::DenseMap<const clang::Decl *, Directive> types;
  const Preprocessed &preprocessed;
};

/// The complete definition of the struct that a struct or alias declaration names.
const clang::RecordDecl *definitionNamedBy(const clang::NamedDecl &declaration);

} // namespace jvmlayout
