#include "Command.h"
#include "fix/Fixer.h"
#include "output/Terminal.h"
#include "output/findings/Baseline.h"
#include "output/findings/FindingsGithub.h"
#include "output/findings/FindingsGitlab.h"
#include "output/findings/FindingsJson.h"
#include "output/findings/FindingsSarif.h"
#include "output/findings/FindingsText.h"
#include "sources/RunAudit.h"
#include "support/Errors.h"
#include "support/Files.h"

#include "llvm/Support/BuryPointer.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace jvmlayout {
namespace {

namespace cl = llvm::cl;

ExitStatus runCheck();

Command check("check", "Check native code and the spec against the Java classes",
              "jvm-layout check .\n  jvm-layout check -p build\n  jvm-layout check src/circle.h -- "
              "-std=c11 -Iinclude",
              runCheck);

enum class Format : uint8_t { Text, Json, Sarif, Github, Gitlab };

cl::list<std::string> files(cl::Positional, cl::desc("[directory or file ...] [-- compiler flags]"),
                            cl::sub(check), cl::cat(optionCategory()));
cl::list<std::string>
    databases("p", cl::desc("A build directory, or its compile_commands.json (repeatable)"),
              cl::value_desc("build"), cl::sub(check), cl::cat(optionCategory()));
cl::opt<std::string> checks("checks",
                            cl::desc("Globs of the checks to run, such as '-jvm-field-order'"),
                            cl::value_desc("globs"), cl::init("*"), cl::sub(check),
                            cl::cat(optionCategory()));
cl::opt<Format>
    format("format", cl::desc("Output format"),
           cl::values(clEnumValN(Format::Text, "text", "as a compiler prints (default)"),
                      clEnumValN(Format::Json, "json", "for programs"),
                      clEnumValN(Format::Sarif, "sarif", "SARIF 2.1.0, for code scanning"),
                      clEnumValN(Format::Github, "github", "annotations in GitHub Actions"),
                      clEnumValN(Format::Gitlab, "gitlab", "a Code Quality report for GitLab")),
           cl::sub(check), cl::cat(optionCategory()));
cl::opt<bool> all("all", cl::desc("Audit the whole class path for hierarchy gaps"), cl::sub(check),
                  cl::cat(optionCategory()));
cl::opt<bool> fix("fix", cl::desc("Apply the safe fixes, and report what remains"), cl::sub(check),
                  cl::cat(optionCategory()));
cl::opt<bool> diff("diff", cl::desc("Print the safe fixes as a patch, and change nothing"),
                   cl::sub(check), cl::cat(optionCategory()));
cl::opt<bool> unsafeFixes("unsafe-fixes",
                          cl::desc("With --fix or --diff, also apply the suggested fixes"),
                          cl::sub(check), cl::cat(optionCategory()));
cl::opt<bool> verbose("verbose", cl::desc("List what was left unchecked, and why"), cl::sub(check),
                      cl::cat(optionCategory()));
cl::opt<bool> failOnUnchecked("fail-on-unchecked",
                              cl::desc("Exit with 1 if anything was left unchecked"),
                              cl::sub(check), cl::cat(optionCategory()));
cl::opt<std::string> baselineFile("baseline", cl::desc("Report only the findings that it lacks"),
                                  cl::value_desc("file"), cl::sub(check),
                                  cl::cat(optionCategory()));
cl::opt<std::string> newBaselineFile("write-baseline",
                                     cl::desc("Accept all present findings and unchecked sites"),
                                     cl::value_desc("file"), cl::sub(check),
                                     cl::cat(optionCategory()));
cl::opt<bool>
    onlyRelated("only-related",
                cl::desc("Pass over named files that mention no JNI, directive or bound struct"),
                cl::sub(check), cl::cat(optionCategory()));
cl::list<std::string> extraFlags("extra-arg",
                                 cl::desc("A compiler flag, as after '--' (repeatable)"),
                                 cl::value_desc("flag"), cl::sub(check), cl::cat(optionCategory()));
cl::opt<unsigned> threads("j", cl::desc("How many files to parse at once (default: one a core)"),
                          cl::value_desc("count"), cl::Prefix, cl::sub(check),
                          cl::cat(optionCategory()));

// These two serve the project's own tests, and what they print may change.
cl::opt<bool> printIr("test-print-ir", cl::ReallyHidden, cl::sub(check));
cl::opt<bool> printSummaries("test-print-summaries", cl::ReallyHidden, cl::sub(check));

SourceOptions sourceOptions() {
  SourceOptions options{projectLoader(), files, databases, compilerFlags(), onlyRelated};
  for (const std::string &flag : extraFlags)
    (options.flags ? *options.flags : options.flags.emplace()).push_back(flag);
  return options;
}

/// The repository that the run started in, else the spec's directory. The spec is never one that
/// only a database's entries lead to, as those may be of the checkout that this one was copied
/// from.
std::string fixBoundary(SourcePlan &plan) {
  if (const std::optional<std::string> repository = repositoryAround(canonicalPath(".")))
    return *repository;
  std::optional<std::string> spec = plan.specs.homeSpec;
  if (!spec && !plan.namedFiles.empty())
    spec = plan.specs.nearestTo(plan.namedFiles.front());
  if (!spec && !databases.empty())
    spec = findSpec(databases.front());
  return spec ? llvm::sys::path::parent_path(*spec).str() : plan.home;
}

bool failsTheRun(const Results &results) {
  return (failOnUnchecked && newBaselineFile.getNumOccurrences() == 0 &&
          !results.unchecked.empty()) ||
         llvm::any_of(results.findings, [](const Finding &f) { return f.level != Level::Remark; });
}

bool listsUnchecked() {
  return verbose || failOnUnchecked || format == Format::Json || format == Format::Sarif;
}

void printResults(const Results &results, ArrayRef<DiagnosticNote> errors) {
  const ArrayRef<DiagnosticNote> unchecked =
      listsUnchecked() ? ArrayRef(results.unchecked) : ArrayRef<DiagnosticNote>();
  switch (format.getValue()) {
  case Format::Text:
    printFindings(llvm::outs(), results.findings);
    printUnchecked(llvm::outs(), unchecked);
    break;
  case Format::Json:
    writeResultsAsJson(llvm::outs(), results);
    break;
  case Format::Sarif:
    writeResultsAsSarif(llvm::outs(), results, errors);
    break;
  case Format::Github:
    printAnnotations(llvm::outs(), results.findings);
    printAnnotations(llvm::outs(), unchecked, Level::Remark, "unchecked");
    printAnnotations(llvm::outs(), errors, Level::Error, "does not compile");
    break;
  case Format::Gitlab:
    writeCodeQualityReport(llvm::outs(), results.findings, unchecked, errors);
    break;
  }
}

std::string getCounts(size_t findings, size_t sites) {
  return formatCount(findings, "finding") +
         (sites == 0 ? "" : " and " + formatCount(sites, "unchecked site"));
}

void applyBaseline(const Baseline &baseline, Results &results) {
  const size_t findings = results.findings.size();
  const size_t sites = results.unchecked.size();
  baseline.removeKnown(results);
  printNotice(concat(
      "left out ", getCounts(findings - results.findings.size(), sites - results.unchecked.size()),
      " that the baseline holds"));
}

void writeBaseline(Results &results, bool allCompile) {
  if (!allCompile) {
    printNotice(
        "no baseline was written, as a file does not compile; mend it, or list it under 'exclude'");
    return;
  }
  Baseline::write(newBaselineFile, results);
  printNotice(concat("wrote ", getCounts(results.findings.size(), results.unchecked.size()), " to ",
                     newBaselineFile.getValue()));
  results.findings.clear();
}

ExitStatus runCheck() {
  if (diff && format != Format::Text)
    throw InputError("--diff prints a patch, and takes no --format");
  if (diff + baselineFile.getNumOccurrences() + newBaselineFile.getNumOccurrences() > 1)
    throw InputError("give only one of --diff, --baseline and --write-baseline");
  if (unsafeFixes && !fix && !diff)
    throw InputError("--unsafe-fixes needs --fix or --diff");
  const FixSelection fixSelection =
      unsafeFixes ? FixSelection::WithSuggestions : FixSelection::SafeOnly;
  std::optional<Baseline> baseline;
  if (baselineFile.getNumOccurrences() > 0)
    baseline.emplace(baselineFile);

  SourcePlan plan(sourceOptions());
  // To free it would only delay the exit.
  Program &program = *new Program(plan, threads);
  llvm::BuryPointer(&program);
  RunOptions options;
  options.checks = checks;
  options.auditClassPath = all;
  options.isLast = !fix && !diff;
  options.code = printIr ? &llvm::outs() : nullptr;
  options.summaries = printSummaries ? &llvm::outs() : nullptr;
  requireCurrentClasses(program, plan);
  std::optional<std::vector<DiagnosticNote>> auditRemarks;
  auto run = [&] {
    Results results = program.check(options);
    if (!auditRemarks)
      auditRemarks = auditRun(program, plan, options, results);
    llvm::append_range(results.unchecked, *auditRemarks);
    results.normalise();
    return results;
  };

  Results results = run();
  // A commit need not touch anything that can be checked.
  const bool checkedNothing =
      results.checked.total() == 0 && results.findings.empty() && !onlyRelated;
  std::vector<DiagnosticNote> errors = program.compileErrors();
  const bool sourcesCompile = errors.empty();
  llvm::append_range(errors, program.headerErrors());
  if (diff) {
    Results remaining = results;
    const FileChanges changes =
        fixInMemory(program, remaining, run, fixBoundary(plan), fixSelection);
    printUnifiedDiff(llvm::outs(), changes);
    printFindings(llvm::errs(), inOriginalText(remaining.findings, changes));
  } else {
    if (fix) {
      const FileChanges changes =
          fixInMemory(program, results, run, fixBoundary(plan), fixSelection);
      writeChanges(changes);
      printNotice("fixed " + formatCount(changes.size(), "file"));
    }
    if (newBaselineFile.getNumOccurrences() > 0)
      writeBaseline(results, errors.empty());
    if (baseline)
      applyBaseline(*baseline, results);
    printResults(results, errors);
  }
  llvm::outs().flush();
  // GitHub's runner would obey a workflow command in a quoted line of source.
  if (format != Format::Github)
    printCompileErrors(llvm::errs(), errors);
  if (!sourcesCompile)
    printNotice("some code does not compile; give its flags with -p BUILD or after '--', or list "
                "it under 'exclude' in the spec");
  printNotice(getSummary(results, listsUnchecked()));
  if (!errors.empty())
    return Failed;
  if (failsTheRun(results))
    return FindingsReported;
  return checkedNothing ? Failed : Clean;
}

} // namespace
} // namespace jvmlayout
