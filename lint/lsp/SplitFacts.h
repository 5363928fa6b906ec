#pragma once

// With a precompiled preamble, a unit's facts come in two halves: those of the leading includes,
// collected once, and those of the rest, collected on each edit.

#include "native/Facts.h"

namespace jvmlayout {

/// How many of the file's first lines to precompile, best first. The last is always 0.
std::vector<unsigned> preambleChoices(StringRef text);

/// False when what follows the headers could change their facts, as by instantiating a template.
bool standsAlone(const UnitFacts &headers);

/// Nothing when a struct of the rest builds on one whose directives only the headers' half saw.
std::optional<UnitFacts> joinHalves(const UnitFacts &headers, UnitFacts rest);

} // namespace jvmlayout
