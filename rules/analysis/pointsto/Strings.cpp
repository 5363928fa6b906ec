// Evaluates names and descriptors that are built by string concatenation.

#include "analysis/pointsto/Interpreter.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringSet.h"

namespace jvmlayout {
namespace {

const Value AtRunTime = Value::unknown("is not a compile-time constant");

} // namespace

Values Interpreter::loadStrings(const Values &pointers) const {
  Values texts = pointers.withoutNulls().map([&](const Value &value) -> Values {
    if (value.kind == Value::String)
      return value;
    if (value.kind != Value::Address || value.isOpen)
      return derivedFrom(value) == Opaque ? AtRunTime : derivedFrom(value);
    return memory.load(value.location).map([&](const Value &held) {
      return held.kind == Value::String || held.kind == Value::Symbolic ? held : AtRunTime;
    });
  });
  texts.isConstant = pointers.isConstant;
  return texts;
}

Value Interpreter::join(const Value &left, const Value &right) {
  if (left.kind == Value::Symbolic || (right.kind == Value::String && right.text.empty()))
    return left;
  if (right.kind == Value::Symbolic || (left.kind == Value::String && left.text.empty()))
    return right;
  if ((left.kind != Value::String && right.kind != Value::String) ||
      left.text.size() + right.text.size() > limits::TextLength)
    return AtRunTime;
  auto piece = [](const Value &value) {
    return value.kind == Value::String ? value.text : StringRef(&Value::Placeholder, 1);
  };
  // Only a prefix may be unknown. Other partly unknown strings are merged to limit their number.
  const Value unresolvableString{Value::String, "?\1"};
  if (left == unresolvableString || right == unresolvableString ||
      (piece(right).front() == Value::Placeholder &&
       !llvm::is_contained({'L', Value::Placeholder}, piece(left).back())))
    return unresolvableString;
  return {.kind = Value::String,
          .text = keep(piece(left) + piece(right)),
          .origin = right.origin && right.kind == Value::String ? right.origin : left.origin};
}

/// Removes unknown class name prefixes, which a library adds for shading and are otherwise empty.
Value Interpreter::removeUnknownPrefixes(const Value &text) {
  if (text.kind != Value::String || !text.text.contains(Value::Placeholder))
    return text;
  // The code may append a '/' to the prefix to make it a package name.
  std::string normalizedText = text.text.str();
  for (size_t at = 0;
       (at = normalizedText.find(std::string{Value::Placeholder, '/'})) != std::string::npos;)
    normalizedText.erase(at + 1, 1);
  auto [whole, rest] = StringRef(normalizedText).split(Value::Placeholder);
  std::string joined = whole.str();
  do {
    const auto [piece, after] = rest.split(Value::Placeholder);
    const StringRef name = piece.split(';').first;
    if ((!joined.empty() && !joined.ends_with('L')) || !name.contains('/') || !java.covers(name))
      return AtRunTime;
    joined += piece;
    if (rest.ends_with(StringRef(&Value::Placeholder, 1)))
      return AtRunTime;
    rest = after;
  } while (!rest.empty());
  return {.kind = Value::String, .text = keep(joined), .origin = text.origin};
}

Values Interpreter::resolveStrings(const Values &pointers) {
  Values texts;
  const Values all = loadStrings(pointers);
  // A string with an unknown prefix also represents the same string with an empty prefix.
  llvm::StringSet<> withEmptyPrefixes;
  for (const Value &each : all)
    if (each.kind == Value::String && each.text.contains(Value::Placeholder)) {
      std::string bare = each.text.str();
      std::erase(bare, Value::Placeholder);
      withEmptyPrefixes.insert(bare);
    }
  for (const Value &each : all) {
    if (each.kind == Value::String && withEmptyPrefixes.contains(each.text) &&
        (each.text.starts_with("/") || each.text.contains("L/")))
      continue;
    const Value text = removeUnknownPrefixes(each);
    const auto same = llvm::find_if(texts, [&](const Value &other) {
      return other.kind == Value::String && other.text == text.text &&
             !(other.isExact && text.isExact);
    });
    if (same == texts.end())
      texts.add(text);
  }
  return texts;
}

} // namespace jvmlayout
