#include "native/clang/ErrorRecovery.h"

#include "native/clang/UserCode.h"

#include "clang/AST/DeclFriend.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/Lex/Preprocessor.h"

namespace jvmlayout {

using namespace clang;

namespace {

/// C takes a function that nothing declares to return `int`. JNI's variadic calls go by that type.
bool passesGuessedType(const Stmt &statement) {
  const auto *call = dyn_cast<CallExpr>(&statement);
  return call && !call->getDirectCallee() && llvm::any_of(call->arguments(), [](const Expr *value) {
           const auto *inner = dyn_cast<CallExpr>(value->IgnoreParenImpCasts());
           const FunctionDecl *callee = inner ? inner->getDirectCallee() : nullptr;
           return callee && callee->isImplicit() && !callee->hasPrototype();
         });
}

bool holdsErrors(const FunctionDecl &function) {
  bool found = false;
  forEachStatement(function, [&](const Stmt &statement) {
    const auto *expression = dyn_cast<Expr>(&statement);
    found = found || (expression && expression->containsErrors()) || passesGuessedType(statement);
  });
  return found;
}

} // namespace

class ErrorRecovery::Cutter {
public:
  Cutter(const ErrorRecovery &errorRecovery, ASTContext &context)
      : errorRecovery(errorRecovery), context(context),
        locations(context.getSourceManager(), context.getLangOpts()) {}

  std::vector<DiagnosticNote> run() {
    visitScope(*context.getTranslationUnitDecl());
    std::vector<DiagnosticNote> spoilt;
    for (FunctionDecl *function : definitions) {
      const SourceRange range = inFile(function->getSourceRange());
      const auto *owner = dyn_cast<RecordDecl>(function->getDeclContext());
      if (!function->isInvalidDecl() && !(owner && owner->isInvalidDecl()) && !isSpoilt(range) &&
          !holdsErrors(*function))
        continue;
      spoilt.push_back({locations.of(function->getLocation()),
                        quote(function->getNameAsString()) + " does not compile"});
      cut[range.getEnd()] = range.getBegin();
      function->setBody(nullptr);
    }
    // Lambdas and instantiations lie within the text of what they come from.
    for (const FunctionDecl *function : UserCode(context, locations).functions) {
      const SourceLocation location = locations.sources.getExpansionLoc(function->getLocation());
      const auto range = cut.lower_bound(location);
      if ((range != cut.end() && range->second <= location) || holdsErrors(*function) ||
          isSpoilt(inFile(function->getSourceRange())))
        const_cast<FunctionDecl *>(function)->setBody(nullptr);
    }
    return spoilt;
  }

private:
  SourceRange inFile(SourceRange range) const {
    return locations.sources.getExpansionRange(range).getAsRange();
  }

  ArrayRef<Mention> mentionsFrom(SourceLocation location) const {
    const auto first =
        std::ranges::lower_bound(errorRecovery.mentions, location, std::less(), &Mention::location);
    return ArrayRef(errorRecovery.mentions).drop_front(first - errorRecovery.mentions.begin());
  }

  bool isSpoilt(SourceRange range) const {
    if (range.isInvalid())
      return false;
    const auto error = errorRecovery.errors.lower_bound(range.getBegin());
    if (error != errorRecovery.errors.end() && *error <= range.getEnd())
      return true;
    return llvm::any_of(mentionsFrom(range.getBegin()).take_while([&](const Mention &mention) {
      return mention.location <= range.getEnd();
    }),
                        [&](const Mention &mention) { return spoiltNames.contains(mention.name); });
  }

  /// The range of a declaration ends early if its initializer was dropped.
  SourceRange toSemicolon(const Decl &declaration) const {
    SourceRange range = inFile(declaration.getSourceRange());
    const ArrayRef<Mention> rest =
        mentionsFrom(range.getEnd()).drop_while([](const Mention &mention) {
          return mention.name != nullptr;
        });
    // What comes before the first error has no mentions of its own.
    if (!rest.empty() && !mentionsFrom(range.getBegin()).empty() &&
        mentionsFrom(range.getBegin()).front().location <= range.getEnd())
      range.setEnd(rest.front().location);
    return range;
  }

  /// Says whether the scope's own data is spoilt, as opposed to its functions and types.
  bool visitScope(const DeclContext &scope) {
    bool hasSpoiltPart = false;
    for (Decl *declaration : scope.noload_decls())
      hasSpoiltPart |= visit(declaration) && isa<FieldDecl, EnumConstantDecl>(declaration);
    return hasSpoiltPart;
  }

  bool visit(Decl *declaration) {
    if (auto *friendDeclaration = dyn_cast<FriendDecl>(declaration))
      declaration = friendDeclaration->getFriendDecl();
    if (auto *pattern = dyn_cast_or_null<TemplateDecl>(declaration))
      declaration = pattern->getTemplatedDecl();
    if (!declaration || declaration->isImplicit())
      return false;
    if (isa<NamespaceDecl, LinkageSpecDecl, ExportDecl>(declaration))
      return visitScope(*cast<DeclContext>(declaration));
    auto *named = dyn_cast<NamedDecl>(declaration);
    if (!named || !(isDeclarationSpoilt(*named) || named->isInvalidDecl()))
      return false;
    // Code can reach a member only through a name that is spoilt with it.
    if (named->getIdentifier() && !isa<FieldDecl>(named))
      spoiltNames.insert(named->getIdentifier());
    if (const auto *enumeration = dyn_cast<EnumDecl>(named))
      for (const EnumConstantDecl *enumerator : enumeration->enumerators())
        spoiltNames.insert(enumerator->getIdentifier());
    if (isa<VarDecl, RecordDecl>(named))
      named->setInvalidDecl();
    return true;
  }

  bool isDeclarationSpoilt(NamedDecl &declaration) {
    if (auto *function = dyn_cast<FunctionDecl>(&declaration)) {
      const Stmt *body = function->doesThisDeclarationHaveABody() ? function->getBody() : nullptr;
      if (body && locations.isInUserCode(function->getLocation()))
        definitions.push_back(function);
      return isSpoilt(
          inFile({function->getBeginLoc(), body ? body->getBeginLoc() : function->getEndLoc()}));
    }
    if (const auto *tag = dyn_cast<TagDecl>(&declaration))
      return visitScope(*tag) ||
             isSpoilt(inFile({tag->getBeginLoc(), tag->getBraceRange().getBegin()}));
    return isSpoilt(toSemicolon(declaration));
  }

  const ErrorRecovery &errorRecovery;
  ASTContext &context;
  LocationMapper locations;
  llvm::DenseSet<const IdentifierInfo *> spoiltNames;
  std::vector<FunctionDecl *> definitions;
  /// Where the spoilt functions begin, by where they end.
  std::map<SourceLocation, SourceLocation> cut;
};

void ErrorRecovery::noteError(SourceLocation location) {
  if (!preprocessor || location.isInvalid())
    return;
  const SourceManager &sources = preprocessor->getSourceManager();
  if (errors.empty())
    preprocessor->setTokenWatcher([this, &sources](const Token &token) {
      if (token.isOneOf(tok::identifier, tok::semi))
        mentions.push_back({sources.getExpansionLoc(token.getLocation()),
                            token.is(tok::semi) ? nullptr : token.getIdentifierInfo()});
    });
  errors.insert(sources.getExpansionLoc(location));
}

std::vector<DiagnosticNote> ErrorRecovery::cutOut(ASTContext &context) {
  preprocessor->setTokenWatcher(nullptr);
  preprocessor = nullptr;
  std::ranges::stable_sort(mentions, std::less(), &Mention::location);
  return Cutter(*this, context).run();
}

} // namespace jvmlayout
