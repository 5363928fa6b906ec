#pragma once

#include "java/classes/ByteReader.h"
#include "java/classes/ClassSource.h"

#include "llvm/ADT/StringMap.h"

#include <array>
#include <functional>

namespace jvmlayout {

/// A JDK's `lib/modules`. Only its index is held in memory, and never the whole file, which would
/// cost more than everything else together.
class Jimage : public ClassSource {
public:
  /// Returns a slice that lies within the image.
  using ReadSlice = std::function<std::string(uint64_t offset, uint64_t size)>;

  Jimage(std::string path, uint64_t fileSize, ReadSlice readSlice);
  static std::unique_ptr<Jimage> open(const std::string &path);

  std::optional<ClassBytes> read(StringRef className) override;
  std::vector<std::string> list() override;

private:
  enum Attribute : uint8_t {
    End,
    Module,
    Parent,
    Base,
    Extension,
    Offset,
    CompressedSize,
    FullSize,
    AttributeCount
  };
  using Location = std::array<uint64_t, AttributeCount>;

  void readIndex();
  std::string slice(uint64_t offset, uint64_t size) const;
  uint32_t tableValue(StringRef table, uint32_t slot) const;
  StringRef stringAt(uint64_t offset) const;
  Location locationAt(uint32_t slot) const;
  std::string pathInModule(const Location &location) const;
  std::optional<Location> locate(StringRef module, StringRef path) const;
  const std::vector<StringRef> &getModules(StringRef package);
  std::string getContent(const Location &location) const;

  std::string file;
  uint64_t fileSize;
  ReadSlice readSlice;
  llvm::endianness order = llvm::endianness::little;
  std::string index;
  uint32_t slots = 0;
  StringRef redirects, offsets, locations, strings;
  llvm::StringMap<std::vector<StringRef>> modulesByPackage;
};

/// Undoes `jlink --compress`. `stringAt` reads the image's string table.
std::string expandResource(std::string bytes, llvm::endianness order,
                           llvm::function_ref<StringRef(uint64_t)> stringAt);

} // namespace jvmlayout
