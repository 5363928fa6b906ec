// Typed access to named members is independent of a struct's layout. Code can observe the layout
// only by leaving the type system, so each way of doing that is recorded here, except for the C
// library's operations on whole objects.

#include "native/clang/Types.h"
#include "native/clang/uses/Uses.h"

#include "clang/AST/DeclTemplate.h"
#include "clang/AST/ExprCXX.h"
#include "llvm/ADT/SmallPtrSet.h"

namespace jvmlayout {

using namespace clang;

namespace {

using RecordList = llvm::SmallSetVector<const RecordDecl *, 2>;

class LayoutUseFinder {
public:
  explicit LayoutUseFinder(Uses &uses) : uses(uses), context(uses.context) {}

  void visitStatement(const Stmt &statement) {
    if (layoutIndependent.contains(&statement))
      return;
    if (const auto *call = dyn_cast<CallExpr>(&statement)) {
      visitCall(*call);
    } else if (const auto *construction = dyn_cast<CXXConstructExpr>(&statement)) {
      visitCallee(*construction->getConstructor(), statement.getBeginLoc());
    } else if (const auto *conversion = dyn_cast<CastExpr>(&statement)) {
      visitCast(*conversion);
    } else if (const auto *subscript = dyn_cast<ArraySubscriptExpr>(&statement)) {
      layoutIndependent.insert(subscript->getBase());
    } else if (const auto *member = dyn_cast<MemberExpr>(&statement)) {
      visitMember(*member);
    } else if (const auto *unary = dyn_cast<UnaryOperator>(&statement)) {
      if (unary->getOpcode() == UO_AddrOf)
        visitAddressOf(*unary->getSubExpr());
    } else if (const auto *size = dyn_cast<UnaryExprOrTypeTraitExpr>(&statement)) {
      addUses(uses.heldBy(size->getTypeOfArgument()), RecordUse::AssumesLayout,
              "a use of the struct's size", statement.getBeginLoc());
    } else if (const auto *offset = dyn_cast<OffsetOfExpr>(&statement)) {
      addUses(uses.heldBy(offset->getTypeSourceInfo()->getType()), RecordUse::AssumesLayout,
              "offsetof", statement.getBeginLoc());
    } else if (const auto *assembly = dyn_cast<AsmStmt>(&statement)) {
      for (const Expr *operand : assembly->inputs())
        addExposure(operand->getType(), "inline assembly", *operand);
      for (const Expr *operand : assembly->outputs())
        addExposure(operand->getType(), "inline assembly", *operand);
    }
  }

  void visitDeclaration(const NamedDecl &declaration, const InactiveCode &inactiveCode) {
    auto visit = [&](const Stmt &statement) { visitStatement(statement); };
    QualType type;
    if (const auto *value = dyn_cast<ValueDecl>(&declaration))
      type = value->getType();
    else if (isa<TagDecl, TypedefNameDecl>(declaration))
      type = context.getTypeDeclType(cast<TypeDecl>(&declaration));
    RecordList records = getReachableRecords(type);

    if (const auto *function = dyn_cast<FunctionDecl>(&declaration)) {
      if (function->doesThisDeclarationHaveABody() || function->isDefaulted()) {
        addUses(getSignatureRecords(*function).getArrayRef(), RecordUse::DefinesSymbol,
                getSignatureName(*function), function->getLocation());
        forEachStatement(*function, visit);
      }
    } else if (const auto *field = dyn_cast<FieldDecl>(&declaration)) {
      if (field->getParent()->isUnion())
        addUses(records.getArrayRef(), RecordUse::ExposesBytes, "a union", field->getLocation());
      if (uses.records.contains(field->getParent()))
        records.insert(field->getParent());
      forEachStatement(field->getInClassInitializer(), visit);
    } else if (const auto *variable = dyn_cast<VarDecl>(&declaration)) {
      if (!variable->isLocalVarDecl())
        forEachStatement(variable->getInit(), visit);
      if (variable->hasExternalStorage() && !variable->getDefinition())
        addUses(records.getArrayRef(), RecordUse::UsesSymbol, variable->getQualifiedNameAsString(),
                variable->getLocation());
      else if (variable->isFileVarDecl())
        addUses(records.getArrayRef(), RecordUse::DefinesSymbol,
                variable->getQualifiedNameAsString(), variable->getLocation());
    } else if (const auto *enumerator = dyn_cast<EnumConstantDecl>(&declaration)) {
      forEachStatement(enumerator->getInitExpr(), visit);
    }
    if (records.empty() || !declaration.getIdentifier())
      return;
    if (const SourceLocation use = inactiveCode.findUse(declaration.getName()); use.isValid())
      addUses(records.getArrayRef(), RecordUse::ExposesBytes, "an inactive branch of '#if'", use);
  }

private:
  /// The bound structs that a value of the type holds or leads to.
  RecordList getReachableRecords(QualType type) {
    if (type.isNull())
      return {};
    const Type *canonical = type.getCanonicalType().getTypePtr();
    if (const auto known = reachableRecords.find(canonical); known != reachableRecords.end())
      return known->second;
    RecordList records;
    llvm::SmallPtrSet<const Type *, 16> visited;
    for (llvm::SmallVector<QualType> worklist{type}; !worklist.empty();) {
      const QualType next = worklist.pop_back_val();
      if (next.isNull() || !visited.insert(next.getCanonicalType().getTypePtr()).second)
        continue;
      const ArrayRef<const RecordDecl *> held = uses.heldBy(next);
      records.insert(held.begin(), held.end());
      const Type *element = next->getBaseElementTypeUnsafe();
      worklist.push_back(element->getPointeeType());
      if (const auto *function = element->getAs<FunctionProtoType>()) {
        worklist.push_back(function->getReturnType());
        llvm::append_range(worklist, function->param_types());
      } else if (const RecordDecl *record = element->getAsRecordDecl();
                 record && record->getDefinition() &&
                 uses.locations.isInUserCode(record->getLocation())) {
        for (const FieldDecl *field : record->getDefinition()->fields())
          worklist.push_back(field->getType());
      }
    }
    return reachableRecords[canonical] = records;
  }

  RecordList getSignatureRecords(const FunctionDecl &function) {
    RecordList records = getReachableRecords(function.getType());
    if (const auto *method = dyn_cast<CXXMethodDecl>(&function); method && method->isInstance())
      records.set_union(getReachableRecords(method->getFunctionObjectParameterType()));
    return records;
  }

  /// The same in C and C++ for a function that both can call.
  static std::string getSignatureName(const FunctionDecl &function) {
    return concat(function.getQualifiedNameAsString(),
                  function.isExternC()
                      ? ""
                      : concat(" ", function.getType().getCanonicalType().getAsString()));
  }

  void addUses(ArrayRef<const RecordDecl *> records, RecordUse::Kind kind, StringRef what,
               SourceLocation location) {
    for (const RecordDecl *record : records)
      uses.add(record, kind, what, location);
  }

  void addExposure(QualType type, StringRef what, const Stmt &statement) {
    addUses(getReachableRecords(type).getArrayRef(), RecordUse::ExposesBytes, what,
            statement.getBeginLoc());
  }

  void visitCast(const CastExpr &conversion) {
    const Expr &operand = *conversion.getSubExpr();
    switch (conversion.getCastKind()) {
    case CK_ArrayToPointerDecay:
      visitAddressOf(operand);
      break;
    case CK_BitCast:
    case CK_LValueBitCast:
    case CK_LValueToRValueBitCast:
    case CK_PointerToIntegral:
    case CK_IntegralToPointer:
    case CK_ToUnion:
    case CK_Dependent:
      if (context.hasCvrSimilarType(operand.getType(), conversion.getType()) ||
          operand.isNullPointerConstant(context, Expr::NPC_ValueDependentIsNotNull))
        break;
      addExposure(operand.getType(), "a cast", conversion);
      if (!isAllocation(operand))
        addUses(getReachableRecords(conversion.getType()).getArrayRef(), RecordUse::AssumesLayout,
                "a cast", conversion.getBeginLoc());
      break;
    default:
      break;
    }
  }

  /// A pointer to one member can be moved on to the next.
  void visitAddressOf(const Expr &operand) {
    for (const Expr *part = operand.IgnoreParenImpCasts();;) {
      if (const auto *subscript = dyn_cast<ArraySubscriptExpr>(part)) {
        part = subscript->getBase()->IgnoreParenImpCasts();
      } else if (const auto *member = dyn_cast<MemberExpr>(part)) {
        uses.add(dyn_cast<RecordDecl>(member->getMemberDecl()->getDeclContext()),
                 RecordUse::ExposesBytes, "a member's address", operand.getBeginLoc());
        if (member->isArrow())
          return;
        part = member->getBase()->IgnoreParenImpCasts();
      } else {
        return;
      }
    }
  }

  /// A union in the struct's own file is found by its declaration. This covers all others.
  void visitMember(const MemberExpr &member) {
    if (const auto *field = dyn_cast<FieldDecl>(member.getMemberDecl());
        field && field->getParent()->isUnion())
      addExposure(field->getType(), "a union", member);
  }

  static StringRef getLibraryFunctionName(const Expr &expression) {
    const auto *call = dyn_cast<CallExpr>(expression.IgnoreParenCasts());
    const FunctionDecl *callee = call ? call->getDirectCallee() : nullptr;
    if (!callee || (callee->getBuiltinID() == 0 && !callee->isExternC()))
      return "";
    StringRef name = getIdentifier(*callee);
    name.consume_front("__builtin_");
    return name;
  }

  static bool isAllocation(const Expr &expression) {
    return isOneOf(getLibraryFunctionName(expression), {"malloc", "calloc", "realloc", "alloca"});
  }

  /// Whether the call allocates, frees, fills or copies whole objects.
  bool isWholeObjectOperation(const CallExpr &call) const {
    const StringRef name = getLibraryFunctionName(call);
    if (name == "free" || isAllocation(call))
      return true;
    if (!isOneOf(name, {"memset", "memcpy", "memmove"}) || call.getNumArgs() != 3)
      return false;
    const auto *size = dyn_cast<UnaryExprOrTypeTraitExpr>(call.getArg(2)->IgnoreParenImpCasts());
    auto pointsToSizedType = [&](const Expr *pointer) {
      const QualType type = pointer->IgnoreParenCasts()->getType();
      return context.hasSameUnqualifiedType(type->isArrayType() ? type : type->getPointeeType(),
                                            size->getTypeOfArgument());
    };
    auto isPointer = [](const Expr *argument) {
      const QualType type = argument->IgnoreParenCasts()->getType();
      return type->isArrayType() || type->isPointerType();
    };
    const ArrayRef<const Expr *> pointers(call.getArgs(), name == "memset" ? 1 : 2);
    return size && size->getKind() == UETT_SizeOf && llvm::all_of(pointers, isPointer) &&
           llvm::all_of(pointers, pointsToSizedType);
  }

  /// Marks the conversions and the `sizeof` factors of an argument.
  void markLayoutIndependent(const Expr *argument) {
    argument = argument->IgnoreParens();
    const auto *product = dyn_cast<BinaryOperator>(argument);
    if (const auto *conversion = dyn_cast<CastExpr>(argument)) {
      layoutIndependent.insert(conversion);
      markLayoutIndependent(conversion->getSubExpr());
    } else if (product && product->getOpcode() == BO_Mul) {
      markLayoutIndependent(product->getLHS());
      markLayoutIndependent(product->getRHS());
    } else if (isa<UnaryExprOrTypeTraitExpr>(argument)) {
      layoutIndependent.insert(argument);
    }
  }

  void visitCall(const CallExpr &call) {
    if (isWholeObjectOperation(call)) {
      for (const Expr *argument : call.arguments())
        markLayoutIndependent(argument);
      return;
    }
    const FunctionDecl *callee = call.getDirectCallee();
    if (callee)
      visitCallee(*callee, call.getBeginLoc());
    else
      addExposure(call.getType(), "a call through a pointer", call);
    for (unsigned index = callee ? callee->getNumParams() : 0; index < call.getNumArgs(); ++index)
      if (!isa<CXXOperatorCallExpr>(call))
        addExposure(call.getArg(index)->getType(),
                    callee ? "a variadic argument" : "a call through a pointer", call);
  }

  void visitCallee(const FunctionDecl &callee, SourceLocation location) {
    const bool reinterprets =
        isOneOf(getIdentifier(callee), {"bit_cast", "as_bytes", "as_writable_bytes",
                                        "reinterpret_pointer_cast", "start_lifetime_as"});
    if (isStandard(callee) && !reinterprets)
      return;
    const RecordList records = getSignatureRecords(callee);
    if (records.empty())
      return;
    if (!uses.locations.isInUserCode(callee.getLocation()))
      addUses(records.getArrayRef(), RecordUse::ExposesBytes, "a library call", location);
    else if (!callee.isDefined() && !callee.isImplicit())
      addUses(records.getArrayRef(), RecordUse::UsesSymbol, getSignatureName(callee), location);
  }

  Uses &uses;
  ASTContext &context;
  llvm::DenseMap<const Type *, RecordList> reachableRecords;
  /// Expressions, not visited yet, whose parent uses them in a way that no layout affects.
  llvm::DenseSet<const Stmt *> layoutIndependent;
};

} // namespace

void findLayoutUses(Uses &uses, const InactiveCode &inactiveCode) {
  LayoutUseFinder finder(uses);
  for (const NamedDecl *declaration : uses.code.declarations)
    finder.visitDeclaration(*declaration, inactiveCode);
  // A lambda's call operator is implicit, and so is not among the declarations.
  for (const FunctionDecl *function : uses.code.functions)
    if (function->isImplicit() && !function->isDefaulted())
      forEachStatement(*function, [&](const Stmt &statement) { finder.visitStatement(statement); });
}

} // namespace jvmlayout
