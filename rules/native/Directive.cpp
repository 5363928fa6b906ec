#include "native/Directive.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

#include <array>

namespace jvmlayout {
namespace {

constexpr StringRef Marker = "jvm-layout:";

struct Verb {
  StringRef name;
  StringRef example;
};

/// In the order of Directive::Kind.
constexpr auto Verbs = std::to_array<Verb>({{"mirror", "com.acme.Circle"},
                                            {"copy", "com.acme.Circle"},
                                            {"field", "radius"},
                                            {"offset", "com.acme.Circle.radius"},
                                            {"size", "com.acme.Circle"},
                                            {"header", ""},
                                            {"array-base", "int[]"},
                                            {"array-scale", "int[]"},
                                            {"type", "com.acme.Listener"}});

const Verb *findVerb(StringRef word) {
  const auto *verb = llvm::find_if(Verbs, [&](const Verb &v) { return v.name == word; });
  return verb == Verbs.end() ? nullptr : verb;
}

StringRef firstWord(StringRef text) { return text.ltrim().take_until(llvm::isSpace); }

std::string unknownVerb(StringRef word) {
  std::vector<std::string> names;
  names.reserve(Verbs.size());
  for (const Verb &verb : Verbs)
    names.push_back(verb.name.str());
  const std::string hint = didYouMean(word, names);
  return concat(word.empty() ? "the directive is empty" : "unknown directive " + quote(word),
                hint.empty() ? "; the directives are " + formatQuotedList(names) : hint);
}

/// Reads `a,b` or `a, "17 -Xmx40g"`.
bool readVmNames(StringRef text, std::vector<std::string> &names) {
  do {
    text = text.ltrim();
    const bool isQuoted = text.consume_front("\"");
    const StringRef name =
        text.take_until([&](char c) { return isQuoted ? c == '"' : c == ',' || llvm::isSpace(c); });
    text = text.drop_front(name.size());
    if (name.empty() || (isQuoted && !text.consume_front("\"")))
      return false;
    names.push_back(name.str());
    text = text.ltrim();
  } while (text.consume_front(","));
  return text.empty();
}

std::string readBody(StringRef body, Directive &directive) {
  const StringRef word = firstWord(body);
  const Verb *verb = findVerb(word);
  if (!verb)
    return unknownVerb(word);
  directive.kind = static_cast<Directive::Kind>(verb - Verbs.begin());
  body = body.ltrim().drop_front(word.size()).ltrim();

  if (!body.starts_with("vm=")) {
    directive.subject = firstWord(body).str();
    body = body.drop_front(directive.subject.size()).ltrim();
  }
  // Every class has the same header, so naming one after `header` does no harm.
  if (directive.subject.empty() && !verb->example.empty())
    return concat(quote(word), " needs a name, as in '", word, " ", verb->example, "'");
  if (body.consume_front("vm="))
    return readVmNames(body, directive.vms) ? "" : "'vm=' takes names with commas between them";
  return body.empty() ? "" : concat("unexpected ", quote(body), "; only 'vm=a,b' may follow");
}

/// What follows another comment mark is a remark, or was commented out. A VM's name is in quotes
/// if it holds such a mark.
StringRef upToNextMark(StringRef line) {
  bool inQuotes = false;
  for (StringRef rest = line; !rest.empty(); rest = rest.drop_front()) {
    inQuotes ^= rest.front() == '"';
    if (!inQuotes &&
        (llvm::is_contained({"//", "/*", "*/"}, rest.take_front(2)) || rest.starts_with(" NOLINT")))
      return line.drop_back(rest.size());
  }
  return line;
}

/// A whole directive after other words, as in `@brief A circle. jvm-layout: mirror a.Circle`.
std::optional<ParsedDirective> findBuriedDirective(StringRef line) {
  const auto [prose, body] = line.split(concat(" ", Marker));
  ParsedDirective parsed;
  if (!readBody(body, parsed.directive).empty() || prose.find_first_of("\"`") != StringRef::npos)
    return std::nullopt;
  const Directive &directive = parsed.directive;
  if (directive.kind > Directive::Field &&
      directive.subject.find_first_of(".[") == std::string::npos)
    return std::nullopt;
  parsed.problem = concat(quote(Marker), " must start its line of the comment");
  return parsed;
}

} // namespace

StringRef getName(Directive::Kind kind) { return Verbs[kind].name; }

std::optional<ParsedDirective> parseDirective(StringRef line) {
  line = upToNextMark(line.trim().ltrim("/*!<")).ltrim("*!< \t").rtrim("* \t");
  if (!line.ltrim("@#\\").starts_with_insensitive("jvm"))
    return findBuriedDirective(line);
  ParsedDirective parsed;
  if (line.consume_front(Marker)) {
    parsed.problem = readBody(line, parsed.directive);
    return parsed;
  }
  // A slip in the marker would otherwise turn the check off in silence.
  const size_t colon = line.take_front(Marker.size() + 2).find(':');
  const StringRef marker = colon == StringRef::npos ? firstWord(line) : line.take_front(colon + 1);
  if (marker.edit_distance_insensitive(Marker) > 2 || !mayHoldDirective(line) ||
      !readBody(line.drop_front(marker.size()), parsed.directive).empty())
    return findBuriedDirective(line);
  parsed.problem = concat(quote(marker), " starts no directive", didYouMean({Marker.str()}));
  return parsed;
}

bool mayHoldDirective(StringRef text) {
  for (const char initial : {'j', 'J'})
    for (size_t at = text.find(initial); at != StringRef::npos; at = text.find(initial, at + 1))
      if (StringRef rest = text.substr(at, 8);
          rest.consume_front_insensitive("jvm") && rest.ltrim("-_ ").starts_with_insensitive("l"))
        return true;
  return false;
}

} // namespace jvmlayout
