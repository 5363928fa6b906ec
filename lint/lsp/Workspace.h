#pragma once

#include "engine/Finding.h"
#include "lsp/BufferParser.h"
#include "lsp/Neighbours.h"
#include "lsp/Projects.h"
#include "output/TextIndex.h"

namespace jvmlayout {

/// A spec or a source file that is open in the editor.
struct Document {
  std::string path;
  std::string uri;
  std::optional<int64_t> version;
  bool isSpec = false;
  std::optional<std::string> spec;
  std::optional<std::string> database;

  std::unique_ptr<BufferParser> parser;
  /// Those that its includes lacked, and that are supplied if they can be.
  std::vector<std::string> missingHeaders;
  /// From the last text that compiled, which is `compiledText`.
  std::optional<UnitFacts> facts;
  TextIndex compiledText;
  std::optional<DiagnosticNote> compileError;
  /// A fault in the spec, a class file or the compile database, which stops the checks.
  std::optional<DiagnosticNote> inputError;
  std::vector<Finding> findings;

  bool needsParse = true;
  bool needsCheck = true;
};

/// The open files, each checked as `jvm-layout check FILE` would check it. Paths are canonical.
class Workspace {
public:
  explicit Workspace(ServerSettings settings) : projects(std::move(settings)) {}

  /// A file that is neither a spec nor C or C++ is passed over.
  void open(const std::string &path, std::string uri, StringRef languageId, std::string text,
            std::optional<int64_t> version);
  void change(const std::string &path, std::string text, std::optional<int64_t> version);
  void close(const std::string &path);

  /// Finds what waits for a pause in typing: changes on disk, and includers of an edited header.
  void lookForChanges();
  bool needsUpdate() const;
  void update();

  /// What to show in each file, open or not. What stops the checks is a finding with no check.
  std::map<std::string, std::vector<Finding>> findingsByFile() const;

  const Document *find(const std::string &path) const;
  /// Null while the document's spec is broken.
  Project *getProject(const Document &document);
  TextIndex getText(const std::string &path) const;
  /// Whether the offsets in a fix still hold.
  bool isCurrent(const Fix &fix) const;

private:
  void noteEdit(const Document &edited);
  std::optional<std::string> getSpec(const Document &document) const;
  void check(Document &document);
  std::vector<Finding> checkWithNeighbours(const Document &document, Project &project);

  Projects projects;
  std::map<std::string, Document> documents;
  /// By database and spec.
  std::map<std::pair<std::string, std::optional<std::string>>, Neighbours> neighbours;
  Overlay buffers;
};

} // namespace jvmlayout
