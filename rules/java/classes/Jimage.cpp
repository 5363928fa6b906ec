#include "java/classes/Jimage.h"

#include "model/Descriptor.h"

#include "llvm/Support/FileSystem.h"

namespace jvmlayout {
namespace {

namespace fs = llvm::sys::fs;

constexpr uint64_t HeaderSize = 28;
constexpr uint32_t Magic = 0xCAFEDADA;
constexpr uint32_t HashPrime = 0x01000193;
constexpr size_t LongestString = 65535;
constexpr size_t MaxModulesOfPackage = 10'000;

uint32_t computeHash(StringRef name, uint32_t seed) {
  for (const uint8_t byte : name.bytes())
    seed = (seed * HashPrime) ^ byte;
  return seed & 0x7FFFFFFF;
}

} // namespace

std::unique_ptr<Jimage> Jimage::open(const std::string &path) {
  int descriptor = -1;
  uint64_t size = 0;
  std::error_code error = fs::file_size(path, size);
  if (!error)
    error = fs::openFileForRead(path, descriptor);
  if (error)
    throw InputError("cannot read the image: " + error.message(), {path});
  const std::shared_ptr<fs::file_t> handle(new fs::file_t(fs::convertFDToNativeFile(descriptor)),
                                           [](fs::file_t *file) {
                                             std::ignore = fs::closeFile(*file);
                                             delete file;
                                           });
  return std::make_unique<Jimage>(path, size, [handle](uint64_t offset, uint64_t length) {
    std::string bytes(length, '\0');
    if (llvm::expectedToOptional(
            fs::readNativeFileSlice(*handle, {bytes.data(), length}, offset)) != length)
      throw InputError(concat("reading fails at byte ", offset));
    return bytes;
  });
}

Jimage::Jimage(std::string path, uint64_t fileSize, ReadSlice readSlice)
    : file(std::move(path)), fileSize(fileSize), readSlice(std::move(readSlice)) {
  try {
    readIndex();
  } catch (const InputError &error) {
    throw InputError(concat("damaged image: ", error.what()), {file});
  }
}

void Jimage::readIndex() {
  const std::string headerBytes = slice(0, HeaderSize);
  if (ByteReader(headerBytes).u4() == Magic)
    order = llvm::endianness::big;
  ByteReader header(headerBytes, order);
  if (header.u4() != Magic)
    throw InputError("it does not start as a JDK image does");
  if (const uint32_t major = header.u4() >> 16; major != 1)
    throw InputError(concat("its format version ", major, " is not known"));
  header.take(8);
  slots = header.u4();
  const uint64_t tableSize = uint64_t{slots} * 4;
  const uint64_t locationsSize = header.u4();
  const uint64_t stringsSize = header.u4();
  index = slice(HeaderSize, 2 * tableSize + locationsSize + stringsSize);
  ByteReader parts(index);
  redirects = parts.take(tableSize);
  offsets = parts.take(tableSize);
  locations = parts.take(locationsSize);
  strings = parts.rest();
}

std::string Jimage::slice(uint64_t offset, uint64_t size) const {
  if (offset > fileSize || size > fileSize - offset)
    throw InputError(concat("the data is cut short at byte ", fileSize));
  if (size > LargestClassFile)
    throw InputError(concat("a part is larger than the limit of ", LargestClassFile >> 20, " MiB"));
  return readSlice(offset, size);
}

uint32_t Jimage::tableValue(StringRef table, uint32_t slot) const {
  return ByteReader(table.substr(uint64_t{slot} * 4), order).u4();
}

StringRef Jimage::stringAt(uint64_t offset) const {
  const size_t length = strings.substr(offset, LongestString + 1).find('\0');
  if (length == StringRef::npos)
    throw InputError(concat("there is no string at offset ", offset));
  return strings.substr(offset, length);
}

Jimage::Location Jimage::locationAt(uint32_t slot) const {
  Location location{};
  ByteReader reader(locations.substr(tableValue(offsets, slot)));
  // Each kind appears at most once, and later format versions add kinds that are of no use here.
  for (unsigned count = 0; count < 32; ++count) {
    const uint8_t head = reader.u1();
    if (head >> 3 == End)
      return location;
    const uint64_t value = reader.bigEndian((head & 7) + 1);
    if (head >> 3 < AttributeCount)
      location[head >> 3] = value;
  }
  throw InputError(concat("the attributes of entry ", slot, " have no end"));
}

std::string Jimage::pathInModule(const Location &location) const {
  const StringRef parent = stringAt(location[Parent]);
  const StringRef extension = stringAt(location[Extension]);
  return (parent + (parent.empty() ? "" : "/") + stringAt(location[Base]) +
          (extension.empty() ? "" : ".") + extension)
      .str();
}

std::optional<Jimage::Location> Jimage::locate(StringRef module, StringRef path) const {
  if (slots == 0)
    return std::nullopt;
  const std::string name = ("/" + module + "/" + path).str();
  const auto redirect =
      static_cast<int32_t>(tableValue(redirects, computeHash(name, HashPrime) % slots));
  if (redirect == 0)
    return std::nullopt;
  const Location location =
      locationAt(redirect < 0 ? -1 - redirect : computeHash(name, redirect) % slots);
  if (stringAt(location[Module]) != module || pathInModule(location) != path)
    return std::nullopt;
  return location;
}

const std::vector<StringRef> &Jimage::getModules(StringRef package) {
  if (const auto known = modulesByPackage.find(package); known != modulesByPackage.end())
    return known->second;
  std::vector<StringRef> modules;
  if (const std::optional<Location> location = locate("packages", package)) {
    const std::string content = getContent(*location);
    if (content.size() > 8 * MaxModulesOfPackage)
      throw InputError(concat("its package is in more than ", MaxModulesOfPackage, " modules"));
    // Pairs of a flag word and a module's name.
    for (ByteReader reader(content, order); !reader.atEnd();) {
      reader.u4();
      modules.push_back(stringAt(reader.u4()));
    }
  }
  return modulesByPackage[package] = std::move(modules);
}

std::string Jimage::getContent(const Location &location) const {
  const uint64_t offset = HeaderSize + index.size() + std::min(location[Offset], fileSize);
  if (location[CompressedSize] == 0)
    return slice(offset, location[FullSize]);
  return expandResource(slice(offset, location[CompressedSize]), order,
                        [this](uint64_t at) { return stringAt(at); });
}

std::optional<ClassBytes> Jimage::read(StringRef className) {
  const std::string entry = entryOfClassName(className);
  try {
    for (const StringRef module : getModules(getPackage(className)))
      if (const std::optional<Location> location = locate(module, entry))
        return ClassBytes{getContent(*location), file, entry};
  } catch (const InputError &error) {
    throw InputError(concat("cannot read entry ", quote(entry), ": ", error.what()), {file});
  }
  return std::nullopt;
}

std::vector<std::string> Jimage::list() {
  std::vector<std::string> names;
  try {
    uint64_t nameBytes = 0;
    for (uint32_t slot = 0; slot < slots; ++slot) {
      const Location location = locationAt(slot);
      const StringRef module = stringAt(location[Module]);
      const std::string path = pathInModule(location);
      nameBytes += module.size() + path.size();
      if (nameBytes > LargestClassFile)
        throw InputError(concat("its names add up to more than ", LargestClassFile >> 20, " MiB"));
      if (module == "modules" || module == "packages")
        continue;
      if (auto name = classNameOfEntry(path))
        names.push_back(std::move(*name));
    }
  } catch (const InputError &error) {
    throw InputError(concat("damaged image: ", error.what()), {file});
  }
  return names;
}

} // namespace jvmlayout
