#include "Fuzzing.h"
#include "foreign/java/Reader.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FileUtilities.h"

#include <deque>

namespace jvmlayout {
namespace {

constexpr StringRef Magic = "\xCA\xFE\xBA\xBE";
constexpr size_t MaxClasses = 8;

void requireSound(const foreign::Type &group) {
  uint64_t end = 0;
  for (const foreign::Slot &member : group.members) {
    require(group.kind == foreign::Type::Union || member.offset >= end, "members overlap");
    end = member.offset + member.type->size;
    require(end <= group.size, "a member lies outside its struct");
  }
}

/// The input is class files, one after the other.
void fuzz(StringRef bytes) {
  std::vector<std::string> paths;
  std::deque<llvm::FileRemover> removers;
  for (const StringRef part : llvm::split(bytes, Magic)) {
    if (part.empty() || paths.size() == MaxClasses)
      continue;
    int descriptor = 0;
    llvm::SmallString<128> path;
    require(!llvm::sys::fs::createTemporaryFile("fuzz", "class", descriptor, path),
            "no temporary file can be made");
    removers.emplace_back(path);
    llvm::raw_fd_ostream(descriptor, true) << Magic << part;
    paths.emplace_back(path);
  }
  static const Spec spec;
  static const SpecClasses specClasses(spec);
  Classes classes(specClasses, paths, 25, std::nullopt);
  const foreign::Target target(bytes.size() % 2 ? "x86_64-linux-gnu" : "i686-w64-mingw32");
  const foreign::Declarations found =
      foreign::readDeclarations(foreign::ForeignCode(classes), target, {});
  for (const foreign::StructDeclaration &each : llvm::make_second_range(found.structs)) {
    require(each.type || !each.inconclusiveReason.empty(),
            "a struct is undecided without a reason");
    if (each.type)
      requireSound(*each.type);
  }
}

} // namespace
} // namespace jvmlayout

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  return jvmlayout::fuzzWith(data, size, jvmlayout::fuzz);
}
