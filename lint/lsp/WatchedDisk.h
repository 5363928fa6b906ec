#pragma once

#include "sources/Parser.h"

#include "llvm/ADT/StringMap.h"
#include "llvm/Support/VirtualFileSystem.h"

namespace jvmlayout {

/// The real file system, which remembers what it was asked for and what it found.
class WatchedDisk : public llvm::vfs::ProxyFileSystem {
public:
  WatchedDisk();

  llvm::ErrorOr<llvm::vfs::Status> status(const llvm::Twine &path) override;
  llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>> openFileForRead(const llvm::Twine &path) override;

  /// Files among `buffers` do not count, as their saved text is not read.
  bool hasChanged(const Overlay &buffers) const;

private:
  void watch(const llvm::Twine &path);

  llvm::StringMap<size_t> stamps;
};

/// Differs when a file is written, and when a file or directory comes or goes.
size_t getStamp(const llvm::Twine &path);

} // namespace jvmlayout
