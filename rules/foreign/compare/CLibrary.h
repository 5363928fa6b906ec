#pragma once

#include "native/HeaderFacts.h"
#include "support/FileLocation.h"
#include "support/Text.h"

#include "llvm/ADT/StringMap.h"

namespace jvmlayout::foreign {

/// In lower case, without underscores: how names are compared across the two languages.
std::string folded(StringRef name);

/// Whether a member or parameter only keeps room, as `reserved` and `__pad0` do. Such names say
/// nothing about which is which.
bool isFiller(StringRef name);

/// `stat` for `struct stat`.
StringRef withoutKeyword(StringRef name);

/// Look-ups in the facts of a library's headers.
class CLibrary {
public:
  explicit CLibrary(const HeaderFacts &facts);

  const CType &type(uint32_t index) const { return facts.types[index]; }
  /// Of a pointer or array.
  const CType &inner(const CType &outer) const { return type(outer.inner); }
  /// The element of an array, of any number of dimensions; else the type itself.
  const CType &innermost(const CType &outer) const;
  /// Null unless it is a struct or union whose members are known.
  const CRecord *getRecord(const CType &type) const;
  /// Whether it is a struct or union that holds one pointer, and is no larger than that.
  bool isPointerWrapper(const CType &type) const;
  /// Null unless it is a pointer to a function.
  const CSignature *getCallee(const CType &type) const;

  /// A function comes before a typedef.
  const CFunction *findFunction(StringRef name) const { return functions.lookup(name); }
  std::vector<const CRecord *> recordsNamed(StringRef name) const { return records.lookup(name); }
  /// But for case, underscores and a final `_t`.
  std::vector<const CRecord *> recordsLike(StringRef name) const;
  /// The typedef of a function, or of a pointer to one, with such a name.
  const CFunction *typedefLike(StringRef name) const;

  FileLocation getFileLocation(const CLocation &location) const;
  static std::string getName(const CRecord &record);

  const HeaderFacts &facts;

private:
  llvm::StringMap<const CFunction *> functions;
  llvm::StringMap<std::vector<const CRecord *>> records;
  llvm::StringMap<std::vector<const CRecord *>> foldedRecords;
  llvm::StringMap<const CFunction *> foldedTypedefs;
};

} // namespace jvmlayout::foreign
