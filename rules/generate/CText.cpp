#include "generate/CText.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/Unicode.h"

namespace jvmlayout {
namespace {

/// Those of C23, C++26 and the GNU dialects.
constexpr StringRef Keywords =
    "alignas alignof and and_eq asm auto bitand bitor bool break case catch char class co_await "
    "co_return co_yield compl concept const const_cast consteval constexpr constinit continue "
    "contract_assert decltype default delete do double dynamic_cast else enum explicit export "
    "extern false float for friend goto if inline int long mutable namespace new noexcept not "
    "not_eq nullptr operator or or_eq private protected public register reinterpret_cast requires "
    "restrict return short signed sizeof static static_assert static_cast struct switch template "
    "this thread_local throw true try typedef typeid typename typeof typeof_unqual union unsigned "
    "using virtual void volatile wchar_t while xor xor_eq";

/// Those of compilers and system headers that are not in capitals and take no arguments. A macro
/// with arguments leaves a member's name alone.
constexpr StringRef Macros =
    "I L_ctermid L_cuserid L_tmpnam P_tmpdir basename cdecl complex d_fileno environ errno far "
    "h_addr h_errno hyper i386 imaginary interface linux math_errhandling mips near noreturn "
    "pascal "
    "powerpc s6_addr sched_priority small sparc stderr stdin stdout sun unix";
constexpr StringRef MacroPrefixes = "M_ PRI SCN SYS_ sa_ si_ sigev_ st_";

/// A struct of the default package could clash with these.
constexpr StringRef JniTypes =
    "JNIEnv JavaVM jarray jboolean jbyte jchar jclass jdouble jfloat jint jlong jobject jshort "
    "jsize jstring jthrowable jvalue jweak";

bool isListed(StringRef list, StringRef name) {
  return llvm::is_contained(llvm::split(list, ' '), name);
}

bool isWellFormed(StringRef name) {
  auto isLegal = [](char character) { return llvm::isAlnum(character) || character == '_'; };
  const bool isReserved =
      name.contains("__") || (name.size() > 1 && name[0] == '_' && llvm::isUpper(name[1]));
  return !name.empty() && !llvm::isDigit(name[0]) && !isReserved && llvm::all_of(name, isLegal);
}

std::vector<llvm::UTF32> getCodePoints(StringRef text) {
  const std::string valid = llvm::json::isUTF8(text) ? text.str() : llvm::json::fixUTF8(text);
  std::vector<llvm::UTF32> points(valid.size());
  const auto *from = StringRef(valid).bytes_begin();
  llvm::UTF32 *to = points.data();
  llvm::ConvertUTF8toUTF32(&from, from + valid.size(), &to, to + points.size(),
                           llvm::lenientConversion);
  points.resize(to - points.data());
  return points;
}

} // namespace

bool isFreeIdentifier(StringRef name) {
  if (!isWellFormed(name))
    return false;
  if (name.ends_with("_"))
    return true;
  const bool isCapitals = name.size() > 1 && llvm::none_of(name, llvm::isLower);
  const bool hasMacroPrefix = llvm::any_of(
      llvm::split(MacroPrefixes, ' '), [&](StringRef prefix) { return name.starts_with(prefix); });
  // In C++, a member called `int32_t` would hide the type from the members after it.
  return !isCapitals && !hasMacroPrefix && !name.ends_with("_t") && !isListed(Keywords, name) &&
         !isListed(Macros, name) && !isListed(JniTypes, name);
}

std::string identifierPart(StringRef text) {
  std::string part;
  for (const llvm::UTF32 point : getCodePoints(text)) {
    if (point > 0x7F)
      part += "u" + llvm::utohexstr(point, false, point > 0xFFFF ? 6 : 4);
    else if (llvm::isAlnum(static_cast<char>(point)))
      part += static_cast<char>(point);
    else if (!part.ends_with("_"))
      part += '_';
  }
  return StringRef(part).trim('_').str();
}

std::string Identifiers::claim(StringRef name, ArrayRef<StringRef> suffixes) {
  std::string stem = isWellFormed(name) ? name.str() : identifierPart(name);
  if (!isWellFormed(stem))
    stem = "java_" + stem;
  for (unsigned number = 1;; ++number) {
    std::string candidate = number == 1 ? stem : concat(StringRef(stem).rtrim('_'), "_", number);
    if (!isFreeIdentifier(candidate))
      candidate += '_';
    std::vector<std::string> forms{candidate};
    for (const StringRef suffix : suffixes)
      forms.push_back(concat(StringRef(candidate).rtrim('_'), suffix));
    if (llvm::none_of(forms, [&](StringRef form) { return taken.contains(form); })) {
      taken.insert(forms.begin(), forms.end());
      return candidate;
    }
  }
}

bool isVisible(StringRef text) {
  return llvm::json::isUTF8(text) && llvm::all_of(getCodePoints(text), [](llvm::UTF32 point) {
           return llvm::sys::unicode::isPrintable(static_cast<int>(point));
         });
}

std::string commentText(StringRef text) {
  // At the end of a line, a backslash or its trigraph would draw the next line into the comment.
  if (isVisible(text) && !text.contains('\\') && !text.contains("?\?/"))
    return text.str();
  return jniLiteral(text);
}

std::string jniLiteral(StringRef text) {
  std::string literal;
  llvm::raw_string_ostream out(literal);
  auto addByte = [&](unsigned byte) {
    // A question mark could start a trigraph. Unlike a hex escape, an octal one ends by itself.
    if (const char character = static_cast<char>(byte);
        llvm::isPrint(character) && !StringRef("\"\\?").contains(character))
      out << character;
    else
      out << llvm::format("\\%03o", byte);
  };
  llvm::SmallVector<llvm::UTF16> units;
  llvm::convertUTF8ToUTF16String(llvm::json::isUTF8(text) ? text : llvm::json::fixUTF8(text),
                                 units);
  out << '"';
  for (const unsigned unit : units) {
    if (unit > 0 && unit < 0x80) {
      addByte(unit);
      continue;
    }
    if (unit < 0x800) {
      addByte(0xC0 | unit >> 6);
    } else {
      addByte(0xE0 | unit >> 12);
      addByte(0x80 | (unit >> 6 & 0x3F));
    }
    addByte(0x80 | (unit & 0x3F));
  }
  out << '"';
  return literal;
}

} // namespace jvmlayout
