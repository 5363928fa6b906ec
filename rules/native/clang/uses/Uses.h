#pragma once

// What in a unit depends on the order, names and types of the bound structs' members.

#include "native/clang/Bindings.h"
#include "native/clang/InactiveCode.h"

#include <map>

namespace jvmlayout {

/// Takes the uses that the finders below meet to the structs' facts.
class Uses {
public:
  using Records = llvm::DenseMap<const clang::RecordDecl *, RecordFact *>;

  Uses(clang::ASTContext &context, const UserCode &code, LocationMapper &locations, Records records)
      : context(context), code(code), locations(locations), records(std::move(records)) {}

  /// Does nothing for a struct that is not bound.
  void add(const clang::RecordDecl *record, RecordUse::Kind kind, StringRef what,
           clang::SourceLocation location);
  /// For values given by position to one of these structs.
  void addInitializer(ArrayRef<const clang::RecordDecl *> targets, StringRef what,
                      clang::SourceLocation location);
  /// For values given by position to a type that is not known: any struct with room for them.
  void addUntypedInitializer(size_t values, StringRef what, clang::SourceLocation location);

  /// The bound structs that an initializer of the type can reach: itself, and those among its
  /// elements, members, bases and template arguments.
  ArrayRef<const clang::RecordDecl *> heldBy(clang::QualType type);
  std::vector<const clang::RecordDecl *> heldBy(ArrayRef<clang::TemplateArgument> arguments);

  clang::ASTContext &context;
  const UserCode &code;
  LocationMapper &locations;
  const Records records;

private:
  std::map<const clang::RecordDecl *, std::vector<const clang::RecordDecl *>> held;
  /// The shortest untyped list so far. A longer one adds nothing.
  size_t fewestValues = SIZE_MAX;
};

/// Whether the standard library declares it. What that does with a struct is specified.
bool isStandard(const clang::Decl &declaration);

/// In code whose types are known.
void findCompiledUses(Uses &uses);

/// In templates as they are written. Not all their instantiations are in view, as a function of a
/// system header may be the one to ask for them.
void findTemplateUses(Uses &uses);

/// In text that never reaches the parser: other branches of `#if`, macros and their arguments that
/// are not expanded, and the functions of system headers.
void findUnparsedUses(Uses &uses, const Preprocessed &preprocessed);

/// Every operation through which code may observe a struct's bytes, size or offsets.
void findLayoutUses(Uses &uses, const InactiveCode &inactiveCode);

} // namespace jvmlayout
