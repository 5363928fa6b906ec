#include "fix/Fixer.h"

#include "support/Errors.h"
#include "support/Files.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FileUtilities.h"

#include <csignal>
#include <list>

namespace jvmlayout {
namespace {

namespace fs = llvm::sys::fs;

/// Blocks every signal that can be blocked, until it is destroyed.
class SignalBlocker {
public:
  SignalBlocker() {
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &previousMask);
  }
  SignalBlocker(const SignalBlocker &) = delete;
  SignalBlocker &operator=(const SignalBlocker &) = delete;
  ~SignalBlocker() { pthread_sigmask(SIG_SETMASK, &previousMask, nullptr); }

private:
  sigset_t previousMask{};
};

void throwIfFailed(std::error_code error, const std::string &path) {
  if (error)
    throw InputError("cannot write the fixed file: " + error.message(), {path});
}

/// A temporary file beside `target`, with its mode and owner. It is removed unless it is committed.
class StagedFile {
public:
  StagedFile(std::string targetPath, StringRef content) : target(std::move(targetPath)) {
    fs::file_status status;
    throwIfFailed(fs::status(target, status), target);
    throwIfFailed(fs::access(target, fs::AccessMode::Write), target);
    int descriptor = -1;
    throwIfFailed(fs::createUniqueFile(target + ".%%%%%%.tmp", descriptor, path), target);
    remover.setFile(path);
    llvm::raw_fd_ostream stream(descriptor, true);
    // Only root may keep another user's ownership, and for anyone else that is no reason to stop.
    std::ignore = fs::changeFileOwnership(descriptor, status.getUser(), status.getGroup());
    stream << content;
    stream.close();
    const std::error_code error = stream.error();
    stream.clear_error();
    throwIfFailed(error, target);
    throwIfFailed(fs::setPermissions(path, status.permissions()), target);
  }

  std::error_code commit() { return fs::rename(path, target); }

  const std::string target;

private:
  llvm::SmallString<256> path;
  llvm::FileRemover remover;
};

} // namespace

void writeChanges(const FileChanges &changes) {
  // LLVM takes the signal for a file size limit as a crash. Ignored, it is a failed write.
  std::signal(SIGXFSZ, SIG_IGN);
  const SignalBlocker blocker;
  // The originals are staged too, so that a rollback needs no free space.
  std::list<StagedFile> fixedFiles;
  std::list<StagedFile> originalFiles;
  for (const auto &[path, change] : changes) {
    if (readFile(path, MaxSourceSize) != change.original)
      throw InputError("the file changed while it was being checked; nothing was fixed", {path});
    fixedFiles.emplace_back(path, change.fixed);
    originalFiles.emplace_back(path, change.original);
  }
  for (StagedFile &file : fixedFiles) {
    const std::error_code error = file.commit();
    if (!error)
      continue;
    for (auto original = originalFiles.begin(); original->target != file.target; ++original)
      if (const std::error_code rollbackError = original->commit())
        throw InputError(concat("the file is fixed, and cannot be restored although ", file.target,
                                " cannot be written: ", rollbackError.message()),
                         {original->target});
    throwIfFailed(error, file.target);
  }
}

} // namespace jvmlayout
