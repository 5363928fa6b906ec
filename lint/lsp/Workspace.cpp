#include "lsp/Workspace.h"

#include "checks/Registry.h"
#include "sources/JobMaker.h"
#include "sources/Program.h"
#include "sources/SuppliedHeaders.h"
#include "sources/discovery/ProjectFiles.h"
#include "support/Files.h"

#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"

namespace jvmlayout {
namespace {

using llvm::sys::path::parent_path;

const FileFact *factAbout(const Document &document, StringRef path) {
  if (!document.facts)
    return nullptr;
  const auto found =
      llvm::find_if(document.facts->files, [&](const FileFact &file) { return file.path == path; });
  return found == document.facts->files.end() ? nullptr : &*found;
}

/// Moves findings from the text that last compiled to the present one, so that they stay in view
/// while a line is half typed. Those on changed lines go.
void followEdits(std::vector<Finding> &findings, StringRef file, const TextIndex &old,
                 const TextIndex &now) {
  const size_t most = std::min(old.lineCount(), now.lineCount());
  size_t head = 0;
  while (head < most && old.line(head) == now.line(head))
    ++head;
  size_t tail = 0;
  while (head + tail < most &&
         old.line(old.lineCount() - 1 - tail) == now.line(now.lineCount() - 1 - tail))
    ++tail;
  auto isGone = [&](const FileLocation &location) {
    return location.file == file && location.line > head && location.line <= old.lineCount() - tail;
  };
  auto move = [&](FileLocation &location) {
    if (location.file == file && location.line > head)
      location.line += now.lineCount() - old.lineCount();
  };
  std::erase_if(findings, [&](const Finding &finding) { return isGone(finding.location); });
  for (Finding &finding : findings) {
    finding.rejectFix("");
    move(finding.location);
    std::erase_if(finding.notes, [&](const DiagnosticNote &note) { return isGone(note.location); });
    for (DiagnosticNote &note : finding.notes)
      move(note.location);
  }
}

Finding notChecked(const Document &document, const DiagnosticNote &cause, StringRef why) {
  Finding notice{"", Level::Remark, cause.location, concat(why, ": ", cause.message)};
  if (cause.location.file != document.path) {
    notice.location = {document.path};
    if (!cause.location.file.empty())
      notice.notes.push_back(cause);
  }
  return notice;
}

} // namespace

std::optional<std::string> Workspace::getSpec(const Document &document) const {
  if (document.isSpec)
    return document.path;
  const std::optional<std::string> nearest = projects.loader().specFor(parent_path(document.path));
  return nearest ? nearest : projects.loader().specFor(".");
}

void Workspace::open(const std::string &path, std::string uri, StringRef languageId,
                     std::string text, std::optional<int64_t> version) {
  const bool isSpec = projects.loader().isSpec(path);
  if (!isSpec && languageId != "c" && languageId != "cpp" && !isSourceOrHeader(path))
    return;
  Document &document = documents[path] = {path, std::move(uri), version, isSpec};
  document.spec = getSpec(document);
  change(path, std::move(text), version);
}

void Workspace::change(const std::string &path, std::string text, std::optional<int64_t> version) {
  const auto found = documents.find(path);
  if (found == documents.end())
    return;
  buffers[path] = std::move(text);
  found->second.version = version;
  found->second.needsParse = found->second.needsCheck = true;
  noteEdit(found->second);
}

void Workspace::close(const std::string &path) {
  if (const auto closed = documents.extract(path)) {
    buffers.erase(path);
    noteEdit(closed.mapped());
  }
}

void Workspace::noteEdit(const Document &edited) {
  if (edited.isSpec)
    projects.forget(edited.path);
  for (auto &[path, document] : documents) {
    if (edited.isSpec)
      document.needsCheck |= document.spec == edited.path;
    else
      document.needsParse |= document.compileError || factAbout(document, edited.path);
  }
}

void Workspace::lookForChanges() {
  bool inputChanged = projects.forgetChanged();
  inputChanged |= std::erase_if(neighbours, [&](const auto &entry) {
                    return inputChanged || entry.second.haveChanged();
                  }) > 0;
  for (auto &[path, document] : documents) {
    if (document.parser && document.parser->diskHasChanged(buffers))
      document.parser.reset();
    document.needsParse |= !document.isSpec && !document.parser;
    document.needsCheck |= inputChanged || document.needsParse || document.inputError ||
                           document.spec != getSpec(document) ||
                           document.database != projects.databaseFor(path);
  }
}

bool Workspace::needsUpdate() const {
  return llvm::any_of(documents, [](const auto &entry) { return entry.second.needsCheck; });
}

void Workspace::update() {
  for (auto &[path, document] : documents) {
    if (!std::exchange(document.needsCheck, false))
      continue;
    document.findings.clear();
    document.inputError.reset();
    try {
      check(document);
    } catch (const InputError &error) {
      document.inputError = {error.location(), error.what()};
    } catch (const std::exception &error) {
      document.inputError = {{}, error.what()};
    }
  }
}

void Workspace::check(Document &document) {
  document.spec = getSpec(document);
  document.database = projects.databaseFor(document.path);
  Project &project = projects.getProject(document.spec, buffers);
  if (document.isSpec) {
    document.needsParse = false;
    document.findings = runChecks(project, {}, {}).findings;
    return;
  }
  ParseJob job =
      JobMaker(project).jobFor(projects.commandsFor(document.path).forFile(document.path).front());
  JavacHeaders javac(project.jvms().front().classes());
  supplyHeaders(job, {.missingHeaders = document.missingHeaders}, javac);
  if (!document.parser || !document.parser->isFor(job)) {
    document.parser = std::make_unique<BufferParser>(job);
    document.needsParse = true;
  }
  if (std::exchange(document.needsParse, false)) {
    ParsedUnit unit = document.parser->parse(buffers);
    while (!unit.missingHeaders.empty() && supplyHeaders(job, unit, javac)) {
      llvm::append_range(document.missingHeaders, unit.missingHeaders);
      document.parser = std::make_unique<BufferParser>(job);
      unit = document.parser->parse(buffers);
    }
    document.compileError.reset();
    if (unit.errors.empty()) {
      document.facts = std::move(unit.facts);
      document.compiledText = getText(document.path);
    } else {
      document.compileError = unit.errors.front();
    }
  }
  if (!document.facts)
    return;
  document.findings = checkWithNeighbours(document, project);
  if (document.compileError)
    followEdits(document.findings, document.path, document.compiledText, getText(document.path));
}

std::vector<Finding> Workspace::checkWithNeighbours(const Document &document, Project &project) {
  // The units that include a header hold its saved text, which would contradict the buffer.
  if (!document.database || document.facts->code.empty() || isHeader(document.path))
    return runChecks(project, *document.facts, {}).findings;
  std::vector<const UnitFacts *> open{&*document.facts};
  for (const auto &[path, other] : documents)
    if (&other != &document && other.facts && !isHeader(path) &&
        other.database == document.database && other.spec == document.spec)
      open.push_back(&*other.facts);
  return neighbours
      .try_emplace({*document.database, document.spec}, projects.commandsFor(document.path),
                   projects.loader(), document.spec, project)
      .first->second.check(project, open);
}

std::map<std::string, std::vector<Finding>> Workspace::findingsByFile() const {
  Results all;
  for (const auto &[path, document] : documents) {
    for (const Finding &finding : document.findings) {
      // An open header speaks for itself if it can, as its own findings are the freshest.
      const Document *owner = find(finding.location.file);
      if (!owner || owner == &document || !owner->facts)
        all.findings.push_back(finding);
    }
    const bool isSeenByAnother = llvm::any_of(documents, [&](const auto &other) {
      return !other.second.compileError && factAbout(other.second, document.path);
    });
    if (const std::optional<DiagnosticNote> &error = document.inputError) {
      const bool isInSpec = error->location.file == document.spec;
      if (isInSpec)
        all.findings.push_back({"", Level::Error, error->location, error->message});
      if (!isInSpec || !document.isSpec)
        all.findings.push_back(notChecked(document, *error, "not checked"));
    } else if (document.compileError && (document.facts || !isSeenByAnother)) {
      all.findings.push_back(
          notChecked(document, *document.compileError, "not checked until it compiles"));
    }
  }
  all.normalise();
  std::map<std::string, std::vector<Finding>> byFile;
  for (const auto &[path, document] : documents)
    byFile.try_emplace(path);
  for (Finding &finding : all.findings)
    byFile[finding.location.file].push_back(std::move(finding));
  return byFile;
}

const Document *Workspace::find(const std::string &path) const {
  const auto found = documents.find(path);
  return found == documents.end() ? nullptr : &found->second;
}

Project *Workspace::getProject(const Document &document) {
  return document.inputError ? nullptr : &projects.getProject(document.spec, buffers);
}

TextIndex Workspace::getText(const std::string &path) const {
  return buffers.contains(path) ? TextIndex(buffers.at(path)) : TextIndex::ofFile(path);
}

bool Workspace::isCurrent(const Fix &fix) const {
  return llvm::all_of(fix.edits, [&](const Edit &edit) {
    const uint64_t hash = llvm::xxh3_64bits(getText(edit.range.file).text());
    const Document *owner = find(edit.range.file);
    return llvm::none_of(documents, [&](const auto &entry) {
      const FileFact *seen = factAbout(entry.second, edit.range.file);
      const bool isSource = !owner || !owner->facts || owner == &entry.second;
      return isSource && seen && seen->hash != hash;
    });
  });
}

} // namespace jvmlayout
