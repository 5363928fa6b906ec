#include "native/clang/InactiveCode.h"

#include "native/clang/Types.h"
#include "support/Files.h"

#include "clang/Lex/Preprocessor.h"
#include "llvm/Support/Path.h"

namespace jvmlayout {

using namespace clang;

InactiveCode::InactiveCode(Preprocessor &preprocessor, ArrayRef<SourceRange> skippedRanges,
                           const UserCode &code, const LocationMapper &locations)
    : preprocessor(preprocessor), locations(locations) {
  const SourceManager &sources = locations.sources;
  // JNI's own headers declare the same API in each of their branches.
  auto isInJniHeader = [&](SourceLocation location) {
    return isOneOf(llvm::sys::path::filename(sources.getFilename(location)), {"jni.h", "jni_md.h"});
  };
  for (const SourceRange range : skippedRanges) {
    const auto [file, offset] = sources.getDecomposedLoc(range.getBegin());
    if (!isInJniHeader(range.getBegin()) &&
        scanTokens(RawTokens(sources, locations.language, file, offset),
                   sources.getFileOffset(range.getEnd()), range.getBegin()))
      rangeStarts[file].push_back(offset);
  }
  if (identifiers.empty())
    return;
  for (const NamedDecl *declaration : code.declarations)
    if (identifiers.contains(getIdentifier(*declaration)) && !isa<ParmVarDecl>(declaration) &&
        declaration->isDefinedOutsideFunctionOrMethod() &&
        !isInJniHeader(sources.getExpansionLoc(declaration->getLocation())))
      redefinableNames.insert(declaration->getName());
}

bool InactiveCode::scanTokens(RawTokens tokens, unsigned endOffset, SourceLocation location) {
  bool hasCode = false;
  bool isInIgnoredLine = false;
  // The range starts at the `#` of a directive, which the lexer may not take for a line's start.
  bool isFirst = true;
  for (RawTokens::Token token = tokens.nextCode();
       token.kind != tok::eof && token.offset < endOffset; token = tokens.nextCode()) {
    const bool startsLine = std::exchange(isFirst, false) || token.startsLine;
    isInIgnoredLine &= !startsLine;
    if (startsLine && token.kind == tok::hash) {
      const StringRef directive = tokens.nextCode().text;
      isInIgnoredLine = directive != "define";
      hasCode |= isOneOf(directive, {"define", "undef", "include", "pragma"});
      if (directive == "define")
        redefinableNames.insert(tokens.nextCode().text);
      else if (directive == "include")
        scanInclude(tokens.nextCode(), location);
    } else if (!isInIgnoredLine) {
      hasCode = true;
      if (token.kind == tok::raw_identifier)
        addIdentifier(token.text, location);
      else if (token.kind == tok::hashhash && unknownUse.isInvalid())
        unknownUse = location;
    }
  }
  return hasCode;
}

/// A header in angle brackets is taken for a library's, which cannot name the user's declarations.
void InactiveCode::scanInclude(const RawTokens::Token &name, SourceLocation location) {
  if (name.kind == tok::less)
    return;
  FileManager &files = locations.sources.getFileManager();
  const std::string includer = locations.getPath(locations.sources.getFileID(location));
  const OptionalFileEntryRef file = files.getOptionalFileRef(
      joinPath(llvm::sys::path::parent_path(includer), name.text.trim('"')));
  if (file && (locations.sources.hasFileInfo(*file) || !scannedIncludes.insert(*file).second))
    return;
  if (file) {
    if (const auto buffer = files.getBufferForFile(*file)) {
      scanTokens(RawTokens((*buffer)->getBuffer(), locations.language), UINT_MAX, location);
      return;
    }
  }
  if (unknownUse.isInvalid())
    unknownUse = location;
}

void InactiveCode::addIdentifier(StringRef identifier, SourceLocation location) {
  llvm::SmallVector<StringRef> worklist{identifier};
  while (!worklist.empty()) {
    const StringRef name = worklist.pop_back_val();
    if (!identifiers.try_emplace(name, location).second)
      continue;
    forEachMacroToken(name, [&](const Token &token) {
      if (token.is(tok::identifier))
        worklist.push_back(token.getIdentifierInfo()->getName());
      else if (token.is(tok::hashhash) && unknownUse.isInvalid())
        unknownUse = location;
    });
  }
}

/// Visits every definition that the user's files gave the macro, as an `#undef` may follow a use.
void InactiveCode::forEachMacroToken(StringRef name,
                                     llvm::function_ref<void(const Token &)> visit) const {
  for (const MacroDirective *directive =
           preprocessor.getLocalMacroDirectiveHistory(preprocessor.getIdentifierInfo(name));
       directive; directive = directive->getPrevious())
    if (const auto *definition = dyn_cast<DefMacroDirective>(directive);
        definition && locations.isInUserCode(definition->getLocation()))
      llvm::for_each(definition->getInfo()->tokens(), visit);
}

SourceLocation InactiveCode::findUse(StringRef identifier) const {
  const SourceLocation location = identifiers.lookup(identifier);
  return location.isValid() ? location : unknownUse;
}

bool InactiveCode::mayBeRedefined(StringRef identifier) const {
  if (const auto [known, isNew] = redefinableMacros.try_emplace(identifier, false); !isNew)
    return known->second;
  bool result = redefinableNames.contains(identifier);
  forEachMacroToken(identifier, [&](const Token &token) {
    result = result ||
             (token.is(tok::identifier) && mayBeRedefined(token.getIdentifierInfo()->getName()));
  });
  return redefinableMacros[identifier] = result;
}

bool InactiveCode::affects(SourceRange range) const {
  if (rangeStarts.empty() || range.isInvalid())
    return false;
  const SourceManager &sources = locations.sources;
  const CharSourceRange expansion = sources.getExpansionRange(range);
  const auto [file, begin] = sources.getDecomposedLoc(expansion.getBegin());
  const auto [lastFile, end] = sources.getDecomposedLoc(expansion.getEnd());
  if (file != lastFile)
    return true;
  if (const auto starts = rangeStarts.find(file); starts != rangeStarts.end())
    if (const auto next = llvm::lower_bound(starts->second, begin);
        next != starts->second.end() && *next <= end)
      return true;
  if (redefinableNames.empty())
    return false;
  RawTokens tokens(sources, locations.language, file, begin);
  for (RawTokens::Token token = tokens.next(); token.kind != tok::eof && token.offset <= end;
       token = tokens.next())
    if (token.kind == tok::raw_identifier && mayBeRedefined(token.text))
      return true;
  return false;
}

InactiveCodeFacts InactiveCode::getFacts() const {
  InactiveCodeFacts facts{.hasUnknownIdentifiers = unknownUse.isValid()};
  for (const StringRef identifier : identifiers.keys())
    facts.identifierHashes.push_back(InactiveCodeFacts::hashIdentifier(identifier));
  llvm::sort(facts.identifierHashes);
  return facts;
}

} // namespace jvmlayout
