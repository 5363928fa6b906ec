#include "sources/Heap.h"

#include "llvm/Support/Alignment.h"

#include <cstdlib>
#include <mutex>

#ifdef __GLIBC__
#include <malloc.h>
#include <sys/mman.h>
#endif

namespace jvmlayout {

void useLargePages() {
#ifdef __GLIBC__
  constexpr int Page = 2 << 20, Size = 12 * Page;
  // With these, the block comes from the thread's heap, and stays there once it is freed.
  static std::once_flag isTuned;
  std::call_once(isTuned, [] {
    mallopt(M_MMAP_THRESHOLD, Size + Page);
    mallopt(M_TRIM_THRESHOLD, 2 * Size);
    mallopt(M_TOP_PAD, Page);
  });
  void *block = std::aligned_alloc(4096, Size);
  madvise(block, Size, MADV_HUGEPAGE);
#ifdef MADV_POPULATE_WRITE
  // Up to its first whole large page, one call is quicker than many faults.
  madvise(block, llvm::offsetToAlignedAddr(block, llvm::Align(Page)), MADV_POPULATE_WRITE);
#endif
  std::free(block);
#endif
}

} // namespace jvmlayout
