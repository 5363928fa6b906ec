#pragma once

#include "support/Text.h"

#include "llvm/ADT/STLFunctionalExtras.h"

namespace jvmlayout {

/// Safe as an element's text and inside a quoted attribute.
std::string htmlText(StringRef text);

/// Writes a page that needs no other file and runs no script, around what `body` writes.
void writeHtmlPage(llvm::raw_ostream &out, StringRef title, llvm::function_ref<void()> body);

/// How many of the classes `owner0`, `owner1` and so on the page's style has colours for.
constexpr unsigned OwnerColours = 8;

} // namespace jvmlayout
