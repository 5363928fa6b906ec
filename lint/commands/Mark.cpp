#include "Command.h"
#include "model/hotspot/MarkWord.h"
#include "model/hotspot/Releases.h"
#include "output/Json.h"
#include "output/LayoutRuns.h"
#include "output/Terminal.h"
#include "support/Errors.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Format.h"

namespace jvmlayout {
namespace {

namespace cl = llvm::cl;

ExitStatus runMark();

Command mark("mark", "Decode an object's mark word", "jvm-layout mark 0x12d68701 --vm 17", runMark);

enum class Format : uint8_t { Text, Json };

cl::opt<std::string> wordText(cl::Positional, cl::Required, cl::desc("<0x...>"), cl::sub(mark),
                              cl::cat(optionCategory()));
cl::opt<Format> format("format", cl::desc("Output format"),
                       cl::values(clEnumValN(Format::Text, "text", "a line a part (default)"),
                                  clEnumValN(Format::Json, "json", "for programs")),
                       cl::sub(mark), cl::cat(optionCategory()));

struct Part {
  StringRef key;
  llvm::json::Value value;
  std::string line;
};

std::string hex(uint64_t number) { return "0x" + llvm::utohexstr(number, true); }

std::vector<Part> getParts(const MarkWord &word) {
  std::vector<Part> parts;
  // Addresses are strings, because many JSON readers round a 64-bit number.
  auto addAddress = [&](StringRef key, StringRef label, std::optional<uint64_t> address) {
    if (address)
      parts.push_back({key, hex(*address), concat(label, ": ", hex(*address))});
  };
  if (word.age)
    parts.push_back({"age", *word.age, concat("age: ", *word.age)});
  if (word.hash)
    parts.push_back({"hash", *word.hash,
                     *word.hash ? concat("identity hash: ", *word.hash, " (", hex(*word.hash), ")")
                                : "identity hash: none yet"});
  addAddress("thread", "biased to thread", word.biasedThread);
  if (word.epoch)
    parts.push_back({"epoch", *word.epoch, concat("epoch: ", *word.epoch)});
  addAddress("lock_record", "lock record, in the owner's stack", word.lockRecord);
  addAddress("monitor", "monitor", word.monitor);
  if (word.classBits)
    parts.push_back({"class_bits", *word.classBits, "class bits: " + hex(*word.classBits)});
  if (word.isSelfForwarded)
    parts.push_back({"self_forwarded", true, "the collector has forwarded it to itself"});
  if (word.strayBits)
    parts.push_back({"stray_bits", hex(word.strayBits),
                     concat("this VM leaves the bits ", hex(word.strayBits),
                            " clear; is the word from another?")});
  return parts;
}

uint64_t parseWord(StringRef text) {
  uint64_t word = 0;
  // Without the prefix, digits alone could be decimal.
  if (StringRef digits = text.trim();
      !digits.consume_front_insensitive("0x") || digits.getAsInteger(16, word))
    throw InputError(concat(quote(text), " is not a mark word: write 0x and up to 16 hex digits"));
  return word;
}

void writeText(const Vm &vm, uint64_t bits, const MarkWord &word) {
  llvm::outs() << llvm::format_hex(bits, 2 + 2 * vm.wordSize) << " on " << printable(quote(vm.name))
               << ": " << getName(word.state) << "\n";
  for (const Part &part : getParts(word))
    llvm::outs() << "  " << part.line << "\n";
  if (!isMarkWordMeasured(vm))
    llvm::outs() << "  " << NeverMeasured << "\n";
}

ExitStatus runMark() {
  const uint64_t bits = parseWord(wordText);
  const std::unique_ptr<Project> project = loadProject();
  std::vector<MarkWord> words;
  for (const Jvm &jvm : project->jvms())
    words.push_back(decodeMarkWord(jvm.vm(), bits));

  if (format == Format::Text) {
    for (const auto &[index, jvm] : llvm::enumerate(project->jvms())) {
      llvm::outs() << (index > 0 ? "\n" : "");
      writeText(jvm.vm(), bits, words[index]);
    }
    return Clean;
  }
  if (!llvm::all_equal(words))
    throw InputError("the VMs read this word differently; name the one that it is from with --vm");
  writeJsonDocument(llvm::outs(), [&](llvm::json::OStream &json) {
    json.attribute("state", getName(words.front().state));
    for (const Part &part : getParts(words.front()))
      json.attribute(part.key, part.value);
    if (llvm::none_of(project->jvms(), [](const Jvm &jvm) { return isMarkWordMeasured(jvm.vm()); }))
      json.attribute("measured", false);
  });
  return Clean;
}

} // namespace
} // namespace jvmlayout
