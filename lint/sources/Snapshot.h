#pragma once

#include "support/Text.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/VirtualFileSystem.h"

#include <mutex>

namespace jvmlayout {

/// One thing that a parse asked the disk, and a hash of the answer.
struct Observation {
  enum Question : uint8_t { Status, Content, Listing, RealPath };

  Question question = Status;
  /// Absolute.
  std::string path;
  uint64_t fingerprint = 0;
};

/// The disk as one run sees it: each question is put once, and its answer serves every thread.
class Snapshot {
public:
  struct Answer {
    std::error_code error;
    llvm::vfs::Status status;
    std::string realPath;
    std::unique_ptr<llvm::MemoryBuffer> content;
    std::vector<llvm::vfs::directory_entry> listing;
    /// Times play no part in it, so a quick edit is seen and a fresh checkout is no change.
    uint64_t fingerprint = 0;
  };

  const Answer &ask(Observation::Question question, StringRef path);

private:
  struct Slot {
    /// `std::call_once` would make a system call for each question.
    std::mutex mutex;
    bool isAsked = false;
    Answer answer;
  };

  std::mutex mutex;
  std::array<llvm::StringMap<Slot>, Observation::RealPath + 1> slots;
};

/// Shows a snapshot to the parse of one unit, and notes all that is asked, in vain or not.
class ObservedDisk : public llvm::vfs::FileSystem {
public:
  explicit ObservedDisk(Snapshot &snapshot) : snapshot(snapshot) {}

  std::vector<Observation> takeObservations();

  llvm::ErrorOr<llvm::vfs::Status> status(const llvm::Twine &path) override;
  llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>> openFileForRead(const llvm::Twine &path) override;
  llvm::vfs::directory_iterator dir_begin(const llvm::Twine &path, std::error_code &error) override;
  std::error_code getRealPath(const llvm::Twine &path, llvm::SmallVectorImpl<char> &real) override;
  std::error_code setCurrentWorkingDirectory(const llvm::Twine &path) override;
  llvm::ErrorOr<std::string> getCurrentWorkingDirectory() const override { return directory; }

private:
  const Snapshot::Answer &ask(Observation::Question question, const llvm::Twine &path);

  Snapshot &snapshot;
  std::string directory;
  llvm::MapVector<const Snapshot::Answer *, Observation> observations;
};

} // namespace jvmlayout
