#pragma once

#include "native/clang/lowering/Builder.h"
#include "native/clang/lowering/LoweringUnit.h"
#include "native/clang/lowering/Variables.h"

#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtCXX.h"

namespace jvmlayout {

/// Lowers one function to IR directly from the AST, because Clang's CFG runs no destructors when
/// unwinding to a handler. A struct is represented by its address and is constructed in place.
class Lowering {
public:
  /// The address at which an object is constructed, and the flags of the initializing stores.
  struct Target {
    ValueId address = 0;
    uint32_t flags = 0;

    Target at(ValueId part) const { return {part, flags}; }
  };
  /// An evaluated expression. `id` is its address, or its scalar value if `isValue` is true.
  struct EvaluatedOperand {
    ValueId id = 0;
    clang::QualType type;
    bool isValue = false;
    /// Whether the operand may be moved from.
    bool isExpiring = false;
  };
  struct Call {
    ValueId callee = 0;
    ir::Operand object;
    ValueId result = 0;
    llvm::SmallVector<ir::Operand, 4> arguments;
    ir::Type type = ir::Type::Void;
    bool canThrow = true;
    Op op = Op::Call;
  };

  Lowering(LoweringUnit &unit, ir::Function &function)
      : unit(unit), context(unit.context), code(function) {}

  void lowerBody(const clang::FunctionDecl &declaration);
  void lowerInitializer(const clang::VarDecl &global);

  // ExprLowering.cpp
  ValueId lowerValue(const clang::Expr *expression);
  /// Lowers `expression` for a conversion to `type`, which does not depend on the expression.
  ValueId lowerConverted(const clang::Expr *expression, clang::QualType type);
  ValueId lowerAddress(const clang::Expr *expression);
  void discard(const clang::Expr *expression);
  void branchOn(const clang::Expr *condition, BlockId ifTrue, BlockId ifFalse);
  ValueId load(ValueId address, clang::QualType type, uint32_t flags = 0);
  void store(Target target, ValueId value, clang::QualType type);
  ValueId member(ValueId object, const clang::FieldDecl &field);
  ValueId member(ValueId object, StringRef ghostName);
  /// Emits a query of the Android device's API level.
  ValueId emitDeviceApiLevel();
  ValueId element(ValueId base, ValueId index, clang::QualType type);
  ValueId array(ValueId address, int64_t length) { return code.pure(Op::Array, length, address); }
  ValueId text(StringRef content, clang::SourceLocation location = {});
  ValueId opaque(clang::QualType type) { return code.add(Op::Opaque, getType(type)); }
  /// Runs `emit` in a block that executes only if `condition` is nonzero.
  void emitIf(ValueId condition, llvm::function_ref<void()> emit);
  ir::Type getType(clang::QualType type) const;

  // Objects.cpp
  void initialize(Target target, clang::QualType type, const clang::Expr *initializer);
  /// Constructs a temporary that is destroyed at the end of the full expression.
  ValueId temporary(const clang::Expr *expression);
  void copy(Target target, ValueId source, clang::QualType type);
  bool needsDestruction(clang::QualType type);
  void destroy(ValueId address, clang::QualType type, bool isExact = true);
  void deleteAt(ValueId pointer, clang::QualType type);

  // Calls.cpp
  ValueId getFunctionAddress(const clang::FunctionDecl &callee, bool isCalled = true);
  ValueId emit(const Call &call);
  ir::Operand lowerArgument(const clang::Expr *expression, bool isForLibrary = false);
  EvaluatedOperand evaluateOperand(const clang::Expr *expression);
  ValueId loadOperand(const EvaluatedOperand &evaluated);
  ValueId getOperandAddress(const EvaluatedOperand &evaluated);
  ValueId intrinsic(StringRef name, ArrayRef<ValueId> arguments, ir::Type type = ir::Type::Void);

  // CleanupStack.cpp
  /// Throws a library exception. `classNames` are its class and its bases below `std::exception`.
  void throwFromLibrary(ArrayRef<StringRef> classNames);
  bool isInTryBlock() const { return handlers > 0; }

  // StmtLowering.cpp
  /// Emits a loop over the elements from `first` up to `end`, to model a library algorithm. `emit`
  /// returns the condition that exits the loop early, or 0.
  void forEachElement(ValueId first, ValueId end, clang::QualType type,
                      llvm::function_ref<ValueId(ValueId element, ValueId index)> emit);

  LoweringUnit &unit;
  clang::ASTContext &context;
  Builder code;
  /// Set while lowering a destruction, whose calls cannot throw.
  bool isDestroying = false;

private:
  /// An action that runs on scope exit or, if `isHandler` is true, the handlers of a `try`.
  struct Cleanup {
    ValueId address = 0;
    clang::QualType type;
    /// From `__attribute__((cleanup))`.
    const clang::FunctionDecl *function = nullptr;
    /// For a conditionally constructed object, the flag that records whether it was constructed.
    ValueId constructedFlag = 0;
    bool onlyOnUnwind = false;
    bool isHandler = false;
    const clang::Stmt *scope = nullptr;
    ir::LoopId loop = 0;
    ir::Position position;
    /// Blocks that run this cleanup and all below it. They are shared to keep the IR size linear.
    BlockId onReturn = 0, onUnwind = 0;
  };
  struct JumpTarget {
    BlockId block = 0;
    std::optional<size_t> cleanups;
  };
  /// Tracks the recursion depth of the lowering.
  struct DepthGuard {
    explicit DepthGuard(Lowering &owner);
    ~DepthGuard() { --owner.depth; }
    explicit operator bool() const;
    Lowering &owner;
  };

  // StmtLowering.cpp
  void lower(const clang::Stmt *statement);
  void lowerScoped(const clang::Stmt *statement);
  void lowerIf(const clang::IfStmt &statement);
  void lowerSwitch(const clang::SwitchStmt &statement);
  void lowerLoop(const clang::Stmt &loop, const clang::DeclStmt *declaration,
                 const clang::Expr *condition, const clang::Expr *step, const clang::Stmt *body);
  void lowerReturn(const clang::ReturnStmt &statement);
  void lowerCondition(const clang::Expr *condition, BlockId ifTrue, BlockId ifFalse);
  ir::LoopId openLoop(bool hasRows);
  JumpTarget &getTarget(const clang::LabelDecl &label);
  void declare(const clang::VarDecl &variable);
  void declareStatic(const clang::VarDecl &variable);
  void declareParameters();
  void lowerConstructorStart(const clang::CXXConstructorDecl &constructor);
  void addMemberCleanups(const clang::CXXRecordDecl &record);
  void lowerAlias(StringRef aliasee);
  void moveTo(clang::SourceLocation location) { code.position = unit.getPosition(location); }

  // CleanupStack.cpp
  void addCleanup(Cleanup cleanup);
  void run(const Cleanup &cleanup);
  void runCleanupsAbove(size_t count);
  void popCleanupsAbove(size_t count);
  void inScope(const clang::Stmt *statement, llvm::function_ref<void()> emit);
  void inFullExpression(llvm::function_ref<void()> emit);
  void conditionally(llvm::function_ref<void()> emit);
  BlockId exitChain(BlockId Cleanup::*link, ir::Block::Exit exit);
  void leave(BlockId Cleanup::*link, ir::Block::Exit exit);
  void lowerGoto(const clang::LabelDecl &label);
  void lowerTry(const clang::CXXTryStmt &statement);
  void lowerHandler(const clang::CXXCatchStmt &handler);
  void lowerThrow(const clang::CXXThrowExpr &expression);
  ValueId getThrownObjects(clang::QualType type);

  // ExprLowering.cpp
  ValueId lowerCast(const clang::CastExpr &cast);
  ValueId lowerNumericConversion(ValueId value, clang::QualType source, clang::QualType target);
  /// Truncates `value` to the width of `field`, if that is a bit-field.
  ValueId truncateToField(ValueId value, const clang::FieldDecl *field);
  /// After a write of `value` to `field`, updates the members of a union that overlap it.
  void updateUnionMembers(ValueId object, const clang::FieldDecl &field, ValueId value);
  ValueId lowerUnary(const clang::UnaryOperator &unary);
  ValueId lowerBinary(const clang::BinaryOperator &binary);
  ValueId arithmetic(clang::BinaryOperatorKind kind, EvaluatedOperand left, EvaluatedOperand right,
                     clang::QualType type);
  /// Each returns the value of the expression, and sets `address` to the address of its target.
  ValueId assign(const clang::BinaryOperator &assignment, ValueId &address);
  ValueId step(const clang::UnaryOperator &unary, ValueId &address);
  void write(const clang::Expr &lvalue, ValueId address, ValueId value);
  ValueId read(const clang::Expr *lvalue);
  void markIndirect(ValueId access, const clang::Expr &lvalue);
  void choose(const clang::AbstractConditionalOperator &choice,
              llvm::function_ref<void(const clang::Expr *)> emit);
  ValueId lowerConditional(const clang::AbstractConditionalOperator &choice, ir::Type type,
                           ValueId (Lowering::*evaluate)(const clang::Expr *));
  void lowerBlock(const clang::StmtExpr &block, llvm::function_ref<void(const clang::Expr *)> last);
  ValueId lowerNamedConstant(const clang::Expr *literal);
  ValueId lowerDeclarationAddress(const clang::ValueDecl &declaration);
  ValueId getGlobalAddress(const clang::VarDecl &variable);
  ValueId withDeclaredType(ValueId value, const clang::Decl *declaration);
  ValueId lowerUnmodeled(const clang::Expr &expression);

  // Objects.cpp
  void construct(Target target, const clang::Expr *expression);
  void constructFromList(Target target, clang::QualType type, ArrayRef<clang::Expr *> parts,
                         const clang::FieldDecl *unionMember);
  void constructArray(Target target, clang::QualType type, ArrayRef<clang::Expr *> parts);
  void callConstructor(Target target, const clang::CXXConstructExpr &construction);
  ValueId materialize(const clang::MaterializeTemporaryExpr &temporary);
  ValueId lowerNew(const clang::CXXNewExpr &allocation);
  void assignObject(ValueId target, const clang::Expr &source);
  size_t countMembers(clang::QualType type);

  // Calls.cpp
  ValueId lowerCall(const clang::CallExpr &expression, Target result);
  ValueId lowerJniCall(const clang::CallExpr &expression, StringRef name, ValueId environment);
  ValueId lowerFunctionCall(const clang::CallExpr &expression, ValueId pointer, ValueId object,
                            ValueId result);
  ValueId getMethodAddress(const clang::CXXMethodDecl &method);
  void addSyntheticCalls(const clang::CallExpr &expression, const Call &call);

  // Handles.cpp
  void recordHandleCast(const clang::CastExpr &cast, ValueId handle);
  bool readsHandle(const clang::Expr &lvalue);

  const clang::FunctionDecl *function = nullptr;
  Variables variables;
  /// The values of references, and of plain variables that are never assigned.
  llvm::DenseMap<const clang::ValueDecl *, ValueId> fixed;
  llvm::DenseMap<const clang::ValueDecl *, ValueId> storage;
  llvm::DenseMap<const clang::ValueDecl *, clang::FieldDecl *> captures;
  clang::FieldDecl *capturedThis = nullptr;
  /// The object whose members' default initializers are being run.
  ValueId initializedObject = 0;
  llvm::DenseMap<const clang::OpaqueValueExpr *, ValueId> bound;
  const clang::Expr *discarded = nullptr;

  std::vector<Cleanup> cleanups;
  /// Temporaries whose lifetime a reference extends beyond their full expression.
  std::vector<Cleanup> extended;
  const clang::Stmt *scope = nullptr;
  /// The block in which the outermost conditional expression starts.
  std::optional<BlockId> beforeCondition;
  JumpTarget onBreak, onContinue;
  llvm::DenseMap<const clang::LabelDecl *, JumpTarget> labels;
  llvm::DenseMap<const clang::SwitchCase *, BlockId> cases;
  unsigned handlers = 0;
  bool isInHandler = false;
  unsigned depth = 0;
};

} // namespace jvmlayout
