#include "native/Directive.h"

#include "llvm/ADT/STLExtras.h"

#include <cstdlib>

using namespace jvmlayout;

namespace {

std::string spell(const Directive &directive) {
  std::string text = concat("// jvm-layout: ", getName(directive.kind), " ", directive.subject);
  StringRef lead = " vm=";
  for (const std::string &vm : directive.vms)
    text += concat(std::exchange(lead, ", "), '"', vm, '"');
  return text + " */";
}

} // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  const StringRef line(reinterpret_cast<const char *>(data), size);
  const std::optional<ParsedDirective> parsed = parseDirective(line);
  // Whole files are skipped on the word of the quick test.
  if (parsed && !mayHoldDirective(line))
    std::abort();
  if (!parsed || !parsed->problem.empty())
    return 0;
  const Directive &directive = parsed->directive;
  if (directive.subject.empty() && directive.kind != Directive::Header)
    std::abort();
  // A name that holds the comment's own punctuation has no one spelling.
  if (StringRef(directive.subject).find_first_of("\"*") != StringRef::npos ||
      directive.subject.starts_with("NOLINT") ||
      llvm::any_of(directive.vms, [](StringRef vm) { return vm.contains('"'); }))
    return 0;
  const std::optional<ParsedDirective> again = parseDirective(spell(directive));
  if (!again || !again->problem.empty() || again->directive != directive)
    std::abort();
  return 0;
}
