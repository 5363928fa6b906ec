#pragma once

#include "support/FileLocation.h"
#include "support/Text.h"

namespace jvmlayout {

/// The root of the repository around the working directory, or the working directory outside one.
const std::string &rootDirectory();

/// Relative to the root directory. A file that shares no directory with it keeps its absolute path.
std::string displayPath(StringRef path);

/// `file:line:column`, or as much of that as is known.
std::string formatLocationForDisplay(const FileLocation &location);

/// With control characters escaped, so that a name from a class file cannot steer a terminal.
std::string printable(StringRef text);

/// These go to standard error.
void printError(StringRef message, const FileLocation &location = {});
void printNotice(StringRef message);

} // namespace jvmlayout
