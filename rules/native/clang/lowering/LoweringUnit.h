#pragma once

#include "ir/Function.h"
#include "native/clang/Bindings.h"
#include "native/clang/lowering/Idioms.h"

#include "clang/AST/TypeOrdering.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringMap.h"

namespace jvmlayout {

/// State shared by the lowering of all functions in a translation unit.
class LoweringUnit {
public:
  LoweringUnit(clang::ASTContext &context, const Bindings &bindings, LocationMapper &locations,
               std::string mainFile);

  /// Returns a key for a function, variable, member or class that is equal in all units.
  ir::Key getKey(const clang::NamedDecl &declaration);
  /// Returns the key of a pair or tuple element, or of a ghost member of a library class.
  static ir::Key getKey(StringRef ghostMemberName);

  /// These intern their argument in the module's tables.
  uint32_t getText(StringRef text);
  uint32_t getType(clang::QualType type);
  ir::Position getPosition(clang::SourceLocation location);
  /// Returns the range of `token`, in the packed form that `Point::range` decodes.
  int64_t getRange(clang::SourceLocation token);

  /// Whether a JNI handle, ID or function table is reachable from a value of `type`.
  bool reachesJni(clang::QualType type) { return getContents(type) & Jni; }
  bool reachesEnvironment(clang::QualType type) { return getContents(type) & Environment; }
  /// Whether one of those, a string or a function is reachable from a value of `type`.
  bool mayHoldJniData(clang::QualType type) { return getContents(type) != 0; }
  /// Whether `type` is a class from which none of those is reachable, except for a JNIEnv.
  bool isBlank(clang::QualType type);
  /// Whether `function`, which may be a template, uses a value whose type satisfies `reachesJni`.
  bool mentionsJni(const clang::FunctionDecl &function);
  bool isOwn(const clang::Decl &declaration) const;
  bool hasOwnBody(const clang::FunctionDecl &function) const;

  /// Each schedules the definitions that its argument refers to for lowering.
  void need(const clang::FunctionDecl &function);
  void need(const clang::VarDecl &global);
  void requireOverrides(const clang::CXXRecordDecl &record);
  /// Records a missing instantiation of `function`, which unparsed library code would call.
  void requireInstantiation(const clang::FunctionDecl &function);

  clang::ASTContext &context;
  const Bindings &bindings;
  LocationMapper &locations;
  ir::Module module;
  /// The worklist of functions and globals to lower. It grows during iteration.
  llvm::SetVector<const clang::DeclaratorDecl *> needed;
  /// Address-taken functions. Any may be registered as a native method, so its signature matters.
  llvm::SetVector<const clang::FunctionDecl *> addressed;
  /// The initializers that determine the length of their array.
  llvm::DenseSet<const clang::Expr *> unsizedArrayInitializers;

private:
  enum Content : uint8_t { Jni = 1, Environment = 2, Name = 4, Handle = 8 };

  uint8_t getContents(clang::QualType type);
  std::string getIdentity(const clang::NamedDecl &declaration);

  std::string mainFile;
  llvm::DenseMap<const clang::Decl *, ir::Key> keys;
  llvm::StringMap<uint32_t> texts;
  llvm::DenseMap<clang::SourceLocation, ir::Position> positions;
  llvm::DenseMap<clang::QualType, uint32_t> types;
  llvm::DenseMap<const clang::Type *, uint8_t> contents;
  llvm::DenseSet<const clang::CXXRecordDecl *> classes;
};

} // namespace jvmlayout
