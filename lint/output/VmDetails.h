#pragma once

#include "model/Vm.h"

namespace jvmlayout {

/// Each VM's header, references, alignment and array bases, and which flag implied what.
void writeVmsAsText(llvm::raw_ostream &out, ArrayRef<Vm> vms);
void writeVmsAsJson(llvm::raw_ostream &out, ArrayRef<Vm> vms);
void writeVmsAsHtml(llvm::raw_ostream &out, ArrayRef<Vm> vms);

} // namespace jvmlayout
