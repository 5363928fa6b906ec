#include "Diagnostics.h"

#include "support/Files.h"

#include "clang/Basic/FileManager.h"
#include "clang/Basic/SourceManager.h"

namespace jvmlayout {

using namespace clang;

/// Invalid for a file that Clang cannot show, as a UTF-16 spec or a jar.
FileID Diagnostics::getFile(const std::string &path) {
  const auto [known, isNew] = files.try_emplace(path);
  const OptionalFileEntryRef entry =
      isNew ? sources.getFileManager().getOptionalFileRef(path) : std::nullopt;
  if (!entry)
    return known->second;
  known->second = sources.translateFile(*entry);
  if (known->second.isInvalid()) {
    const auto buffer = sources.getFileManager().getBufferForFile(*entry);
    // With no include location, clang-tidy takes the spec for the user's own code.
    if (buffer && !(*buffer)->getBuffer().contains('\0'))
      known->second = sources.createFileID(*entry, SourceLocation(), SrcMgr::C_User);
  }
  return known->second;
}

DiagnosticBuilder Diagnostics::start(StringRef check, const FileLocation &fileLocation,
                                     StringRef message, DiagnosticIDs::Level level) {
  std::string text = message.str();
  SourceLocation location = sources.getLocForStartOfFile(sources.getMainFileID());
  if (const FileID file = fileLocation.line > 0 ? getFile(fileLocation.file) : FileID();
      file.isValid()) {
    const bool followsMark =
        fileLocation.line == 1 && sources.getBufferData(file).starts_with(ByteOrderMark);
    location = sources.translateLineCol(
        file, fileLocation.line, fileLocation.column + (followsMark ? ByteOrderMark.size() : 0));
  } else if (fileLocation.line > 0) {
    text =
        concat(fileLocation.file, ":", fileLocation.line, ":", fileLocation.column, ": ", message);
  } else if (!fileLocation.file.empty()) {
    text = concat(fileLocation.file, ": ", message);
  }
  // The message is an argument, so that a `%` in a user's name stays text.
  return tidy.diag(check, location, "%0", level) << text;
}

/// Without a header filter, clang-tidy hides a finding in a header unless a note ties it to the
/// main file. Mirrors live in headers, and hiding their faults would pass for success.
void Diagnostics::noteInclusion(StringRef check, const FileLocation &location) {
  const FileID file = getFile(location.file);
  SourceLocation include = file.isValid() ? sources.getIncludeLoc(file) : SourceLocation();
  if (include.isInvalid() || !tidy.getOptions().HeaderFilterRegex.value_or("").empty())
    return;
  while (sources.getIncludeLoc(sources.getFileID(include)).isValid())
    include = sources.getIncludeLoc(sources.getFileID(include));
  if (!sources.isWrittenInMainFile(include))
    include = sources.getLocForStartOfFile(sources.getMainFileID());
  tidy.diag(check, include, "the header is included from here", DiagnosticIDs::Note);
}

void Diagnostics::addFixIts(const DiagnosticBuilder &diagnostic, const Fix &fix) {
  for (const Edit &edit : fix.edits) {
    const SourceLocation begin =
        sources.getComposedLoc(getFile(edit.range.file), edit.range.offset);
    diagnostic << FixItHint::CreateReplacement(
        CharSourceRange::getCharRange(begin, begin.getLocWithOffset(edit.range.length)),
        edit.replacement);
  }
}

void Diagnostics::report(std::vector<Finding> findings) {
  // Findings that share a suggestion have its note only once, and that one must be selected.
  for (Finding &finding : findings)
    if (finding.fix && !finding.fix->isSafe() &&
        llvm::none_of(finding.notes, Finding::isSuggestionNote))
      finding.fix.reset();
  const std::vector<bool> withFix = selectCompatibleFixes(findings, FixSelection::WithSuggestions);
  for (const auto &[index, finding] : llvm::enumerate(findings)) {
    // clang-tidy reports these itself.
    if (finding.check == UnmatchedCommentCheck)
      continue;
    {
      const DiagnosticBuilder diagnostic =
          start(finding.check, finding.location, finding.message,
                finding.level == Level::Remark ? DiagnosticIDs::Remark : DiagnosticIDs::Warning);
      if (withFix[index] && finding.fix->isSafe())
        addFixIts(diagnostic, *finding.fix);
    }
    for (const DiagnosticNote &note : finding.notes) {
      const DiagnosticBuilder diagnostic =
          start(finding.check, note.location, note.message, DiagnosticIDs::Note);
      // clang-tidy applies a note's fix-its only under --fix-notes.
      if (withFix[index] && Finding::isSuggestionNote(note))
        addFixIts(diagnostic, *finding.fix);
    }
    noteInclusion(finding.check, finding.location);
  }
}

void Diagnostics::reportFailure(StringRef check, const FileLocation &location, StringRef message) {
  start(check, location, message, DiagnosticIDs::Error);
}

} // namespace jvmlayout
