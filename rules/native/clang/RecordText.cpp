#include "native/clang/RawTokens.h"
#include "native/clang/Records.h"

#include "clang/AST/DeclCXX.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/TypeLoc.h"

namespace jvmlayout {

using namespace clang;

namespace {

using Tokens = std::vector<RawTokens::Token>;

std::string obstacleInDeclarations(const RecordDecl &record) {
  const auto *cxxRecord = dyn_cast<CXXRecordDecl>(&record);
  if (record.isUnion())
    return "it is a union";
  if (cxxRecord && cxxRecord->getTemplateInstantiationPattern())
    return "it is a template";
  if (cxxRecord && cxxRecord->getNumVBases() > 0)
    return "it has a virtual base";
  for (const FieldDecl *field : record.fields()) {
    if (field->isBitField() || field->isAnonymousStructOrUnion())
      return "it has a bit-field or an anonymous member";
    if (!field->getLocation().isFileID())
      return concat(quote(field->getName()), " comes from a macro");
  }
  return "";
}

/// What stands between the members and keeps them from passing each other.
void findBarriers(const RecordDecl &record, LocationMapper &locations, RecordFact &fact) {
  const FieldDecl *previous = nullptr;
  const Decl *between = nullptr;
  for (const Decl *declaration : record.decls()) {
    const auto *field = dyn_cast<FieldDecl>(declaration);
    if (!field) {
      const auto *tag = dyn_cast<TagDecl>(declaration);
      if (previous && (tag ? tag->isCompleteDefinition() : isa<TypeDecl, VarDecl>(declaration)))
        between = declaration;
      continue;
    }
    if (between || (previous && previous->getAccess() != field->getAccess())) {
      fact.uses.push_back({RecordUse::DependsOnOrder,
                           between ? "a type or constant among the members" : "a change of access",
                           locations.of((between ? between : field)->getLocation())});
      return;
    }
    previous = field;
  }
}

bool marksRange(StringRef comment) {
  return llvm::any_of<std::initializer_list<StringRef>>(
      {"LINTBEGIN", "LINTEND", "clang-format o", "@{", "@}"},
      [&](StringRef mark) { return comment.contains(mark); });
}

class TextReader {
public:
  TextReader(const RecordDecl &record, LocationMapper &locations, FileID file)
      : record(record), locations(locations), sources(locations.sources),
        text(sources.getBufferData(file)) {
    RawTokens raw(sources, locations.language, file, getOffset(record.getBraceRange().getBegin()));
    const unsigned end = getOffset(record.getBraceRange().getEnd());
    do
      tokens.push_back(raw.next());
    while (tokens.back().offset < end && tokens.back().kind != tok::eof);
    for (const Decl *declaration : record.decls())
      if (declaration->getLocation().isMacroID() && !declaration->isImplicit())
        fromMacros.push_back(getOffset(declaration->getLocation()));
  }

  std::string read(RecordFact &fact) const {
    if (llvm::any_of(tokens, [](const RawTokens::Token &token) { return token.kind == tok::hash; }))
      return "it has preprocessor lines among its members";
    for (const FieldDecl *field : record.fields()) {
      const unsigned name = getOffset(field->getLocation());
      if (fact.declarations.empty() || name >= getEnd(fact.declarations.back()))
        fact.declarations.push_back(getDeclaration(*field));
      MemberDeclaration &declaration = fact.declarations.back();
      if (!StringRef(declaration.code).ends_with(";"))
        return concat("the declaration of ", quote(field->getName()), " ends in a macro");
      if (holdsOtherDeclaration(declaration))
        return concat("a macro ahead of ", quote(field->getName()), " declares something else");
      if (marksRange(declaration.before) || marksRange(declaration.after))
        fact.uses.push_back({RecordUse::DependsOnOrder, "a comment that marks a range",
                             locations.of(field->getLocation())});
      declaration.names.push_back(field->getNameAsString());
      declaration.nameOffsets.push_back(name - declaration.offset - declaration.before.size());
    }
    if (!fact.declarations.empty())
      fact.separator = separatorBefore(fact.declarations.back().offset);
    return "";
  }

private:
  unsigned getOffset(SourceLocation location) const {
    return sources.getFileOffset(sources.getExpansionLoc(location));
  }

  static unsigned getEnd(const MemberDeclaration &declaration) {
    return declaration.offset + declaration.before.size() + declaration.code.size();
  }

  size_t linesBetween(size_t first, size_t second) const {
    return text.slice(tokens[first].end(), tokens[second].offset).count('\n');
  }

  /// A macro without a semicolon, such as Qt's Q_OBJECT, looks like the next member's attribute.
  bool holdsOtherDeclaration(const MemberDeclaration &declaration) const {
    return llvm::any_of(fromMacros, [&](unsigned offset) {
      const unsigned start = declaration.offset + declaration.before.size();
      return start <= offset && offset < start + declaration.typeOffset;
    });
  }

  size_t getColumn(size_t index) const {
    return tokens[index].offset - text.take_front(tokens[index].offset).rfind('\n');
  }

  /// The last of the comments that belong to the code which ends with token `last`.
  size_t getTrail(size_t last) const {
    size_t trail = last;
    for (size_t next = last + 1; tokens[next].kind == tok::comment; trail = next++) {
      const size_t lines = linesBetween(trail, next);
      const bool leadsCode =
          linesBetween(next, next + 1) == 0 &&
          !llvm::is_contained({tok::comment, tok::r_brace}, tokens[next + 1].kind);
      const bool pointsBack = tokens[next].text.ltrim("/*!").starts_with("<");
      const bool continues = trail > last && lines == 1 && getColumn(next) == getColumn(trail) &&
                             linesBetween(last, last + 1) == 0;
      if (!pointsBack && !continues && (lines > 0 || leadsCode))
        break;
    }
    return trail;
  }

  MemberDeclaration getDeclaration(const FieldDecl &field) const {
    const unsigned begin = getOffset(field.getBeginLoc());
    size_t first =
        llvm::partition_point(tokens, [&](auto &t) { return t.offset < begin; }) - tokens.begin();
    size_t last = first;
    for (int depth = 0; last + 1 < tokens.size() && (depth > 0 || tokens[last].kind != tok::semi);
         ++last)
      depth += (tokens[last].kind == tok::l_brace) - (tokens[last].kind == tok::r_brace);

    // Attributes stand before the location that Clang gives as the start.
    size_t lead = first;
    while (lead > 1 && !llvm::is_contained({tok::semi, tok::l_brace, tok::r_brace, tok::colon},
                                           tokens[lead - 1].kind))
      if (tokens[--lead].kind != tok::comment)
        first = lead;
    lead = getTrail(lead - 1) + 1;
    const size_t trail = last + 1 < tokens.size() ? getTrail(last) : last;

    MemberDeclaration declaration;
    declaration.offset = tokens[lead].offset;
    declaration.before = text.slice(tokens[lead].offset, tokens[first].offset).str();
    declaration.code = text.slice(tokens[first].offset, tokens[last].end()).str();
    declaration.after = text.slice(tokens[last].end(), tokens[trail].end()).rtrim('\r').str();
    declaration.typeOffset = getOffset(field.getTypeSpecStartLoc()) - tokens[first].offset;
    declaration.blankLength = tokens[lead].offset - tokens[lead - 1].end();
    declaration.startsLine = linesBetween(lead - 1, lead) > 0;
    declaration.endsLine = trail + 1 < tokens.size() && linesBetween(trail, trail + 1) > 0;
    return declaration;
  }

  std::string separatorBefore(unsigned offset) const {
    const StringRef before = text.take_front(offset);
    const StringRef line = before.substr(before.rfind('\n') + 1);
    const StringRef indentation = line.take_while([](char c) { return c == ' ' || c == '\t'; });
    const bool usesCrLf = text.split('\n').first.ends_with("\r");
    return concat(usesCrLf ? "\r\n" : "\n", indentation,
                  indentation.empty() && !line.empty() ? "  " : "");
  }

  const RecordDecl &record;
  LocationMapper &locations;
  const SourceManager &sources;
  StringRef text;
  Tokens tokens;
  std::vector<unsigned> fromMacros;
};

bool hasFixedWidthTypes(const RecordDecl &record) {
  ASTContext &context = record.getASTContext();
  const auto found = context.getTranslationUnitDecl()->lookup(&context.Idents.get("uint32_t"));
  return llvm::any_of(found, [&](const NamedDecl *declaration) {
    return context.getSourceManager().isBeforeInTranslationUnit(declaration->getLocation(),
                                                                record.getLocation());
  });
}

} // namespace

void collectRecordText(const RecordDecl &record, LocationMapper &locations, RecordFact &fact) {
  const SourceRange braces = record.getBraceRange();
  fact.obstacle = obstacleInDeclarations(record);
  if (!fact.obstacle.empty())
    return;
  if (!locations.ofToken(braces.getBegin()) || !braces.getEnd().isFileID()) {
    fact.obstacle = "it comes from a macro or a system header";
    return;
  }
  fact.obstacle =
      TextReader(record, locations, locations.sources.getFileID(braces.getBegin())).read(fact);
  findBarriers(record, locations, fact);
  fact.hasFixedWidthTypes = hasFixedWidthTypes(record);
}

} // namespace jvmlayout
