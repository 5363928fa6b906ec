#include "java/shrinking/KeepRules.h"
#include "model/JavaClass.h"
#include "support/Errors.h"
#include "support/Files.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace jvmlayout {
namespace {

constexpr uint64_t LargestRuleFile = 16U << 20;
constexpr unsigned DeepestInclude = 32;
constexpr size_t LongestWord = 4096;
constexpr StringRef Delimiters = "{}(),;!@";

const std::vector<std::string> &keepOptions() {
  static const std::vector<std::string> options{
      "-keep",      "-keepclassmembers",     "-keepclasseswithmembers",
      "-keepnames", "-keepclassmembernames", "-keepclasseswithmembernames"};
  return options;
}

struct Token {
  StringRef text;
  FileLocation location;
  bool startsLine = false;
};

uint16_t getFlag(StringRef modifier) {
  return llvm::StringSwitch<uint16_t>(modifier)
      .Case("public", access::Public)
      .Case("private", access::Private)
      .Case("protected", access::Protected)
      .Case("static", access::Static)
      .Case("final", access::Final)
      .Case("synchronized", 0x20)
      .Case("volatile", 0x40)
      .Case("bridge", 0x40)
      .Case("transient", 0x80)
      .Case("varargs", 0x80)
      .Case("native", access::Native)
      .Case("abstract", access::Abstract)
      .Case("strictfp", 0x800)
      .Case("synthetic", access::Synthetic)
      .Default(0);
}

/// No space is needed after a modifier, as in `native<methods>`, nor ahead of `<init>`.
StringRef getFirstToken(StringRef word) {
  const StringRef modifier = word.take_while(llvm::isAlpha);
  if (getFlag(modifier) != 0 && word.size() > modifier.size() &&
      StringRef("<*%").contains(word[modifier.size()]))
    return modifier;
  for (const StringRef special : {"<init>", "<clinit>", "<fields>", "<methods>"})
    if (word.size() > special.size() && word.ends_with(special))
      return word.drop_back(special.size());
  return word;
}

std::vector<Token> tokenize(StringRef text, const std::string &file) {
  std::vector<Token> tokens;
  unsigned number = 0;
  for (const StringRef line : llvm::split(text, '\n')) {
    ++number;
    for (StringRef rest = line;;) {
      // Text pasted from a web page often has no-break spaces.
      do
        rest = rest.ltrim();
      while (rest.consume_front("\xC2\xA0"));
      if (rest.empty() || rest.front() == '#')
        break;
      const FileLocation location{"", number,
                                  static_cast<unsigned>(rest.begin() - line.begin()) + 1};
      const bool isQuoted = rest.front() == '"' || rest.front() == '\'';
      StringRef word = rest.take_front(1);
      if (isQuoted)
        word = rest.drop_front().split(rest.front()).first;
      else if (!Delimiters.contains(rest.front()))
        word = rest.take_until([](char c) {
                     return llvm::isSpace(c) || c == '#' || Delimiters.contains(c);
                   })
                   .split("\xC2\xA0")
                   .first;
      if (!isQuoted)
        word = getFirstToken(word);
      if (word.size() > LongestWord)
        throw InputError(concat("a word is longer than the limit of ", LongestWord, " bytes"),
                         {file, location.line, location.column});
      rest = rest.substr(word.size() + (isQuoted ? 2 : 0));
      tokens.push_back({word, location, tokens.empty() || tokens.back().location.line != number});
    }
  }
  return tokens;
}

class RuleParser {
public:
  RuleParser(StringRef text, const std::string &file, KeepRules &all, unsigned depth)
      : file(file), base(llvm::sys::path::parent_path(file)), tokens(tokenize(text, file)),
        all(all), depth(depth) {}

  void run() {
    for (bool isConditional = false; next < tokens.size();) {
      const StringRef option = peek();
      if (accept("@") || accept("-include")) {
        include();
      } else if (accept("-basedirectory")) {
        base = joinPath(base, word("a directory"));
      } else if (llvm::is_contained(keepOptions(), option)) {
        ++next;
        all.rules.push_back(readRule(option));
        all.rules.back().isConditional = isConditional;
      } else {
        skipOption();
      }
      isConditional = option == "-if";
    }
  }

private:
  StringRef peek(size_t ahead = 0) const {
    return next + ahead < tokens.size() ? tokens[next + ahead].text : "";
  }

  bool accept(StringRef text) {
    const bool isThere = next < tokens.size() && peek() == text;
    next += isThere ? 1 : 0;
    return isThere;
  }

  [[noreturn]] void fail(const std::string &message) const {
    const FileLocation &location = tokens[std::min(next, tokens.size() - 1)].location;
    throw InputError(message, {file, location.line, location.column});
  }

  [[noreturn]] void expected(StringRef what) const {
    fail(concat("expected ", what, ", not ",
                next < tokens.size() ? quote(peek()) : "the file's end"));
  }

  void expect(StringRef text) {
    if (!accept(text))
      expected(quote(text));
  }

  std::string word(StringRef what) {
    if (peek().empty() || Delimiters.contains(peek()) || peek().starts_with("-"))
      expected(what);
    return tokens[next++].text.str();
  }

  void include() {
    const std::string path = joinPath(base, word("a file"));
    --next;
    if (depth == DeepestInclude)
      fail(concat("includes nest deeper than the limit of ", DeepestInclude));
    if (!llvm::sys::fs::exists(path))
      fail("there is no file " + quote(path));
    ++next;
    all.read(path, depth + 1);
  }

  /// The many other options bear on no name, so only a slip for one of ours is refused.
  void skipOption() {
    const StringRef option = peek();
    if (!option.starts_with("-"))
      expected("an option such as '-keep'");
    for (const std::string &near : nearestNames(option, keepOptions()))
      if (option.edit_distance_insensitive(near) <= 2)
        fail(concat("unknown option ", quote(option), didYouMean({near})));
    all.shrinks &= option != "-dontshrink";
    all.obfuscates &= option != "-dontobfuscate";
    const size_t first = ++next;
    for (bool isInBraces = false; next < tokens.size(); ++next) {
      const bool isInclude =
          peek() == "@" && tokens[next].startsLine && (next > first || option.starts_with("-dont"));
      if (!isInBraces && (peek().starts_with("-") || isInclude))
        break;
      isInBraces = peek() == "{" || (isInBraces && peek() != "}");
    }
  }

  KeepRule readRule(StringRef option) {
    KeepRule rule;
    rule.keepsClass = !option.starts_with("-keepclassmember");
    rule.needsAllMembers = option.starts_with("-keepclasseswith");
    rule.allowsShrinking = option.ends_with("names");
    while (accept(",")) {
      if (!peek().starts_with("allow") && !peek().starts_with("include"))
        expected("a modifier such as 'includedescriptorclasses'");
      const std::string modifier = word("a modifier");
      rule.allowsShrinking |= modifier == "allowshrinking";
      // A class that moves to another package has another name.
      rule.allowsObfuscation |= modifier == "allowobfuscation" || modifier == "allowrepackage";
      rule.includesDescriptors |= modifier == "includedescriptorclasses";
    }
    readQualifiers(rule);
    const bool isNegated = accept("!");
    uint16_t &flags = isNegated ? rule.forbidden : rule.required;
    const bool isAnnotation = accept("@");
    if (accept("interface"))
      flags |= isAnnotation ? access::Annotation : access::Interface;
    else if (accept("enum"))
      flags |= access::Enum;
    else if (!accept("class"))
      expected("'class', 'interface' or 'enum'");
    rule.names = readNames();
    if (accept("extends") || accept("implements")) {
      readQualifiers(rule.super);
      rule.superNames = readNames();
    }
    if (accept("{"))
      while (!accept("}"))
        rule.members.push_back(readMember());
    return rule;
  }

  std::vector<std::string> readNames() {
    std::vector<std::string> names;
    do {
      const StringRef negation = accept("!") ? "!" : "";
      names.push_back(concat(negation, word("a class's name")));
    } while (accept(","));
    return names;
  }

  void readQualifiers(Qualifiers &qualifiers) {
    for (;;) {
      const bool isNegated = peek() == "!";
      if (peek() == "@" && peek(1) != "interface") {
        ++next;
        qualifiers.annotations.push_back(readNames());
      } else if (const uint16_t flag = getFlag(peek(isNegated ? 1 : 0))) {
        (isNegated ? qualifiers.forbidden : qualifiers.required) |= flag;
        next += isNegated ? 2 : 1;
      } else {
        return;
      }
    }
  }

  std::string normalizeType(const std::string &type) const {
    return all.isForR8 && type == "*" ? "**" : type;
  }

  MemberPattern readMember() {
    MemberPattern member;
    readQualifiers(member);
    if (const bool isNegated = peek() == "!"; peek(isNegated) == "constructor") {
      member.isConstructor = !isNegated;
      next += 1 + isNegated;
      readQualifiers(member);
    }
    const std::string first = word("a member or '}'");
    if (peek() == ";" && isOneOf(first, {"*", "<fields>", "<methods>"})) {
      member.takesFields = first != "<methods>";
      member.takesMethods = first != "<fields>";
    } else {
      // A constructor is written as `<init>`, or by its class's name.
      const bool hasType = peek() != "(";
      member.type = hasType ? normalizeType(first) : "void";
      member.isNameNegated = hasType && accept("!");
      member.name = hasType ? word("a member's name") : first == "<clinit>" ? first : "<init>";
      member.takesMethods = accept("(");
      member.takesFields = !member.takesMethods;
      while (member.takesMethods && !accept(")")) {
        if (!member.parameters.empty())
          expect(",");
        member.parameters.push_back(normalizeType(word("a type")));
      }
    }
    expect(";");
    return member;
  }

  const std::string &file;
  std::string base;
  std::vector<Token> tokens;
  size_t next = 0;
  KeepRules &all;
  unsigned depth;
};

} // namespace

void KeepRules::read(const std::string &file, unsigned depth) {
  const std::string path = canonicalPath(file);
  if (llvm::is_contained(files, path))
    return;
  files.push_back(path);
  parse(decodeText(readFile(path, LargestRuleFile)), path, depth);
}

void KeepRules::parse(StringRef text, const std::string &file, unsigned depth) {
  RuleParser(text, file, *this, depth).run();
}

} // namespace jvmlayout
