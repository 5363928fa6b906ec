#pragma once

#include "support/Text.h"

#include "llvm/Support/JSON.h"

namespace jvmlayout {

/// Text as a JSON value. Paths and C sources need not be UTF-8, but JSON must be.
inline llvm::json::Value jsonText(StringRef text) {
  return llvm::json::isUTF8(text) ? text.str() : llvm::json::fixUTF8(text);
}

/// As llvm::json::parse, but it mends bad UTF-8, and refuses nesting that would exhaust the stack.
llvm::Expected<llvm::json::Value> parseJson(StringRef text);

/// Writes one of our documents: `{"version": 1, ...}`, with the attributes that `body` adds.
inline void writeJsonDocument(llvm::raw_ostream &out,
                              llvm::function_ref<void(llvm::json::OStream &)> body) {
  {
    llvm::json::OStream json(out);
    json.object([&] {
      json.attribute("version", 1);
      body(json);
    });
  }
  out << "\n";
}

} // namespace jvmlayout
