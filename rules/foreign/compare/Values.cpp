#include "foreign/compare/Values.h"

namespace jvmlayout::foreign {
namespace {

std::string describe(StringRef spelling, uint64_t size, StringRef kind) {
  return concat(quote(spelling), " (", kind.empty() ? formatCount(size, "byte") : kind.str(), ")");
}

} // namespace

Difference getDifference(Level level, const Type &java, const CType &c) {
  const bool saysKind = java.size == c.size;
  auto getKind = [&](bool isFloating, bool isPointer, bool isInteger) -> StringRef {
    if (!saysKind || isFloating)
      return saysKind ? "floating-point" : "";
    return isPointer ? "a pointer" : isInteger ? "an integer" : "held inline";
  };
  return {level,
          concat("is ",
                 describe(java.spelling, java.size,
                          getKind(java.innermost().kind == Type::Floating,
                                  java.kind == Type::Pointer, java.kind == Type::Integer)),
                 ", but in C it is ",
                 describe(c.spelling, c.size,
                          getKind(c.kind == CType::Floating, c.kind == CType::Pointer,
                                  c.kind == CType::Integer))),
          Difference::OfValue, c.size, java.size};
}

Difference getPointeeDifference(Level level, const Type &pointer, uint64_t size, const CType &c,
                                uint64_t cSize) {
  return {level,
          concat("points to ", formatCount(size, "byte"), " as ", quote(pointer.spelling),
                 ", but in C to ", cSize, " as ", quote(c.spelling)),
          pointer.pointee == Type::Elements ? Difference::OfElements : Difference::OfPointee, cSize,
          size};
}

std::optional<Difference> comparePointees(const Type &java, const CType &c,
                                          const CLibrary &library) {
  if (!java.element || java.pointee == Type::Structure)
    return std::nullopt;
  const Type &own = *java.element;
  const CType &pointee = library.innermost(library.inner(c));
  auto difference = [&](Level level) {
    return getPointeeDifference(level, java, own.size, c, pointee.size);
  };
  if (java.pointee == Type::Characters || own.spelling == "char") {
    const bool isStringType = pointee.family == CType::Char || pointee.family == CType::WideChar;
    if (!isStringType || own.size == pointee.size)
      return std::nullopt;
    Difference wrong = difference(Level::Error);
    wrong.clause = concat("has ", own.size, "-byte characters as ", quote(java.spelling), ", but ",
                          pointee.size, "-byte ones in C as ", quote(c.spelling));
    if (java.pointee == Type::Characters)
      wrong.hint =
          pointee.size == 1 ? "use 'String', with no mapper to wide strings" : "use 'WString'";
    return wrong;
  }
  // Bytes on either side are a buffer, which can hold anything.
  if (pointee.size <= 1 || (java.pointee == Type::Elements && own.size == 1))
    return std::nullopt;
  if (pointee.kind == CType::Record)
    return java.pointee == Type::OneValue && own.size < pointee.size
               ? std::optional(difference(Level::Error))
               : std::nullopt;
  if (own.size != pointee.size)
    return difference(java.pointee == Type::OneValue && own.size > pointee.size &&
                              own.kind != Type::Floating && pointee.kind != CType::Floating
                          ? Level::Remark
                          : Level::Error);
  if (own.kind == Type::Padding ||
      (own.kind == Type::Floating) == (pointee.kind == CType::Floating))
    return std::nullopt;
  Difference wrong = difference(Level::Error);
  wrong.clause =
      concat("points to ", quote(own.spelling), ", but in C to ", quote(pointee.spelling));
  return wrong;
}

} // namespace jvmlayout::foreign
