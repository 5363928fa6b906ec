#pragma once

#include "native/Facts.h"
#include "native/HeaderFacts.h"
#include "sources/database/CompileCommands.h"

#include <map>

namespace clang {
class CompilerInvocation;
class Diagnostic;
class FrontendAction;
} // namespace clang

namespace llvm::vfs {
class FileSystem;
} // namespace llvm::vfs

namespace jvmlayout {

/// Text to read in place of what a file holds, by canonical path.
using Overlay = std::map<std::string, std::string>;

/// Stands in for a header that no include path has.
struct SuppliedHeader {
  /// As `#include` spells it.
  std::string name;
  std::string text;
  /// The classes whose `javac -h` header it is.
  std::vector<std::string> classNames;
  /// If only the natives of its includer suggest those classes: the error that it was not found.
  /// That error stands unless the header is all that the unit lacks.
  std::optional<DiagnosticNote> assumption;

  bool operator==(const SuppliedHeader &) const = default;
};

/// All that a unit's facts depend on, besides the files that it reads.
struct ParseJob {
  CompileCommand command;
  /// The structs that the spec binds.
  std::vector<std::string> specNames;
  /// Searched last, so that a file finds jni.h even when its flags do not say where that is.
  std::vector<std::string> jniDirectories;
  std::vector<SuppliedHeader> supplied;
  /// If there are any, these `#include` lines are the main file, and it gives only header facts.
  std::string includes;
  /// Its code is wanted even if it knows nothing of JNI, as it may call code that does.
  bool wantsAllCode = false;
};

/// For tests that skipping is harmless: whether JVM_LAYOUT_TEST_SKIP_NOTHING asks for every file
/// and every body to be parsed.
bool skipsNothing();

struct ParsedUnit {
  /// When there are errors, only its files and the functions that compile.
  UnitFacts facts;
  std::vector<DiagnosticNote> errors;
  /// It could give no facts but the names and hashes of its files, so it was not compiled.
  bool wasSkipped = false;
  std::vector<std::string> missingHeaders;
  /// The functions that errors keep out of the facts.
  std::vector<DiagnosticNote> spoilt;
  HeaderFacts headers;
};

/// Safe to call from several threads at once.
ParsedUnit parseUnit(const ParseJob &job, const Overlay &overlay);
/// The same, on a reference-counted file system that serves this one job.
ParsedUnit parseUnit(const ParseJob &job, const Overlay &overlay, llvm::vfs::FileSystem &disk);

/// Runs a command with `action` in place of its own, and returns the errors.
std::vector<DiagnosticNote>
runAction(const CompileCommand &command, std::unique_ptr<clang::FrontendAction> action,
          llvm::vfs::FileSystem &disk,
          llvm::function_ref<void(const clang::Diagnostic &)> onError = {});

/// Readies what Clang's driver made of a command: no precompiled header of another compiler's, no
/// output, no plugins, and the JNI directories and supplied headers. `job` must outlive the parse.
void prepareInvocation(clang::CompilerInvocation &invocation, const ParseJob &job);

} // namespace jvmlayout
