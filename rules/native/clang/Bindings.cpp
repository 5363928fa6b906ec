#include "native/clang/Bindings.h"

#include "native/clang/RawTokens.h"

#include "clang/AST/DeclTemplate.h"
#include "llvm/ADT/StringExtras.h"

#include <map>

namespace jvmlayout {

using namespace clang;

namespace {

StringRef getTarget(const Directive &directive) {
  if (directive.kind == Directive::Type)
    return "a variable, member, parameter or function that holds or returns a pointer";
  if (directive.bindsRecord())
    return "the definition of a struct";
  return directive.bindsConstant() ? "a macro, constant or enumerator" : "a member of a struct";
}

bool suits(const Directive &directive, const NamedDecl &declaration) {
  if (directive.kind == Directive::Type) {
    const auto *function = dyn_cast<FunctionDecl>(&declaration);
    return isa<VarDecl, FieldDecl, FunctionDecl>(declaration) &&
           (function ? function->getReturnType() : cast<ValueDecl>(declaration).getType())
               .getNonReferenceType()
               ->isPointerType();
  }
  if (directive.bindsConstant())
    return isa<VarDecl, EnumConstantDecl>(declaration) && !isa<ParmVarDecl>(declaration);
  if (!directive.bindsRecord())
    return isa<FieldDecl>(declaration);
  if (const auto *alias = dyn_cast<TypedefNameDecl>(&declaration))
    return alias->getUnderlyingType()->isRecordType();
  const auto *record = dyn_cast<RecordDecl>(&declaration);
  return record && record->isThisDeclarationADefinition();
}

/// `enum { OFFSET = 12 };` is how C spells a constant.
const EnumConstantDecl *getSoleEnumerator(const NamedDecl &declaration) {
  const auto *type = dyn_cast<EnumDecl>(&declaration);
  return type && type->isThisDeclarationADefinition() && llvm::hasSingleElement(type->enumerators())
             ? *type->enumerator_begin()
             : nullptr;
}

class Binder {
public:
  Binder(Bindings &bindings, const Preprocessed &preprocessed, const UserCode &code,
         LocationMapper &locations, UnitFacts &facts)
      : bindings(bindings), preprocessed(preprocessed), locations(locations), facts(facts) {
    for (const NamedDecl *declaration : code.declarations) {
      const SourceLocation location = locations.sources.getExpansionLoc(declaration->getLocation());
      declarations.emplace(location, declaration);
      // A macro that declares the enum has its enumerator at this location already.
      if (const EnumConstantDecl *enumerator = getSoleEnumerator(*declaration);
          enumerator && declaration->getLocation().isFileID())
        declarations.emplace(location, enumerator);
    }
  }

  void readComment(SourceRange comment) {
    const auto [file, begin] = locations.sources.getDecomposedLoc(comment.getBegin());
    const unsigned end = locations.sources.getFileOffset(comment.getEnd());
    const StringRef text = locations.sources.getBufferData(file);
    const StringRef body = text.slice(begin, end);
    for (const StringRef line : llvm::split(body, '\n')) {
      std::optional<ParsedDirective> parsed = parseDirective(line);
      const bool isCommentedOut = body.starts_with("/*") && line.ltrim().starts_with("//");
      if (!parsed || isCommentedOut)
        continue;
      Directive &directive = parsed->directive;
      directive.location =
          locations.of(comment.getBegin().getLocWithOffset(line.ltrim().data() - body.data()));
      if (!parsed->problem.empty())
        facts.badDirectives.push_back({directive.location, parsed->problem});
      else if (trailsCode(text, begin, end) || !bind(directive, file, end))
        facts.badDirectives.push_back(
            {directive.location, concat(quote(getName(directive.kind)),
                                        " binds nothing: it must stand on a line directly above ",
                                        getTarget(directive))});
    }
  }

private:
  /// A comment after a declaration would otherwise bind the next one.
  static bool trailsCode(StringRef text, unsigned begin, unsigned end) {
    StringRef before = text.take_front(begin);
    before = before.substr(before.rfind('\n') + 1).trim();
    before.consume_front("\xEF\xBB\xBF");
    while (before.ends_with("*/"))
      before = before.contains("/*") ? before.rsplit("/*").first.rtrim() : "";
    const StringRef after = text.substr(end).split('\n').first.trim();
    return !before.empty() && !before.ends_with("{") && (after.empty() || after.starts_with("/"));
  }

  /// Above an `#if`, a directive binds what comes first in the branch that is compiled.
  bool bind(const Directive &directive, FileID file, unsigned from) {
    const SourceLocation start = locations.sources.getLocForStartOfFile(file);
    RawTokens tokens(locations.sources, locations.language, file, from);
    RawTokens::Token token = tokens.nextCode();
    int depth = 0;
    bool branchMissed = false;
    bool anyMissed = false;
    while (token.kind != tok::eof) {
      if (token.kind == tok::hash) {
        const StringRef word = tokens.nextCode().text;
        token = tokens.next();
        if (word == "define" && !directive.bindsConstant() && depth <= 0)
          return false;
        if (word == "define" && directive.bindsConstant() && !branchMissed) {
          if (bindMacro(directive, start.getLocWithOffset(token.offset)))
            return true;
          branchMissed = anyMissed = true;
        }
        depth += word.starts_with("if") - (word == "endif");
        branchMissed &= depth > 1 || !word.starts_with("el");
      } else {
        if (!branchMissed && bindDeclaration(directive, start, token))
          return true;
        if (depth <= 0)
          return false;
        branchMissed = anyMissed = true;
        token = tokens.next();
      }
      if (anyMissed && depth <= 0) {
        facts.unchecked.push_back(
            {directive.location, "no branch of the '#if' gives what it binds"});
        return true;
      }
      while (!token.startsLine && token.kind != tok::eof)
        token = tokens.next();
      token = token.kind == tok::comment ? tokens.nextCode() : token;
    }
    return false;
  }

  bool bindMacro(const Directive &directive, SourceLocation name) {
    const auto macro = preprocessed.macros.find(name);
    if (macro != preprocessed.macros.end())
      bindings.macros.emplace_back(macro->second, directive);
    return macro != preprocessed.macros.end();
  }

  bool bindDeclaration(const Directive &directive, SourceLocation start, RawTokens::Token token) {
    const unsigned first = token.offset;
    RawTokens tokens(locations.sources, locations.language, locations.sources.getFileID(start),
                     first);
    while (!llvm::is_contained({tok::eof, tok::semi, tok::l_brace, tok::r_brace}, token.kind))
      token = tokens.nextCode();

    // A template and its instantiations all stand at one location.
    const auto last = declarations.upper_bound(start.getLocWithOffset(token.offset));
    const auto match = std::find_if(declarations.lower_bound(start.getLocWithOffset(first)), last,
                                    [&](const auto &e) { return suits(directive, *e.second); });
    if (match == last)
      return false;
    bool boundAny = false;
    for (auto entry = match; entry != last && entry->first == match->first; ++entry) {
      const NamedDecl &declaration = *entry->second;
      const bool isSameName = declaration.getDeclName() == match->second->getDeclName();
      if (isSameName && suits(directive, declaration) && !declaration.isTemplated()) {
        add(directive, declaration);
        boundAny = true;
      }
    }
    if (!boundAny && directive.kind != Directive::Field)
      facts.unchecked.push_back({directive.location, "the template is never instantiated"});
    return true;
  }

  void add(const Directive &directive, const NamedDecl &declaration) {
    if (directive.kind == Directive::Type)
      bindings.types.try_emplace(declaration.getCanonicalDecl(), directive);
    else if (directive.bindsConstant())
      bindings.constants.emplace_back(cast<ValueDecl>(&declaration), directive);
    else if (!directive.bindsRecord())
      addToMember(directive, cast<FieldDecl>(declaration));
    else if (const RecordDecl *record = definitionNamedBy(declaration))
      bindings.records[record].push_back(directive);
    else
      facts.unchecked.push_back(
          {directive.location, concat("the struct that ", quote(declaration.getName()),
                                      " names is never defined or instantiated")});
  }

  void addToMember(const Directive &directive, const FieldDecl &member) {
    if (!bindings.members.try_emplace(&member, directive).second)
      facts.badDirectives.push_back(
          {directive.location,
           concat(quote(member.getName()), " already has a 'field' directive")});
  }

  Bindings &bindings;
  const Preprocessed &preprocessed;
  LocationMapper &locations;
  UnitFacts &facts;
  std::multimap<SourceLocation, const NamedDecl *> declarations;
};

} // namespace

Bindings::Bindings(const Preprocessed &preprocessed, const UserCode &code,
                   LocationMapper &locations, UnitFacts &facts)
    : preprocessed(preprocessed) {
  if (preprocessed.comments.empty())
    return;
  Binder binder(*this, preprocessed, code, locations, facts);
  for (const SourceRange comment : preprocessed.comments)
    binder.readComment(comment);
}

const RecordDecl *definitionNamedBy(const NamedDecl &declaration) {
  const auto *record = dyn_cast<RecordDecl>(&declaration);
  if (const auto *alias = dyn_cast<TypedefNameDecl>(&declaration))
    record = alias->getUnderlyingType()->getAsRecordDecl();
  record = record ? record->getDefinition() : nullptr;
  return record && !record->isInvalidDecl() && !record->isDependentType() ? record : nullptr;
}

} // namespace jvmlayout
