#pragma once

#include "ir/Function.h"
#include "native/RecordFacts.h"
#include "support/Suppression.h"

#include "llvm/Support/xxhash.h"

namespace jvmlayout {

struct DiagnosticNote {
  FileLocation location;
  std::string message;

  auto operator<=>(const DiagnosticNote &) const = default;
};

/// A file that is not a system header, or one that holds a bound struct.
struct FileFact {
  std::string path;
  /// Of its bytes, so that a fix is never applied to text that has changed since.
  uint64_t hash = 0;
  std::vector<Suppression> suppressions;
};

/// The branches of `#if` in the user's files that are not compiled.
struct InactiveCodeFacts {
  /// Sorted hashes of their identifiers, with those of the macros that they use.
  std::vector<uint64_t> identifierHashes;
  /// They paste tokens, or include a file that was not found, and so may use any identifier.
  bool hasUnknownIdentifiers = false;

  static uint64_t hashIdentifier(StringRef identifier) { return llvm::xxh3_64bits(identifier); }
  bool isEmpty() const { return identifierHashes.empty() && !hasUnknownIdentifiers; }
  bool mayUse(StringRef identifier) const {
    return hasUnknownIdentifiers ||
           llvm::binary_search(identifierHashes, hashIdentifier(identifier));
  }
};

/// All that the checks need from one translation unit. Facts outlive their AST, and do not depend
/// on the Java classes.
struct UnitFacts {
  std::string mainFile;
  unsigned pointerSize = 8;
  bool isForAndroid = false;
  std::vector<FileFact> files;
  /// System headers that may hold directives, which are not read there.
  std::vector<std::string> unreadFiles;
  std::vector<RecordFact> records;
  std::vector<ConstantFact> constants;
  /// Empty if the unit was not lowered. A precompiled preamble gives a module of its own.
  std::vector<ir::Module> code;
  /// Directives that are malformed or bind nothing.
  std::vector<DiagnosticNote> badDirectives;
  /// `field` directives on members that no bound struct of this unit has.
  std::vector<FileLocation> looseFieldDirectives;
  /// What is bound but gave no facts, such as a template that is never instantiated.
  std::vector<DiagnosticNote> unchecked;
  InactiveCodeFacts inactiveCode;
};

} // namespace jvmlayout
