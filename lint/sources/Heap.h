#pragma once

namespace jvmlayout {

/// Asks for the calling thread's next allocations to lie in large pages. Faulting small ones in
/// takes a tenth of a short run.
void useLargePages();

} // namespace jvmlayout
