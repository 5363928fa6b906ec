#include "native/clang/Types.h"
#include "native/clang/uses/Uses.h"

#include "clang/AST/DeclTemplate.h"
#include "clang/AST/ExprCXX.h"

namespace jvmlayout {

using namespace clang;

namespace {

/// `{0}`, also as it reaches a struct inside an array or another struct.
bool isZeroFill(const InitListExpr &list) {
  const Expr *first = list.getInit(0) ? list.getInit(0)->IgnoreImplicit() : nullptr;
  const auto *literal = dyn_cast_or_null<IntegerLiteral>(first);
  const auto *inner = dyn_cast_or_null<InitListExpr>(first);
  return (literal ? literal->getValue().isZero()
                  : inner && inner->getNumInits() > 0 && isZeroFill(*inner)) &&
         llvm::all_of(list.inits().drop_front(), [](const Expr *value) {
           return isa_and_nonnull<ImplicitValueInitExpr>(value);
         });
}

bool mentionsThis(const Expr *expression) {
  bool found = false;
  forEachStatement(expression, [&](const Stmt &part) { found |= isa<CXXThisExpr>(part); });
  return found;
}

bool callsOrAssigns(const Expr *expression) {
  bool found = false;
  forEachStatement(expression, [&](const Stmt &part) {
    const auto *construction = dyn_cast<CXXConstructExpr>(&part);
    found |= isa<CallExpr, UnaryOperator, BinaryOperator>(part) ||
             (construction && !construction->getConstructor()->getParent()->isInStdNamespace());
  });
  return found;
}

/// The standard's strings and containers only manage their own memory.
bool hasObservableLifetime(const FieldDecl &field) {
  const CXXRecordDecl *type = field.getType()->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
  if (!type || (type->isInStdNamespace() &&
                isOneOf(getIdentifier(*type), {"basic_string", "vector", "atomic"})))
    return false;
  return type->hasNonTrivialDestructor() ||
         (type->hasNonTrivialDefaultConstructor() && !type->hasConstexprDefaultConstructor());
}

class UseFinder {
public:
  explicit UseFinder(Uses &uses) : uses(uses) {}

  void visit(const Stmt &statement) {
    if (const auto *list = dyn_cast<InitListExpr>(&statement)) {
      visitInitializer(*list);
    } else if (const auto *parenthesised = dyn_cast<CXXParenListInitExpr>(&statement)) {
      dependsOnOrder(parenthesised->getType(), "a positional initializer", statement);
    } else if (const auto *construction = dyn_cast<CXXConstructExpr>(&statement)) {
      visitSystemTemplate(*construction, *construction->getConstructor());
    } else if (const auto *member = dyn_cast<MemberExpr>(&statement)) {
      usesMember(member->getMemberDecl(), readOrAssigned.erase(member), statement.getBeginLoc());
    } else if (const auto *call = dyn_cast<CallExpr>(&statement)) {
      if (const FunctionDecl *callee = call->getDirectCallee()) {
        visitVariadicArguments(*call, *callee);
        visitSystemTemplate(*call, *callee);
      }
    } else if (const auto *unary = dyn_cast<UnaryOperator>(&statement)) {
      if (unary->isIncrementDecrementOp())
        readOrAssigned.insert(unary->getSubExpr()->IgnoreParens());
    } else if (const auto *reference = dyn_cast<DeclRefExpr>(&statement)) {
      usesMember(reference->getDecl(), false, statement.getBeginLoc());
    } else if (const auto *cast = dyn_cast<ImplicitCastExpr>(&statement)) {
      if (cast->getCastKind() == CK_LValueToRValue)
        readOrAssigned.insert(cast->getSubExpr()->IgnoreParens());
    } else if (const auto *binary = dyn_cast<BinaryOperator>(&statement)) {
      if (binary->isAssignmentOp())
        readOrAssigned.insert(binary->getLHS()->IgnoreParens());
    } else if (const auto *offset = dyn_cast<OffsetOfExpr>(&statement)) {
      for (unsigned index = 0; index < offset->getNumComponents(); ++index)
        if (offset->getComponent(index).getKind() == OffsetOfNode::Field)
          usesMember(offset->getComponent(index).getField(), true, statement.getBeginLoc());
    }
  }

  void visitDeclaration(const NamedDecl &declaration) {
    if (const auto *decomposition = dyn_cast<DecompositionDecl>(&declaration))
      for (const BindingDecl *binding : decomposition->bindings())
        if (const auto *member = dyn_cast_or_null<MemberExpr>(binding->getBinding()))
          uses.add(dyn_cast<RecordDecl>(member->getMemberDecl()->getDeclContext()),
                   RecordUse::DependsOnOrder, "a structured binding", declaration.getLocation());
    if (const auto *record = dyn_cast<CXXRecordDecl>(&declaration);
        record && uses.records.contains(record))
      visitSpecialMembers(*record);
    if (const auto *function = dyn_cast<FunctionDecl>(&declaration);
        function && function->isExplicitlyDefaulted() && function->getNumParams() > 0 &&
        function->getOverloadedOperator() == OO_Spaceship)
      uses.add(function->getParamDecl(0)->getType().getNonReferenceType()->getAsRecordDecl(),
               RecordUse::DependsOnOrder, "a defaulted comparison", declaration.getLocation());
    if (const auto *constructor = dyn_cast<CXXConstructorDecl>(&declaration))
      visitConstructor(*constructor);
  }

private:
  /// Nothing converts what `printf` is given, so the format depends on its type.
  void visitVariadicArguments(const CallExpr &call, const FunctionDecl &callee) {
    if (!callee.isVariadic())
      return;
    for (unsigned index = callee.getNumParams(); index < call.getNumArgs(); ++index)
      if (const auto *member = dyn_cast<MemberExpr>(call.getArg(index)->IgnoreParenImpCasts()))
        usesMember(member->getMemberDecl(), false, member->getBeginLoc());
  }

  /// The bodies of a system header's templates are not read, so any may fill a struct by position.
  /// The standard's do so only from C++20, as in `emplace_back(1, 2)` and `make_unique<T>(1, 2)`.
  void visitSystemTemplate(const Expr &call, const FunctionDecl &callee) {
    const bool takesParentheses = uses.context.getLangOpts().CPlusPlus20;
    if (uses.locations.isInUserCode(callee.getLocation()) ||
        (!takesParentheses && isStandard(callee)))
      return;
    const TemplateArgumentList *list = callee.getTemplateSpecializationArgs();
    const ArrayRef<TemplateArgument> own = list ? list->asArray() : ArrayRef<TemplateArgument>();
    std::vector<const RecordDecl *> held = uses.heldBy(own);
    if (const auto *owner = dyn_cast<ClassTemplateSpecializationDecl>(callee.getParent()))
      llvm::append_range(held, uses.heldBy(owner->getTemplateArgs().asArray()));
    for (const RecordDecl *record : held) {
      if (takesParentheses && list && makesFromOtherValues(callee, own, record))
        uses.addInitializer(record, "a call that passes the members by position",
                            call.getExprLoc());
      else if (!isStandard(callee))
        uses.addInitializer(record, "a system header's template, which is not read,",
                            call.getExprLoc());
    }
  }

  bool makesFromOtherValues(const FunctionDecl &callee, ArrayRef<TemplateArgument> own,
                            const RecordDecl *record) {
    auto isOther = [&](const TemplateArgument &argument) {
      return !llvm::is_contained(uses.heldBy(ArrayRef(argument)), record);
    };
    if (llvm::any_of(own, [&](const TemplateArgument &pack) {
          return pack.getKind() == TemplateArgument::Pack && pack.pack_size() > 0 &&
                 isOther(pack.pack_elements().back());
        }))
      return true;
    // As `make_from_tuple` does, or a container's constructor from a range of numbers.
    return callee.getNumParams() > 0 &&
           (isa<CXXConstructorDecl>(callee) ||
            callee.getReturnType()->getAsRecordDecl() == record) &&
           llvm::none_of(callee.parameters(), [&](const ParmVarDecl *parameter) {
             return !isOther(TemplateArgument(parameter->getType()));
           });
  }

  void visitInitializer(const InitListExpr &list) {
    const InitListExpr *written = list.getSyntacticForm() ? list.getSyntacticForm() : &list;
    for (const Expr *value : written->inits())
      if (const auto *designated = dyn_cast_or_null<DesignatedInitExpr>(value))
        visitDesignators(*designated);
    const RecordDecl *record = list.getType()->getAsRecordDecl();
    if (!record || !uses.records.contains(record->getDefinition()) || written->getNumInits() == 0 ||
        (list.isSemanticForm() && list.isTransparent()))
      return;
    const auto *cxxRecord = dyn_cast<CXXRecordDecl>(record);
    if (isZeroFill(*written) && (!cxxRecord || cxxRecord->isTrivial()))
      return;
    auto isByName = [&](const Expr *value) {
      return !value || isa<DesignatedInitExpr, ImplicitValueInitExpr>(value) ||
             designatedIn.lookup(value->IgnoreImplicit()) == record;
    };
    if (!llvm::all_of(written->inits(), isByName))
      dependsOnOrder(list.getType(), "a positional initializer", list);
    else if (cxxRecord && written->getNumInits() > 1)
      dependsOnOrder(list.getType(), "a designated initializer, which C++ wants in order,", list);
  }

  /// `.outer.inner = 1` reaches the inner struct as a list that nobody wrote.
  void visitDesignators(const DesignatedInitExpr &value) {
    for (const auto &designator : value.designators())
      if (designator.isFieldDesignator())
        usesMember(designator.getFieldDecl(), true, value.getBeginLoc());
    if (const auto &last = value.designators().back();
        last.isFieldDesignator() && last.getFieldDecl())
      designatedIn[value.getInit()->IgnoreImplicit()] = last.getFieldDecl()->getParent();
  }

  /// Members are built and destroyed in the order of their declarations.
  void visitSpecialMembers(const CXXRecordDecl &record) {
    const ASTContext &context = record.getASTContext();
    unsigned observable = 0;
    for (const FieldDecl *field : record.fields()) {
      if (hasObservableLifetime(*field) && ++observable == 2)
        uses.add(&record, RecordUse::DependsOnOrder, "a member's constructor or destructor",
                 field->getLocation());
      const Expr *value = field->getInClassInitializer();
      if (!value)
        continue;
      usesMember(field, true, field->getLocation());
      if (mentionsThis(value) || (!value->isEvaluatable(context) && callsOrAssigns(value)))
        uses.add(&record, RecordUse::DependsOnOrder, "a member's initializer",
                 field->getLocation());
    }
  }

  void visitConstructor(const CXXConstructorDecl &constructor) {
    unsigned written = 0;
    for (const CXXCtorInitializer *initializer : constructor.inits()) {
      if (!initializer->isWritten() || !initializer->isMemberInitializer())
        continue;
      usesMember(initializer->getMember(), true, initializer->getSourceLocation());
      if (++written == 2 || mentionsThis(initializer->getInit()))
        uses.add(constructor.getParent(), RecordUse::DependsOnOrder,
                 "a constructor's initializer list", constructor.getLocation());
    }
  }

  void dependsOnOrder(QualType type, StringRef what, const Stmt &where) {
    uses.add(type->getAsRecordDecl(), RecordUse::DependsOnOrder, what, where.getBeginLoc());
  }

  void usesMember(const ValueDecl *declaration, bool byValue, SourceLocation location) {
    if (const auto *field = dyn_cast_or_null<FieldDecl>(declaration))
      uses.add(field->getParent(), byValue ? RecordUse::NamesMember : RecordUse::DependsOnType,
               field->getName(), location);
  }

  Uses &uses;
  /// Member expressions, not visited yet, whose value alone is used.
  llvm::DenseSet<const Expr *> readOrAssigned;
  /// The struct whose member a designator gives this value to.
  llvm::DenseMap<const Expr *, const RecordDecl *> designatedIn;
};

} // namespace

void findCompiledUses(Uses &uses) {
  const UserCode &code = uses.code;
  UseFinder finder(uses);
  auto visit = [&](const Stmt &statement) { finder.visit(statement); };
  for (const NamedDecl *declaration : code.declarations) {
    finder.visitDeclaration(*declaration);
    if (const auto *field = dyn_cast<FieldDecl>(declaration); field && !field->isTemplated())
      forEachStatement(field->getInClassInitializer(), visit);
    if (const auto *parameter = dyn_cast<ParmVarDecl>(declaration))
      forEachStatement(parameter->getInit(), visit);
    // A template that nothing instantiates yet has uses all the same.
    if (const auto *function = dyn_cast<FunctionDecl>(declaration);
        function && function->isTemplated() && function->doesThisDeclarationHaveABody())
      forEachStatement(*function, visit);
  }
  for (const VarDecl *global : code.globals)
    forEachStatement(global->getInit(), visit);
  for (const FunctionDecl *function : code.functions)
    if (!function->isDefaulted())
      forEachStatement(*function, visit);
}

} // namespace jvmlayout
