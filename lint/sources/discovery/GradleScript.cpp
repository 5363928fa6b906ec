#include "sources/discovery/GradleScript.h"

#include "support/Files.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

namespace jvmlayout {
namespace {

/// How many definitions may lie between a setting and its number.
constexpr unsigned MaxDefinitionDepth = 3;

/// A string such as "**/*.so" starts no comment.
std::string stripComments(StringRef source) {
  std::string text;
  while (!source.empty()) {
    size_t length = 1;
    if (source.starts_with("//")) {
      source = source.substr(source.find('\n'));
      continue;
    }
    if (source.consume_front("/*")) {
      source = source.split("*/").second;
      continue;
    }
    if (const char quote = source.front(); quote == '"' || quote == '\'') {
      while (length < source.size() && source[length] != quote && source[length] != '\n')
        length += source[length] == '\\' ? 2 : 1;
      ++length;
    }
    text += source.take_front(length);
    source = source.substr(length);
  }
  return text;
}

std::string readFiles(StringRef directory, ArrayRef<StringRef> patterns) {
  std::string text;
  for (const StringRef pattern : patterns)
    for (const std::string &file : expandGlob(pattern, directory))
      text += decodeText(readIfPresent(file)) + "\n";
  return text;
}

bool isIdentifierCharacter(char c) { return llvm::isAlnum(c) || c == '_'; }

/// The text after each occurrence of `name` as a whole word.
std::vector<StringRef> findTextAfter(StringRef text, StringRef name) {
  std::vector<StringRef> suffixes;
  for (size_t index = text.find(name); index != StringRef::npos; index = text.find(name, index + 1))
    if (const StringRef suffix = text.substr(index + name.size());
        (index == 0 || !isIdentifierCharacter(text[index - 1])) &&
        (suffix.empty() || !isIdentifierCharacter(suffix.front())))
      suffixes.push_back(suffix);
  return suffixes;
}

/// Up to the end of the statement, or of the call or list that it stands in.
StringRef takeExpression(StringRef text) {
  unsigned depth = 0;
  return text.take_until([&](char c) {
    depth += c == '(' || c == '[';
    if (c == ')' || c == ']')
      return depth-- == 0;
    return c == '\n' || c == ';' || c == '}' || (c == ',' && depth == 0);
  });
}

/// Gradle treats these three separators in an alias alike.
std::string normalizeAlias(StringRef alias) {
  std::string normalized = alias.str();
  std::ranges::replace_if(normalized, [](char c) { return c == '-' || c == '_'; }, '.');
  return normalized;
}

unsigned parseNumber(StringRef text) {
  unsigned number = 0;
  return text.consumeInteger(10, number) ? 0 : number;
}

} // namespace

GradleScript::GradleScript(std::string moduleDirectory)
    : directory(std::move(moduleDirectory)),
      text(stripComments(readFiles(directory, {"build.gradle", "build.gradle.kts"}))) {}

std::vector<std::string> GradleScript::getProjectDirectories() const {
  std::vector<std::string> directories;
  for (StringRef each = directory; !each.empty(); each = llvm::sys::path::parent_path(each)) {
    directories.push_back(each.str());
    if (!expandGlob("settings.gradle*", each).empty())
      break;
  }
  return directories;
}

std::vector<unsigned> GradleScript::findValues(StringRef setting) const {
  static const llvm::Regex BlockStart("^[[:space:]]*\\{[[:space:]]*version[[:space:]]*=");
  std::vector<unsigned> values;
  for (const std::string &name : {setting.str(), concat(setting, "Version")}) {
    for (StringRef rest : findTextAfter(text, name)) {
      // The name also ends a reference such as `libs.versions.minSdk`.
      if (const StringRef before(text.data(), rest.data() - text.data() - name.size());
          before.ends_with(".") && !before.ends_with("defaultConfig.") &&
          !before.ends_with("android."))
        continue;
      if (llvm::SmallVector<StringRef> groups; BlockStart.match(rest.take_front(200), &groups))
        rest = rest.substr(groups.front().size());
      else if (!rest.starts_with("(") && !rest.starts_with("=") && !rest.starts_with(" ") &&
               !rest.starts_with("\t"))
        continue;
      if (const unsigned value = evaluateExpression(takeExpression(rest.ltrim(" \t=")), 0))
        values.push_back(value);
    }
  }
  return values;
}

/// The value is that of the first operand which has one: a number, or a name that leads to one.
/// That skips conversions such as `toInt()`, and prefers a property to its default.
unsigned GradleScript::evaluateExpression(StringRef expression, unsigned depth) const {
  auto isOperandCharacter = [](char c) { return isIdentifierCharacter(c) || c == '.' || c == '-'; };
  while (!(expression = expression.drop_until(isIdentifierCharacter)).empty()) {
    StringRef operand = expression.take_while(isOperandCharacter);
    expression = expression.substr(operand.size());
    const bool isQuoted = expression.starts_with("\"") || expression.starts_with("'");
    if (isQuoted && operand.starts_with("android-") && llvm::isDigit(operand.back()))
      operand = operand.split('-').second;
    if (llvm::isDigit(operand.front()))
      return parseNumber(operand);
    // What precedes a parenthesis is a method.
    if (expression.starts_with("("))
      operand = operand.contains('.') ? operand.rsplit('.').first : "";
    if (operand.empty() || depth == MaxDefinitionDepth)
      continue;
    unsigned value = findCatalogVersion(isQuoted ? operand : operand.split(".versions.").second);
    if (value == 0)
      value =
          findDefinition(isQuoted ? operand : operand.substr(operand.rfind('.') + 1), depth + 1);
    if (value != 0)
      return value;
  }
  return 0;
}

unsigned GradleScript::findCatalogVersion(StringRef alias) const {
  if (alias.empty())
    return 0;
  for (const std::string &each : getProjectDirectories()) {
    bool isInVersions = false;
    for (const std::string &line : splitList(readFiles(each, {"gradle/*.versions.toml"}), '\n')) {
      const auto [key, value] = StringRef(line).split('=');
      if (key.starts_with("["))
        isInVersions = key.starts_with("[versions]");
      else if (isInVersions && normalizeAlias(key.trim(" \t\"'")) == normalizeAlias(alias))
        return parseNumber(value.ltrim(" \t\"'"));
    }
  }
  return 0;
}

unsigned GradleScript::findDefinition(StringRef name, unsigned depth) const {
  // As in `name = 1`, `name: Int = 1`, `ext["name"] = 1`, `[name: 1]`, `set("name", 1)` and
  // `val name by extra(1)`.
  static const llvm::Regex Assignment(
      "^([\"']?\\]?[ \t]*(:[ \t]*Int[ \t]*=|=|:)|[\"'][ \t]*,|[ \t]+by[ \t]+extra\\()");
  for (const std::string &each : getProjectDirectories()) {
    const std::string definitions =
        stripComments(readFiles(
            each, {"*.gradle", "*.gradle.kts", "gradle/*.gradle", "buildSrc/src/main/*/*.kt"})) +
        readFiles(each, {"gradle.properties"});
    for (const StringRef rest : findTextAfter(definitions, name)) {
      llvm::SmallVector<StringRef> groups;
      const StringRef before(definitions.data(), rest.data() - definitions.data() - name.size());
      const StringRef lineStart = before.substr(before.rfind('\n') + 1).ltrim();
      if (lineStart.starts_with("#") || !Assignment.match(rest.take_front(200), &groups) ||
          (groups.front().ends_with(",") && !before.drop_back().ends_with("set(")))
        continue;
      if (const unsigned value =
              evaluateExpression(takeExpression(rest.substr(groups.front().size())), depth))
        return value;
    }
  }
  return 0;
}

} // namespace jvmlayout
