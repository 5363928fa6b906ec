#pragma once

#include "java/spec/Spec.h"
#include "native/Facts.h"
#include "native/HeaderFacts.h"

namespace jvmlayout {

struct ParsedHeaders {
  /// One for each target of each entry of `foreign`.
  std::vector<ForeignHeaders> all;
  std::vector<DiagnosticNote> errors;
};

/// Parses the headers that the spec's `foreign` names, or takes their facts from the cache.
ParsedHeaders parseForeignHeaders(const Spec &spec, unsigned threads);

} // namespace jvmlayout
