#include "foreign/compare/Advice.h"

namespace jvmlayout::foreign {
namespace {

/// The ways to write one kind of scalar in Java.
struct Spelling {
  CType::Kind kind;
  /// Its size on every target, or else the one of the target's sizes that it has.
  unsigned size;
  unsigned Target::*varying;
  CType::Family family;
  StringRef jna;
  StringRef jnaReference;
  StringRef ffm;
};

constexpr auto Spellings = std::to_array<Spelling>({
    {CType::Integer, 1, nullptr, CType::Fixed, "byte", "'ByteByReference'", "JAVA_BYTE"},
    {CType::Integer, 2, nullptr, CType::Fixed, "short", "'ShortByReference'", "JAVA_SHORT"},
    {CType::Integer, 4, nullptr, CType::Fixed, "int", "'IntByReference'", "JAVA_INT"},
    {CType::Integer, 8, nullptr, CType::Fixed, "long", "'LongByReference'", "JAVA_LONG"},
    {CType::Integer, 0, &Target::longSize, CType::Long, "NativeLong", "'NativeLongByReference'",
     "canonicalLayouts().get(\"long\")"},
    {CType::Integer, 0, &Target::pointerSize, CType::PointerSized, "",
     "a ByReference of Native.SIZE_T_SIZE bytes", "canonicalLayouts().get(\"size_t\")"},
    {CType::Integer, 0, &Target::wcharSize, CType::WideChar, "char", "'char[]'",
     "canonicalLayouts().get(\"wchar_t\")"},
    {CType::Floating, 4, nullptr, CType::Fixed, "float", "'FloatByReference'", "JAVA_FLOAT"},
    {CType::Floating, 8, nullptr, CType::Fixed, "double", "'DoubleByReference'", "JAVA_DOUBLE"},
    {CType::Pointer, 0, &Target::pointerSize, CType::Fixed, "Pointer", "'PointerByReference'",
     "ADDRESS"},
});

/// One that follows C's own declaration is preferred, as it holds on other targets too.
const Spelling *getSpelling(ArrayRef<Counterpart> all) {
  const Spelling *found = nullptr;
  for (const Spelling &spelling : Spellings) {
    if (!llvm::all_of(all, [&](const Counterpart &c) {
          return c.type->kind == spelling.kind &&
                 c.type->size == (spelling.varying ? c.target->*spelling.varying : spelling.size);
        }))
      continue;
    // Windows spells its 32-bit integers with `long`.
    const bool follows =
        spelling.family != CType::Fixed && llvm::any_of(all, [&](const Counterpart &c) {
          return c.type->family == spelling.family &&
                 !(spelling.family == CType::Long && c.target->isWindows());
        });
    if (!found || follows)
      found = &spelling;
  }
  return found;
}

} // namespace

std::string adviseType(Api api, Difference::Cure cure, std::vector<Counterpart> counterparts) {
  std::optional<uint64_t> length;
  for (Counterpart &each : counterparts) {
    if (cure != Difference::OfValue && each.type->kind != CType::Pointer)
      return "";
    const CType &whole = cure != Difference::OfValue ? each.library->inner(*each.type) : *each.type;
    each.type = &each.library->innermost(whole);
    const uint64_t own =
        whole.kind == CType::Array && each.type->size > 0 ? whole.size / each.type->size : 0;
    if (length.value_or(own) != own)
      return "";
    length = own;
  }
  const Spelling *spelling = length ? getSpelling(counterparts) : nullptr;
  if (!spelling)
    return "";
  if (api == Api::Ffm)
    return "use " + quote(*length > 0 ? concat("sequenceLayout(", *length, ", ", spelling->ffm, ")")
                                      : spelling->ffm.str());
  const std::string element =
      spelling->jna.empty() ? "an IntegerType of Native.SIZE_T_SIZE bytes" : quote(spelling->jna);
  if (cure == Difference::OfPointee)
    return concat("use ", spelling->jnaReference);
  if (cure == Difference::OfElements)
    return spelling->jna.empty() ? "" : concat("use '", spelling->jna, "[]'");
  if (*length > 0)
    return spelling->jna.empty() ? "" : concat("use '", spelling->jna, "[", *length, "]'");
  return "use " + element;
}

} // namespace jvmlayout::foreign
