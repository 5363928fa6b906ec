#include "fix/Refusals.h"

#include "output/TextIndex.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"

namespace jvmlayout {
namespace {

/// Those of the errors' messages and lines.
llvm::StringSet<> identifiersIn(ArrayRef<DiagnosticNote> errors, const Overlay &overlay) {
  auto isLetter = [](char c) { return llvm::isAlnum(c) || c == '_' || !llvm::isASCII(c); };
  llvm::StringSet<> words;
  std::map<std::string, TextIndex> texts;
  for (const DiagnosticNote &error : errors) {
    const std::string &file = error.location.file;
    if (!texts.contains(file))
      texts[file] = overlay.contains(file) ? TextIndex(overlay.at(file)) : TextIndex::ofFile(file);
    for (StringRef text : {StringRef(error.message), texts[file].line(error.location.line - 1)})
      for (; !(text = text.drop_until(isLetter)).empty(); text = text.drop_while(isLetter))
        words.insert(text.take_while(isLetter));
  }
  return words;
}

} // namespace

void Refusals::blame(ArrayRef<const Fix *> fixes, const ParsedUnit &broken,
                     const Overlay &overlay) {
  const llvm::StringSet<> words = identifiersIn(broken.errors, overlay);
  std::vector<Key> read;
  std::vector<Key> named;
  for (const Fix *fix : fixes) {
    if (llvm::none_of(broken.facts.files, [&](const FileFact &f) { return f.path == fix->file(); }))
      continue;
    read.emplace_back(fix->file(), fix->title);
    if (llvm::any_of(fix->names, [&](StringRef name) { return words.contains(name); }))
      named.push_back(read.back());
  }
  if (read.size() == 1)
    named = read;
  refused.insert(named.begin(), named.end());
  if (!named.empty())
    return;
  suspects.insert(read.begin(), read.end());
  heldBack.insert(earlier.begin(), earlier.end());
  heldBack.insert(read.begin() + read.size() / 2, read.end());
}

void Refusals::holdBackSuspects(std::vector<const Fix *> &fixes) {
  std::erase_if(fixes,
                [&](const Fix *fix) { return heldBack.contains({fix->file(), fix->title}); });
  earlier = std::exchange(heldBack, {});
}

StringRef Refusals::reasonAgainst(const Fix &fix, bool isFinal) const {
  const Key key{fix.file(), fix.title};
  if (refused.contains(key))
    return "the code would not compile after it";
  return isFinal && suspects.contains(key)
             ? "the code would not compile after it and the other fixes that were tried with it"
             : "";
}

} // namespace jvmlayout
