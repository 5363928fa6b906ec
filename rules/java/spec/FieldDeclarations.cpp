#include "java/spec/FieldDeclarations.h"

#include "model/Descriptor.h"

#include "llvm/ADT/STLExtras.h"

namespace jvmlayout {
namespace {

constexpr size_t LongestTypeArguments = 1000;
constexpr size_t DeepestTypeArguments = 16;
/// Of a type or a group, in bytes. Each declarator holds a copy of both.
constexpr size_t LongestName = 1000;

bool isOneOf(StringRef text, std::initializer_list<StringRef> words) {
  return llvm::is_contained(words, text);
}

bool isModifier(StringRef word) {
  return isOneOf(word,
                 {"public", "protected", "private", "static", "final", "transient", "volatile"});
}

/// A slip in a primitive's name would otherwise pass for a class, and take a reference's room.
void rejectForeignPrimitive(StringRef name, size_t offset) {
  if (name.contains('.') || name.front() < 'a' || name.front() > 'z' || primitiveNamed(name))
    return;
  std::vector<std::string> names;
  for (const Primitive &primitive : primitives())
    names.push_back(primitive.name.str());
  const StringRef meant = name == "bool" ? "boolean" : name.drop_front(name.starts_with("j"));
  const std::string hint =
      primitiveNamed(meant) ? didYouMean({meant.str()}) : didYouMean(name, names);
  throw DeclarationError(
      concat(quote(name), " is not a Java field type",
             hint.empty() ? "; a class with a lower-case name needs its package" : hint),
      offset);
}

class DeclarationParser {
public:
  explicit DeclarationParser(StringRef text) : tokens(tokenizeJava(text)) {}

  std::vector<DeclaredField> parseAll() {
    std::vector<DeclaredField> fields;
    while (peek().kind != JavaToken::End)
      if (!accept(";"))
        parseDeclaration(fields);
    return fields;
  }

  Field parseTypeAlone() {
    Field field = parseModifiersAndType(true);
    if (peek().kind != JavaToken::End)
      fail("the end of the type");
    return field;
  }

private:
  const JavaToken &peek(size_t ahead = 0) const {
    return tokens[std::min(next + ahead, tokens.size() - 1)];
  }

  bool accept(StringRef text) {
    const bool matches = peek().text == text;
    next += matches;
    return matches;
  }

  [[noreturn]] void fail(StringRef expected) const {
    throw DeclarationError(
        concat("expected ", expected,
               peek().kind == JavaToken::End ? "" : concat(", not ", quote(peek().text))),
        peek().offset);
  }

  StringRef expectWord(StringRef what) {
    if (peek().kind != JavaToken::Word || isModifier(peek().text))
      fail(what);
    return tokens[next++].text;
  }

  void rejectOtherMember() const {
    if (isOneOf(peek().text,
                {"(", "{", "class", "interface", "enum", "native", "abstract", "void"}))
      throw DeclarationError("only fields belong here; leave out methods, constructors, "
                             "initializer blocks and class declarations",
                             peek().offset);
  }

  void parseDeclaration(std::vector<DeclaredField> &fields) {
    const Field common = parseModifiersAndType(false);
    if (std::max(common.descriptor.size(), common.group.size()) > LongestName)
      throw DeclarationError(
          concat("the name of this field's type or group is longer than the limit of ", LongestName,
                 " bytes"),
          peek().offset);
    do {
      if (fields.size() == MaxFieldsInClass)
        throw DeclarationError(concat("a class can have at most ", MaxFieldsInClass, " fields"),
                               peek().offset);
      rejectOtherMember();
      DeclaredField declared{common, peek().offset};
      if (primitiveNamed(peek().text))
        fail("the field's name");
      declared.field.name = expectWord("a type and then the field's name").str();
      parseDimensions(declared.field);
      rejectOtherMember();
      if (accept("="))
        skipInitializer();
      fields.push_back(std::move(declared));
    } while (accept(","));
    if (!accept(";") && !peek().startsLine)
      fail("';' or ','");
  }

  Field parseModifiersAndType(bool typeStandsAlone) {
    Field field;
    field.origin = FieldOrigin::Spec;
    for (parseAnnotations(field); isModifier(peek().text); parseAnnotations(field))
      if (tokens[next++].text == "static")
        field.flags |= access::Static;
    rejectOtherMember();

    const size_t start = peek().offset;
    std::string name;
    do {
      Field ignored;
      parseAnnotations(ignored);
      name += concat(name.empty() ? "" : ".", expectWord("a type"));
      next += lengthOfTypeArguments(0);
      if (peek().text == "<")
        throw DeclarationError(concat("the type arguments are not closed with '>' within ",
                                      LongestTypeArguments, " tokens and ", DeepestTypeArguments,
                                      " levels"),
                               peek().offset);
    } while (accept(".") || accept("/"));
    // A word on its own is more likely a name that YAML has split from its type.
    if (peek().kind != JavaToken::End || typeStandsAlone)
      rejectForeignPrimitive(name, start);
    field.descriptor = getDescriptor(name);
    parseDimensions(field);
    return field;
  }

  void parseDimensions(Field &field) {
    Field ignored;
    // An annotation that starts a line belongs to the next declaration.
    auto skipTypeAnnotations = [&] {
      if (!peek().startsLine)
        parseAnnotations(ignored);
    };
    for (skipTypeAnnotations(); accept("["); skipTypeAnnotations()) {
      if (!accept("]"))
        fail("']' (a Java array field is a reference, and has no length)");
      field.descriptor.insert(0, "[");
      if (!isFieldDescriptor(field.descriptor))
        fail("at most 255 dimensions");
    }
  }

  void parseAnnotations(Field &field) {
    while (accept("@")) {
      StringRef name = expectWord("an annotation's name");
      while (accept("."))
        name = expectWord("an annotation's name");
      const size_t arguments = next;
      if (peek().text == "(")
        skipBrackets();
      if (name == "Contended")
        readContended(field, ArrayRef(tokens).slice(arguments, next - arguments));
    }
  }

  static void readContended(Field &field, ArrayRef<JavaToken> arguments) {
    field.contended = true;
    if (arguments.size() <= 2)
      return;
    // A constant's name stands for its value: fields that name the same constant share a group.
    arguments = arguments.drop_front(arguments[2].text == "=" ? 3 : 1).drop_back();
    for (const JavaToken &token : arguments)
      field.group += token.text.trim('"');
  }

  void skipBrackets() {
    const size_t start = peek().offset;
    size_t depth = 0;
    do {
      if (peek().kind == JavaToken::End)
        throw DeclarationError("a bracket is not closed", start);
      depth += isOneOf(peek().text, {"(", "[", "{"});
      depth -= isOneOf(peek().text, {")", "]", "}"});
      ++next;
    } while (depth > 0);
  }

  /// How many tokens the type arguments take that start `start` tokens ahead. It is 0 where there
  /// are none, as `<` may also be a comparison.
  size_t lengthOfTypeArguments(size_t start) const {
    if (peek(start).text != "<")
      return 0;
    size_t depth = 0;
    size_t parentheses = 0;
    for (size_t count = 0; count < LongestTypeArguments && depth <= DeepestTypeArguments; ++count) {
      const JavaToken &token = peek(start + count);
      parentheses += token.text == "(";
      if (parentheses > 0)
        parentheses -= token.text == ")";
      else if (token.text == "<")
        ++depth;
      else if (token.text == ">" && --depth == 0)
        return count + 1;
      else if (token.kind != JavaToken::Word &&
               !isOneOf(token.text, {">", ",", ".", "?", "[", "]", "&", "@"}))
        break;
    }
    return 0;
  }

  /// Whether a type and then a name start here, which no expression does.
  bool atTypeAndName() const {
    size_t ahead = 1;
    while (peek(ahead).text == "." && peek(ahead + 1).kind == JavaToken::Word)
      ahead += 2;
    ahead += lengthOfTypeArguments(ahead);
    while (peek(ahead).text == "[" && peek(ahead + 1).text == "]")
      ahead += 2;
    return peek(ahead).text == "@" ||
           (peek(ahead).kind == JavaToken::Word && peek(ahead).text != "instanceof");
  }

  /// Whether a new declaration starts here, after an initializer with no semicolon. It may do so
  /// within a line, where YAML has folded two, and must not pass for more of the initializer.
  bool atDeclaration() const {
    if (peek().text != "@" &&
        (peek().kind != JavaToken::Word || isOneOf(peek().text, {"new", "instanceof"})))
      return false;
    const JavaToken &last = tokens[next - 1];
    const bool endsOperand = last.kind == JavaToken::Symbol
                                 ? isOneOf(last.text, {"]", "}"})
                                 : !isOneOf(last.text, {"new", "instanceof", "final"});
    if (endsOperand && peek().startsLine)
      return true;
    // A parenthesis may end a cast, and a doubled sign may come before its operand.
    const bool mayEndOperand =
        endsOperand || last.text == ")" ||
        (isOneOf(last.text, {"+", "-"}) && tokens[next - 2].text == last.text);
    return mayEndOperand && (peek().text == "@" || atTypeAndName());
  }

  void skipInitializer() {
    while (peek().kind != JavaToken::End && !isOneOf(peek().text, {",", ";"}) && !atDeclaration()) {
      if (isOneOf(peek().text, {"(", "[", "{"}))
        skipBrackets();
      else
        next += std::max<size_t>(1, lengthOfTypeArguments(0));
    }
  }

  std::vector<JavaToken> tokens;
  size_t next = 0;
};

} // namespace

std::vector<DeclaredField> parseFieldDeclarations(StringRef text) {
  return DeclarationParser(text).parseAll();
}

Field parseFieldType(StringRef text) { return DeclarationParser(text).parseTypeAlone(); }

} // namespace jvmlayout
