#include "java/JavaSourceLocator.h"

#include "java/bytecode/Linking.h"
#include "java/spec/JavaTokens.h"
#include "support/Files.h"

namespace jvmlayout {
namespace {

/// The text between a pair of braces.
struct Scope {
  /// Empty unless it is the body of a named class.
  std::string className;
  unsigned parentheses = 0;
  bool isInInitialiser = false;
};

std::vector<JavaToken> getTokens(StringRef text) {
  try {
    return tokenizeJava(text);
  } catch (const DeclarationError &error) {
    return tokenizeJava(text.take_front(error.offset));
  }
}

} // namespace

JavaSourceLocator::Outline JavaSourceLocator::getOutline(const std::string &file) {
  const std::string text = decodeText(readIfPresent(file));
  const std::vector<JavaToken> tokens = getTokens(text);
  Outline outline{file, std::vector<unsigned>(StringRef(text).count('\n') + 2)};
  std::vector<Scope> scopes(1);
  std::string opening;
  unsigned line = 1;
  size_t lineStart = 0;
  size_t scanned = 0;
  for (size_t index = 0; index + 1 < tokens.size(); ++index) {
    const JavaToken &token = tokens[index];
    for (; scanned < token.offset; ++scanned)
      if (text[scanned] == '\n') {
        ++line;
        lineStart = scanned + 1;
      }
    const FileLocation location{file, line, unsigned(token.offset - lineStart + 1)};
    if (outline.indents[line] == 0)
      outline.indents[line] = location.column;

    Scope &scope = scopes.back();
    const StringRef before = index > 0 ? tokens[index - 1].text : "";
    const StringRef after = tokens[index + 1].text;
    if (token.text == "{") {
      scopes.push_back({std::exchange(opening, "")});
    } else if (token.text == "}") {
      scopes.resize(std::max<size_t>(scopes.size() - 1, 1));
    } else if (isOneOf(token.text, {"(", ")"})) {
      scope.parentheses += token.text == "(" ? 1 : -int(scope.parentheses > 0);
    } else if (scope.parentheses == 0 &&
               isOneOf(token.text, {"=", ";", ",", "val", "var", "fun"})) {
      scope.isInInitialiser = token.text == "=";
    } else if (scope.parentheses > 0 || token.kind != JavaToken::Word ||
               isOneOf(before, {".", "@"})) {
      continue;
    } else if (isOneOf(before, {"class", "interface", "enum", "record", "object"})) {
      opening = concat(scope.className, scope.className.empty() ? "" : "$", token.text);
      outline.declarations[opening].push_back(location);
    } else if (!scope.isInInitialiser && isOneOf(after, {"(", ";", "=", ",", "[", ":"})) {
      outline.declarations[concat(scope.className, ".", token.text, after == "(" ? "()" : "")]
          .push_back(location);
    }
  }
  return outline;
}

FileLocation JavaSourceLocator::find(const JavaSite &site) {
  const auto [entry, isNew] = byClass.try_emplace(site.className);
  auto &[classFile, outline] = entry->second;
  if (const JavaClass *owner = isNew ? bytecode::findIfInView(classes, site.className) : nullptr) {
    classFile = canonicalPath(classes.getFile(site.className));
    if (const std::optional<std::string> source = sources.find(*owner, classFile)) {
      const std::string file = canonicalPath(*source);
      if (!byFile.contains(file))
        byFile[file] = getOutline(file);
      outline = &byFile[file];
    }
  }
  if (!outline)
    return {classFile};
  if (site.line > 0 && site.line < outline->indents.size())
    return {outline->file, site.line, std::max(outline->indents[site.line], 1U)};
  const std::string owner = site.className.substr(site.className.rfind('.') + 1);
  for (const std::string &key : {concat(owner, ".", site.member, site.overload ? "()" : ""), owner})
    if (const auto found = outline->declarations.find(key); found != outline->declarations.end())
      return found->second[std::min<size_t>(site.overload.value_or(0), found->second.size() - 1)];
  return {outline->file, 1, 1};
}

} // namespace jvmlayout
