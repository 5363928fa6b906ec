#pragma once

#include "native/clang/LocationMapper.h"
#include "sources/database/CompileCommands.h"
#include "support/Files.h"

#include "clang/Basic/Diagnostic.h"
#include "clang/Basic/DiagnosticLex.h"
#include "clang/Basic/SourceManager.h"

namespace jvmlayout {

/// One of Clang's diagnostics. If it lies in no file, it is placed at the command's.
inline DiagnosticNote describeError(const clang::Diagnostic &diagnostic,
                                    const CompileCommand &command) {
  FileLocation location{command.file};
  if (diagnostic.hasSourceManager() && diagnostic.getLocation().isValid()) {
    const clang::SourceManager &sources = diagnostic.getSourceManager();
    const clang::PresumedLoc where =
        sources.getPresumedLoc(sources.getFileLoc(diagnostic.getLocation()), false);
    if (where.isValid() && !StringRef(where.getFilename()).starts_with("<"))
      location = {canonicalPath(where.getFilename(), command.directory), where.getLine(),
                  getColumn(sources, sources.getFileLoc(diagnostic.getLocation()))};
  }
  llvm::SmallString<128> message;
  diagnostic.FormatDiagnostic(message);
  return {location, message.str().str()};
}

inline void noteMissingHeader(const clang::Diagnostic &diagnostic,
                              std::vector<std::string> &names) {
  if (diagnostic.getID() == clang::diag::err_pp_file_not_found &&
      !llvm::is_contained(names, diagnostic.getArgStdStr(0)))
    names.push_back(diagnostic.getArgStdStr(0));
}

} // namespace jvmlayout
