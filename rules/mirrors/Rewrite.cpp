// Turns a new list of members into edits. The text of each declaration, with its comments, moves
// into the place of another, and whatever stands between the declarations stays.

#include "mirrors/Repair.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace jvmlayout {
namespace {

bool isDeclaratorPrefix(char character) {
  return character == '*' || character == '&' || character == '(' || llvm::isSpace(character);
}

/// A type that holds nothing worth keeping, such as a qualifier or a macro for an attribute.
bool isPlainType(StringRef type) {
  if (type.empty() || type.find_first_of("()<>[{/*") != StringRef::npos ||
      type.contains_insensitive("atomic"))
    return false;
  llvm::SmallVector<StringRef> words;
  llvm::SplitString(type, words);
  if (llvm::is_contained({"struct", "class", "enum", "union"}, words.front()))
    return words.size() == 2;
  return words.size() == 1 || llvm::all_of(words, [](StringRef word) {
           return llvm::is_contained(
               {"signed", "unsigned", "char", "short", "int", "long", "double"}, word);
         });
}

/// One member's share of a declaration.
struct Piece {
  const MemberDeclaration *declaration = nullptr;
  size_t index = 0;

  StringRef name() const { return declaration->names[index]; }
  bool isFirst() const { return index == 0; }
  bool isLast() const { return index + 1 == declaration->names.size(); }

  size_t declaratorStart(size_t which) const {
    size_t start = declaration->nameOffsets[which];
    while (start > 0 && isDeclaratorPrefix(declaration->code[start - 1]))
      --start;
    return start;
  }

  /// As a declaration of its own: `int *b;` for the second member of `int a, *b;`.
  std::string code() const {
    const StringRef whole = declaration->code;
    if (declaration->names.size() == 1)
      return whole.str();
    const StringRef specifiers = whole.take_front(declaratorStart(0));
    StringRef declarator =
        whole.slice(declaratorStart(index), isLast() ? whole.size() : declaratorStart(index + 1));
    const bool endsPlainly = declarator.consume_back(isLast() ? ";" : ",");
    const bool startsPlainly = isFirst() || whole[declaratorStart(index) - 1] == ',';
    if (!endsPlainly || !startsPlainly || specifiers.find_first_of("*{") != StringRef::npos ||
        whole.contains("//"))
      throw NoFix(concat("the declaration of ", quote(name()), " cannot be split"));
    return concat(specifiers, " ", declarator.trim(), ";");
  }

  std::string codeWithType(StringRef type) const {
    const std::string original = code();
    const size_t specifiersEnd = declaratorStart(0);
    const StringRef oldType = StringRef(original).slice(declaration->typeOffset, specifiersEnd);
    const StringRef declarator = StringRef(original).drop_front(specifiersEnd);
    const StringRef fromName = declarator.drop_while(isDeclaratorPrefix);
    const StringRef prefix = declarator.drop_back(fromName.size());
    const bool isPlain = isPlainType(oldType.trim()) && !prefix.contains('(') &&
                         !fromName.drop_front(name().size()).ltrim().starts_with("[");
    if (!isPlain)
      throw NoFix(concat("the type of ", quote(name()), " is not a plain one"));
    const StringRef blank = prefix.take_while(llvm::isSpace);
    return concat(StringRef(original).take_front(declaration->typeOffset), type,
                  blank.empty() ? " " : blank, fromName);
  }

  /// With the comments that go with this member.
  std::string around(StringRef code) const {
    return concat(isFirst() ? declaration->before : "", code, isLast() ? declaration->after : "");
  }
};

class Writer {
public:
  Writer(const RecordFact &record, ArrayRef<Slot> slots) : record(record) {
    for (const MemberDeclaration &declaration : record.declarations)
      for (size_t index = 0; index < declaration.names.size(); ++index)
        pieces[declaration.names[index]] = {&declaration, index};
    for (const MemberFact &member : record.members) {
      takenNames.insert(member.name);
      if (member.isOwn && llvm::none_of(slots, [&](const Slot &s) { return s.member == &member; }))
        dropped.push_back(&member);
    }
    while (!slots.empty())
      slots = slots.drop_front(write(slots));
    for (const MemberFact *member : dropped)
      if (const std::string comments = pieces[member->name].around(""); !comments.empty())
        texts.push_back(StringRef(comments).trim().str());
  }

  std::vector<Edit> edits() const {
    std::vector<Edit> result;
    ArrayRef<std::string> rest = texts;
    for (const MemberDeclaration &location : record.declarations) {
      const std::string old = location.before + location.code + location.after;
      // Text that stays where it is needs no edit, so anything extra goes in ahead of it.
      const size_t later = &record.declarations.back() - &location;
      const size_t spare = rest.size() > later ? rest.size() - later : 1;
      const size_t same = llvm::find(rest.take_front(spare), old) - rest.begin();
      const ArrayRef<std::string> here = rest.take_front(later == 0     ? spare
                                                         : same < spare ? same + 1
                                                                        : 1);
      rest = rest.drop_front(here.size());

      const bool staysOnLine = !location.startsLine && llvm::none_of(here, [](StringRef text) {
        return text.contains('/');
      });
      Edit edit{{record.location.file, location.offset, static_cast<uint32_t>(old.size())},
                llvm::join(here, staysOnLine ? " " : record.separator)};
      if (edit.replacement == old)
        continue;
      if (here.empty()) {
        edit.range.offset -= location.blankLength;
        edit.range.length += location.blankLength;
      } else {
        if (!location.startsLine && StringRef(here.front()).starts_with("/"))
          edit.replacement.insert(0, record.separator);
        if (!location.endsLine && StringRef(here.back()).contains("//"))
          edit.replacement += record.separator;
      }
      result.push_back(std::move(edit));
    }
    return result;
  }

private:
  /// Writes the first slot, or a whole declaration that starts with it, and says how many it took.
  size_t write(ArrayRef<Slot> slots) {
    const Slot &slot = slots.front();
    if (!slot.member) {
      texts.push_back(padding(slot));
      return 1;
    }
    const Piece &piece = pieces[slot.member->name];
    const MemberDeclaration &declaration = *piece.declaration;
    const bool staysWhole =
        std::ranges::equal(slots.take_front(declaration.names.size()), declaration.names,
                           [](const Slot &s, StringRef name) {
                             return s.member && s.member->name == name && s.newType.empty();
                           });
    if (staysWhole) {
      texts.push_back(declaration.before + declaration.code + declaration.after);
      return declaration.names.size();
    }
    texts.push_back(
        piece.around(slot.newType.empty() ? piece.code() : piece.codeWithType(slot.newType)));
    return 1;
  }

  /// Padding inherits the comments of a filler at the same offset, and the name of an array.
  std::string padding(const Slot &slot) {
    const auto found = llvm::find_if(
        dropped, [&](const MemberFact *member) { return member->offset() == slot.offset; });
    const MemberFact *replaced = found == dropped.end() ? nullptr : *found;
    std::string name = concat("padding_at_", slot.offset);
    if (replaced && replaced->type.kind == NativeType::Array)
      name = replaced->name;
    else
      while (!takenNames.insert(name).second)
        name += "_";
    std::string code = concat("unsigned char ", name, "[", slot.size, "];");
    if (!replaced)
      return code;
    dropped.erase(found);
    return pieces[replaced->name].around(code);
  }

  const RecordFact &record;
  llvm::StringMap<Piece> pieces;
  llvm::StringSet<> takenNames;
  std::vector<const MemberFact *> dropped;
  std::vector<std::string> texts;
};

} // namespace

std::vector<Edit> rewriteMembers(const RecordFact &record, ArrayRef<Slot> slots) {
  return Writer(record, slots).edits();
}

} // namespace jvmlayout
