#pragma once

#include "sources/database/CompileCommands.h"

namespace jvmlayout {

/// Leaves the compiler's own command: takes off shell syntax and launchers such as ccache, and
/// reads response files. One that cannot be read stays.
void unwrap(CompileCommand &command);

void expandResponseFiles(std::vector<std::string> &arguments, StringRef directory, bool isMsvc);

bool isMsvcStyle(const CompileCommand &command);

} // namespace jvmlayout
