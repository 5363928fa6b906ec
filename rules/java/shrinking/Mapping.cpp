#include "java/shrinking/Mapping.h"
#include "model/Descriptor.h"
#include "support/Errors.h"

#include "llvm/ADT/StringExtras.h"

namespace jvmlayout {
namespace {

constexpr StringRef Arrow = " -> ";

/// The lines of the shrunk method that a mapping's line is about, such as `1:6:`.
StringRef getRange(StringRef line) {
  return line.take_while([](char c) { return llvm::isDigit(c) || c == ':'; });
}

} // namespace

std::string getDeclaration(const Member &member, StringRef separator) {
  const std::optional<MethodType> method = parseMethodDescriptor(member.descriptor);
  if (!method)
    return concat(getJavaType(member.descriptor), " ", member.name);
  return concat(getJavaType(method->result), " ", member.name, "(",
                llvm::join(llvm::map_range(method->parameters, getJavaType), separator), ")");
}

Mapping::Mapping(std::string content, const std::string &file) : text(std::move(content)) {
  Class *current = nullptr;
  unsigned number = 0;
  for (const StringRef whole : llvm::split(text, '\n')) {
    ++number;
    const StringRef line = whole.trim();
    if (line.empty() || line.starts_with("#"))
      continue;
    auto [from, to] = line.split(Arrow);
    if (to.consume_back(":"))
      current = &(classes[from.trim()] = {to.trim(), {whole.end(), 0}});
    else if (current && !to.empty())
      current->members = {current->members.begin(),
                          static_cast<size_t>(whole.end() - current->members.begin())};
    else
      throw InputError("this is not a line of a mapping.txt, such as 'com.acme.Engine -> a.b:'",
                       {file, number, 1});
  }
}

std::optional<StringRef> Mapping::getNewName(StringRef className) const {
  const auto found = classes.find(className);
  return found == classes.end() ? std::nullopt : std::optional(found->second.newName);
}

std::optional<StringRef> Mapping::getNewName(StringRef className, const Member &member) const {
  std::vector<StringRef> lines;
  for (const StringRef line : llvm::split(classes.lookup(className).members, '\n'))
    if (!line.trim().starts_with("#"))
      lines.push_back(line.trim());
  const std::string expected = getDeclaration(member, ",");
  for (const auto &[index, line] : llvm::enumerate(lines)) {
    const StringRef range = getRange(line);
    const auto [from, to] = line.drop_front(range.size()).split(Arrow);
    // A method that was inlined is listed ahead of its caller, for the same lines.
    const bool isInlined = !range.empty() && index + 1 < lines.size() &&
                           getRange(lines[index + 1]) == range &&
                           lines[index + 1].split(Arrow).second == to;
    if (from.split(':').first == expected && !isInlined)
      return to;
  }
  return std::nullopt;
}

} // namespace jvmlayout
