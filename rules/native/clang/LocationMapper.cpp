#include "native/clang/LocationMapper.h"

#include "support/Files.h"

#include "clang/Basic/FileManager.h"
#include "clang/Lex/Lexer.h"
#include "llvm/Support/xxhash.h"

namespace jvmlayout {

using namespace clang;

namespace {

unsigned columnAt(const SourceManager &sources, FileID file, unsigned offset) {
  const unsigned column = sources.getColumnNumber(file, offset);
  const bool followsMark = column == offset + 1 && offset >= ByteOrderMark.size() &&
                           sources.getBufferData(file).starts_with(ByteOrderMark);
  return followsMark ? column - ByteOrderMark.size() : column;
}

} // namespace

unsigned getColumn(const SourceManager &sources, SourceLocation location) {
  const auto [file, offset] = sources.getDecomposedLoc(location);
  return columnAt(sources, file, offset);
}

std::string LocationMapper::getPath(FileID file) const {
  const OptionalFileEntryRef entry = sources.getFileEntryRefForID(file);
  if (!entry)
    return "";
  llvm::SmallString<256> path(entry->getName());
  sources.getFileManager().makeAbsolutePath(path);
  return canonicalPath(path);
}

FileFact &LocationMapper::getFile(FileID file) {
  FileFact *&known = byId[file];
  if (known)
    return *known;
  const std::string path = getPath(file);
  const auto [slot, isNew] = files.try_emplace(path);
  if (isNew && !path.empty()) {
    const StringRef text = sources.getBufferData(file);
    slot->second = {slot->first, llvm::xxh3_64bits(text), findSuppressions(text)};
    hasSuppressions |= !slot->second.suppressions.empty();
  }
  known = &slot->second;
  return *known;
}

/// clang-tidy honours a suppression comment in any macro that the location comes through.
void LocationMapper::inheritSuppressions(SourceLocation location, FileFact &file, unsigned line) {
  for (; location.isMacroID(); location = sources.getImmediateMacroCallerLoc(location)) {
    const SourceLocation spelling = sources.getSpellingLoc(location);
    if (!isInUserCode(spelling))
      continue;
    const unsigned spelledLine = sources.getSpellingLineNumber(spelling);
    std::vector<Suppression> inherited;
    for (const Suppression &found : getFile(sources.getFileID(spelling)).suppressions)
      if (found.firstLine <= spelledLine && spelledLine <= found.lastLine)
        inherited.push_back({line, line, found.checks});
    for (const Suppression &suppression : inherited)
      if (!llvm::is_contained(file.suppressions, suppression))
        file.suppressions.push_back(suppression);
  }
}

FileLocation LocationMapper::of(SourceLocation location) {
  const auto [file, line, column] = locate(location);
  return {file->path, line, column};
}

std::tuple<const FileFact *, unsigned, unsigned> LocationMapper::locate(SourceLocation location) {
  if (location.isInvalid())
    return {&getFile(sources.getMainFileID()), 0, 0};
  const auto [id, offset] = sources.getDecomposedLoc(sources.getFileLoc(location));
  FileFact &file = getFile(id);
  const unsigned line = sources.getLineNumber(id, offset);
  if (hasSuppressions || !knowsUserFiles)
    inheritSuppressions(location, file, line);
  return {&file, line, columnAt(sources, id, offset)};
}

TextRange LocationMapper::ofToken(SourceLocation location) {
  if (!location.isFileID() || !isInUserCode(location))
    return {};
  const auto [id, offset] = sources.getDecomposedLoc(location);
  return {getFile(id).path, offset, Lexer::MeasureTokenLength(location, sources, language)};
}

bool LocationMapper::isInUserCode(SourceLocation location) const {
  return location.isValid() && !sources.isInSystemHeader(location);
}

std::vector<FileFact> LocationMapper::takeFiles() {
  std::vector<FileFact> result;
  for (auto &[path, file] : files)
    if (!path.empty())
      result.push_back(std::move(file));
  return result;
}

} // namespace jvmlayout
