#include "sources/Parser.h"

#include "native/clang/ErrorRecovery.h"
#include "native/clang/FactCollector.h"
#include "native/clang/Headers.h"
#include "native/clang/UserCode.h"
#include "sources/CompileError.h"
#include "sources/SuppliedHeaders.h"
#include "sources/database/Arguments.h"
#include "support/Files.h"

#include "clang/AST/ASTConsumer.h"
#include "clang/AST/Expr.h"
#include "clang/Basic/DiagnosticDriver.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Lex/HeaderSearchOptions.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "clang/Tooling/Tooling.h"
#include "llvm/Support/Process.h"

namespace jvmlayout {
namespace {

using namespace clang;

class ErrorCollector : public DiagnosticConsumer {
public:
  ErrorCollector(const CompileCommand &command, std::vector<DiagnosticNote> &errors,
                 llvm::function_ref<void(const Diagnostic &)> onError)
      : command(command), errors(errors), onError(onError) {}

  void HandleDiagnostic(DiagnosticsEngine::Level level, const Diagnostic &diagnostic) override {
    if (level < DiagnosticsEngine::Error || isAboutForeignFlag(diagnostic.getID()))
      return;
    errors.push_back(describeError(diagnostic, command));
    if (onError)
      onError(diagnostic);
  }

private:
  /// A database from a GCC build is full of flags that Clang does not know.
  static bool isAboutForeignFlag(unsigned id) {
    return llvm::is_contained<std::initializer_list<unsigned>>(
        {diag::err_drv_unknown_argument, diag::err_drv_unknown_argument_with_suggestion,
         diag::err_drv_unsupported_opt, diag::err_drv_unsupported_opt_with_suggestion,
         diag::err_drv_unsupported_opt_for_target, diag::err_drv_unsupported_option_argument,
         diag::err_drv_argument_only_allowed_with},
        id);
  }

  const CompileCommand &command;
  std::vector<DiagnosticNote> &errors;
  llvm::function_ref<void(const Diagnostic &)> onError;
};

/// In C, that may be the only sign of a missing header.
bool callsUndeclaredFunction(const ASTContext &context) {
  bool found = false;
  for (const Decl *declaration : context.getTranslationUnitDecl()->decls())
    forEachStatement(declaration->getBody(), [&](const Stmt &statement) {
      const auto *call = dyn_cast<CallExpr>(&statement);
      const FunctionDecl *callee = call ? call->getDirectCallee() : nullptr;
      found |= callee && callee->isImplicit() && callee->getBuiltinID() == 0;
    });
  return found && !context.getLangOpts().CPlusPlus;
}

class FactConsumer : public ASTConsumer {
public:
  FactConsumer(CompilerInstance &compiler, const ParseJob &job, ParsedUnit &unit,
               ErrorRecovery &errorRecovery)
      : sources(compiler.getSourceManager()), collector(compiler.getPreprocessor(), job.specNames),
        job(job), unit(unit), errorRecovery(errorRecovery) {
    errorRecovery.watch(compiler.getPreprocessor());
  }

  bool shouldSkipFunctionBody(Decl *function) override {
    return sources.isInSystemHeader(function->getLocation());
  }

  void HandleTranslationUnit(ASTContext &context) override {
    if (context.getDiagnostics().hasErrorOccurred())
      unit.spoilt = errorRecovery.cutOut(context);
    unit.facts = collector.collect(context, job.wantsAllCode || skipsNothing());
    if (llvm::any_of(job.supplied,
                     [](const SuppliedHeader &h) { return h.assumption.has_value(); }) &&
        (context.getDiagnostics().hasErrorOccurred() || callsUndeclaredFunction(context)))
      restoreMissingHeaders(job, unit);
  }

private:
  const SourceManager &sources;
  FactCollector collector;
  const ParseJob &job;
  ParsedUnit &unit;
  ErrorRecovery &errorRecovery;
};

class HeaderConsumer : public ASTConsumer {
public:
  HeaderConsumer(const Preprocessor &preprocessor, ParsedUnit &unit)
      : preprocessor(preprocessor), unit(unit) {}

  void HandleTranslationUnit(ASTContext &context) override {
    if (!context.getDiagnostics().hasErrorOccurred())
      unit.headers = collectHeaderFacts(context, preprocessor);
  }

private:
  const Preprocessor &preprocessor;
  ParsedUnit &unit;
};

class FactAction : public ASTFrontendAction {
public:
  FactAction(const ParseJob &job, const Overlay &overlay, ParsedUnit &unit,
             ErrorRecovery &errorRecovery, bool skipsBodies)
      : job(job), overlay(overlay), unit(unit), errorRecovery(errorRecovery),
        skipsBodies(skipsBodies) {}

private:
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &compiler,
                                                 StringRef /*file*/) override {
    if (!job.includes.empty())
      return std::make_unique<HeaderConsumer>(compiler.getPreprocessor(), unit);
    return std::make_unique<FactConsumer>(compiler, job, unit, errorRecovery);
  }

  bool PrepareToExecuteAction(CompilerInstance &compiler) override {
    prepareInvocation(compiler.getInvocation(), job);
    compiler.getFrontendOpts().SkipFunctionBodies = skipsBodies;
    // Every error counts, to tell which functions compile. Guessing at typos would change the code.
    compiler.getDiagnostics().setFatalsAsError(true);
    compiler.getDiagnostics().setErrorLimit(0);
    compiler.getLangOpts().SpellChecking = false;
    if (!job.includes.empty())
      compiler.getPreprocessorOpts().addRemappedFile(
          job.command.file, llvm::MemoryBuffer::getMemBuffer(job.includes).release());
    for (const auto &[path, text] : overlay)
      compiler.getPreprocessorOpts().addRemappedFile(
          path, llvm::MemoryBuffer::getMemBuffer(text, path).release());
    return true;
  }

  const ParseJob &job;
  const Overlay &overlay;
  ParsedUnit &unit;
  ErrorRecovery &errorRecovery;
  bool skipsBodies;
};

ParsedUnit parseAs(StringRef language, const ParseJob &job, const Overlay &overlay,
                   llvm::vfs::FileSystem &disk, bool skipsBodies = !skipsNothing()) {
  CompileCommand command = job.command;
  if (!language.empty()) {
    command.arguments.insert(command.arguments.begin() + 1, concat("-x", language));
    dropOtherLanguageStandards(command.arguments, language.starts_with("c++"));
  }
  ParsedUnit unit;
  ErrorRecovery errorRecovery;
  const std::vector<DiagnosticNote> errors = runAction(
      command, std::make_unique<FactAction>(job, overlay, unit, errorRecovery, skipsBodies), disk,
      [&](const Diagnostic &error) {
        errorRecovery.noteError(error.getLocation());
        noteMissingHeader(error, unit.missingHeaders);
      });
  llvm::append_range(unit.errors, errors);
  // Only the library's own bodies instantiate some of the user's templates.
  if (skipsBodies && unit.errors.empty() &&
      llvm::any_of(unit.facts.code,
                   [](const ir::Module &module) { return module.lacksInstantiations; }))
    if (ParsedUnit whole = parseAs(language, job, overlay, disk, false); whole.errors.empty())
      return whole;
  // A struct's layout may hang on a macro or a pragma that is missing, with no error to show it.
  if (!unit.errors.empty() || unit.facts.mainFile.empty())
    unit.facts = {.mainFile = command.file,
                  .pointerSize = unit.facts.pointerSize,
                  .isForAndroid = unit.facts.isForAndroid,
                  .files = std::move(unit.facts.files),
                  .code = std::move(unit.facts.code),
                  .inactiveCode = std::move(unit.facts.inactiveCode)};
  return unit;
}

} // namespace

bool skipsNothing() {
  static const bool IsSet = llvm::sys::Process::GetEnv("JVM_LAYOUT_TEST_SKIP_NOTHING").has_value();
  return IsSet;
}

std::vector<DiagnosticNote> runAction(const CompileCommand &command,
                                      std::unique_ptr<FrontendAction> action,
                                      llvm::vfs::FileSystem &disk,
                                      llvm::function_ref<void(const Diagnostic &)> onError) {
  const FileLocation location{command.file};
  if (const std::error_code error = disk.setCurrentWorkingDirectory(command.directory))
    return {{location, concat("cannot enter its build directory ", command.directory, ": ",
                              error.message(), "; configure the build again")}};
  // Clang would pass over it, and lay structs out without the flags that it holds.
  for (StringRef argument : command.arguments)
    if (argument.consume_front("@"))
      return {{location, "cannot read its response file " + quote(argument)}};

  std::vector<DiagnosticNote> errors;
  ErrorCollector collector(command, errors, onError);
  const auto files = llvm::makeIntrusiveRefCnt<FileManager>(FileSystemOptions(), &disk);
  tooling::ToolInvocation invocation(command.arguments, std::move(action), files.get());
  invocation.setDiagnosticConsumer(&collector);
  if (!invocation.run() && errors.empty())
    errors.push_back({location, "Clang cannot run its compile command"});
  return errors;
}

void prepareInvocation(CompilerInvocation &invocation, const ParseJob &job) {
  PreprocessorOptions &preprocessor = invocation.getPreprocessorOpts();
  // The driver prefers NAME.pch or NAME.gch, where that exists, to the header that it was given.
  if (const std::string compiled = std::exchange(preprocessor.ImplicitPCHInclude, "");
      !compiled.empty()) {
    const std::string header = StringRef(compiled).rsplit('.').first.str();
    if (isHeader(header) && !llvm::is_contained(preprocessor.Includes, header))
      preprocessor.Includes.insert(preprocessor.Includes.begin(), header);
  }
  preprocessor.PCHThroughHeader.clear();
  invocation.getDependencyOutputOpts() = {};
  invocation.getDiagnosticOpts().ShowCarets = false;
  FrontendOptions &frontend = invocation.getFrontendOpts();
  frontend.SkipFunctionBodies = true;
  frontend.AddPluginActions.clear();
  frontend.PluginArgs.clear();
  addSuppliedHeaders(invocation, job);
  for (const std::string &directory : job.jniDirectories)
    invocation.getHeaderSearchOpts().AddPath(directory, frontend::After, false, true);
}

ParsedUnit parseUnit(const ParseJob &job, const Overlay &overlay) {
  // Each unit gets its own working directory, which the process's cannot be under several threads.
  const llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> disk(llvm::vfs::createPhysicalFileSystem());
  return parseUnit(job, overlay, *disk);
}

ParsedUnit parseUnit(const ParseJob &job, const Overlay &overlay, llvm::vfs::FileSystem &disk) {
  if (!job.command.languageIsOpen)
    return parseAs("", job, overlay, disk);
  ParsedUnit asC = parseAs("c-header", job, overlay, disk);
  if (asC.errors.empty())
    return asC;
  ParsedUnit asCxx = parseAs("c++-header", job, overlay, disk);
  return asCxx.errors.size() <= asC.errors.size() ? asCxx : asC;
}

} // namespace jvmlayout
