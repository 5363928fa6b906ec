#include "sources/SuppliedHeaders.h"

#include "support/Files.h"

#include "clang/Basic/TargetOptions.h"
#include "clang/Frontend/CompilerInvocation.h"
#include "clang/Lex/HeaderSearchOptions.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "llvm/Support/Path.h"
#include "llvm/TargetParser/Triple.h"

namespace jvmlayout {
namespace {

/// It exists only in Clang's memory.
constexpr StringRef Directory = "/<supplied>";

/// Cygwin's `long` has 64 bits.
constexpr StringRef WindowsJniMd = R"(#ifndef _JAVASOFT_JNI_MD_H_
#define _JAVASOFT_JNI_MD_H_
#define JNIIMPORT __declspec(dllimport)
#define JNICALL __stdcall
typedef signed char jbyte;
typedef long long jlong;
#ifdef __LP64__
typedef int jint;
#else
typedef long jint;
#endif
#endif
)";

/// GCC's directory cannot be an include path, as some of Clang's headers would go on to GCC's of
/// the same name. And Clang takes no deallocator in the attribute `malloc`.
std::optional<std::string> fromGcc(StringRef name) {
  const std::vector<std::string> found =
      name.contains("..") || name.contains("intrin")
          ? std::vector<std::string>()
          : expandGlob(concat("/usr/lib*/gcc/*/*/include/", name));
  if (found.empty())
    return std::nullopt;
  return concat("#define __malloc__(...) __malloc__\n#include \"", found.back(),
                "\"\n#undef __malloc__\n");
}

/// A definition that contradicts its prototype is for the checks to report, and they say more. So
/// each function that `errors` names in that way loses its prototype.
void generateJavacHeader(SuppliedHeader &header, ArrayRef<DiagnosticNote> errors,
                         JavacHeaders &javac) {
  const std::string previous = std::exchange(header.text, "");
  for (const std::string &className : header.classNames)
    header.text += javac.generate(*javac.classes.find(className), [&](StringRef function) {
      const std::string conflict = "conflicting types for " + quote(function);
      return (previous.empty() || StringRef(previous).contains(concat(function, "("))) &&
             llvm::none_of(errors, [&](const DiagnosticNote &e) { return e.message == conflict; });
    });
}

/// A build may give javac's header any name, as `javah -o` does.
std::optional<SuppliedHeader> assumeJavacHeader(const std::string &name, const ParseJob &job,
                                                const ParsedUnit &unit, JavacHeaders &javac) {
  const std::string message = quote(name) + " file not found";
  const auto error =
      llvm::find_if(unit.errors, [&](const DiagnosticNote &e) { return e.message == message; });
  SuppliedHeader header{name,
                        "",
                        {},
                        error == unit.errors.end() ? DiagnosticNote{{job.command.file}, message}
                                                   : *error};
  std::string sourceText = readIfPresent(job.command.file);
  if (header.assumption->location.file != job.command.file)
    sourceText += readIfPresent(header.assumption->location.file);
  for (const JavaClass *owner : javac.findImplementedClasses(sourceText))
    if (llvm::none_of(job.supplied, [&](const SuppliedHeader &other) {
          return !other.assumption && llvm::is_contained(other.classNames, owner->name);
        }))
      header.classNames.push_back(owner->name);
  return header.classNames.empty() ? std::nullopt : std::optional(header);
}

} // namespace

bool supplyHeaders(ParseJob &job, const ParsedUnit &unit, JavacHeaders &javac) {
  const std::vector<SuppliedHeader> before = job.supplied;
  auto isSupplied = [&](StringRef name) {
    return llvm::any_of(job.supplied, [&](const SuppliedHeader &h) { return h.name == name; });
  };
  for (const std::string &name : unit.missingHeaders) {
    if (llvm::sys::path::is_absolute(name) || isSupplied(name))
      continue;
    if (const JavaClass *owner = javac.findByFileName(llvm::sys::path::filename(name)))
      generateJavacHeader(job.supplied.emplace_back(SuppliedHeader{name, "", {owner->name}}), {},
                          javac);
    else if (std::optional<std::string> text = fromGcc(name))
      job.supplied.push_back({name, std::move(*text)});
  }
  for (const std::string &name : unit.missingHeaders)
    if (!llvm::sys::path::is_absolute(name) && !isSupplied(name))
      if (std::optional<SuppliedHeader> header = assumeJavacHeader(name, job, unit, javac))
        generateJavacHeader(job.supplied.emplace_back(std::move(*header)), {}, javac);
  // While a header is missing, an implicit declaration can conflict with a correct definition.
  if (job.supplied != before)
    return true;
  for (SuppliedHeader &header : job.supplied)
    if (!header.classNames.empty())
      generateJavacHeader(header, unit.errors, javac);
  return job.supplied != before;
}

void restoreMissingHeaders(const ParseJob &job, ParsedUnit &unit) {
  for (const SuppliedHeader &header : llvm::reverse(job.supplied)) {
    if (header.assumption) {
      unit.errors.insert(unit.errors.begin(), *header.assumption);
      unit.missingHeaders.insert(unit.missingHeaders.begin(), header.name);
    }
  }
}

void addSuppliedHeaders(clang::CompilerInvocation &invocation, const ParseJob &job) {
  clang::PreprocessorOptions &preprocessor = invocation.getPreprocessorOpts();
  auto add = [&](StringRef name, StringRef text) {
    const std::string path = joinPath(Directory, name);
    preprocessor.addRemappedFile(path, llvm::MemoryBuffer::getMemBuffer(text, path).release());
  };
  for (const SuppliedHeader &header : job.supplied)
    add(header.name, header.text);
  const bool isWindows = llvm::Triple(invocation.getTargetOpts().Triple).isOSWindows();
  if (isWindows) {
    add("jni_md.h", WindowsJniMd);
    // This also holds where a cross build's flags lead to the host's jni_md.h.
    preprocessor.Macros.insert(preprocessor.Macros.begin(),
                               {"JNIEXPORT=__declspec(dllexport)", false});
  }
  if (isWindows || !job.supplied.empty())
    invocation.getHeaderSearchOpts().AddPath(Directory, clang::frontend::After, false, true);
}

} // namespace jvmlayout
