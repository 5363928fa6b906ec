#include "Command.h"
#include "generate/MirrorHeader.h"
#include "java/ClassPathAudit.h"
#include "jni/shrinking/NeededRules.h"
#include "output/Terminal.h"
#include "output/findings/FindingsText.h"
#include "sources/Program.h"
#include "support/Errors.h"

namespace jvmlayout {
namespace {

namespace cl = llvm::cl;

ExitStatus runGenerate();

Command generate("generate",
                 "Write a C and C++ header that mirrors classes, or keep rules for JNI code",
                 "jvm-layout generate com.acme.Circle > circle.h\n"
                 "  jvm-layout generate --keep-rules -p build > jni.pro",
                 runGenerate);

cl::list<std::string> names(cl::Positional,
                            cl::desc("<class ...> | --keep-rules [directory or file ...]"),
                            cl::sub(generate), cl::cat(optionCategory()));
cl::opt<bool> keepRules("keep-rules",
                        cl::desc("Print the rules of R8 and ProGuard that the native code needs"),
                        cl::sub(generate), cl::cat(optionCategory()));
cl::list<std::string> databases(
    "p", cl::desc("For --keep-rules: a build directory, or its compile_commands.json (repeatable)"),
    cl::value_desc("build"), cl::sub(generate), cl::cat(optionCategory()));

ExitStatus writeKeepRules() {
  SourceOptions options{projectLoader(), names, databases, compilerFlags()};
  if (names.empty() && databases.empty())
    options.paths = {"."};
  SourcePlan plan(options);
  Program program(plan, 0);
  if (const std::vector<DiagnosticNote> errors = program.compileErrors(); !errors.empty()) {
    printCompileErrors(llvm::errs(), errors);
    throw InputError(
        "no rules were written, as those of the code that does not compile would be missing");
  }

  NeededRules rules;
  std::set<DiagnosticNote> inconclusiveReasons(plan.unchecked.begin(), plan.unchecked.end());
  program.forEachGroup([&](Project &project, ArrayRef<UnitFacts> units) {
    if (project.classpath().empty())
      throw InputError("keep rules need the classes before shrinking; name them with --classpath");
    requireClasses(project);
    const RunOptions run;
    Context context(project, units, run);
    const Dependencies &dependencies = context.shared<Dependencies>();
    for (const Dependency &dependency : dependencies.named)
      rules.add(dependency);
    for (const LayoutDependency &dependency : dependencies.layouts)
      rules.add(dependency);
    inconclusiveReasons.insert(dependencies.inconclusiveReasons.begin(),
                               dependencies.inconclusiveReasons.end());
  });

  const std::vector<std::string> lines = rules.lines();
  llvm::outs() << "# What the native code uses. Written by 'jvm-layout generate --keep-rules'.\n";
  for (const std::string &line : lines)
    llvm::outs() << line << "\n";
  llvm::outs().flush();
  printUnchecked(llvm::errs(), std::vector(inconclusiveReasons.begin(), inconclusiveReasons.end()));
  printNotice(concat("wrote ", formatCount(lines.size(), "rule"),
                     inconclusiveReasons.empty()
                         ? ""
                         : concat("; ", formatCount(inconclusiveReasons.size(), "unchecked site"),
                                  " may need more")));
  return Clean;
}

ExitStatus runGenerate() {
  if (keepRules)
    return writeKeepRules();
  if (!databases.empty())
    throw InputError("-p goes with --keep-rules");
  if (names.empty())
    throw InputError("name some classes");
  const std::unique_ptr<Project> project = loadProject();
  llvm::outs() << mirrorHeader(planMirrors(*project, names));
  return Clean;
}

} // namespace
} // namespace jvmlayout
