#pragma once

#include "java/Classes.h"

namespace jvmlayout {

/// The headers that `javac -h` writes, made from the class files.
class JavacHeaders {
public:
  explicit JavacHeaders(Classes &classes) : classes(classes) {}

  /// The class whose header has this name: `a_b_C.h` as javac writes it, or `C.h`. Null if there is
  /// none, or several.
  const JavaClass *findByFileName(StringRef fileName);
  /// The classes whose natives the source text defines, and whose header it does not include under
  /// javac's name.
  std::vector<const JavaClass *> findImplementedClasses(StringRef sourceText);

  /// Only the functions that `isDeclared` accepts get a prototype.
  std::string generate(const JavaClass &owner, llvm::function_ref<bool(StringRef)> isDeclared);

  Classes &classes;

private:
  const JavaClass *findClassWithHeader(StringRef className);
  const JavaClass *findJdkClass(StringRef stem);

  llvm::StringMap<std::string> classByStem;
  llvm::StringMap<std::vector<std::string>> classesBySimpleName;
};

} // namespace jvmlayout
