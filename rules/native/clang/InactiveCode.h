#pragma once

#include "native/clang/RawTokens.h"
#include "native/clang/UserCode.h"

#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSet.h"

namespace clang {
class Preprocessor;
} // namespace clang

namespace jvmlayout {

/// The tokens in the branches of `#if` that are not compiled. They have no types, so a fix is safe
/// for them only if they cannot name what it changes.
class InactiveCode {
public:
  InactiveCode(clang::Preprocessor &preprocessor, ArrayRef<clang::SourceRange> skippedRanges,
               const UserCode &code, const LocationMapper &locations);

  /// The first location at which inactive code may use the identifier; invalid if there is none.
  clang::SourceLocation findUse(StringRef identifier) const;
  /// Whether the text in `range` has an inactive branch, or uses a name that one may redefine.
  bool affects(clang::SourceRange range) const;
  InactiveCodeFacts getFacts() const;

private:
  /// Records the identifiers up to `endOffset`. Returns whether there is any code.
  bool scanTokens(RawTokens tokens, unsigned endOffset, clang::SourceLocation location);
  void scanInclude(const RawTokens::Token &name, clang::SourceLocation location);
  void addIdentifier(StringRef identifier, clang::SourceLocation location);
  void forEachMacroToken(StringRef name,
                         llvm::function_ref<void(const clang::Token &)> visit) const;
  bool mayBeRedefined(StringRef identifier) const;

  clang::Preprocessor &preprocessor;
  const LocationMapper &locations;
  llvm::StringMap<clang::SourceLocation> identifiers;
  /// A token paste, or an include of a file that was not found.
  clang::SourceLocation unknownUse;
  /// The macros and the non-local declarations that may have another definition.
  llvm::StringSet<> redefinableNames;
  mutable llvm::StringMap<bool> redefinableMacros;
  /// By file, the offsets at which the ranges with code start.
  llvm::DenseMap<clang::FileID, std::vector<unsigned>> rangeStarts;
  llvm::DenseSet<const clang::FileEntry *> scannedIncludes;
};

} // namespace jvmlayout
