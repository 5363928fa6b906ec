#pragma once

#include "java/spec/Spec.h"
#include "model/JavaClass.h"

#include "llvm/ADT/StringMap.h"

namespace jvmlayout {

/// Finds a class's source: in the spec's `sources`, or else in the usual places near its file.
class JavaSources {
public:
  /// Throws InputError for an entry of `sources` that is no directory.
  explicit JavaSources(const Spec &spec);

  std::optional<std::string> find(const JavaClass &javaClass, StringRef classFile);

private:
  std::vector<std::string> named;
  /// By the root of the packages.
  llvm::StringMap<std::vector<std::string>> nearby;
};

} // namespace jvmlayout
