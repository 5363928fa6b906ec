#pragma once

#include "jni/uses/Operands.h"
#include "model/Descriptor.h"

namespace jvmlayout {

/// One use of one ID on one VM.
class MemberUse {
public:
  MemberUse(Context &context, const Site &site, Jvm &jvm, const Lookup &lookup);

  struct Problem {
    std::string text;
    /// It speaks of the layout, and so must name its VM.
    bool namesLayout = false;

    bool empty() const { return text.empty(); }
  };
  /// The accessor's kind and type, and the C types of its arguments.
  Problem accessorProblem() const;
  /// The receiver, the class, and the classes of the arguments.
  std::string objectProblem() const;
  /// The arguments that come in a va_list or in an array of jvalue.
  Verdict packedArguments() const;
  /// The accessor to rename it to, where the code still compiles.
  std::optional<std::string> findReplacementAccessor() const;

  const Resolution &resolution;

private:
  StringRef valueType() const { return method ? StringRef(method->result) : lookup.descriptor; }
  size_t firstArgument() const { return function.idPosition() + 1; }
  bool hasWrongType() const;
  std::string rightAccessor() const {
    return function.sibling(valueType(), lookup.isStatic).name.str();
  }
  std::string memberName() const;
  Problem typeProblem() const;
  std::string overwritten(unsigned width) const;
  std::string valueProblem(const Values &values, size_t index, StringRef type) const;
  std::string receiverProblem() const;
  std::string classProblem(size_t position) const;
  void judgeList(const Value &list, Verdict &verdict) const;
  void judgeArray(const Value &array, Verdict &verdict) const;

  JniAnalysis &jni;
  const Site &site;
  const JniFunction &function;
  Jvm &jvm;
  const Operands operands;
  const Lookup &lookup;
  const std::optional<MethodType> method;
};

} // namespace jvmlayout
