#pragma once

// Between our values and the JSON of the Language Server Protocol.

#include "lsp/Workspace.h"
#include "output/Json.h"

namespace jvmlayout {

/// A message lacks something that the protocol requires.
class BadParameters : public std::runtime_error {
public:
  using std::runtime_error::runtime_error;
};

/// Part of a message. A member that is missing is an empty part, which throws BadParameters only
/// when a value is required of it.
class MessagePart {
public:
  explicit MessagePart(const llvm::json::Value *value, std::string name = {})
      : value(value), name(std::move(name)) {}

  MessagePart operator[](StringRef key) const;
  std::vector<MessagePart> items() const;
  std::optional<StringRef> optionalText() const;
  std::optional<int64_t> optionalNumber() const;

  StringRef text() const;
  Position position() const;
  Span span() const { return {(*this)["start"].position(), (*this)["end"].position()}; }
  /// Canonical. Empty for a URI that names no file, such as `untitled:1`.
  std::string path() const;

private:
  const llvm::json::Value *value;
  std::string name;
};

/// Writes findings with the URIs and texts that the editor has at this moment.
class FindingEncoder {
public:
  explicit FindingEncoder(const Workspace &workspace) : workspace(workspace) {}

  std::string getUri(const std::string &path) const;
  Span getSpan(const FileLocation &location);
  llvm::json::Object diagnostic(const Finding &finding);
  llvm::json::Object codeAction(const Finding &finding);

private:
  const TextIndex &getText(const std::string &path);

  const Workspace &workspace;
  std::map<std::string, TextIndex> texts;
};

} // namespace jvmlayout
