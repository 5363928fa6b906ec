#include "sources/ForeignHeaders.h"

#include "sources/Batch.h"
#include "sources/SystemHeaders.h"
#include "sources/database/Arguments.h"
#include "support/Files.h"

#include "llvm/Support/Path.h"

namespace jvmlayout {
namespace {

/// After these, the errors are mostly their consequences.
constexpr size_t MaxErrors = 3;

/// The headers of one entry, as the lines of a source.
struct Includes {
  std::string text;
  /// For each line, where the spec names the header.
  std::vector<FileLocation> locations;
  std::vector<std::string> directories;
};

Includes getIncludes(const SpecLibrary &library, StringRef directory) {
  Includes includes;
  for (const SpecText &header : library.headers) {
    const bool isSystem = header.text.starts_with("<");
    std::vector<std::string> files =
        isSystem ? std::vector<std::string>() : expandGlob(header.text, directory);
    for (const std::string &file : files)
      if (const StringRef parent = llvm::sys::path::parent_path(file);
          !llvm::is_contained(includes.directories, parent))
        includes.directories.push_back(parent.str());
    // A flag may yet say where it is.
    if (files.empty())
      files.push_back(header.text);
    for (const std::string &file : files) {
      includes.text +=
          isSystem ? concat("#include ", file, "\n") : concat("#include \"", file, "\"\n");
      includes.locations.push_back(header.location);
    }
  }
  return includes;
}

ParseJob makeJob(const SpecLibrary &library, const Includes &includes,
                 const foreign::Target &target, const std::string &specFile) {
  ParseJob job;
  job.includes = includes.text;
  CompileCommand &command = job.command;
  // Clang's driver wants a file that exists. The parser gets the includes in place of its text.
  command.file = specFile;
  command.directory = llvm::sys::path::parent_path(specFile);
  command.arguments = {"clang", "--target=" + target.name, command.file};
  command.languageIsOpen =
      llvm::none_of(library.flags, [](StringRef flag) { return flag.starts_with("-x"); });
  std::vector<std::string> flags = library.flags;
  llvm::append_range(flags, SystemHeaders(target, library.flags).flags);
  for (const std::string &own : includes.directories)
    flags.insert(flags.end(), {"-idirafter", own});
  adaptToClang(command, flags);
  return job;
}

void explainErrors(const ParsedUnit &unit, const ParseJob &job, const SpecLibrary &library,
                   const Includes &includes, const SpecText &target,
                   std::vector<DiagnosticNote> &errors) {
  for (DiagnosticNote error :
       ArrayRef(unit.errors).take_front(unit.missingHeaders.empty() ? MaxErrors : 1)) {
    if (error.location.file == job.command.file)
      error.location = error.location.line > 0 && error.location.line <= includes.locations.size()
                           ? includes.locations[error.location.line - 1]
                           : library.location;
    error.message += concat(", for ", target.text);
    if (!unit.missingHeaders.empty())
      error.message += "; " + SystemHeaders(foreign::Target(target.text), library.flags)
                                  .adviceFor(unit.missingHeaders.front(), library.headers);
    errors.push_back(std::move(error));
  }
}

} // namespace

ParsedHeaders parseForeignHeaders(const Spec &spec, unsigned threads) {
  const std::string directory = canonicalPath(spec.directory);
  ParsedHeaders parsed;
  std::vector<Includes> includes;
  std::vector<ParseJob> jobs;
  for (const auto &[index, library] : llvm::enumerate(spec.foreign)) {
    includes.push_back(getIncludes(library, directory));
    for (const auto &[targetIndex, target] : llvm::enumerate(library.targets)) {
      parsed.all.push_back({index, targetIndex});
      jobs.push_back(makeJob(library, includes.back(), foreign::Target(target.text),
                             canonicalPath(spec.file)));
    }
  }
  if (jobs.empty())
    return parsed;
  Batch batch{{}, threads};
  llvm::append_range(batch.jobs, llvm::make_pointer_range(jobs));
  std::vector<ParsedUnit> units = batch.gather(jobs.front().command.file);
  for (auto [headers, job, unit] : llvm::zip(parsed.all, jobs, units)) {
    const SpecLibrary &library = spec.foreign[headers.library];
    headers.compiles = unit.errors.empty();
    headers.facts = std::move(unit.headers);
    explainErrors(unit, job, library, includes[headers.library], library.targets[headers.target],
                  parsed.errors);
  }
  return parsed;
}

} // namespace jvmlayout
