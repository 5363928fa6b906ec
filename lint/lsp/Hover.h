#pragma once

#include "lsp/Workspace.h"

namespace jvmlayout {

/// The layout, on each VM, of the mirror, member, spec class or spec field at the position.
/// Empty when there is none.
std::string layoutAt(Workspace &workspace, const Document &document, Position position);

} // namespace jvmlayout
