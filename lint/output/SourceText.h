#pragma once

#include "support/FileLocation.h"
#include "support/Text.h"

#include "llvm/ADT/StringMap.h"

namespace jvmlayout {

/// The lines of users' files, each file read once.
class SourceText {
public:
  /// Without its line end. Empty when there is no such line or file.
  StringRef lineAt(const FileLocation &location);

private:
  struct File {
    std::string text;
    std::vector<StringRef> lines;
  };

  llvm::StringMap<File> files;
};

} // namespace jvmlayout
