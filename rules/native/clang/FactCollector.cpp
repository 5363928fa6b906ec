#include "native/clang/FactCollector.h"

#include "native/clang/Constants.h"
#include "native/clang/Records.h"
#include "native/clang/lowering/ModuleLowering.h"

#include "clang/Basic/TargetInfo.h"
#include "clang/Lex/Preprocessor.h"

namespace jvmlayout {

using namespace clang;

namespace {

class Observer : public PPCallbacks, public CommentHandler {
public:
  explicit Observer(const SourceManager &sources) : sources(sources) {}

  void FileChanged(SourceLocation location, FileChangeReason reason,
                   SrcMgr::CharacteristicKind kind, FileID /*previous*/) override {
    inUserFile = !SrcMgr::isSystem(kind);
    if (inUserFile && reason == EnterFile)
      seen.userFiles.push_back(sources.getFileID(location));
  }

  void MacroDefined(const Token &name, const MacroDirective *directive) override {
    if (inUserFile && !seen.comments.empty())
      seen.macros[name.getLocation()] = {name.getIdentifierInfo()->getName(),
                                         directive->getMacroInfo()};
  }

  void SourceRangeSkipped(SourceRange range, SourceLocation /*endif*/) override {
    if (inUserFile)
      seen.skipped.push_back(range);
  }

  bool HandleComment(Preprocessor & /*preprocessor*/, SourceRange comment) override {
    const size_t length = comment.getEnd().getRawEncoding() - comment.getBegin().getRawEncoding();
    if (!comment.getBegin().isFileID() ||
        !mayHoldDirective({sources.getCharacterData(comment.getBegin()), length}))
      return false;
    if (inUserFile)
      seen.comments.push_back(comment);
    else
      seen.unreadFiles.insert(sources.getFileID(comment.getBegin()));
    return false;
  }

  Preprocessed seen;

private:
  const SourceManager &sources;
  bool inUserFile = true;
};

} // namespace

FactCollector::FactCollector(Preprocessor &preprocessor, std::vector<std::string> specNames)
    : preprocessor(preprocessor), specNames(std::move(specNames)) {
  auto observer = std::make_unique<Observer>(preprocessor.getSourceManager());
  preprocessed = &observer->seen;
  preprocessor.addCommentHandler(observer.get());
  preprocessor.addPPCallbacks(std::move(observer));
}

UnitFacts FactCollector::collect(ASTContext &context, bool wantsAllCode) const {
  LocationMapper locations(context.getSourceManager(), context.getLangOpts());
  UnitFacts facts;
  facts.mainFile = locations.getFile(locations.sources.getMainFileID()).path;
  facts.pointerSize = context.getTypeSize(context.VoidPtrTy) / 8;
  facts.isForAndroid = context.getTargetInfo().getTriple().isAndroid();
  for (const FileID file : preprocessed->userFiles)
    locations.getFile(file);
  locations.knowsUserFiles = true;
  for (const FileID file : preprocessed->unreadFiles)
    facts.unreadFiles.push_back(locations.getPath(file));

  const UserCode code(context, locations);
  const Bindings bindings(*preprocessed, code, locations, facts);
  const InactiveCode inactiveCode(preprocessor, preprocessed->skipped, code, locations);
  facts.inactiveCode = inactiveCode.getFacts();
  collectRecords(context, code, inactiveCode, bindings, specNames, locations, facts);
  collectConstants(context, preprocessor, code, bindings, locations, facts);
  lowerModule(context, code, inactiveCode, bindings, wantsAllCode, locations, facts);
  facts.files = locations.takeFiles();
  return facts;
}

} // namespace jvmlayout
