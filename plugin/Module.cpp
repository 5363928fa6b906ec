#include "Diagnostics.h"
#include "checks/Registry.h"
#include "engine/Engine.h"
#include "java/ClassPathAudit.h"
#include "native/clang/FactCollector.h"
#include "support/Errors.h"
#include "support/Files.h"

#include "clang-tidy/ClangTidyCheck.h"
#include "clang-tidy/ClangTidyModule.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/YAMLParser.h"
#if LLVM_VERSION_MAJOR < 22
#include "clang-tidy/ClangTidyModuleRegistry.h"
#endif

namespace jvmlayout {
namespace {

using namespace clang;
using namespace clang::tidy;

constexpr auto OptionNames =
    std::to_array<StringRef>({"Spec", "Classpath", "JavaHomes", "VMs", "SpecFindings"});

/// One translation unit's run, which all the enabled checks share.
class Session {
public:
  explicit Session(ClangTidyContext &tidy) : tidy(tidy) {}

  void enable(StringRef check) { checks.push_back(check.str()); }

  void begin(const SourceManager &sources, Preprocessor &preprocessor) {
    if (std::exchange(begun, true))
      return;
    llvm::SmallString<256> file(sources.getFileEntryRefForID(sources.getMainFileID())->getName());
    sources.getFileManager().makeAbsolutePath(file);
    guard([&] {
      loadProject(llvm::sys::path::parent_path(canonicalPath(file)));
      collector.emplace(preprocessor, recordsNamedBy(project->spec()));
    });
  }

  void finish(ASTContext &context) {
    // clang-tidy has reported the compiler's errors, and the AST may be broken.
    if (std::exchange(finished, true) || context.getDiagnostics().hasUncompilableErrorOccurred())
      return;
    Diagnostics diagnostics(tidy, context.getSourceManager());
    if (collector)
      guard([&] {
        RunOptions options;
        options.checks = llvm::join(checks, ",");
        options.specFindings = specFindings();
        diagnostics.report(runChecks(*project, collector->collect(context), options).findings);
      });
    if (failure)
      diagnostics.reportFailure(llvm::is_contained(checks, "jvm-binding") ? "jvm-binding"
                                                                          : checks.front(),
                                failure->location(), failure->what());
  }

private:
  /// No exception may reach clang-tidy.
  void guard(llvm::function_ref<void()> action) {
    try {
      action();
    } catch (const InputError &error) {
      failure = error;
    } catch (const std::exception &error) {
      failure.emplace(error.what());
    }
  }

  std::string option(StringRef name) const {
    return tidy.getOptions().CheckOptions.lookup(concat("jvm-layout.", name)).Value;
  }

  /// clang-tidy's custom is ';' between items, and that of a class path is ':'.
  std::vector<std::string> paths(StringRef name, StringRef base) const {
    std::vector<std::string> result;
    for (const std::string &part : splitList(option(name), ';'))
      for (const std::string &path : splitList(part, ':'))
        result.push_back(joinPath(base, path));
    return result;
  }

  bool specFindings() const {
    const std::string text = option("SpecFindings");
    return text != "0" && llvm::yaml::parseBool(text).value_or(true);
  }

  /// A path in `.clang-tidy` is relative to that file, as clang-tidy itself works in the build
  /// directory.
  static std::string configDirectory(StringRef directory) {
    for (std::optional<std::string> config; (config = findUpward(directory, ".clang-tidy"));) {
      directory = directory.take_front(llvm::sys::path::parent_path(*config).size());
      if (StringRef(readFile(*config, LargestSpec)).contains("jvm-layout."))
        return directory.str();
      directory = llvm::sys::path::parent_path(directory);
    }
    return startDirectory;
  }

  void loadProject(StringRef directory) {
    const std::vector<std::string> known(OptionNames.begin(), OptionNames.end());
    for (StringRef key : tidy.getOptions().CheckOptions.keys())
      if (key.consume_front("jvm-layout.") && !llvm::is_contained(known, key))
        throw InputError(concat("unknown option 'jvm-layout.", key, "'", didYouMean(key, known)));
    const std::string base = configDirectory(directory);
    ProjectOptions options{paths("Classpath", base), paths("JavaHomes", base), {}};
    for (const std::string &part : splitList(option("VMs"), ';'))
      llvm::append_range(options.vms,
                         StringRef(part).contains(" -") ? std::vector{part} : splitList(part, ','));
    const std::optional<std::string> spec =
        option("Spec").empty() ? findSpec(directory) : canonicalPath(option("Spec"), base);
    project = std::make_unique<Project>(spec ? readSpec(*spec) : Spec(), options);
    requireClasses(*project);
  }

  static inline const std::string startDirectory = canonicalPath(".");

  ClangTidyContext &tidy;
  std::vector<std::string> checks;
  std::unique_ptr<Project> project;
  std::optional<FactCollector> collector;
  std::optional<InputError> failure;
  bool begun = false;
  bool finished = false;
};

class JvmCheck : public ClangTidyCheck {
public:
  JvmCheck(StringRef name, ClangTidyContext *tidy) : ClangTidyCheck(name, tidy) {
    // clang-tidy makes its checks anew for each file, so the session lasts exactly that long.
    static thread_local std::weak_ptr<Session> current;
    session = current.lock();
    if (!session)
      current = session = std::make_shared<Session>(*tidy);
    session->enable(name);
    // `--verify-config` knows only the options that are asked for in this way.
    for (const StringRef option : OptionNames)
      Options.getLocalOrGlobal(concat("jvm-layout.", option));
  }

  void registerPPCallbacks(const SourceManager &sources, Preprocessor *preprocessor,
                           Preprocessor * /*moduleExpander*/) override {
    session->begin(sources, *preprocessor);
  }

  void registerMatchers(ast_matchers::MatchFinder *finder) override {
    finder->addMatcher(ast_matchers::translationUnitDecl(), this);
  }

  void check(const ast_matchers::MatchFinder::MatchResult &result) override {
    session->finish(*result.Context);
  }

private:
  std::shared_ptr<Session> session;
};

class JvmModule : public ClangTidyModule {
public:
  void addCheckFactories(ClangTidyCheckFactories &factories) override {
    for (const Check &check : allChecks())
      factories.registerCheck<JvmCheck>(check.name);
  }
};

const ClangTidyModuleRegistry::Add<JvmModule>
    registration("jvm-module", "Checks native code against Java classes.");

} // namespace
} // namespace jvmlayout
