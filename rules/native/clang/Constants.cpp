#include "native/clang/Constants.h"

#include "clang/Lex/Preprocessor.h"
#include "clang/Parse/Parser.h"

namespace jvmlayout {

using namespace clang;

namespace {

std::optional<int64_t> evaluate(const ASTContext &context, const Expr *expression) {
  Expr::EvalResult result;
  if (!expression || expression->isValueDependent() || expression->containsErrors() ||
      !expression->EvaluateAsInt(result, context))
    return std::nullopt;
  return result.Val.getInt().tryExtValue();
}

/// Has the unit's own parser read the macro's body as an expression, as it reads a late-parsed
/// template, so that `sizeof`, `offsetof` and enumerators all mean what they do in the code.
const Expr *parseMacroBody(Preprocessor &preprocessor, const MacroInfo &macro) {
  // The parser registers itself as this handler, and clang-tidy offers no other way to it.
  auto *parser = static_cast<Parser *>(preprocessor.getCodeCompletionHandler());
  if (!parser || macro.getNumParams() > 0 || macro.tokens_empty())
    return nullptr;
  const size_t count = macro.getNumTokens() + 1;
  auto tokens = std::make_unique<Token[]>(count);
  llvm::copy(macro.tokens(), tokens.get());
  Token &end = tokens[count - 1];
  end.startToken();
  end.setKind(tok::eof);
  end.setLocation(macro.getDefinitionEndLoc());

  DiagnosticsEngine &diagnostics = preprocessor.getDiagnostics();
  const bool wasSuppressed = diagnostics.getSuppressAllDiagnostics();
  diagnostics.setSuppressAllDiagnostics(true);
  const DiagnosticErrorTrap trap(diagnostics);
  preprocessor.EnterTokenStream(std::move(tokens), count, false, false);
  parser->ConsumeAnyToken();
  const ExprResult parsed = parser->ParseConstantExpression();
  const bool isWhole = parser->getCurToken().is(tok::eof);
  while (parser->getCurToken().isNot(tok::eof))
    parser->ConsumeAnyToken();
  diagnostics.setSuppressAllDiagnostics(wasSuppressed);
  return isWhole && parsed.isUsable() && !trap.hasErrorOccurred() ? parsed.get() : nullptr;
}

int64_t getMaxValue(QualType type, const ASTContext &context) {
  if (type.isNull() || type->isDependentType() || !type->isIntegralOrEnumerationType() ||
      type->isIncompleteType())
    return INT64_MAX;
  const unsigned valueBits = context.getIntWidth(type) - type->isSignedIntegerOrEnumerationType();
  return valueBits >= 63 ? INT64_MAX : (int64_t{1} << valueBits) - 1;
}

/// For each constant, by its name's location, and each literal, by the location of its spelling:
/// the largest value that fits every integer type to which the code converts it.
class ConversionLimits {
public:
  ConversionLimits(const ASTContext &context, const UserCode &code) : context(context) {
    for (const FunctionDecl *function : code.functions)
      forEachStatement(*function, [&](const Stmt &statement) { visitStatement(statement); });
    for (const VarDecl *global : code.globals)
      addExpression(global->getInit());
  }

  void addExpression(const Expr *expression) {
    forEachStatement(expression, [&](const Stmt &statement) { visitStatement(statement); });
  }

  int64_t getLimit(SourceLocation location) const {
    const auto found = limits.find(context.getSourceManager().getSpellingLoc(location));
    return found == limits.end() ? INT64_MAX : found->second;
  }

private:
  void visitStatement(const Stmt &statement) {
    const auto *conversion = dyn_cast<CastExpr>(&statement);
    if (!conversion || conversion->getCastKind() != CK_IntegralCast)
      return;
    const Expr *operand = conversion->IgnoreParenCasts();
    const auto *reference = dyn_cast<DeclRefExpr>(operand);
    const SourceLocation location = context.getSourceManager().getSpellingLoc(
        reference ? reference->getDecl()->getLocation() : operand->getExprLoc());
    limits[location] = std::min(getLimit(location), getMaxValue(conversion->getType(), context));
  }

  const ASTContext &context;
  llvm::DenseMap<SourceLocation, int64_t> limits;
};

/// Takes the digits alone, as a suffix such as `UL` gives the constant its type.
void noteLiteral(const Expr *expression, ConversionLimits &limits, LocationMapper &locations,
                 ConstantFact &fact) {
  limits.addExpression(expression);
  if (const auto *braces = dyn_cast_or_null<InitListExpr>(expression))
    expression = braces->getNumInits() == 1 ? braces->getInit(0) : nullptr;
  const auto *literal =
      dyn_cast_or_null<IntegerLiteral>(expression ? expression->IgnoreParenCasts() : nullptr);
  fact.literal = literal ? locations.ofToken(literal->getLocation()) : TextRange();
  if (!literal || !fact.literal)
    return;
  const StringRef text(locations.sources.getCharacterData(literal->getLocation()),
                       fact.literal.length);
  fact.literal.length = text.rtrim("uUlLzZ").size();
  fact.isHexadecimal = text.starts_with_insensitive("0x");
  fact.maxValue = std::min(fact.maxValue, limits.getLimit(literal->getLocation()));
}

} // namespace

void collectConstants(ASTContext &context, Preprocessor &preprocessor, const UserCode &code,
                      const Bindings &bindings, LocationMapper &locations, UnitFacts &facts) {
  if (bindings.constants.empty() && bindings.macros.empty())
    return;
  ConversionLimits limits(context, code);
  for (const auto &[declaration, directive] : bindings.constants) {
    ConstantFact fact{declaration->getNameAsString(), locations.of(declaration->getLocation()),
                      directive};
    fact.maxValue = limits.getLimit(declaration->getLocation());
    if (const auto *enumerator = dyn_cast<EnumConstantDecl>(declaration)) {
      fact.value = enumerator->getInitVal().tryExtValue();
      // Without a fixed type, an enumeration grows to hold its values.
      const auto *enumeration = cast<EnumDecl>(enumerator->getDeclContext());
      if (enumeration->isFixed())
        fact.maxValue =
            std::min(fact.maxValue, getMaxValue(enumeration->getIntegerType(), context));
      // The next enumerator may take its value from this one.
      const auto *next = dyn_cast_or_null<EnumConstantDecl>(enumerator->getNextDeclInContext());
      if (!next || next->getInitExpr())
        noteLiteral(enumerator->getInitExpr(), limits, locations, fact);
    } else if (declaration->getType().isConstQualified()) {
      const Expr *initializer = cast<VarDecl>(declaration)->getAnyInitializer();
      fact.value = evaluate(context, initializer);
      fact.maxValue = std::min(fact.maxValue, getMaxValue(declaration->getType(), context));
      noteLiteral(initializer, limits, locations, fact);
    }
    facts.constants.push_back(std::move(fact));
  }
  for (const auto &[macro, directive] : bindings.macros) {
    const Expr *body = parseMacroBody(preprocessor, *macro.info);
    ConstantFact fact{macro.name.str(), locations.of(macro.info->getDefinitionLoc()), directive,
                      evaluate(context, body)};
    noteLiteral(body, limits, locations, fact);
    facts.constants.push_back(std::move(fact));
  }
}

} // namespace jvmlayout
