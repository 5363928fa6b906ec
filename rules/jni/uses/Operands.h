#pragma once

#include "jni/Verdicts.h"

namespace jvmlayout {

/// The objects that one JNI call works on, among one VM's classes.
class Operands {
public:
  Operands(Context &context, const Site &site, Classes &classes)
      : context(context), site(site), function(site.function()), classes(classes) {}

  /// Without nulls, and narrowed by the tests of types before the call.
  Values at(size_t position) const;
  /// The class of the values, if none of them can be a `expected`.
  std::optional<std::string> misfit(const Values &values, StringRef expected) const;
  /// For a function that has a typed operand.
  Verdict judge() const;

private:
  std::string getProblem(const Value &first) const;
  std::string arrayProblem(const Value &array) const;
  std::string elementProblem(StringRef element, size_t position) const;

  Context &context;
  const Site &site;
  const JniFunction &function;
  Classes &classes;
};

} // namespace jvmlayout
