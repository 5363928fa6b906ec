#include "output/findings/Baseline.h"

#include "output/Json.h"
#include "output/Terminal.h"
#include "output/findings/Fingerprints.h"
#include "support/Errors.h"
#include "support/Files.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"

#include <set>

namespace jvmlayout {
namespace {

constexpr int64_t Version = 1;
constexpr uint64_t LargestBaseline = 256U << 20;

/// With one finding a line and no line numbers, so that a baseline changes little and merges well.
std::string listText(ArrayRef<Finding> findings) {
  std::multiset<std::string> lines;
  for (const auto &[finding, fingerprint] : llvm::zip(findings, getFingerprints(findings))) {
    lines.insert(concat("\n  {\"file\": ", jsonText(displayPath(finding.location.file)),
                        ", \"check\": \"", finding.check, "\", \"fingerprint\": \"", fingerprint,
                        "\", \"message\": ", jsonText(finding.message), "}"));
  }
  return concat("[", llvm::join(lines, ","), "\n]");
}

std::vector<Finding> getSites(const Results &results) {
  return asFindings(results.unchecked, "unchecked", Level::Remark);
}

/// What a message is about, which tells apart the faults on one line: the names in its claim, and
/// which parameter or row. Its wording, VMs, figures and advice may all change.
std::string getSubject(StringRef message) {
  std::set<std::string> names;
  StringRef previous;
  for (StringRef rest = message.split("; ").first; !rest.empty(); rest = rest.ltrim(", ")) {
    const bool isQuoted = rest.starts_with("'");
    if (isQuoted && previous == "on")
      break;
    // A method's parameters are a part of its name.
    const bool isMethod = !rest.starts_with("(") && rest.split(' ').first.contains('(');
    const size_t end =
        isQuoted || isMethod ? rest.find(isQuoted ? '\'' : ')', 1) : rest.find_first_of(", ");
    const StringRef word = rest.take_front(end);
    if (isQuoted || word.contains('.') || (word.size() > 1 && llvm::any_of(word, llvm::isUpper)) ||
        isOneOf(previous, {"parameter", "argument", "row"}))
      names.insert(word.str());
    previous = word;
    rest = rest.substr(word.size() + (isQuoted || isMethod));
  }
  return llvm::join(names, " ");
}

template <typename Item>
void removeMarked(std::vector<Item> &items, const std::vector<bool> &marks) {
  std::vector<Item> kept;
  for (size_t index = 0; index < items.size(); ++index)
    if (!marks[index])
      kept.push_back(std::move(items[index]));
  items = std::move(kept);
}

} // namespace

Baseline::Baseline(const std::string &file) {
  auto refuse = [&](const std::string &cause) {
    return InputError("this is not a baseline: " + cause, {file});
  };
  llvm::Expected<llvm::json::Value> json = parseJson(decodeText(readFile(file, LargestBaseline)));
  if (!json)
    throw refuse(llvm::toString(json.takeError()));
  const llvm::json::Object *root = json->getAsObject();
  const std::optional<int64_t> version = root ? root->getInteger("version") : std::nullopt;
  if (version && version != Version)
    throw InputError(
        concat("unknown baseline version ", *version, "; this release reads version ", Version),
        {file});
  const llvm::json::Array *list = version ? root->getArray("baseline") : nullptr;
  if (!list)
    throw refuse("it needs 'version' and 'baseline', as --write-baseline writes them");
  llvm::json::Array items = *list;
  if (const llvm::json::Array *sites = root->getArray("unchecked"))
    items.insert(items.end(), sites->begin(), sites->end());
  for (const llvm::json::Value &item : items) {
    const llvm::json::Object *entry = item.getAsObject();
    if (!entry || !entry->getString("fingerprint"))
      throw refuse(concat("entry ", entries.size() + 1, " has no 'fingerprint'"));
    entries.emplace_back(*entry->getString("fingerprint"),
                         entry->getString("message").value_or(""));
  }
}

void Baseline::write(const std::string &file, const Results &results) {
  if (uint64_t size = 0; !llvm::sys::fs::file_size(file, size) && size > 0)
    std::ignore = Baseline(file);
  const std::string text = concat(
      "{\"version\": ", Version, ", \"baseline\": ", listText(results.findings),
      results.unchecked.empty() ? "" : ", \"unchecked\": " + listText(getSites(results)), "}\n");
  llvm::Error error = llvm::writeToOutput(file, [&](llvm::raw_ostream &out) {
    out << text;
    return llvm::Error::success();
  });
  if (error)
    throw InputError(
        "cannot write the baseline: " + llvm::errorToErrorCode(std::move(error)).message(), {file});
}

std::vector<bool> Baseline::findKnown(ArrayRef<Finding> findings) const {
  const std::vector<std::string> fingerprints = getFingerprints(findings);
  std::vector<Finding> relocated;
  for (const Finding &finding : findings)
    relocated.push_back({finding.check, finding.level,
                         finding.secondaryLocation.value_or(finding.location), finding.message});
  const std::vector<std::string> secondaryFingerprints = getFingerprints(relocated);
  std::vector<bool> isKnown(findings.size());
  std::multiset<Entry> unused(entries.begin(), entries.end());
  auto match = [&](llvm::function_ref<std::string(StringRef)> getKey) {
    for (size_t index = 0; index < findings.size(); ++index)
      for (const std::string &fingerprint : {fingerprints[index], secondaryFingerprints[index]})
        if (!isKnown[index])
          isKnown[index] = !unused.extract({fingerprint, getKey(findings[index].message)}).empty();
  };
  match([](StringRef message) { return message.str(); });
  // The mark sets a subject with no names apart from an entry with no message.
  auto subject = [](StringRef message) { return message.empty() ? "" : "=" + getSubject(message); };
  for (const auto &[fingerprint, message] : std::exchange(unused, {}))
    unused.emplace(fingerprint, subject(message));
  match(subject);
  match([](StringRef) { return std::string(); });
  return isKnown;
}

void Baseline::removeKnown(Results &results) const {
  removeMarked(results.findings, findKnown(results.findings));
  removeMarked(results.unchecked, findKnown(getSites(results)));
}

} // namespace jvmlayout
