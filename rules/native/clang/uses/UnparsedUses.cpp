// Each braced list in the unit's text is either in the AST, which gives its type, or judged here by
// the words ahead of it. So it does not matter how the preprocessor came to drop it.

#include "native/clang/Types.h"
#include "native/clang/uses/BraceLists.h"
#include "native/clang/uses/Uses.h"
#include "support/Files.h"

#include "clang/AST/DeclTemplate.h"
#include "clang/AST/ExprCXX.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Path.h"

namespace jvmlayout {

using namespace clang;

namespace {

constexpr StringRef LeftOut = "code that '#if' leaves out";

class UnparsedText {
public:
  UnparsedText(Uses &uses, const Preprocessed &preprocessed)
      : uses(uses), sources(uses.locations.sources) {
    for (const NamedDecl *declaration : uses.code.declarations)
      learnFrom(*declaration);
    for (const FunctionDecl *function : uses.code.functions)
      if (function->isImplicit())
        forEachStatement(*function, [&](const Stmt &statement) { noteBrace(statement); });
    for (const SourceRange range : preprocessed.skipped)
      skipped[sources.getFileID(range.getBegin())].emplace(sources.getFileOffset(range.getEnd()),
                                                           sources.getFileOffset(range.getBegin()));
  }

  void readUserFiles(ArrayRef<FileID> files) {
    llvm::MapVector<FileID, ScannedText> texts;
    for (const FileID file : files) {
      // An include guard skips the very text that was compiled the first time.
      const FileEntry *entry = sources.getFileEntryForID(file);
      if (!entry || !readFiles.insert(entry).second)
        continue;
      texts[file] = scan(file);
      for (const RawTokens::Token &word : texts[file].words)
        if (isSkipped(file, word.offset))
          skippedWords.insert(word.text);
    }
    for (const auto &[file, text] : texts) {
      for (const BraceList &list : text.lists)
        if (const StringRef what = whyUnparsed(file, list); !what.empty())
          judge(file, list, what);
      for (const RawTokens::Token &name : text.includes)
        if (isSkipped(file, name.offset))
          readSkippedInclude(file, name);
    }
  }

  /// Only one that comes after a struct, and names it, can fill it.
  void readSystemFiles() {
    SourceLocation first;
    for (const RecordDecl *record : llvm::make_first_range(uses.records))
      if (const SourceLocation location = sources.getExpansionLoc(record->getLocation());
          first.isInvalid() || sources.isBeforeInTranslationUnit(location, first))
        first = location;
    for (unsigned index = 1; index < sources.local_sloc_entry_size(); ++index) {
      const SrcMgr::SLocEntry &entry = sources.getLocalSLocEntry(index);
      if (!entry.isFile() || !SrcMgr::isSystem(entry.getFile().getFileCharacteristic()))
        continue;
      const SourceLocation start = SourceLocation::getFromRawEncoding(entry.getOffset());
      const FileID file = sources.getFileID(start);
      if (!sources.isBeforeInTranslationUnit(first, start) ||
          !readFiles.insert(sources.getFileEntryForID(file)).second)
        continue;
      const ScannedText text = scan(file);
      if (llvm::any_of(text.words, [&](const auto &word) { return holders.contains(word.text); }))
        for (const BraceList &list : text.lists)
          judge(file, list, "code in a system header");
    }
  }

private:
  ScannedText scan(FileID file) const {
    return scanText(RawTokens(sources, uses.locations.language, file, 0),
                    uses.locations.language.CPlusPlus);
  }

  void learnFrom(const NamedDecl &declaration) {
    auto note = [&](const Stmt &statement) { noteBrace(statement); };
    if (const auto *function = dyn_cast<FunctionDecl>(&declaration)) {
      if (function->doesThisDeclarationHaveABody())
        forEachStatement(*function, note);
    } else if (const auto *field = dyn_cast<FieldDecl>(&declaration)) {
      forEachStatement(field->getInClassInitializer(), note);
    } else if (const auto *variable = dyn_cast<VarDecl>(&declaration)) {
      forEachStatement(variable->isLocalVarDecl() ? nullptr : variable->getInit(), note);
    } else if (const auto *tag = dyn_cast<TagDecl>(&declaration)) {
      noteBrace(tag->getBraceRange().getBegin());
    }
    if (!isa<TagDecl, TypedefNameDecl>(declaration) || !declaration.getIdentifier())
      return;
    const QualType type = uses.context.getTypeDeclType(cast<TypeDecl>(&declaration));
    if (const ArrayRef<const RecordDecl *> held = uses.heldBy(type); !held.empty())
      llvm::append_range(holders[declaration.getName()], held);
    else if (!type->isDependentType())
      otherTypes.insert(declaration.getName());
  }

  void noteBrace(const Stmt &statement) {
    if (const auto *list = dyn_cast<InitListExpr>(&statement))
      noteBrace(list->getLBraceLoc());
    else if (const auto *construction = dyn_cast<CXXConstructExpr>(&statement))
      noteBrace(construction->getParenOrBraceRange().getBegin());
    else if (const auto *block = dyn_cast<CompoundStmt>(&statement))
      noteBrace(block->getLBracLoc());
  }

  void noteBrace(SourceLocation location) {
    if (location.isInvalid())
      return;
    const auto [file, offset] = sources.getDecomposedSpellingLoc(location);
    parsedBraces.insert({sources.getFileEntryForID(file), offset});
  }

  bool isSkipped(FileID file, unsigned offset) {
    const std::map<unsigned, unsigned> &ranges = skipped[file];
    const auto range = ranges.upper_bound(offset);
    return range != ranges.end() && range->second <= offset;
  }

  /// Empty if the AST has all that the list is used for.
  StringRef whyUnparsed(FileID file, const BraceList &list) {
    if (skippedWords.contains(list.macro) ||
        llvm::any_of(list.positional, [&](unsigned offset) { return isSkipped(file, offset); }))
      return LeftOut;
    if (parsedBraces.contains({sources.getFileEntryForID(file), list.offset}))
      return "";
    return list.macro.empty() ? "a list that this build does not compile"
                              : "a macro that this build does not expand";
  }

  bool isOtherType(StringRef word) const {
    if (otherTypes.contains(word) ||
        isOneOf(word, {"char", "short", "int", "long", "signed", "unsigned", "float", "double",
                       "bool", "_Bool", "void", "wchar_t", "std"}))
      return true;
    return llvm::any_of(
        uses.context.getTranslationUnitDecl()->lookup(&uses.context.Idents.get(word)),
        [&](const NamedDecl *found) {
          const auto *type = dyn_cast<TypeDecl>(found);
          return type && uses.heldBy(uses.context.getTypeDeclType(type)).empty();
        });
  }

  void judge(FileID file, const BraceList &list, StringRef what) {
    const SourceLocation location = sources.getComposedLoc(file, list.offset);
    bool isNamed = false;
    for (const StringRef word : list.head.words) {
      if (const auto holder = holders.find(word); holder != holders.end()) {
        uses.addInitializer(holder->second, what, location);
        isNamed = true;
      } else {
        isNamed |= isOtherType(word);
      }
    }
    if (!isNamed || list.head.isExpression)
      uses.addUntypedInitializer(list.head.isArray ? 1 : list.values, what, location);
  }

  void readSkippedInclude(FileID includer, const RawTokens::Token &name) {
    FileManager &files = sources.getFileManager();
    const OptionalFileEntryRef file = files.getOptionalFileRef(joinPath(
        llvm::sys::path::parent_path(uses.locations.getPath(includer)), name.text.trim('"')));
    if (!file || sources.hasFileInfo(*file))
      return;
    if (const auto text = files.getBufferForFile(*file))
      for (const auto &[word, held] : holders)
        if ((*text)->getBuffer().contains(word))
          uses.addInitializer(held, LeftOut, sources.getComposedLoc(includer, name.offset));
  }

  Uses &uses;
  const SourceManager &sources;
  /// The names of the types that hold bound structs, and of those that hold none.
  llvm::StringMap<std::vector<const RecordDecl *>> holders;
  llvm::StringSet<> otherTypes;
  llvm::DenseSet<std::pair<const FileEntry *, unsigned>> parsedBraces;
  /// For each file, where its skipped ranges begin, by where they end.
  std::map<FileID, std::map<unsigned, unsigned>> skipped;
  llvm::StringSet<> skippedWords;
  llvm::DenseSet<const FileEntry *> readFiles;
};

} // namespace

void findUnparsedUses(Uses &uses, const Preprocessed &preprocessed) {
  UnparsedText text(uses, preprocessed);
  text.readUserFiles(preprocessed.userFiles);
  text.readSystemFiles();
}

} // namespace jvmlayout
