#pragma once

#include "native/clang/lowering/Lowering.h"

namespace jvmlayout {

/// A group of library classes that share one model.
enum class Family : uint8_t {
  None,
  // Each of these stores one pointer or one string at the object's own address.
  Text,
  Iterator,
  Atomic,
  Reference,

  Owner,
  Shared,
  Function,
  Optional,
  Tuple,
  Array,
  Sequence,
  Map,
  Thread,
};

Family getFamily(const clang::RecordDecl *record);
Family getFamily(clang::QualType type);
inline bool holdsOnePointer(Family family) {
  return family >= Family::Text && family <= Family::Reference;
}
/// Whether `type` is that of `nullptr` or of `std::nullopt`.
bool isNullOrNullopt(clang::QualType type);
/// Whether `declaration` is part of the C++ standard library's implementation.
bool isInLibrary(const clang::Decl &declaration);
/// Returns the type arguments of the template specialization `record`, with packs expanded.
std::vector<clang::QualType> getTypeArguments(const clang::RecordDecl &record);
/// Returns `type` if it is a constant-size array, the array inside a `std::array`, or null.
const clang::ConstantArrayType *getTableType(clang::QualType type);
/// Returns the `operator()` overloads of `record`, including template instantiations.
std::vector<const clang::CXXMethodDecl *> getCallOperators(const clang::CXXRecordDecl &record);

/// Lowers uses of the standard library with the models that Library.def lists.
class Library {
public:
  using Target = Lowering::Target;
  using EvaluatedOperand = Lowering::EvaluatedOperand;
  using Result = std::optional<ValueId>;

  explicit Library(Lowering &lowering)
      : lowering(lowering), code(lowering.code), unit(lowering.unit) {}

  /// If there is no model, these two emit nothing and return `std::nullopt` or false.
  Result call(const clang::CallExpr &expression, Target result);
  bool construct(Target target, const clang::CXXConstructExpr &construction);
  bool needsDestruction(clang::QualType type);
  void destroy(ValueId address, clang::QualType type);
  void makeList(Target target, clang::QualType type, const clang::Expr &items);
  /// Emits an escape of `record`'s call operators, as the library may call or copy the object.
  void escapeCallOperators(const clang::CXXRecordDecl &record);

private:
  /// A function or method call. For a method, `object` is not included in `arguments`.
  struct Use {
    const clang::CallExpr &expression;
    StringRef name;
    ArrayRef<const clang::Expr *> arguments;
    Target result;
    unsigned first = 0, second = 0;
    const clang::Expr *object = nullptr;
    clang::QualType objectType;
  };

  // Library.cpp
  Result callMethod(const Use &use);
  Result callOperator(const Use &use);
  std::vector<EvaluatedOperand> evaluateAll(ArrayRef<const clang::Expr *> arguments);
  /// Constructs an object of `type` at `target` from `arguments`.
  void make(Target target, clang::QualType type, ArrayRef<EvaluatedOperand> arguments);
  void constructUserClass(Target target, const clang::CXXRecordDecl &record,
                          ArrayRef<EvaluatedOperand> arguments);
  ir::Operand pass(const EvaluatedOperand &argument, clang::QualType parameter);
  ValueId invoke(const EvaluatedOperand &callable, ArrayRef<EvaluatedOperand> arguments, Op op,
                 ValueId result = 0);
  void escape(ArrayRef<EvaluatedOperand> arguments);
  ValueId unknown(const Use &use);
  Result identity(const Use &use);
  Result ignore(const Use &use);
  Result exchange(const Use &use);
  Result swap(const Use &use);
  Result selectExtremum(const Use &use);
  Result makeValue(const Use &use);
  Result asMethod(const Use &use);
  Result lowerInvoke(const Use &use);
  Result spawn(const Use &use);
  Result spawnTask(const Use &use);
  Result lowerThreadLocalStore(const Use &use);

  // Memory.cpp
  Result allocate(const Use &use);
  Result release(const Use &use);
  Result fill(const Use &use);
  Result copyBytes(const Use &use);
  Result startArguments(const Use &use);
  Result copyArguments(const Use &use);

  // Strings.cpp
  ValueId loadString(const EvaluatedOperand &evaluated);
  ValueId join(ValueId left, ValueId right);
  void makeString(Target target, clang::QualType type, ArrayRef<EvaluatedOperand> arguments);
  /// Returns the contents of a std::string built from a pointer and a length, if both are constant.
  std::optional<std::string> getConstantPrefix(clang::QualType type,
                                               ArrayRef<const clang::Expr *> arguments) const;
  Result lowerStringMethod(const Use &use);
  Result copyString(const Use &use);
  Result duplicateString(const Use &use);
  Result compareStrings(const Use &use);
  Result format(const Use &use);
  Result search(const Use &use);

  // Holders.cpp
  void makeHolder(Target target, clang::QualType type, ArrayRef<EvaluatedOperand> arguments);
  void makeFunction(Target target, const EvaluatedOperand &callable);
  void deleteOwned(ValueId owner, clang::QualType type, ValueId pointer);
  ValueId hasValue(ValueId holder, clang::QualType type);
  Result lowerOptionalAccess(const Use &use, ValueId self, ArrayRef<EvaluatedOperand> arguments);
  Result lowerHolderMethod(const Use &use);
  Result lowerAtomicMethod(const Use &use);
  Result makeOwner(const Use &use);

  // Containers.cpp
  ValueId getFirstElement(ValueId container, clang::QualType type);
  /// The address of the ghost member that holds the number of elements.
  ValueId getSizeAddress(ValueId container, clang::QualType type);
  ValueId loadSize(ValueId container, clang::QualType type);
  /// If `assigns` is true, an element of reference type is assigned through, not bound.
  void makeTuple(Target target, clang::QualType type, ArrayRef<EvaluatedOperand> arguments,
                 bool assigns = false);
  void makeContainer(Target target, clang::QualType type, ArrayRef<EvaluatedOperand> arguments);
  ValueId insert(Target container, clang::QualType type, ArrayRef<EvaluatedOperand> arguments);
  ValueId returnPointer(const Use &use, ValueId pointer);
  Result lowerContainerMethod(const Use &use);
  Result lowerIteratorMethod(const Use &use);
  Result getPart(const Use &use);
  Result visit(const Use &use);

  Lowering &lowering;
  Builder &code;
  LoweringUnit &unit;
};

} // namespace jvmlayout
