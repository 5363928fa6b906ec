#include "native/clang/UserCode.h"

#include "clang/AST/DeclFriend.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/ExprCXX.h"

namespace jvmlayout {

using namespace clang;

namespace {

class Finder {
public:
  Finder(UserCode &code, const LocationMapper &locations) : code(code), locations(locations) {}

  void visitContext(const DeclContext &context) {
    for (const Decl *declaration : context.noload_decls())
      visit(declaration);
  }

private:
  void visit(const Decl *declaration) {
    if (!declaration || declaration->isInvalidDecl() ||
        !locations.isInUserCode(declaration->getLocation()) || !seen.insert(declaration).second)
      return;
    if (const auto *named = dyn_cast<NamedDecl>(declaration); named && !named->isImplicit())
      code.declarations.push_back(named);

    if (const auto *friendDeclaration = dyn_cast<FriendDecl>(declaration)) {
      visit(friendDeclaration->getFriendDecl());
    } else if (const auto *classTemplate = dyn_cast<ClassTemplateDecl>(declaration)) {
      visitTemplate(*classTemplate);
    } else if (const auto *functionTemplate = dyn_cast<FunctionTemplateDecl>(declaration)) {
      visitTemplate(*functionTemplate);
    } else if (const auto *variableTemplate = dyn_cast<VarTemplateDecl>(declaration)) {
      visitTemplate(*variableTemplate);
    } else if (const auto *variable = dyn_cast<VarDecl>(declaration)) {
      if (variable->isFileVarDecl() && variable->hasInit() && !variable->isTemplated())
        code.globals.push_back(variable);
    } else if (const auto *function = dyn_cast<FunctionDecl>(declaration)) {
      if (function->doesThisDeclarationHaveABody() && function->getBody() &&
          !function->isTemplated())
        code.functions.push_back(function);
      visitContext(*function);
    } else if (const auto *context = dyn_cast<DeclContext>(declaration)) {
      visitContext(*context);
    }
  }

  template <typename Template>
  void visitTemplate(const Template &declaration) {
    visit(declaration.getTemplatedDecl());
    for (const Decl *specialization : declaration.specializations())
      visit(specialization);
  }

  UserCode &code;
  const LocationMapper &locations;
  llvm::DenseSet<const Decl *> seen;
};

} // namespace

UserCode::UserCode(const ASTContext &context, const LocationMapper &locations) {
  Finder(*this, locations).visitContext(*context.getTranslationUnitDecl());
}

void forEachStatement(const Stmt *root, llvm::function_ref<void(const Stmt &)> visit) {
  llvm::SmallVector<const Stmt *, 64> pending{root};
  while (!pending.empty()) {
    const Stmt *statement = pending.pop_back_val();
    if (!statement)
      continue;
    visit(*statement);
    const size_t first = pending.size();
    if (const auto *lambda = dyn_cast<LambdaExpr>(statement))
      pending.append(lambda->capture_init_begin(), lambda->capture_init_end());
    else if (const auto *defaulted = dyn_cast<CXXDefaultInitExpr>(statement))
      pending.push_back(defaulted->getExpr());
    else
      pending.append(statement->child_begin(), statement->child_end());
    std::reverse(pending.begin() + first, pending.end());
  }
}

void forEachStatement(const FunctionDecl &function, llvm::function_ref<void(const Stmt &)> visit) {
  if (const auto *constructor = dyn_cast<CXXConstructorDecl>(&function))
    for (const CXXCtorInitializer *initializer : constructor->inits())
      forEachStatement(initializer->getInit(), visit);
  forEachStatement(function.getBody(), visit);
}

} // namespace jvmlayout
