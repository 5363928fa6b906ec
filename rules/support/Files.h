#pragma once

#include "support/Text.h"

#include <optional>
#include <string>
#include <vector>

namespace jvmlayout {

/// Throws InputError when the file cannot be read or holds more than `limit` bytes.
std::string readFile(const std::string &path, uint64_t limit);

constexpr StringRef ByteOrderMark = "\xEF\xBB\xBF";

/// Empty when the file cannot be read.
std::string readIfPresent(const std::string &path);

/// The bytes of a text file as UTF-8, without a byte-order mark.
std::string decodeText(StringRef bytes);

/// The one name under which a file is known: absolute, with symbolic links resolved.
std::string canonicalPath(StringRef path, StringRef base = {});

std::string joinPath(StringRef directory, StringRef name);

/// The path that a URL's path stands for.
std::string percentDecoded(StringRef text);

/// The full paths of a directory's entries, sorted. A missing directory has none.
std::vector<std::string> listDirectory(StringRef directory);

/// The existing paths that match `pattern`, sorted. A `*` stays within one path component.
std::vector<std::string> expandGlob(StringRef pattern, StringRef base = {});

/// By its extension.
bool isHeader(StringRef file);

/// Whether `path` is `directory` or lies below it. Both are canonical.
bool isWithin(StringRef path, StringRef directory);

/// The root of the repository that holds `directory`, if one does.
std::optional<std::string> repositoryAround(StringRef directory);

/// The nearest entry called `name` in `directory` or above it.
std::optional<std::string> findUpward(StringRef directory, StringRef name);

} // namespace jvmlayout
