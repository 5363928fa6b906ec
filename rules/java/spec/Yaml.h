#pragma once

#include "support/FileLocation.h"
#include "support/Text.h"

#include <cstdint>
#include <deque>
#include <string>
#include <vector>

namespace jvmlayout {

struct YamlNode {
  enum Kind : uint8_t { Null, Scalar, Sequence, Mapping };

  Kind kind = Null;
  bool isQuoted = false;
  unsigned line = 1;
  unsigned column = 1;
  std::string text;
  /// A mapping's keys and values alternate. An alias is one more pointer to its anchor's node.
  std::vector<const YamlNode *> children;
};

struct YamlEntry {
  const YamlNode &key;
  const YamlNode &value;
};

/// One YAML document. Every accessor throws InputError, with a position, for a node of the wrong
/// shape; `what` names the node in that message.
class YamlDocument {
public:
  /// Finds where the bytes of a scalar's value stand in the file.
  class Locator {
  public:
    Locator(const YamlDocument &document, const YamlNode &scalar)
        : document(document), scalar(scalar) {}

    /// Offsets must not fall from one call to the next. Where YAML has changed the text, as by
    /// folding its lines, this gives the scalar's own place.
    FileLocation getFileLocation(size_t offset);

  private:
    std::optional<FileLocation> findLine(StringRef text) const;

    const YamlDocument &document;
    const YamlNode &scalar;
    /// The value's current line: its number from 1, its offsets, and its place in the file.
    size_t line = 0;
    size_t start = 0;
    size_t next = 0;
    std::optional<FileLocation> location;
  };

  YamlDocument(std::string text, std::string file);
  YamlDocument(const YamlDocument &) = delete;
  YamlDocument &operator=(const YamlDocument &) = delete;
  ~YamlDocument() = default;

  const YamlNode &root() const { return nodes.front(); }
  StringRef source() const { return text; }

  FileLocation getFileLocation(const YamlNode &node) const {
    return {file, node.line, node.column};
  }
  [[noreturn]] void fail(const YamlNode &node, const std::string &message) const;

  /// With merge keys (`<<`) applied. A repeated key is an error, and so is one outside `keys`,
  /// unless that is empty.
  std::vector<YamlEntry> entries(const YamlNode &node, StringRef what,
                                 ArrayRef<StringRef> keys = {});
  /// Any other node counts as a list of one.
  std::vector<const YamlNode *> items(const YamlNode &node);
  const std::string &scalar(const YamlNode &node, StringRef what);
  uint32_t number(const YamlNode &node, StringRef what);
  static std::optional<bool> boolean(const YamlNode &node);

  /// Whether YAML has joined lines of this scalar onto one that holds a `//`.
  bool joinsLinesToComment(const YamlNode &scalar) const;

  /// Counts what is read from `node` against the limit on alias expansion.
  void spend(const YamlNode &node, uint64_t bytes);

private:
  void parse();
  void blameNoBreakSpace() const;
  void collectEntries(const YamlNode &node, StringRef what, unsigned mergeDepth,
                      std::vector<YamlEntry> &entries);

  std::string text;
  std::string file;
  std::vector<StringRef> lines;
  std::deque<YamlNode> nodes;
  uint64_t expandedBytes = 0;
};

constexpr StringRef QuotingHint =
    "; if YAML has misread a Java declaration, quote it or use a '|' block";

} // namespace jvmlayout
