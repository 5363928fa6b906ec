#pragma once

#include "java/spec/Spec.h"

#include "llvm/ADT/StringMap.h"

namespace jvmlayout {

/// The spec's class entries by name, whether a nested class is written with `$` or a dot.
class SpecClasses {
public:
  /// Throws InputError when two entries name one class.
  explicit SpecClasses(const Spec &spec);

  const SpecClass *find(StringRef name) const;
  ArrayRef<SpecClass> all() const { return entries; }

  /// The class that javac would compile from the entry. Its superclass's name is as written.
  JavaClass compile(const SpecClass &entry) const;

private:
  ArrayRef<SpecClass> entries;
  llvm::StringMap<const SpecClass *> byName;
};

} // namespace jvmlayout
