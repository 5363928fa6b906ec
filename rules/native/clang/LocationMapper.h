#pragma once

#include "native/Facts.h"

#include "clang/Basic/SourceManager.h"

#include <map>

namespace jvmlayout {

/// Of a location in a file. Unlike Clang's own, it does not count a byte-order mark.
unsigned getColumn(const clang::SourceManager &sources, clang::SourceLocation location);

/// Turns Clang's locations into places, and keeps the facts about each file that they lie in.
class LocationMapper {
public:
  LocationMapper(const clang::SourceManager &sources, const clang::LangOptions &language)
      : sources(sources), language(language) {}

  /// Text from a macro's body is placed at the macro's use.
  FileLocation of(clang::SourceLocation location);
  /// The same, with no copy of the path.
  std::tuple<const FileFact *, unsigned, unsigned> locate(clang::SourceLocation location);
  /// Empty unless the token is written out in a file, where it serves this one use alone.
  TextRange ofToken(clang::SourceLocation location);
  bool isInUserCode(clang::SourceLocation location) const;

  /// Empty for a buffer that is no file.
  std::string getPath(clang::FileID file) const;
  FileFact &getFile(clang::FileID file);
  std::vector<FileFact> takeFiles();

  const clang::SourceManager &sources;
  const clang::LangOptions &language;
  /// Set once `getFile` has been given each of the user's files.
  bool knowsUserFiles = false;

private:
  void inheritSuppressions(clang::SourceLocation location, FileFact &file, unsigned line);

  std::map<std::string, FileFact> files;
  llvm::DenseMap<clang::FileID, FileFact *> byId;
  bool hasSuppressions = false;
};

} // namespace jvmlayout
