#include "lsp/BufferParser.h"

#include "lsp/SplitFacts.h"
#include "lsp/WatchedDisk.h"
#include "native/clang/FactCollector.h"
#include "sources/CompileError.h"

#include "clang/AST/ASTConsumer.h"
#include "clang/AST/DeclBase.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/PrecompiledPreamble.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "clang/Tooling/Tooling.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/CrashRecoveryContext.h"

namespace jvmlayout {
namespace {

using namespace clang;

/// One run of Clang, over the preamble or over the rest of the file.
struct Pass : DiagnosticConsumer {
  explicit Pass(const ParseJob &job) : job(job) {}

  void HandleDiagnostic(DiagnosticsEngine::Level level, const Diagnostic &diagnostic) override {
    if (level >= DiagnosticsEngine::Error)
      unit.errors.push_back(describeError(diagnostic, job.command));
    noteMissingHeader(diagnostic, unit.missingHeaders);
  }

  const ParseJob &job;
  ParsedUnit unit;
};

class PreambleCollector : public PreambleCallbacks {
public:
  explicit PreambleCollector(Pass &pass) : pass(pass) {}

  void BeforeExecute(CompilerInstance &instance) override {
    compiler = &instance;
    collector.emplace(instance.getPreprocessor(), pass.job.specNames);
  }

  bool shouldSkipFunctionBody(Decl *function) override {
    return compiler->getSourceManager().isInSystemHeader(function->getLocation());
  }

  // Unlike AfterExecute, this runs while the parser is still there to evaluate macros.
  void AfterPCHEmitted(ASTWriter & /*writer*/) override {
    if (pass.unit.errors.empty())
      pass.unit.facts = collector->collect(compiler->getASTContext());
  }

private:
  Pass &pass;
  CompilerInstance *compiler = nullptr;
  std::optional<FactCollector> collector;
};

class RestConsumer : public ASTConsumer {
public:
  RestConsumer(CompilerInstance &compiler, Pass &pass)
      : sources(compiler.getSourceManager()),
        collector(compiler.getPreprocessor(), pass.job.specNames), pass(pass) {}

  bool shouldSkipFunctionBody(Decl *function) override {
    return sources.isInSystemHeader(function->getLocation());
  }

  void HandleTranslationUnit(ASTContext &context) override {
    if (pass.unit.errors.empty())
      pass.unit.facts = collector.collect(context);
  }

private:
  const SourceManager &sources;
  FactCollector collector;
  Pass &pass;
};

struct RestAction : ASTFrontendAction {
  explicit RestAction(Pass &pass) : pass(pass) {}

  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &compiler,
                                                 StringRef /*file*/) override {
    return std::make_unique<RestConsumer>(compiler, pass);
  }

  Pass &pass;
};

struct RestFactory : tooling::FrontendActionFactory {
  explicit RestFactory(Pass &pass) : pass(pass) {}
  std::unique_ptr<FrontendAction> create() override { return std::make_unique<RestAction>(pass); }

  Pass &pass;
};

/// Keeps what the driver makes of a command, so that the driver runs only once.
struct InvocationKeeper : tooling::ToolAction {
  bool runInvocation(std::shared_ptr<CompilerInvocation> made, FileManager * /*files*/,
                     std::shared_ptr<PCHContainerOperations> /*containers*/,
                     DiagnosticConsumer * /*diagnostics*/) override {
    invocation = std::move(made);
    return true;
  }

  std::shared_ptr<CompilerInvocation> invocation;
};

ParsedUnit failure(const ParseJob &job, std::string reason) {
  return {{job.command.file}, {{{job.command.file}, std::move(reason)}}};
}

} // namespace

class BufferParser::InLanguage {
public:
  InLanguage(const ParseJob &job, StringRef language) : language(language), job(job) {
    std::vector<std::string> arguments = job.command.arguments;
    if (!language.empty())
      arguments.insert(arguments.begin() + 1, concat("-x", language));
    // A response file that is still named could not be read, and may hold flags that move members.
    if (disk->setCurrentWorkingDirectory(job.command.directory) ||
        llvm::any_of(arguments, [](StringRef argument) { return argument.starts_with("@"); }))
      return;
    InvocationKeeper keeper;
    IgnoringDiagConsumer foreignFlags;
    // The driver wants the file to exist, but it may never have been saved.
    const auto unsaved = llvm::makeIntrusiveRefCnt<llvm::vfs::InMemoryFileSystem>();
    unsaved->addFile(job.command.file, 0, llvm::MemoryBuffer::getMemBuffer(""));
    const auto both = llvm::makeIntrusiveRefCnt<llvm::vfs::OverlayFileSystem>(disk);
    both->pushOverlay(unsaved);
    const auto files = llvm::makeIntrusiveRefCnt<FileManager>(FileSystemOptions(), both);
    tooling::ToolInvocation driver(arguments, &keeper, files.get(), containers);
    driver.setDiagnosticConsumer(&foreignFlags);
    if (!driver.run() || !keeper.invocation)
      return;
    model = std::move(keeper.invocation);
    prepareInvocation(*model, job);
    model->getPreprocessorOpts().RetainRemappedFileBuffers = true;
    model->getPreprocessorOpts().DisablePragmaDebugCrash = true;
    // Otherwise the headers' half would lack the templates that its own functions use.
    model->getLangOpts().PCHInstantiateTemplates = true;
  }

  ParsedUnit parse(const Overlay &buffers) {
    if (!model)
      return failure(job, "Clang cannot run its compile command in " + job.command.directory);
    CompilerInvocation invocation(*model);
    std::map<std::string, std::unique_ptr<llvm::MemoryBuffer>> views;
    for (const auto &[path, text] : buffers) {
      views[path] = llvm::MemoryBuffer::getMemBuffer(text, path);
      if (path != job.command.file)
        invocation.getPreprocessorOpts().addRemappedFile(path, views[path].get());
    }
    llvm::MemoryBuffer &main = *views.at(job.command.file);
    std::erase_if(unfit, [&](StringRef start) { return !main.getBuffer().starts_with(start); });

    // The facts must be those of a full parse, so the preamble shrinks until they can be.
    for (const unsigned lines : preambleChoices(main.getBuffer())) {
      if (lines == 0)
        break;
      const PreambleBounds bounds = ComputePreambleBounds(invocation.getLangOpts(), main, lines);
      const std::string start = main.getBuffer().take_front(bounds.Size).str();
      if (bounds.Size == 0 || llvm::is_contained(unfit, start))
        continue;
      if (std::optional<ParsedUnit> unit = parseWithPreamble(invocation, main, bounds))
        return std::move(*unit);
      preamble.reset();
      unfit.push_back(start);
    }
    Pass pass(job);
    invocation.getPreprocessorOpts().addRemappedFile(
        invocation.getFrontendOpts().Inputs.front().getFile(), &main);
    run(pass, invocation, disk);
    // The header that spoilt the preamble may be mended by next time.
    if (!pass.unit.errors.empty() && pass.unit.errors.front().location.file != job.command.file)
      unfit.clear();
    return std::move(pass.unit);
  }

  const StringRef language;
  const llvm::IntrusiveRefCntPtr<WatchedDisk> disk = llvm::makeIntrusiveRefCnt<WatchedDisk>();

private:
  std::optional<ParsedUnit> parseWithPreamble(CompilerInvocation invocation,
                                              llvm::MemoryBuffer &main, PreambleBounds bounds) {
    if (!(preamble && preamble->CanReuse(invocation, main, bounds, *disk)) &&
        !buildPreamble(invocation, main, bounds))
      return std::nullopt;
    llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> withPreamble = disk;
    preamble->AddImplicitPreamble(invocation, withPreamble, &main);
    Pass pass(job);
    run(pass, invocation, withPreamble);
    if (!pass.unit.errors.empty())
      return std::move(pass.unit);
    std::optional<UnitFacts> facts = joinHalves(headers, std::move(pass.unit.facts));
    if (!facts)
      return std::nullopt;
    return ParsedUnit{std::move(*facts), {}};
  }

  bool buildPreamble(CompilerInvocation &invocation, const llvm::MemoryBuffer &main,
                     PreambleBounds bounds) {
    preamble.reset();
    Pass pass(job);
    PreambleCollector collector(pass);
#if LLVM_VERSION_MAJOR >= 22
    const auto diagnostics =
        CompilerInstance::createDiagnostics(*disk, invocation.getDiagnosticOpts(), &pass, false);
#else
    const auto engine =
        CompilerInstance::createDiagnostics(&invocation.getDiagnosticOpts(), &pass, false);
    DiagnosticsEngine &diagnostics = *engine;
#endif
    llvm::ErrorOr<PrecompiledPreamble> built = PrecompiledPreamble::Build(
        invocation, &main, bounds, diagnostics, disk, containers, true, "", collector);
    // An error may come of the cut itself, as when a header opens a namespace.
    if (!built || !pass.unit.errors.empty() || !standsAlone(pass.unit.facts))
      return false;
    preamble = std::move(*built);
    headers = std::move(pass.unit.facts);
    return true;
  }

  void run(Pass &pass, const CompilerInvocation &invocation,
           llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> system) const {
    const auto files =
        llvm::makeIntrusiveRefCnt<FileManager>(FileSystemOptions(), std::move(system));
    if (!RestFactory(pass).runInvocation(std::make_shared<CompilerInvocation>(invocation),
                                         files.get(), containers, &pass) &&
        pass.unit.errors.empty())
      pass.unit = failure(job, "Clang cannot run its compile command");
  }

  const ParseJob &job;
  const std::shared_ptr<PCHContainerOperations> containers =
      std::make_shared<PCHContainerOperations>();
  std::shared_ptr<CompilerInvocation> model;
  std::optional<PrecompiledPreamble> preamble;
  UnitFacts headers;
  /// The texts that were tried as a preamble, and would not do.
  std::vector<std::string> unfit;
};

BufferParser::BufferParser(ParseJob job) : job(std::move(job)) {
  const std::vector<StringRef> names = this->job.command.languageIsOpen
                                           ? std::vector<StringRef>{"c-header", "c++-header"}
                                           : std::vector<StringRef>{""};
  for (const StringRef name : names)
    languages.push_back(std::make_unique<InLanguage>(this->job, name));
}

BufferParser::~BufferParser() = default;

bool BufferParser::isFor(const ParseJob &other) const {
  return job.command == other.command && job.specNames == other.specNames &&
         job.jniDirectories == other.jniDirectories && job.supplied == other.supplied;
}

ParsedUnit BufferParser::parse(const Overlay &buffers) {
  std::optional<ParsedUnit> best;
  for (std::unique_ptr<InLanguage> &language : languages) {
    ParsedUnit unit;
    if (!llvm::CrashRecoveryContext().RunSafely([&] { unit = language->parse(buffers); })) {
      language = std::make_unique<InLanguage>(job, language->language);
      return failure(job, "Clang crashed on it");
    }
    if (unit.errors.empty()) {
      std::swap(language, languages.front());
      return unit;
    }
    if (!best || unit.errors.size() < best->errors.size())
      best = std::move(unit);
  }
  return std::move(*best);
}

bool BufferParser::diskHasChanged(const Overlay &buffers) const {
  return llvm::any_of(languages,
                      [&](const auto &language) { return language->disk->hasChanged(buffers); });
}

} // namespace jvmlayout
