#include "sources/Filter.h"
#include "jni/api/ApiLevelSources.h"

#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendAction.h"
#include "clang/Lex/DependencyDirectivesScanner.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/xxhash.h"

namespace jvmlayout {

using namespace clang;

namespace {

namespace scanner = clang::dependency_directives_scan;
using Lines = std::optional<ArrayRef<scanner::Directive>>;

/// Adds the tokens of `text` that are parts of the names. False if it cannot tell what one spells.
bool findParts(StringRef text, const BoundNames &names, llvm::StringSet<> &found) {
  if (names.empty())
    return true;
  LangOptions language;
  language.LineComment = language.CPlusPlus = language.CPlusPlus11 = language.CPlusPlus14 = true;
  language.RawStringLiterals = true;
  Lexer lexer({}, language, text.begin(), text.begin(), text.end());
  Token token;
  do {
    lexer.LexFromRawLexer(token);
    if (!token.isOneOf(tok::raw_identifier, tok::numeric_constant))
      continue;
    std::string word(lexer.getBufferLocation() - token.getLength(), token.getLength());
    if (token.hasUCN())
      return false;
    if (token.needsCleaning())
      std::erase_if(word, [](char c) { return c == '\\' || llvm::isSpace(c); });
    if (names.hasPart(word))
      found.insert(word);
  } while (token.isNot(tok::eof));
  return true;
}

/// A module's declarations are in no file that the unit reads.
bool importsModule(const scanner::Directive &line) {
  return llvm::is_contained({scanner::decl_at_import, scanner::cxx_module_decl,
                             scanner::cxx_import_decl, scanner::cxx_export_import_decl},
                            line.Kind);
}

/// Runs the preprocessor on the lines that `getLines` gives for each file.
void preprocess(CompilerInstance &compiler, const std::function<Lines(FileEntryRef)> &getLines) {
  Preprocessor &preprocessor = compiler.getPreprocessor();
#if LLVM_VERSION_MAJOR < 21
  compiler.getPreprocessorOpts().DependencyDirectivesForFile = getLines;
#else
  struct Getter : DependencyDirectivesGetter {
    std::unique_ptr<DependencyDirectivesGetter> cloneFor(FileManager & /*files*/) override {
      return std::make_unique<Getter>(*this);
    }
    Lines operator()(FileEntryRef file) override { return getLines(file); }
    std::function<Lines(FileEntryRef)> getLines;
  } getter;
  getter.getLines = getLines;
  preprocessor.setDependencyDirectivesGetter(getter);
#endif
  preprocessor.IgnorePragmas();
  preprocessor.EnterMainSourceFile();
  preprocessor.LexTokensUntilEOF();
}

} // namespace

struct Filter::Summary {
  std::once_flag made;
  bool matters = false;
  uint64_t hash = 0;
  llvm::StringSet<> parts;
  llvm::SmallVector<scanner::Token, 0> tokens;
  llvm::SmallVector<scanner::Directive, 0> lines;
};

class Filter::Scan : public PreprocessorFrontendAction {
public:
  Scan(Filter &filter, const ParseJob &job, std::optional<ParsedUnit> &skipped)
      : filter(filter), job(job), skipped(skipped) {}

private:
  bool PrepareToExecuteAction(CompilerInstance &compiler) override {
    prepareInvocation(compiler.getInvocation(), job);
    return true;
  }

  void ExecuteAction() override {
    CompilerInstance &compiler = getCompilerInstance();
    const std::string &predefines = compiler.getPreprocessor().getPredefines();
    if (mayMatter(predefines) || !findParts(predefines, filter.names, parts))
      return;
    preprocess(compiler, [&](FileEntryRef file) { return enter(file); });
    if (!matters && !filter.names.canBeSpelt(parts))
      skipped = ParsedUnit{{.mainFile = job.command.file, .files = userFiles()}, {}, true};
  }

  Lines enter(FileEntryRef file) {
    const auto text = getCompilerInstance().getSourceManager().getMemoryBufferForFileOrNone(file);
    const Summary *summary = text && !matters ? &filter.getSummary(text->getBuffer()) : nullptr;
    matters = !summary || summary->matters;
    // Once the answer is known, the remaining files may as well be empty.
    static const scanner::Directive End(scanner::pp_eof, {});
    if (matters)
      return ArrayRef(End);
    for (const StringRef part : summary->parts.keys())
      parts.insert(part);
    return summary->lines;
  }

  std::vector<FileFact> userFiles() {
    const SourceManager &sources = getCompilerInstance().getSourceManager();
    std::vector<FileFact> files;
    for (unsigned index = 1; index < sources.local_sloc_entry_size(); ++index) {
      const SrcMgr::SLocEntry &entry = sources.getLocalSLocEntry(index);
      if (!entry.isFile() || SrcMgr::isSystem(entry.getFile().getFileCharacteristic()))
        continue;
      const SrcMgr::ContentCache &content = entry.getFile().getContentCache();
      const std::optional<StringRef> text = content.getBufferDataIfLoaded();
      llvm::SmallString<256> path;
      if (content.OrigEntry && text &&
          !sources.getFileManager().getVirtualFileSystem().getRealPath(content.OrigEntry->getName(),
                                                                       path))
        files.push_back({path.str().str(), filter.getSummary(*text).hash, {}});
    }
    return files;
  }

  Filter &filter;
  const ParseJob &job;
  std::optional<ParsedUnit> &skipped;
  bool matters = false;
  llvm::StringSet<> parts;
};

Filter::Filter(ArrayRef<std::string> specNames) : names(specNames) {}

Filter::~Filter() = default;

const Filter::Summary &Filter::getSummary(StringRef text) {
  std::unique_lock lock(mutex);
  std::unique_ptr<Summary> &slot = summaries[text.data()];
  if (!slot)
    slot = std::make_unique<Summary>();
  Summary &summary = *slot;
  lock.unlock();
  std::call_once(summary.made, [&] {
    summary.hash = llvm::xxh3_64bits(text);
    summary.matters = mayMatter(text) || !findParts(text, names, summary.parts) ||
                      scanSourceForDependencyDirectives(text, summary.tokens, summary.lines) ||
                      llvm::any_of(summary.lines, importsModule);
  });
  return summary;
}

std::optional<ParsedUnit> Filter::skip(const ParseJob &job, ObservedDisk &disk) {
  // Most units that matter show it in their main file, which spares starting Clang twice.
  const auto main = disk.getBufferForFile(job.command.file);
  if (!main || mayMatter((*main)->getBuffer()) ||
      (*main)->getBuffer().contains(DeviceLevelFunction) ||
      (*main)->getBuffer().contains(PropertyFunction))
    return std::nullopt;
  std::optional<ParsedUnit> skipped;
  const bool isClean =
      runAction(job.command, std::make_unique<Scan>(*this, job, skipped), disk).empty();
  return isClean ? skipped : std::nullopt;
}

} // namespace jvmlayout
