#pragma once

#include "output/Json.h"

#include <chrono>

namespace jvmlayout {

/// The protocol's framing, on standard input and output.
class Channel {
public:
  /// Takes standard output for itself: what Clang or anything else prints goes to standard error.
  Channel();

  /// The next message's body. Nothing if none came in time, or if the input has ended. Bytes that
  /// are no frame are skipped, and a frame without a usable length has an empty body.
  std::optional<std::string> receive(std::chrono::milliseconds timeout);
  bool hasEnded() const { return ended; }

  void send(llvm::json::Object message);

private:
  std::optional<std::string> takeFrame();

  llvm::raw_fd_ostream out;
  std::string pending;
  bool ended = false;
};

} // namespace jvmlayout
