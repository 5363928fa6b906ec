// Chooses the functions to lower, and describes their signatures.

#include "native/clang/lowering/ModuleLowering.h"

#include "jni/api/ApiLevelSources.h"
#include "jni/api/JniFunction.h"
#include "native/clang/Types.h"
#include "native/clang/lowering/Lowering.h"

#include "clang/AST/Attr.h"
#include "clang/Basic/TargetInfo.h"

namespace jvmlayout {

using namespace clang;

namespace {

StringRef getSymbol(const FunctionDecl &function) {
  const auto *label = function.getAttr<AsmLabelAttr>();
  return label ? label->getLabel() : getIdentifier(function);
}

/// Whether the JVM looks up `function` by its symbol name.
bool isNamedForJvm(const FunctionDecl &function) {
  const StringRef name = getSymbol(function);
  return name.starts_with("Java_") || isLoadHook(name) || isUnloadHook(name);
}

FileLocation prototypeWithCLinkage(const FunctionDecl &function, LocationMapper &locations) {
  if (isNamedForJvm(function) && !function.isExternC())
    for (const NamedDecl *other :
         function.getASTContext().getTranslationUnitDecl()->lookup(function.getDeclName()))
      if (const auto *prototype = dyn_cast<FunctionDecl>(other);
          prototype && prototype->isExternC())
        return locations.of(prototype->getLocation());
  return {};
}

void describeSignature(LoweringUnit &unit, const FunctionDecl &declaration,
                       ir::Function &function) {
  const llvm::Triple &target = unit.context.getTargetInfo().getTriple();
  function.result = unit.module.types[unit.getType(declaration.getReturnType())];
  for (const ParmVarDecl *parameter : declaration.parameters())
    function.parameters.push_back(unit.module.types[unit.getType(parameter->getType())]);
  function.isVariadic =
      declaration.isVariadic() || (!declaration.hasPrototype() && !declaration.hasBody());
  function.isInternal = !declaration.isExternallyVisible();
  if (declaration.hasAttr<AsmLabelAttr>())
    function.label = getSymbol(declaration).str();
  function.hasCLinkage =
      declaration.isExternC() || !unit.context.getLangOpts().CPlusPlus || !function.label.empty();
  function.isHidden = target.isOSBinFormatCOFF() ? !declaration.hasAttr<DLLExportAttr>()
                                                 : declaration.getVisibility() == HiddenVisibility;
  function.isDiscardable =
      isNamedForJvm(declaration) && declaration.doesThisDeclarationHaveABody() &&
      !declaration.hasAttr<UsedAttr>() &&
      isDiscardableGVALinkage(unit.context.GetGVALinkageForFunction(&declaration));
  function.isInNamespace = declaration.getDeclContext()->getRedeclContext()->isNamespace();
  function.lacksSystemConvention =
      target.isOSWindows() && target.getArch() == llvm::Triple::x86 &&
      !isa<CXXMethodDecl>(declaration) &&
      declaration.getType()->castAs<FunctionType>()->getCallConv() != CC_X86StdCall;
  function.unmatchedPrototype = prototypeWithCLinkage(declaration, unit.locations);
}

class Collector {
public:
  Collector(LoweringUnit &unit, const UserCode &code, const InactiveCode &inactiveCode)
      : unit(unit), code(code), inactiveCode(inactiveCode) {}

  void run() {
    chooseRoots();
    lowerWorklist(false);
    for (const FunctionDecl *function : code.functions)
      if (!unit.needed.contains(function) && !function->isImplicit() &&
          unit.hasOwnBody(*function) && unit.mentionsJni(*function))
        unit.need(*function);
    lowerWorklist(true);

    for (const FunctionDecl *function : unit.addressed)
      if (const FunctionDecl *definition = function->getDefinition();
          !definition || !unit.needed.contains(definition))
        add(*function);
    llvm::DenseSet<ir::Key> addressed;
    for (const FunctionDecl *function : unit.addressed)
      addressed.insert(unit.getKey(*function));
    for (auto [function, declaration] : llvm::zip(unit.module.functions, declarations))
      if (isa<FunctionDecl>(declaration) &&
          (function.isRelevant || function.isVariadic || addressed.contains(function.key)))
        describeSignature(unit, *cast<FunctionDecl>(declaration), function);
  }

private:
  bool isInMainFile(const Decl &declaration) const {
    const SourceManager &sources = unit.locations.sources;
    return sources.isWrittenInMainFile(sources.getExpansionLoc(declaration.getLocation()));
  }

  void addExport(const NamedDecl &declaration) {
    const auto *owner = dyn_cast<CXXRecordDecl>(declaration.getDeclContext());
    const StringRef word =
        getIdentifier(declaration.getIdentifier() || !owner ? declaration : *owner);
    if (declaration.isExternallyVisible() && !word.empty())
      unit.module.exports.push_back(
          {unit.getKey(declaration), word.str(), isa<VarDecl>(declaration)});
  }

  void chooseRoots() {
    for (const VarDecl *global : code.globals) {
      bool runsCode = false;
      forEachStatement(global->getInit(), [&](const Stmt &part) {
        const auto *made = dyn_cast<CXXConstructExpr>(&part);
        runsCode |= isa<CallExpr>(part) || (made && unit.isOwn(*made->getConstructor()));
      });
      const bool isShared = global->isExternallyVisible() && !global->isInline();
      if (runsCode && !global->isConstexpr())
        unit.needed.insert(global);
      else if (isShared || isInMainFile(*global))
        unit.need(*global);
      if (isShared && isStringType(global->getType()) &&
          !global->getType().isConstant(unit.context))
        addExport(*global);
    }
    for (const FunctionDecl *function : code.functions) {
      const bool isEmitted = function->isExternallyVisible() && !function->isInlined() &&
                             !function->isTemplateInstantiation();
      if (!function->isImplicit() &&
          (isEmitted || isInMainFile(*function) || isNamedForJvm(*function) ||
           function->hasAttr<ConstructorAttr>()))
        unit.need(*function);
      const auto *method = dyn_cast<CXXMethodDecl>(function);
      if (isEmitted && !unit.reachesJni(function->getType()) &&
          !(method && (method->isVirtual() || unit.reachesJni(typeOfClass(*method->getParent())))))
        addExport(*function);
    }
    for (const NamedDecl *declaration : code.declarations)
      if (const auto *alias = dyn_cast<FunctionDecl>(declaration);
          alias && alias->hasAttr<AliasAttr>())
        unit.needed.insert(alias);
  }

  ir::Function &add(const DeclaratorDecl &declaration) {
    declarations.push_back(&declaration);
    ir::Function &function = unit.module.functions.emplace_back();
    function.key = unit.getKey(declaration);
    function.name = declaration.getNameAsString();
    function.location = unit.locations.of(declaration.getLocation());
    return function;
  }

  void lowerWorklist(bool areUnusedInline) {
    while (declarations.size() < unit.needed.size()) {
      const DeclaratorDecl &declaration = *unit.needed[declarations.size()];
      ir::Function &function = add(declaration);
      function.isUnusedInline = areUnusedInline;
      function.dependsOnInactiveCode =
          inactiveCode.affects({declaration.getLocation(), declaration.getEndLoc()});
      Lowering lowering(unit, function);
      if (const auto *global = dyn_cast<VarDecl>(&declaration)) {
        function.isInitializer = true;
        function.isRelevant = unit.mayHoldJniData(global->getType());
        lowering.lowerInitializer(*global);
        // The initializer may pass strings to a function that stores them.
        auto has = [&](Op op) {
          return llvm::any_of(function.instructions,
                              [&](const ir::Instruction &each) { return each.op == op; });
        };
        function.isRelevant |= has(Op::Call) && has(Op::String);
        continue;
      }
      const auto &definition = cast<FunctionDecl>(declaration);
      const auto *method = dyn_cast<CXXMethodDecl>(&definition);
      const bool takesJni = unit.reachesJni(definition.getType());
      function.isRelevant = takesJni || isNamedForJvm(definition);
      function.isVariadic = definition.isVariadic();
      function.hasExternalCallers = method && method->isVirtual() && !takesJni;
      if (method && (method->isVirtual() || isa<CXXConstructorDecl>(method)))
        unit.requireOverrides(*method->getParent());
      lowering.lowerBody(definition);
    }
  }

  LoweringUnit &unit;
  const UserCode &code;
  const InactiveCode &inactiveCode;
  /// The declaration of each element of `unit.module.functions`.
  std::vector<const DeclaratorDecl *> declarations;
};

} // namespace

void lowerModule(ASTContext &context, const UserCode &code, const InactiveCode &inactiveCode,
                 const Bindings &bindings, bool lowersWithoutJni, LocationMapper &locations,
                 UnitFacts &facts) {
  // A file that does not use JNI may contain the API level test that guards a lookup.
  const bool readsLevel =
      llvm::any_of(std::array{DeviceLevelFunction, PropertyFunction}, [&](StringRef name) {
        return llvm::any_of(context.getTranslationUnitDecl()->lookup(&context.Idents.get(name)),
                            [](const NamedDecl *each) { return each->isReferenced(); });
      });
  const bool knowsJni =
      readsLevel ||
      !context.getTranslationUnitDecl()->lookup(&context.Idents.get("JNIEnv")).empty() ||
      llvm::any_of(code.functions, [](const FunctionDecl *each) { return isNamedForJvm(*each); });
  if (!knowsJni && !lowersWithoutJni)
    return;
  LoweringUnit unit(context, bindings, locations, facts.mainFile);
  unit.module.declaresIntrinsics = knowsJni;
  for (const NamedDecl *declaration : code.declarations)
    if (const auto *variable = dyn_cast<VarDecl>(declaration);
        variable && variable->getType()->isArrayType() && variable->hasInit() &&
        variable->getTypeSourceInfo() &&
        variable->getTypeSourceInfo()->getType()->isIncompleteArrayType())
      unit.unsizedArrayInitializers.insert(skipWrappers(variable->getInit()));
  Collector(unit, code, inactiveCode).run();
  facts.code.push_back(std::move(unit.module));
}

} // namespace jvmlayout
