#pragma once

#include "foreign/java/ForeignCode.h"
#include "foreign/jna/JnaModel.h"

namespace jvmlayout::foreign {

/// The classes that are given to `Native.load` or `Native.register`, and their options.
class JnaLibraries {
public:
  using Value = bytecode::Value;

  JnaLibraries(const ForeignCode &code, bytecode::Evaluator &evaluator, JnaModel &model);

  bool isLoaded(StringRef className) const { return options.contains(className); }
  std::vector<std::string> loaded() const { return {options.keys().begin(), options.keys().end()}; }

  /// An option, such as `type-mapper`, of the library that the class is or belongs to. Null if it
  /// is not set.
  Value optionFor(StringRef className, StringRef key);

private:
  std::string getLibrary(StringRef className, unsigned depth);
  Value fromStaticFields(StringRef library, StringRef key);

  bytecode::Evaluator &evaluator;
  /// A map for each call.
  llvm::StringMap<std::vector<Value>> options;
  /// Those of calls whose class is not known.
  std::vector<Value> strayOptions;
  llvm::StringMap<std::string> libraries;
};

} // namespace jvmlayout::foreign
