#pragma once

#include "analysis/symbolic/BugReport.h"
#include "engine/Context.h"

namespace jvmlayout {

/// Reports the bugs of kinds `first` to `last` under the current check, one per root cause, and
/// lists inconclusive ones as unchecked.
void emitBugReports(Context &context, BugReport::Kind first, BugReport::Kind last);

} // namespace jvmlayout
