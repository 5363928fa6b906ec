#include "sources/database/PrecompiledHeaders.h"

#include "support/Files.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

namespace jvmlayout {
namespace {

/// CMake lists the headers to precompile in a file that declares itself a system header. That would
/// make system headers of them too, in which directives are not read. So they take its place.
std::vector<std::string> headersBehind(const std::string &header, StringRef directory) {
  if (llvm::sys::path::stem(header) != "cmake_pch")
    return {header};
  const auto list = llvm::MemoryBuffer::getFile(joinPath(directory, header));
  if (!list)
    return {header};
  std::vector<std::string> headers;
  for (StringRef line : llvm::split((*list)->getBuffer(), '\n'))
    if (line.consume_front("#include "))
      headers.push_back(line.trim("\"<> \r").str());
  return headers;
}

using Arguments = std::vector<std::string>;

/// `replace` gets each flag that forces a header, and adds what is to stand in its place.
void replaceForcedHeaders(
    CompileCommand &command,
    llvm::function_ref<void(StringRef, const std::string &, Arguments &)> replace) {
  Arguments kept;
  for (ArrayRef<std::string> rest = command.arguments; !rest.empty();) {
    // The flag and its value may each follow an -Xclang.
    const size_t step = rest.front() == "-Xclang" ? 2 : 1;
    const StringRef flag = rest.size() < 2 * step ? StringRef() : rest[step - 1];
    if (flag == "-include" || flag == "-include-pch") {
      replace(flag, rest[2 * step - 1], kept);
      rest = rest.drop_front(2 * step);
    } else {
      kept.push_back(rest.front());
      rest = rest.drop_front();
    }
  }
  command.arguments = std::move(kept);
}

} // namespace

void PrecompiledHeaders::learnFrom(const CompileCommand &command) {
  const auto flag = llvm::find(command.arguments, "-o");
  if (isHeader(command.file) && command.arguments.end() - flag > 1)
    sources[canonicalPath(flag[1], command.directory)] = command.file;
}

std::string PrecompiledHeaders::sourceOfIncluded(const CompileCommand &command,
                                                 const std::string &name) const {
  // GCC takes NAME.gch from the include path, where Meson puts it with no header beside it.
  for (StringRef directory : command.arguments)
    if (directory.consume_front("-I") && !sources.empty())
      if (const auto source =
              sources.find(canonicalPath(joinPath(directory, name + ".gch"), command.directory));
          source != sources.end())
        return source->second;
  return name;
}

std::string PrecompiledHeaders::sourceOfCompiled(const CompileCommand &command,
                                                 const std::string &path) const {
  if (const auto source = sources.find(canonicalPath(path, command.directory));
      source != sources.end())
    return source->second;
  const std::string beside = StringRef(path).rsplit('.').first.str();
  return beside != path && llvm::sys::fs::exists(joinPath(command.directory, beside)) ? beside : "";
}

void PrecompiledHeaders::replaceIn(CompileCommand &command) const {
  std::vector<std::string> included;
  replaceForcedHeaders(command, [&](StringRef flag, const std::string &value, Arguments &kept) {
    const std::string source =
        flag == "-include" ? sourceOfIncluded(command, value) : sourceOfCompiled(command, value);
    for (const std::string &header : headersBehind(source, command.directory)) {
      if (header.empty() || llvm::is_contained(included, header))
        continue;
      included.push_back(header);
      // Given a plain -include, Clang's driver would seek a precompiled header again.
      kept.insert(kept.end(), {"-Xclang", "-include", "-Xclang", header});
    }
  });
}

void dropForcedHeaders(CompileCommand &command) {
  replaceForcedHeaders(command, [](StringRef, const std::string &, Arguments &) {});
}

} // namespace jvmlayout
