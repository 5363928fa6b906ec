#include "lsp/Protocol.h"

#include "support/Files.h"

#include "llvm/ADT/StringExtras.h"

namespace jvmlayout {
namespace {

using llvm::json::Array;
using llvm::json::Object;

Object toJson(Position position) {
  return Object{{"line", position.line}, {"character", position.character}};
}

Object toJson(const Span &span) {
  return Object{{"start", toJson(span.start)}, {"end", toJson(span.end)}};
}

int getSeverity(Level level) {
  if (level == Level::Error)
    return 1;
  return level == Level::Warning ? 2 : 3;
}

} // namespace

MessagePart MessagePart::operator[](StringRef key) const {
  const Object *object = value ? value->getAsObject() : nullptr;
  return MessagePart(object ? object->get(key) : nullptr, key.str());
}

std::vector<MessagePart> MessagePart::items() const {
  std::vector<MessagePart> parts;
  if (const Array *array = value ? value->getAsArray() : nullptr)
    for (const llvm::json::Value &item : *array)
      parts.emplace_back(&item, name);
  return parts;
}

std::optional<StringRef> MessagePart::optionalText() const {
  return value ? value->getAsString() : std::nullopt;
}

std::optional<int64_t> MessagePart::optionalNumber() const {
  return value ? value->getAsInteger() : std::nullopt;
}

StringRef MessagePart::text() const {
  if (const std::optional<StringRef> found = optionalText())
    return *found;
  throw BadParameters(quote(name) + " must be a string");
}

Position MessagePart::position() const {
  const int64_t line = (*this)["line"].optionalNumber().value_or(-1);
  const int64_t character = (*this)["character"].optionalNumber().value_or(-1);
  if (line < 0 || character < 0)
    throw BadParameters(quote(name) + " must have a 'line' and a 'character'");
  return {static_cast<unsigned>(line), static_cast<unsigned>(character)};
}

std::string MessagePart::path() const {
  StringRef rest = text();
  if (!rest.consume_front("file:"))
    return "";
  if (rest.consume_front("//"))
    rest = rest.substr(rest.find('/'));
  return canonicalPath(percentDecoded(rest));
}

const TextIndex &FindingEncoder::getText(const std::string &path) {
  if (!texts.contains(path))
    texts.emplace(path, workspace.getText(path));
  return texts.at(path);
}

// The editor may know an open file by a symbolic link.
std::string FindingEncoder::getUri(const std::string &path) const {
  const Document *document = workspace.find(path);
  return document ? document->uri : "file://" + uriPath(path);
}

Span FindingEncoder::getSpan(const FileLocation &location) {
  return location.line == 0 ? Span() : getText(location.file).tokenAt(location);
}

Object FindingEncoder::diagnostic(const Finding &finding) {
  Array related;
  for (const DiagnosticNote &note : finding.notes)
    related.push_back(Object{{"location", Object{{"uri", getUri(note.location.file)},
                                                 {"range", toJson(getSpan(note.location))}}},
                             {"message", jsonText(note.message)}});
  Object result{{"range", toJson(getSpan(finding.location))},
                {"severity", getSeverity(finding.level)},
                {"source", "jvm-layout"},
                {"message", jsonText(finding.message)},
                {"relatedInformation", std::move(related)}};
  if (!finding.check.empty())
    result["code"] = finding.check;
  return result;
}

Object FindingEncoder::codeAction(const Finding &finding) {
  Object changes;
  for (const Edit &edit : finding.fix->edits) {
    const TextRange &range = edit.range;
    const TextIndex &text = getText(range.file);
    const Span span{text.getPosition(range.offset), text.getPosition(range.offset + range.length)};
    changes.try_emplace(getUri(range.file), Array())
        .first->second.getAsArray()
        ->push_back(Object{{"range", toJson(span)}, {"newText", jsonText(edit.replacement)}});
  }
  return Object{
      {"title", jsonText(concat(finding.fix->title,
                                finding.fix->isSafe() ? "" : " (may change other code)"))},
      {"kind", "quickfix"},
      // Editors apply a preferred action without asking.
      {"isPreferred", finding.fix->isSafe()},
      {"diagnostics", Array{diagnostic(finding)}},
      {"edit", Object{{"changes", std::move(changes)}}}};
}

} // namespace jvmlayout
