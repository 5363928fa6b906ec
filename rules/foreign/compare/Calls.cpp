#include "foreign/compare/Calls.h"

#include "foreign/compare/Values.h"

#include "llvm/Support/MathExtras.h"

namespace jvmlayout::foreign {
namespace {

using Outcome = std::optional<Difference>;

bool holdsFloating(const CType &type, const CLibrary &library) {
  const CRecord *record = library.getRecord(library.innermost(type));
  return record ? llvm::any_of(record->members,
                               [&](const CMember &member) {
                                 return holdsFloating(library.type(member.type), library);
                               })
                : library.innermost(type).kind == CType::Floating;
}

} // namespace

bool CallComparer::isTied(const Type &java, const CType &c) const {
  const StructDeclaration *declaration = declarations.findStruct(java.origin);
  const Ties::Tie *tie = declaration ? ties.of(*declaration) : nullptr;
  return tie && tie->record == library.getRecord(c);
}

/// Whether a struct argument of this size is passed as the address of a copy.
bool CallComparer::goesByAddress(uint64_t size) const {
  if (target.triple.isAArch64())
    return size > 16;
  return target.isWindows() && target.pointerSize == 8 && (size > 8 || !llvm::isPowerOf2_64(size));
}

Outcome CallComparer::compareVoid(const Passing &value) const {
  const bool isJavaVoid = value.java.kind == Type::Void;
  if (isJavaVoid && value.c.kind == CType::Void)
    return std::nullopt;
  const std::string clause =
      concat("is ", quote(value.java.spelling), ", but in C it is ", quote(value.c.spelling));
  // A struct may be returned through a hidden parameter, which the other side must know of.
  const uint64_t structSize = value.c.kind == CType::Record ? value.c.size
                              : value.java.isGroup()        ? value.java.size
                                                            : 0;
  if (structSize > 16 || goesByAddress(structSize ? structSize : 1) ||
      (structSize > 0 && target.pointerSize == 4 && !target.isWindows()))
    return Difference{Level::Error, clause};
  if (isJavaVoid == value.isReadByJava)
    return std::nullopt;
  return Difference{Level::Warning, clause + ", so what is read is not defined"};
}

Outcome CallComparer::compareScalars(const Passing &value) const {
  const Type &java = value.java;
  const CType &c = value.c;
  auto difference = [&](Level level) { return getDifference(level, java, c); };
  if (java.kind == Type::Floating || c.kind == CType::Floating)
    return java.kind == Type::Floating && c.kind == CType::Floating && java.size == c.size
               ? Outcome()
               : difference(Level::Error);
  if (java.size == c.size) {
    if (java.kind != Type::Pointer || c.kind != CType::Pointer)
      return std::nullopt;
    return java.pointee == Type::Structure ? compareStructPointer(value)
                                           : comparePointees(java, c, library);
  }
  if (value.index && target.pointerSize == 4 && std::max(java.size, c.size) > 4) {
    const uint64_t read = value.isReadByJava ? java.size : c.size;
    const bool readsLowHalf = read <= 4 && target.isX86With32Bits() && !value.movesOthers;
    return difference(readsLowHalf ? Level::Remark : Level::Error);
  }
  // There, arguments beyond the registers are packed on the stack.
  if (value.index >= 8 && isAppleArm())
    return difference(Level::Error);
  if (java.size < c.size && c.kind == CType::Pointer) {
    if (isFiller(value.name))
      return difference(Level::Remark);
    return difference(value.isReadByJava && !value.index ? Level::Error : Level::Warning);
  }
  // What Java sends is widened to the whole register, but what C sends need not be.
  if (value.isReadByJava && java.size > c.size) {
    if (java.size > 4)
      return difference(Level::Error);
    return difference(target.triple.isX86() || target.triple.isAArch64() ? Level::Warning
                                                                         : Level::Remark);
  }
  return difference(Level::Remark);
}

Outcome CallComparer::compareStructPointer(const Passing &value) const {
  const StructDeclaration *declaration = declarations.findStruct(value.java.origin);
  const CType &pointee = library.innermost(library.inner(value.c));
  if (!declaration || !declaration->type || declaration->type->isOpenEnded || value.isReadByJava ||
      isTied(value.java, pointee) || declaration->type->size >= pointee.size)
    return std::nullopt;
  // One variant may be passed for a union.
  const CRecord *record = library.getRecord(pointee);
  Difference difference =
      getPointeeDifference(record && record->isUnion ? Level::Remark : Level::Warning, value.java,
                           declaration->type->size, value.c, pointee.size);
  difference.cure = Difference::None;
  return difference;
}

Outcome CallComparer::compareStructs(const Passing &value) const {
  const Type &java = value.java;
  const CType &c = value.c;
  const CRecord *record = library.getRecord(c);
  if (java.isGroup() && record)
    return java.size == c.size || isTied(java, c) ? Outcome()
                                                  : getDifference(Level::Error, java, c);

  const bool forgetsByValue = record && java.pointee == Type::Structure;
  const bool addsByValue = java.isGroup() && c.kind == CType::Pointer &&
                           (java.size != c.size || isTied(java, library.inner(c)));
  if (forgetsByValue || addsByValue ||
      (record && java.kind == Type::Pointer && !library.isPointerWrapper(c))) {
    const uint64_t size = record ? c.size : java.size;
    return Difference{
        addsByValue && value.index && goesByAddress(size) &&
                !(target.triple.isAArch64() && size <= 32 && holdsFloating(c, library))
            ? Level::Remark
            : Level::Error,
        record ? concat("is a pointer as ", quote(java.spelling), ", but in C it is ",
                        quote(c.spelling), " by value (", formatCount(size, "byte"), ")")
               : concat("is ", quote(java.spelling), " by value (", formatCount(size, "byte"),
                        "), but in C it is a pointer as ", quote(c.spelling)),
        Difference::None,
        c.size,
        java.size,
        forgetsByValue ? "use a subclass that implements Structure.ByValue" : ""};
  }
  // A small struct of integers travels as one integer does, but is not always returned so.
  const bool isReturnedInMemory = !value.index && target.pointerSize == 4 && !target.isWindows() &&
                                  (target.isX86With32Bits() || c.size > 4);
  const bool isFloating =
      java.isGroup()
          ? llvm::all_of(java.members,
                         [](const Slot &member) { return member.type->kind == Type::Floating; })
          : java.kind == Type::Floating;
  if (java.size == c.size && !isReturnedInMemory &&
      (target.isWindows() || isFloating == holdsFloating(c, library)))
    return std::nullopt;
  Difference difference = getDifference(Level::Error, java, c);
  difference.cure = record ? Difference::None : Difference::OfValue;
  return difference;
}

Outcome CallComparer::compare(const Passing &value) const {
  if (value.java.kind == Type::Void || value.c.kind == CType::Void)
    return compareVoid(value);
  if (value.java.isGroup() || value.c.kind == CType::Record)
    return compareStructs(value);
  return compareScalars(value);
}

Outcome CallComparer::compareCounts(const FunctionDeclaration &function,
                                    const CSignature &signature) const {
  const size_t own = function.parameters.size();
  const size_t fixed = signature.parameters.size();
  const std::optional<size_t> variadic = function.firstVariadic;
  if (signature.isVariadic && own >= fixed) {
    if (variadic.value_or(own) == fixed || (!variadic && own == fixed))
      return std::nullopt;
    const bool passesFloating =
        llvm::any_of(ArrayRef(function.parameters)
                         .slice(fixed, std::clamp(variadic.value_or(own), fixed, own) - fixed),
                     [&](const TypeRef &type) {
                       return type && type->kind == Type::Floating &&
                              (type->size == 4 || target.isWindows() || target.triple.isARM());
                     });
    if (!isAppleArm() && !passesFloating)
      return std::nullopt;
    return Difference{Level::Error,
                      concat("has ", formatCount(variadic.value_or(own), "fixed parameter"),
                             ", but in C the variadic ones start after ", fixed),
                      Difference::None,
                      fixed,
                      variadic.value_or(own),
                      function.api == Api::Jna
                          ? "declare the variadic ones as 'Object...'"
                          : concat("link it with Linker.Option.firstVariadicArg(", fixed, ")")};
  }
  if (own == fixed || (variadic && own < fixed && !isAppleArm()))
    return std::nullopt;
  // What the receiver does not take does no harm, unless it is the one to pop the stack.
  const bool isSurplus = function.isCallback ? own < fixed : own > fixed;
  return Difference{isSurplus && !signature.isStdcall ? Level::Remark : Level::Error,
                    concat("has ", formatCount(own, "parameter"), ", but in C it has ", fixed),
                    Difference::None, fixed, own};
}

Verdict CallComparer::compare(const FunctionDeclaration &function,
                              const Ties::Prototype &prototype) const {
  const CSignature &signature = *prototype.signature;
  Verdict verdict{{}, function.inconclusiveReason};
  auto add = [&](const std::string &subject, Difference difference) {
    verdict.faults.push_back({std::move(difference), function.site, subject, prototype.location,
                              quote(prototype.name) + " is declared here"});
  };
  auto check = [&](const std::string &subject, const Passing &value) {
    verdict.counterparts[subject] = &value.c;
    if (value.c.kind == CType::Other || (value.c.kind == CType::Record && value.c.size == 0))
      verdict.inconclusiveReason = concat("C's ", quote(value.c.spelling), " is not followed");
    else if (Outcome difference = compare(value))
      add(subject, std::move(*difference));
  };
  if (function.result)
    check("the result of " + function.id, {*function.result, library.type(signature.result),
                                           std::nullopt, !function.isCallback, false, ""});
  if (!signature.hasPrototype) {
    if (!function.parameters.empty())
      verdict.inconclusiveReason = "C declares it without its parameters";
    return verdict;
  }
  const Outcome count = compareCounts(function, signature);
  if (count)
    add(function.id, *count);
  // With a parameter too few or too many, the rest are not each other's.
  if (count && count->level == Level::Error && !signature.isVariadic)
    return verdict;
  if (function.firstVariadic && function.parameters.size() < signature.parameters.size())
    verdict.inconclusiveReason = "its variadic arguments stand for parameters that C declares";
  const size_t common = std::min(function.parameters.size(), signature.parameters.size());
  for (size_t index = 0; index < common; ++index)
    if (const TypeRef &java = function.parameters[index])
      check(concat("parameter ", index + 1, " of ", function.id),
            {*java, library.type(signature.parameters[index]), index, function.isCallback,
             index + 1 < common || signature.isStdcall || signature.isVariadic,
             index < prototype.parameterNames.size() ? prototype.parameterNames[index]
                                                     : StringRef()});
  // On the way into C, JNA restores the stack whoever pops it.
  if (function.isCallback && function.api == Api::Jna && target.isWindows() &&
      target.isX86With32Bits() && function.isStdcall != signature.isStdcall && common > 0)
    add(function.id, {Level::Error,
                      function.isStdcall ? "is stdcall, but in C it is cdecl"
                                         : "is cdecl, but in C it is stdcall",
                      Difference::None,
                      {},
                      {},
                      function.isStdcall ? "extend Callback" : "extend StdCallCallback"});
  return verdict;
}

} // namespace jvmlayout::foreign
