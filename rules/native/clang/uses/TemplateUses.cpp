#include "native/clang/Types.h"
#include "native/clang/uses/Uses.h"

#include "clang/AST/DeclTemplate.h"
#include "clang/AST/ExprCXX.h"

namespace jvmlayout {

using namespace clang;

namespace {

constexpr StringRef What = "an initializer in a template";

/// A list gets its type when the template is instantiated, if it or what it is for is dependent.
const InitListExpr *asUntypedList(const Stmt *statement) {
  const auto *list = dyn_cast_or_null<InitListExpr>(statement);
  return list && (list->getType()->isVoidType() || list->getType()->isDependentType()) ? list
                                                                                       : nullptr;
}

/// C++ wants even designated values in order.
bool dependsOnOrder(const InitListExpr &list) {
  return list.getNumInits() > 1 ||
         (list.getNumInits() == 1 && !isa<DesignatedInitExpr>(list.getInit(0)));
}

/// A dependent type that is no aggregate, whatever the template's arguments.
bool isNeverAggregate(QualType type) {
  const auto *instance = type->getAs<TemplateSpecializationType>();
  const auto *pattern =
      instance
          ? dyn_cast_or_null<ClassTemplateDecl>(instance->getTemplateName().getAsTemplateDecl())
          : nullptr;
  const CXXRecordDecl *record = pattern ? pattern->getTemplatedDecl()->getDefinition() : nullptr;
  return type->isPointerType() || (record && !record->isAggregate());
}

class TemplateReader {
public:
  explicit TemplateReader(Uses &uses) : uses(uses) {}

  void read(const NamedDecl &declaration) {
    auto visit = [&](const Stmt &statement) { visitStatement(statement); };
    if (const auto *function = dyn_cast<FunctionDecl>(&declaration);
        function && function->doesThisDeclarationHaveABody()) {
      result = function->getReturnType();
      if (const auto *constructor = dyn_cast<CXXConstructorDecl>(function))
        for (const CXXCtorInitializer *part : constructor->inits())
          initializes(part->isAnyMemberInitializer() ? part->getAnyMember()->getType()
                                                     : part->getTypeSourceInfo()->getType(),
                      part->getInit());
      forEachStatement(*function, visit);
    } else if (const auto *field = dyn_cast<FieldDecl>(&declaration)) {
      initializes(field->getType(), field->getInClassInitializer());
      forEachStatement(field->getInClassInitializer(), visit);
    } else if (const auto *variable = dyn_cast<VarDecl>(&declaration);
               variable && !variable->isLocalVarDecl()) {
      initializes(variable->getType(), variable->getInit());
      forEachStatement(variable->getInit(), visit);
    }
  }

private:
  /// Parents come first, so a list is met here after whatever gives it a type.
  void visitStatement(const Stmt &statement) {
    if (const InitListExpr *list = asUntypedList(&statement)) {
      if (!typed.contains(list) && dependsOnOrder(*list))
        uses.addUntypedInitializer(list->getNumInits(), What, list->getBeginLoc());
    } else if (const auto *declarations = dyn_cast<DeclStmt>(&statement)) {
      for (const Decl *declaration : declarations->decls())
        if (const auto *variable = dyn_cast<VarDecl>(declaration))
          visitVariable(*variable);
    } else if (const auto *exit = dyn_cast<ReturnStmt>(&statement)) {
      initializes(result, exit->getRetValue());
    } else if (const auto *allocation = dyn_cast<CXXNewExpr>(&statement)) {
      initializes(allocation->getAllocatedType(), allocation->getInitializer());
    } else if (const auto *open = dyn_cast<CXXUnresolvedConstructExpr>(&statement)) {
      if (open->isListInitialization())
        initializes(open->getTypeAsWritten(), open->getArg(0));
      else
        initializesInParentheses(open->getTypeAsWritten(), open->getNumArgs(), *open);
    } else if (const auto *call = dyn_cast<CallExpr>(&statement)) {
      visitOpenCall(*call);
    }
  }

  void visitVariable(const VarDecl &variable) {
    initializes(variable.getType(), variable.getInit());
    const auto *parts = dyn_cast<DecompositionDecl>(&variable);
    if (!parts || !variable.getType()->isDependentType())
      return;
    for (const auto &[record, fact] : uses.records)
      if (fact->members.size() == parts->bindings().size())
        uses.add(record, RecordUse::DependsOnOrder, "a structured binding in a template",
                 variable.getLocation());
  }

  /// As `make_unique<Struct>(a, b)` or `structs.emplace_back(a, b)`, with dependent values.
  void visitOpenCall(const CallExpr &call) {
    const auto *callee = dyn_cast<OverloadExpr>(call.getCallee()->IgnoreParenImpCasts());
    if (!callee || call.getNumArgs() == 0 ||
        llvm::all_of(callee->decls(), [&](const NamedDecl *candidate) {
          return !isa<FunctionTemplateDecl>(candidate) ||
                 uses.locations.isInUserCode(candidate->getLocation()) ||
                 (isStandard(*candidate) && !uses.context.getLangOpts().CPlusPlus20);
        }))
      return;
    for (const TemplateArgumentLoc &argument : callee->template_arguments())
      uses.addInitializer(uses.heldBy(ArrayRef(argument.getArgument())), What, call.getExprLoc());
    if (const auto *member = dyn_cast<UnresolvedMemberExpr>(callee))
      uses.addInitializer(uses.heldBy(member->isArrow() ? member->getBaseType()->getPointeeType()
                                                        : member->getBaseType()),
                          What, call.getExprLoc());
  }

  void initializes(QualType type, const Expr *value) {
    if (const auto *values = dyn_cast_or_null<ParenListExpr>(value))
      initializesInParentheses(type, values->getNumExprs(), *values);
    const InitListExpr *list = asUntypedList(value);
    if (!list)
      return;
    // An array's length is dependent if the values that give it are.
    if (type->getBaseElementTypeUnsafe()->isDependentType()) {
      const bool isCopy = list->getNumInits() == 1 &&
                          uses.context.hasSameUnqualifiedType(list->getInit(0)->getType(), type);
      if (isCopy || isNeverAggregate(type))
        typed.insert(list);
      return;
    }
    typed.insert(list);
    if (dependsOnOrder(*list))
      uses.addInitializer(uses.heldBy(type), What, list->getBeginLoc());
    // A constructor's parameters may have any type, unlike an aggregate's parts.
    const CXXRecordDecl *record = type->getAsCXXRecordDecl();
    if (record && record->hasDefinition() && !record->isAggregate() && !isStandard(*record))
      return;
    for (const Expr *part : list->inits())
      initializes(type,
                  isa<DesignatedInitExpr>(part) ? cast<DesignatedInitExpr>(part)->getInit() : part);
  }

  void initializesInParentheses(QualType type, size_t values, const Expr &where) {
    if (values == 0 || !uses.context.getLangOpts().CPlusPlus20)
      return;
    if (!type->isDependentType())
      uses.addInitializer(uses.heldBy(type), What, where.getBeginLoc());
    else if (values > 1 && !isNeverAggregate(type))
      uses.addUntypedInitializer(values, What, where.getBeginLoc());
  }

  Uses &uses;
  QualType result;
  /// The lists whose target is known well enough.
  llvm::DenseSet<const InitListExpr *> typed;
};

} // namespace

void findTemplateUses(Uses &uses) {
  TemplateReader reader(uses);
  for (const NamedDecl *declaration : uses.code.declarations)
    if (declaration->isTemplated())
      reader.read(*declaration);
}

} // namespace jvmlayout
