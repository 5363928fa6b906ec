#pragma once

#include "java/Subjects.h"

namespace jvmlayout {

enum class Changes : uint8_t { Plain, Outlined };

/// A heading, then the byte maps of one class or array on several VMs, side by side. A change is a
/// field whose offset or size is not the same in all of them.
void writeByteMaps(llvm::raw_ostream &out, ArrayRef<Subject> subjects,
                   Changes changes = Changes::Plain);

/// A whole page. Subjects of one name that follow each other are set side by side.
void writeLayoutsAsHtml(llvm::raw_ostream &out, const Selection &selection,
                        Changes changes = Changes::Plain);

} // namespace jvmlayout
