#include "sources/Snapshot.h"

#include "support/Files.h"

#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"

namespace jvmlayout {
namespace {

namespace vfs = llvm::vfs;
using Answer = Snapshot::Answer;
using llvm::ErrorOr;
using llvm::Twine;

template <typename Value, typename Target>
std::error_code take(ErrorOr<Value> result, Target &target) {
  if (result)
    target = std::move(*result);
  return result.getError();
}

std::error_code readContent(vfs::FileSystem &disk, StringRef path, Answer &answer) {
  std::unique_ptr<vfs::File> file;
  std::error_code error = take(disk.openFileForRead(path), file);
  error = error ? error : take(file->status(), answer.status);
  error = error ? error : take(file->getName(), answer.realPath);
  // Copied and never mapped, so that the text that was hashed is the text that is parsed.
  return error ? error : take(file->getBuffer(path, -1, true, true), answer.content);
}

std::error_code readListing(vfs::FileSystem &disk, StringRef path, Answer &answer) {
  std::error_code error;
  for (vfs::directory_iterator entry = disk.dir_begin(path, error), end; !error && entry != end;
       entry.increment(error))
    answer.listing.emplace_back(llvm::sys::path::filename(entry->path()).str(), entry->type());
  std::ranges::sort(answer.listing, {}, &vfs::directory_entry::path);
  return error;
}

std::error_code put(Observation::Question question, StringRef path, Answer &answer) {
  static const auto disk = vfs::getRealFileSystem();
  if (question == Observation::Status)
    return take(disk->status(path), answer.status);
  if (question == Observation::Content)
    return readContent(*disk, path, answer);
  if (question == Observation::Listing)
    return readListing(*disk, path, answer);
  llvm::SmallString<256> real;
  const std::error_code error = disk->getRealPath(path, real);
  answer.realPath = real.str();
  return error;
}

uint64_t getFingerprint(const Answer &answer) {
  if (answer.error)
    return answer.error.value();
  std::string summary =
      concat(static_cast<int>(answer.status.getType()), ' ',
             answer.status.isRegularFile() ? answer.status.getSize() : 0, ' ',
             answer.content ? llvm::xxh3_64bits(answer.content->getBuffer()) : 0, answer.realPath);
  for (const vfs::directory_entry &entry : answer.listing)
    summary += concat('/', entry.path());
  return llvm::xxh3_64bits(summary);
}

class KnownFile : public vfs::File {
public:
  KnownFile(const Answer &answer, const Twine &path) : answer(answer), path(path.str()) {}

  ErrorOr<vfs::Status> status() override {
    return vfs::Status::copyWithNewName(answer.status, path);
  }
  ErrorOr<std::unique_ptr<llvm::MemoryBuffer>> getBuffer(const Twine & /*name*/, int64_t /*size*/,
                                                         bool /*needsTerminator*/,
                                                         bool /*isVolatile*/) override {
    return llvm::MemoryBuffer::getMemBuffer(answer.content->getMemBufferRef());
  }
  std::error_code close() override { return {}; }

private:
  const Answer &answer;
  std::string path;
};

class KnownListing : public vfs::detail::DirIterImpl {
public:
  KnownListing(const Answer &answer, const Twine &path) : rest(answer.listing), path(path.str()) {
    std::ignore = KnownListing::increment();
  }

  std::error_code increment() override {
    CurrentEntry = {};
    if (!rest.empty()) {
      CurrentEntry = {joinPath(path, rest.front().path()), rest.front().type()};
      rest = rest.drop_front();
    }
    return {};
  }

private:
  ArrayRef<vfs::directory_entry> rest;
  std::string path;
};

} // namespace

const Answer &Snapshot::ask(Observation::Question question, StringRef path) {
  std::unique_lock lock(mutex);
  Slot &slot = slots.at(question)[path];
  lock.unlock();
  const std::scoped_lock asking(slot.mutex);
  if (!std::exchange(slot.isAsked, true)) {
    slot.answer.error = put(question, path, slot.answer);
    slot.answer.fingerprint = getFingerprint(slot.answer);
  }
  return slot.answer;
}

const Answer &ObservedDisk::ask(Observation::Question question, const Twine &path) {
  std::string absolute = joinPath(directory, path.str());
  const Answer &answer = snapshot.ask(question, absolute);
  observations.insert({&answer, {question, std::move(absolute), answer.fingerprint}});
  return answer;
}

std::vector<Observation> ObservedDisk::takeObservations() {
  std::vector<Observation> all;
  for (auto &[answer, observation] : observations.takeVector())
    all.push_back(std::move(observation));
  return all;
}

ErrorOr<vfs::Status> ObservedDisk::status(const Twine &path) {
  const Answer &answer = ask(Observation::Status, path);
  if (answer.error)
    return answer.error;
  return vfs::Status::copyWithNewName(answer.status, path);
}

ErrorOr<std::unique_ptr<vfs::File>> ObservedDisk::openFileForRead(const Twine &path) {
  const Answer &answer = ask(Observation::Content, path);
  if (answer.error)
    return answer.error;
  return std::make_unique<KnownFile>(answer, path);
}

vfs::directory_iterator ObservedDisk::dir_begin(const Twine &path, std::error_code &error) {
  const Answer &answer = ask(Observation::Listing, path);
  error = answer.error;
  return {std::make_shared<KnownListing>(answer, path)};
}

std::error_code ObservedDisk::getRealPath(const Twine &path, llvm::SmallVectorImpl<char> &real) {
  const Answer &answer = ask(Observation::RealPath, path);
  real.assign(answer.realPath.begin(), answer.realPath.end());
  return answer.error;
}

std::error_code ObservedDisk::setCurrentWorkingDirectory(const Twine &path) {
  const std::error_code error = ask(Observation::Status, path).error;
  if (!error)
    directory = joinPath(directory, path.str());
  return error;
}

} // namespace jvmlayout
