#pragma once

#include "heap/HeapCosts.h"

namespace jvmlayout {

/// `top` is how many classes and gaps to list. The totals are always those of the whole heap.
void writeHeapAsText(llvm::raw_ostream &out, const HeapCosts &costs, size_t top);
void writeHeapAsHtml(llvm::raw_ostream &out, const HeapCosts &costs, size_t top);
void writeHeapAsJson(llvm::raw_ostream &out, const HeapCosts &costs, size_t top);

} // namespace jvmlayout
