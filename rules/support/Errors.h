#pragma once

#include "support/FileLocation.h"

#include <stdexcept>
#include <string>
#include <utility>

namespace jvmlayout {

// LLVM is built without exceptions, so neither of these may cross one of its callbacks.

/// The job cannot be done, because of something that the user supplied.
class InputError : public std::runtime_error {
public:
  explicit InputError(const std::string &message, FileLocation location = {})
      : std::runtime_error(message), where(std::move(location)) {}

  const FileLocation &location() const { return where; }

private:
  FileLocation where;
};

/// One question has no answer, for the given reason. The rest of the job can go on.
class Undecided : public std::runtime_error {
public:
  using std::runtime_error::runtime_error;
};

} // namespace jvmlayout
