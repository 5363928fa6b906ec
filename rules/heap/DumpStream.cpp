#include "heap/DumpStream.h"

#include "support/Errors.h"

#include <cerrno>
#include <cstring>
#include <zlib.h>

namespace jvmlayout {
namespace {

InputError unreadable(const std::string &path) {
  return InputError(concat("cannot read the file: ", std::strerror(errno)), {path});
}

} // namespace

// zlib passes a plain file through, and joins the many gzip members that the JVM writes.
DumpStream::DumpStream(std::string path)
    : path(std::move(path)), file(gzopen(this->path.c_str(), "rb"), gzclose), window(WindowSize),
      cursor(window.data()), end(cursor) {
  if (!file)
    throw unreadable(this->path);
}

bool DumpStream::fill(size_t count) {
  const size_t kept = available();
  std::memmove(window.data(), cursor, kept);
  const int got = gzread(file.get(), window.data() + kept, WindowSize - kept);
  cursor = window.data();
  end = cursor + kept + std::max(got, 0);
  bytesRead += std::max(got, 0);

  int status = Z_OK;
  gzerror(file.get(), &status);
  if (status == Z_ERRNO)
    throw unreadable(path);
  if (status == Z_BUF_ERROR)
    failAtEnd();
  if (status != Z_OK)
    fail(bytesRead, "the gzip data is corrupt from about here");
  return count <= available();
}

StringRef DumpStream::peek(size_t count) {
  if (count > available())
    fill(count);
  return {cursor, std::min(count, available())};
}

void DumpStream::skipPastWindow(uint64_t count) {
  while (count > available()) {
    count -= available();
    cursor = end;
    if (!fill(1))
      failAtEnd();
  }
  cursor += count;
}

void DumpStream::failAtEnd() const { fail(bytesRead, "the dump is cut short"); }

void DumpStream::fail(uint64_t offset, StringRef fault) const {
  throw InputError(
      concat("at byte ", offset, gzdirect(file.get()) ? "" : " of the unpacked dump", ": ", fault),
      {path});
}

} // namespace jvmlayout
