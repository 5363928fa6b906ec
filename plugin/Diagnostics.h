#pragma once

#include "engine/Finding.h"

#include "clang-tidy/ClangTidyDiagnosticConsumer.h"

namespace jvmlayout {

/// Turns findings into clang-tidy's diagnostics.
class Diagnostics {
public:
  Diagnostics(clang::tidy::ClangTidyContext &tidy, clang::SourceManager &sources)
      : tidy(tidy), sources(sources) {}

  void report(std::vector<Finding> findings);
  /// For a job that could not be done. It is an error, so that clang-tidy fails.
  void reportFailure(StringRef check, const FileLocation &location, StringRef message);

private:
  clang::FileID getFile(const std::string &path);
  clang::DiagnosticBuilder start(StringRef check, const FileLocation &location, StringRef message,
                                 clang::DiagnosticIDs::Level level);
  void addFixIts(const clang::DiagnosticBuilder &diagnostic, const Fix &fix);
  void noteInclusion(StringRef check, const FileLocation &location);

  clang::tidy::ClangTidyContext &tidy;
  clang::SourceManager &sources;
  llvm::StringMap<clang::FileID> files;
};

} // namespace jvmlayout
