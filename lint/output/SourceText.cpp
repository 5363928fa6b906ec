#include "output/SourceText.h"

#include "support/Files.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MemoryBuffer.h"

namespace jvmlayout {

StringRef SourceText::lineAt(const FileLocation &location) {
  if (location.line == 0)
    return {};
  const auto [entry, isNew] = files.try_emplace(location.file);
  File &file = entry->second;
  if (isNew) {
    if (const auto buffer = llvm::MemoryBuffer::getFile(location.file))
      file.text = decodeText((*buffer)->getBuffer());
    llvm::append_range(file.lines, llvm::split(file.text, '\n'));
  }
  return location.line <= file.lines.size() ? file.lines[location.line - 1].rtrim('\r')
                                            : StringRef();
}

} // namespace jvmlayout
