#include "java/spec/Yaml.h"

#include "java/spec/JavaTokens.h"
#include "support/Errors.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/YAMLParser.h"

#include <sstream>
#include <yaml-cpp/depthguard.h>
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/parser.h>

namespace jvmlayout {
namespace {

constexpr uint64_t LargestExpansion = 48U << 20;
constexpr size_t LongestValue = 4U << 20;
constexpr size_t MaxNodes = 1'000'000;
constexpr size_t MaxPunctuation = 2'000'000;
constexpr unsigned DeepestMerge = 32;

FileLocation getMarkLocation(const std::string &file, const YAML::Mark &mark) {
  return {file, static_cast<unsigned>(std::max(mark.line, 0)) + 1,
          static_cast<unsigned>(std::max(mark.column, 0)) + 1};
}

/// Builds plain nodes from the parser's events, which is far cheaper than going through YAML::Node.
class TreeBuilder : public YAML::EventHandler {
public:
  TreeBuilder(std::deque<YamlNode> &nodes, const std::string &file) : nodes(nodes), file(file) {}

  void OnDocumentStart(const YAML::Mark & /*mark*/) override {}
  void OnDocumentEnd() override {}
  void OnNull(const YAML::Mark &mark, YAML::anchor_t anchor) override {
    YamlNode &node = add(YamlNode::Null, mark, anchor);
    // The parser marks a missing value at the next token, which may be lines away from its key.
    if (!open.empty() && open.back()->kind == YamlNode::Mapping &&
        open.back()->children.size() % 2 == 0) {
      const YamlNode &key = *open.back()->children.end()[-2];
      node.line = key.line;
      node.column = key.column;
    }
  }
  void OnAlias(const YAML::Mark & /*mark*/, YAML::anchor_t anchor) override {
    if (!open.empty())
      open.back()->children.push_back(anchors.at(anchor));
  }
  void OnScalar(const YAML::Mark &mark, const std::string &tag, YAML::anchor_t anchor,
                const std::string &value) override {
    YamlNode &node = add(YamlNode::Scalar, mark, anchor);
    node.text = value;
    node.isQuoted = tag == "!";
  }
  void OnSequenceStart(const YAML::Mark &mark, const std::string & /*tag*/, YAML::anchor_t anchor,
                       YAML::EmitterStyle::value /*style*/) override {
    open.push_back(&add(YamlNode::Sequence, mark, anchor));
  }
  void OnMapStart(const YAML::Mark &mark, const std::string & /*tag*/, YAML::anchor_t anchor,
                  YAML::EmitterStyle::value /*style*/) override {
    open.push_back(&add(YamlNode::Mapping, mark, anchor));
  }
  void OnSequenceEnd() override { open.pop_back(); }
  void OnMapEnd() override { open.pop_back(); }

private:
  YamlNode &add(YamlNode::Kind kind, const YAML::Mark &mark, YAML::anchor_t anchor) {
    const FileLocation location = getMarkLocation("", mark);
    if (nodes.size() >= MaxNodes)
      throw InputError(concat("the spec has more than the limit of ", MaxNodes, " values"),
                       getMarkLocation(file, mark));
    YamlNode &node =
        nodes.emplace_back(YamlNode{kind, false, location.line, location.column, {}, {}});
    if (anchor != YAML::NullAnchor) {
      anchors.resize(std::max(anchors.size(), anchor + 1));
      anchors[anchor] = &node;
    }
    if (!open.empty())
      open.back()->children.push_back(&node);
    return node;
  }

  std::deque<YamlNode> &nodes;
  const std::string &file;
  std::vector<YamlNode *> open;
  std::vector<const YamlNode *> anchors;
};

std::string hintFor(const YAML::Exception &error, StringRef line) {
  if (error.msg == YAML::ErrorMsg::EOF_IN_SCALAR)
    return "; a quote is not closed";
  if (line.take_while(llvm::isSpace).contains('\t'))
    return "; indent with spaces, not tabs";
  if (line.starts_with("```"))
    return "; remove the Markdown fence";
  if (error.msg == YAML::ErrorMsg::UNKNOWN_ANCHOR || error.msg == YAML::ErrorMsg::ALIAS_NOT_FOUND)
    return "; quote a value that starts with '*'";
  return line.find_first_of("@[<=") == StringRef::npos ? "" : QuotingHint.str();
}

} // namespace

YamlDocument::YamlDocument(std::string text, std::string file)
    : text(std::move(text)), file(std::move(file)) {
  llvm::append_range(lines, llvm::split(this->text, '\n'));
  if (lines.front().rtrim('\r').contains('\r') && !lines.front().contains('\0'))
    throw InputError("the lines end in a lone CR; save the file with LF or CRLF",
                     {this->file, 1, 1});
  // The parser can queue a whole file's tokens before it reports one node.
  auto isPunctuation = [](char character) {
    return StringRef("[{,:?&*!\"'-|>#").contains(character);
  };
  if (static_cast<size_t>(llvm::count_if(this->text, isPunctuation)) > MaxPunctuation)
    throw InputError(
        concat("the spec has more than the limit of ", MaxPunctuation, " YAML punctuation marks"),
        {this->file, 1, 1});
  try {
    parse();
  } catch (const YAML::DeepRecursion &error) {
    throw InputError("the YAML nests deeper than the limit of about 500 levels",
                     getMarkLocation(this->file, error.mark));
  } catch (const YAML::Exception &error) {
    blameNoBreakSpace();
    const FileLocation location = getMarkLocation(this->file, error.mark);
    throw InputError(concat("malformed YAML: ", llvm::json::fixUTF8(error.msg),
                            hintFor(error, getLine(this->text, location.line))),
                     location);
  }
}

/// YAML takes one for a letter, and then fails somewhere else.
void YamlDocument::blameNoBreakSpace() const {
  for (const auto &[index, line] : llvm::enumerate(lines)) {
    const StringRef content = line.ltrim(" -");
    const StringRef value = content.split(':').second;
    if (content.starts_with("#"))
      continue;
    for (const StringRef rest : {content, value})
      if (rest.starts_with(NoBreakSpace))
        throw InputError("this is a no-break space; replace it with a plain one",
                         {file, static_cast<unsigned>(index + 1),
                          static_cast<unsigned>(line.size() - rest.size() + 1)});
  }
}

void YamlDocument::parse() {
  // With a final line end, the parser lets an unclosed quote swallow the rest of the file.
  std::istringstream stream(StringRef(text).rtrim().str());
  YAML::Parser parser(stream);
  TreeBuilder builder(nodes, file);
  if (!parser.HandleNextDocument(builder))
    nodes.emplace_back();
  // A closing `---` starts an empty document, which is harmless. The loop is bounded because on a
  // stray comma the parser finds documents for ever.
  for (unsigned extra = 0; extra < 2; ++extra) {
    const size_t first = nodes.size();
    if (!parser.HandleNextDocument(builder))
      return;
    if (nodes.at(first).kind != YamlNode::Null || extra > 0)
      fail(nodes[first], "malformed YAML: more follows the end of the first document");
  }
}

std::optional<FileLocation> YamlDocument::Locator::findLine(StringRef text) const {
  // Only indentation, a quote or an anchor comes before the text.
  constexpr size_t ReachabilityQuery = 256;
  text = text.take_front(ReachabilityQuery / 2);
  auto sourceFrom = [&](size_t number, size_t column) {
    return number > document.lines.size()
               ? ""
               : document.lines[number - 1].substr(column - 1, ReachabilityQuery);
  };
  // A block's text starts on the line after its mark, which may follow an anchor.
  const StringRef head = sourceFrom(scalar.line, scalar.column);
  const StringRef style = head.starts_with("&") ? head.split(' ').second.ltrim() : head;
  const bool isBlock = style.starts_with("|") || style.starts_with(">");
  const auto number = static_cast<unsigned>(scalar.line + line - (isBlock ? 0 : 1));
  const unsigned column = number == scalar.line ? scalar.column : 1;
  const size_t found = sourceFrom(number, column).find(text);
  if (found == StringRef::npos)
    return std::nullopt;
  return FileLocation{document.file, number, static_cast<unsigned>(column + found)};
}

FileLocation YamlDocument::Locator::getFileLocation(size_t offset) {
  const StringRef value = scalar.text;
  if (offset >= next) {
    for (; offset >= next && next <= value.size(); ++line) {
      start = next;
      next = std::min(value.find('\n', start), value.size()) + 1;
    }
    location = findLine(value.slice(start, next - 1));
  }
  if (!location)
    return document.getFileLocation(scalar);
  return {location->file, location->line, static_cast<unsigned>(location->column + offset - start)};
}

bool YamlDocument::joinsLinesToComment(const YamlNode &scalar) const {
  if (scalar.line > lines.size() || !StringRef(scalar.text).contains("//"))
    return false;
  StringRef rest = source().substr(lines[scalar.line - 1].data() - text.data() + scalar.column - 1);
  // Between double quotes, the text may differ from its source by escapes alone.
  const bool hasEscapes = rest.starts_with("\"") && rest.split('\n').first.contains('\\');
  for (const StringRef line : llvm::split(scalar.text, '\n')) {
    const size_t found = rest.find(line.substr(line.find("//")).split('\'').first.rtrim());
    if (found == StringRef::npos)
      return !hasEscapes;
    rest = rest.substr(found);
  }
  return false;
}

void YamlDocument::fail(const YamlNode &node, const std::string &message) const {
  throw InputError(message, getFileLocation(node));
}

void YamlDocument::spend(const YamlNode &node, uint64_t bytes) {
  expandedBytes += bytes;
  if (expandedBytes > LargestExpansion)
    fail(node,
         concat("aliases expand the spec past the limit of ", LargestExpansion >> 20, " MiB"));
}

void YamlDocument::collectEntries(const YamlNode &node, StringRef what, unsigned mergeDepth,
                                  std::vector<YamlEntry> &entries) {
  if (node.kind != YamlNode::Mapping && node.kind != YamlNode::Null)
    fail(node, concat(what, " must be a mapping of keys to values"));
  if (mergeDepth > DeepestMerge)
    fail(node, concat("merge keys nest deeper than the limit of ", DeepestMerge));
  spend(node, 4 * (node.children.size() + 1));
  llvm::StringMap<unsigned> lineOfKey;
  const YamlNode *merged = nullptr;
  for (size_t index = 0; index + 1 < node.children.size(); index += 2) {
    const YamlNode &key = *node.children[index];
    const auto [first, isNew] = lineOfKey.try_emplace(scalar(key, "a key"), key.line);
    if (!isNew)
      fail(key,
           concat("repeated key ", quote(key.text), "; it is first given on line ", first->second));
    if (key.text == "<<")
      merged = node.children[index + 1];
    else
      entries.push_back({key, *node.children[index + 1]});
  }
  if (merged)
    for (const YamlNode *source : items(*merged))
      collectEntries(*source, "what '<<' merges", mergeDepth + 1, entries);
}

std::vector<YamlEntry> YamlDocument::entries(const YamlNode &node, StringRef what,
                                             ArrayRef<StringRef> keys) {
  std::vector<YamlEntry> all;
  collectEntries(node, what, 0, all);
  std::vector<YamlEntry> winners;
  llvm::StringSet<> seen;
  for (const YamlEntry &entry : all) {
    const std::string &key = entry.key.text;
    if (!keys.empty() && !llvm::is_contained(keys, key)) {
      if (StringRef(key).contains(NoBreakSpace))
        blameNoBreakSpace();
      const std::vector<std::string> known(keys.begin(), keys.end());
      const std::string hint = didYouMean(key, known);
      fail(entry.key, concat("unknown key ", quote(key), " in ", what,
                             hint.empty() ? "; the keys are " + formatQuotedList(known) : hint));
    }
    if (seen.insert(key).second)
      winners.push_back(entry);
  }
  return winners;
}

std::vector<const YamlNode *> YamlDocument::items(const YamlNode &node) {
  spend(node, 4 * node.children.size());
  if (node.kind == YamlNode::Sequence || node.kind == YamlNode::Null)
    return node.children;
  return {&node};
}

const std::string &YamlDocument::scalar(const YamlNode &node, StringRef what) {
  if (node.kind != YamlNode::Scalar || node.text.empty())
    fail(node, concat(what, node.children.empty() ? " needs a value" : " must be a single value"));
  if (node.text.size() > LongestValue)
    fail(node, concat(what, " is longer than the limit of ", LongestValue >> 20, " MiB"));
  spend(node, node.text.size());
  if (!llvm::json::isUTF8(node.text))
    fail(node, "this text is not UTF-8; save the file as UTF-8");
  return node.text;
}

uint32_t YamlDocument::number(const YamlNode &node, StringRef what) {
  StringRef digits = StringRef(scalar(node, what)).trim();
  const unsigned radix = digits.consume_front("0x") ? 16 : 10;
  uint32_t value = 0;
  if (digits.getAsInteger(radix, value))
    fail(node, concat(what, " must be a whole number, not ", quote(node.text)));
  return value;
}

std::optional<bool> YamlDocument::boolean(const YamlNode &node) {
  return llvm::yaml::parseBool(node.text);
}

} // namespace jvmlayout
