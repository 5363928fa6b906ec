#pragma once

#include "java/evaluator/Evaluator.h"
#include "model/foreign/FfmLayout.h"

namespace jvmlayout::foreign {

/// Stands in for java.lang.foreign on one target, and keeps what the code makes with it.
class FfmModel : public bytecode::Model {
public:
  using Value = bytecode::Value;

  explicit FfmModel(const Target &target) : target(target) {}

  std::optional<Value> call(bytecode::Evaluator &evaluator,
                            const bytecode::Invocation &call) override;
  std::optional<Value> staticField(bytecode::Evaluator &evaluator, StringRef owner,
                                   StringRef name) override;
  bool intercepts(StringRef className) const override;
  std::vector<StringRef> getSupertypes(StringRef className) const override;

  struct Descriptor {
    TypeRef result;
    std::vector<TypeRef> parameters;
    /// Layouts that are not known have been appended.
    bool isOpenEnded = false;
  };

  /// Null for any other value.
  static TypeRef layoutIn(const Value &value);
  static const Descriptor *descriptorIn(const Value &value);

  /// A call of `structLayout` or `unionLayout`.
  struct Group {
    JavaSite site;
    /// As it first got a name, or else as it was made. Unknown if a member is.
    Value layout;
    bool isMember = false;
  };

  /// A call of `downcallHandle` or `upcallStub`.
  struct Link {
    JavaSite site;
    /// The symbol's name; null if it has none.
    Value symbol;
    Value descriptor;
    /// The first variadic argument; null if there is none.
    Value firstVariadic;
    bool isUpcall = false;
  };

  const Target &target;
  /// A layout's origin is its index here.
  std::vector<Group> groups;
  std::vector<Link> links;

private:
  Value makeGroup(bytecode::Evaluator &evaluator, const bytecode::Invocation &call);
  std::optional<Value> makeLayout(bytecode::Evaluator &evaluator, const bytecode::Invocation &call);
  std::optional<Value> callOnLayout(bytecode::Evaluator &evaluator,
                                    const bytecode::Invocation &call);
  void link(bytecode::Evaluator &evaluator, const bytecode::Invocation &call);
  Value constant(bytecode::Heap &heap, StringRef key, const Type &layout);
  Value getByteOrder(bytecode::Heap &heap, bool isLittleEndian);

  /// So that each read gives the same object.
  llvm::StringMap<Value> constants;
};

} // namespace jvmlayout::foreign
