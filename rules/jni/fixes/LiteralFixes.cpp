#include "jni/fixes/LiteralFixes.h"

#include "support/Files.h"

#include "llvm/ADT/StringExtras.h"

namespace jvmlayout {
namespace {

TextRange getRange(const Value &string) {
  return string.isExact ? string.origin.range() : TextRange();
}

} // namespace

LiteralFixes::Key LiteralFixes::getKey(const Value &string) {
  const TextRange range = getRange(string);
  return {range, range ? ir::Point() : string.origin};
}

void LiteralFixes::requireReplacement(const Values &strings, StringRef replacement) {
  for (const Value &string : strings)
    if (string.kind == Value::String && string.origin)
      replacements[getKey(string)].insert(replacement.str());
}

void LiteralFixes::attachFix(Finding &finding, const Values &strings) const {
  const std::optional<Value> string = strings.only();
  if (!string || string->kind != Value::String || !string->origin)
    return;
  const TextRange range = getRange(*string);
  const auto required = replacements.find(getKey(*string));
  if (required == replacements.end() || required->second.rbegin()->empty())
    return;
  const std::string &replacement = *required->second.begin();
  // Anything else would need escapes, which could differ with the file's encoding.
  const bool isPlain = llvm::all_of(
      replacement, [](char c) { return llvm::isPrint(c) && !StringRef("\"\\?").contains(c); });
  const uint32_t capacity =
      string->origin.findAnnotation(ir::Annotation::ArrayInitializer).value_or(0);
  if (!range || !isPlain) {
    finding.rejectFix("the text is not one plain literal");
  } else if (required->second.size() > 1) {
    finding.rejectFix("other look-ups or VMs need the literal to say something else");
  } else if (capacity != 0 && replacement.size() >= capacity) {
    finding.rejectFix(concat(quote(replacement), " needs ", replacement.size() + 1,
                             " bytes, but its array has ", capacity));
  } else {
    const bool mayHaveOtherUsers = isHeader(range.file) && !context.options.wholeProgram &&
                                   range.file != finding.location.file;
    finding.setFix({.title = "write " + quote(replacement),
                    .edits = {{range, concat('"', replacement, '"')}},
                    .unsafeReason = mayHaveOtherUsers
                                        ? "the literal is in a header, and other files may use it"
                                        : context.shared<UseTracer>().traceLiteral(range, use)});
  }
}

} // namespace jvmlayout
