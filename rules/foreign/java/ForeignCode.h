#pragma once

#include "java/bytecode/Linking.h"

#include <map>

namespace jvmlayout::foreign {

/// JNA's own classes, which are modelled and never read.
bool isPartOfJna(StringRef className);

/// The class path's classes that mention JNA or FFM.
class ForeignCode {
public:
  using Uses = llvm::function_ref<bool(const bytecode::Reference &)>;

  explicit ForeignCode(Classes &classes);

  bool usesJna() const { return mentionsJna; }
  bool usesFfm() const { return !ffmClasses.empty(); }

  /// Their methods that call a method, or read a static field, which `uses` accepts. Only classes
  /// whose file holds `word` are decoded.
  std::vector<bytecode::Linked> methodsUsing(StringRef word, Uses uses) const;

  /// Evaluates each method. `evaluate` says whether the outcome
  /// depended on the arguments; if so, the method's callers follow.
  void evaluateWithCallers(std::vector<bytecode::Linked> methods,
                           llvm::function_ref<bool(bytecode::Linked)> evaluate) const;

  Classes &classes;
  std::vector<std::string> ffmClasses;
  /// JNR is not supported, so these are only reported as unchecked.
  std::vector<std::string> jnrClasses;

private:
  struct File {
    std::string className;
    std::string bytes;
  };

  /// A method's name and descriptor. A call may name a subclass, so the class is no part of it.
  using Callee = std::pair<std::string, std::string>;

  void addUsers(StringRef className, Uses uses, std::vector<bytecode::Linked> &found) const;
  void findCallers(ArrayRef<Callee> callees) const;

  std::vector<File> files;
  mutable std::map<Callee, std::vector<bytecode::Linked>> callers;
  bool mentionsJna = false;
};

} // namespace jvmlayout::foreign
