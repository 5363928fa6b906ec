#pragma once

#include "native/Facts.h"

#include "clang/Basic/SourceLocation.h"

#include <set>

namespace clang {
class ASTContext;
class IdentifierInfo;
class Preprocessor;
} // namespace clang

namespace jvmlayout {

/// What a unit's errors spoil, so that the rest of it can be checked.
///
/// Clang reports a bad declaration once, and then silently drops the code that uses it. So code is
/// spoilt if it holds an error, or names anything that is spoilt.
class ErrorRecovery {
public:
  /// Call it before parsing starts.
  void watch(clang::Preprocessor &watched) { preprocessor = &watched; }
  void noteError(clang::SourceLocation location);

  /// Takes the bodies from the spoilt functions, which makes them as good as out of view, and lists
  /// them. Spoilt variables and types become invalid.
  std::vector<DiagnosticNote> cutOut(clang::ASTContext &context);

private:
  class Cutter;

  /// An identifier after macro expansion, or with no name, a semicolon.
  struct Mention {
    clang::SourceLocation location;
    const clang::IdentifierInfo *name = nullptr;
  };

  clang::Preprocessor *preprocessor = nullptr;
  std::set<clang::SourceLocation> errors;
  /// From the first error on.
  std::vector<Mention> mentions;
};

} // namespace jvmlayout
