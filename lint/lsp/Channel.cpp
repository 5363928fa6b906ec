#include "lsp/Channel.h"

#include <array>
#include <poll.h>
#include <unistd.h>

namespace jvmlayout {
namespace {

constexpr StringRef LengthHeader = "Content-Length:";
constexpr StringRef HeadersEnd = "\r\n\r\n";
constexpr size_t LongestHeaders = 4096;
constexpr size_t LargestMessage = 64U << 20;

} // namespace

Channel::Channel() : out(dup(STDOUT_FILENO), true) { dup2(STDERR_FILENO, STDOUT_FILENO); }

std::optional<std::string> Channel::takeFrame() {
  const size_t end = StringRef(pending).find(HeadersEnd);
  if (end == std::string::npos) {
    pending.erase(0, pending.size() - std::min(pending.size(), LongestHeaders));
    return std::nullopt;
  }
  const StringRef headers = StringRef(pending).take_front(end);
  StringRef digits = headers.substr(headers.rfind_insensitive(LengthHeader));
  digits = digits.substr(LengthHeader.size()).split('\r').first.trim();
  size_t length = 0;
  if (digits.getAsInteger(10, length) || length > LargestMessage)
    length = 0;
  const size_t start = end + HeadersEnd.size();
  if (pending.size() < start + length)
    return std::nullopt;
  std::string body = pending.substr(start, length);
  pending.erase(0, start + length);
  return body;
}

std::optional<std::string> Channel::receive(std::chrono::milliseconds timeout) {
  while (!ended) {
    if (std::optional<std::string> body = takeFrame())
      return body;
    pollfd input{STDIN_FILENO, POLLIN, 0};
    if (poll(&input, 1, static_cast<int>(timeout.count())) <= 0)
      break;
    std::array<char, 1U << 16> chunk;
    const ssize_t count = read(STDIN_FILENO, chunk.data(), chunk.size());
    if (count > 0)
      pending.append(chunk.data(), count);
    else
      ended = count == 0 || (errno != EINTR && errno != EAGAIN);
  }
  return std::nullopt;
}

void Channel::send(llvm::json::Object message) {
  message["jsonrpc"] = "2.0";
  const std::string body = concat(llvm::json::Value(std::move(message)));
  out << LengthHeader << " " << body.size() << HeadersEnd << body;
  out.flush();
  ended |= out.has_error();
  out.clear_error();
}

} // namespace jvmlayout
