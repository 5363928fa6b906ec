#pragma once

#include "support/Text.h"

namespace jvmlayout {

/// C or C++, by its extension.
bool isSourceOrHeader(StringRef file);

bool isJvmSource(StringRef file);

/// The files below a canonical directory that git does not ignore, sorted. Outside a repository,
/// those that lie in no hidden directory. It says so on standard error if git fails.
std::vector<std::string> listProjectFiles(const std::string &directory);

/// The C and C++ files below it that git ignores, sorted, except those in hidden directories and in
/// `node_modules`.
std::vector<std::string> listIgnoredSources(const std::string &directory);

} // namespace jvmlayout
