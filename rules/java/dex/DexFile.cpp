#include "java/dex/DexFile.h"

#include <zlib.h>

namespace jvmlayout::dex {
namespace {

constexpr unsigned OldestVersion = 35;
/// From this version on, one file may hold several.
constexpr unsigned ContainerVersion = 41;
constexpr uint32_t HeaderSize = 112;
constexpr uint32_t LittleEndian = 0x12345678;
constexpr size_t MaxInContainer = 1000;

} // namespace

DexFile::DexFile(std::string content, std::string path, std::string name, Checksum checksum)
    : bytes(std::move(content)), file(std::move(path)), entry(std::move(name)) {
  try {
    uint32_t header = readHeader(0, checksum);
    for (size_t count = 1; header < bytes.size(); header = readHeader(header, checksum))
      if (++count > MaxInContainer)
        throw InputError(concat("it holds more than the limit of ", MaxInContainer, " files"));
  } catch (const InputError &error) {
    throw errorRecovery(error.what());
  }
}

InputError DexFile::errorRecovery(StringRef what) const {
  return InputError(
      concat("cannot read the DEX file", entry.empty() ? "" : " " + quote(entry), ": ", what),
      {file});
}

uint32_t DexFile::readHeader(uint32_t header, Checksum checksum) {
  Tables tables(bytes, header);
  ByteReader reader = tables.at(header);
  unsigned version = 0;
  if (!reader.rest().starts_with("dex\n") || reader.take(8).substr(4, 3).getAsInteger(10, version))
    throw InputError("it does not start as a DEX file does");
  if (version < OldestVersion || version > ContainerVersion)
    throw InputError(concat("its version is ", version, ", and only ", OldestVersion, " to ",
                            ContainerVersion, " are known"));
  const uint32_t expected = reader.u4();
  const size_t summedFrom = reader.offset();
  // Its SHA-1 signature.
  reader.take(20);
  const uint32_t size = reader.u4();
  if (reader.u4() < HeaderSize || size < HeaderSize || reader.u4() != LittleEndian)
    throw InputError("its header is malformed");
  const StringRef summed = tables.at(header).take(size).drop_front(summedFrom - header);
  if (checksum == Verified && adler32(1, summed.bytes_begin(), summed.size()) != expected)
    throw InputError("its checksum is wrong");

  for (uint32_t index = 0; index < tables.getSize(Tables::Classes); ++index)
    classes.try_emplace(tables.className(tables.row(Tables::Classes, index).u4()), header, index);
  return version < ContainerVersion ? bytes.size() : header + size;
}

std::optional<ClassBytes> DexFile::read(StringRef className) {
  const auto found = classes.find(className);
  if (found == classes.end())
    return std::nullopt;
  const auto [header, index] = found->second;
  try {
    return ClassBytes{"", file, entry, std::make_shared<DexClass>(Tables(bytes, header), index)};
  } catch (const InputError &error) {
    throw errorRecovery(concat("in ", className, ", ", error.what()));
  }
}

std::vector<std::string> DexFile::list() {
  std::vector<std::string> names;
  for (const StringRef name : classes.keys())
    names.push_back(name.str());
  return names;
}

} // namespace jvmlayout::dex
