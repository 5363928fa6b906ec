#include "lsp/WatchedDisk.h"

#include "support/Files.h"

namespace jvmlayout {

size_t getStamp(const llvm::Twine &path) {
  llvm::sys::fs::file_status status;
  if (llvm::sys::fs::status(path, status))
    return 0;
  if (llvm::sys::fs::is_directory(status))
    return 1;
  return llvm::hash_combine(status.getLastModificationTime().time_since_epoch().count(),
                            status.getSize());
}

WatchedDisk::WatchedDisk() : ProxyFileSystem(llvm::vfs::createPhysicalFileSystem()) {}

void WatchedDisk::watch(const llvm::Twine &path) {
  llvm::SmallString<256> absolute;
  path.toVector(absolute);
  if (!makeAbsolute(absolute) && !stamps.contains(absolute))
    stamps[absolute] = getStamp(absolute);
}

llvm::ErrorOr<llvm::vfs::Status> WatchedDisk::status(const llvm::Twine &path) {
  watch(path);
  return ProxyFileSystem::status(path);
}

llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>>
WatchedDisk::openFileForRead(const llvm::Twine &path) {
  watch(path);
  return ProxyFileSystem::openFileForRead(path);
}

bool WatchedDisk::hasChanged(const Overlay &buffers) const {
  return llvm::any_of(stamps, [&](const auto &file) {
    return getStamp(file.getKey()) != file.getValue() &&
           !buffers.contains(canonicalPath(file.getKey()));
  });
}

} // namespace jvmlayout
